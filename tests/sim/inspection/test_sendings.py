"""Times of sending, held against a second wire from the same output that has no faults."""

import numpy as np
import pytest
from perfetto.protos.perfetto.trace.perfetto_trace_pb2 import Trace

import sim
from tests.helpers import call, scenario

SLEEP = {"do": "sleep", "for": "1s"}
# The output Trap.out is a level and Clock.tick an event. Each has a witness beside the faulty wire.
PAIRS = [("trapped+", "trapped-"), ("tick-Integrator", "tick-Trap")]


def night(*changes, detail="train", **keys):
    phases = [{"do": "imprint"}, SLEEP]
    for change in changes:
        phases += [change, SLEEP]
    return sim.load(scenario(phases, detail=detail), set=keys).run()


def journeys(run, wire, witness):
    """The sendings on a wire, once they are seen to be those that the witness carried."""
    found = run.trace.sendings(wires=[wire]).to_pandas().sort_values("sent", kind="stable")
    true = run.trace.events(wires=[witness]).to_pandas()
    true["sent"] = true["time"] - run.plan().resolved.circuit.wires[witness].settings.delay
    last = run.trace.history.position.now - 200 * sim.MS
    one, other = (each[each["sent"] < last][["sent", "key"]] for each in (found, true))
    assert one.to_numpy().tolist() == other.to_numpy().tolist()
    assert len(one) > 10
    return found


def assert_arrivals_are_the_traces(run, wire, found):
    came = run.trace.events(wires=[wire]).to_pandas().query("key >= 0")
    said = found.query("kind == 'message' and key >= 0")
    assert sorted(zip(said["time"], said["key"], strict=True)) == sorted(
        zip(came["time"], came["key"], strict=True)
    )


@pytest.mark.parametrize("detail", ["train", "event"])
@pytest.mark.parametrize(("wire", "witness"), PAIRS)
def test_jitter_and_loss_leave_the_time_of_sending(wire, witness, detail):
    run = night(detail=detail, **{f"wires.{wire}.jitter": "30ms", f"wires.{wire}.loss": 0.3})
    found = journeys(run, wire, witness)
    assert_arrivals_are_the_traces(run, wire, found)
    assert (found["kind"] == "lost").sum() > 2
    assert (found.eval("time - sent")[found["kind"] == "message"]).nunique() > 5


@pytest.mark.parametrize("delay", ["5ms", "150ms"])
@pytest.mark.parametrize(("wire", "witness"), PAIRS)
def test_a_changed_delay_holds_for_what_leaves_after_it(wire, witness, delay):
    key = f"wires.{wire}.delay"
    run = night({"do": "set", "values": {key: delay}}, **{key: "120ms"})
    found, changed = journeys(run, wire, witness), run.trace.history.phase("sleep-2")[0]
    assert_arrivals_are_the_traces(run, wire, found)
    came = found.query("kind == 'message'")
    delays = np.where(came["sent"] < changed, 120 * sim.MS, sim.parse_duration(delay))
    assert (came["time"] - came["sent"] == delays).all()


@pytest.mark.parametrize(("wire", "witness"), PAIRS)
def test_what_a_lesion_swallows_was_sent(wire, witness, tmp_path):
    run = night({"do": "lesion", "wire": wire}, {"do": "restore"})
    found, (start, end) = journeys(run, wire, witness), run.trace.history.phase("sleep-2")
    lost = found.query("kind == 'lost'")["sent"]
    assert len(lost) >= 9
    assert lost.between(start - 10 * sim.MS, end).all()
    assert not found.query("kind == 'message'")["time"].between(start, end - 1).any()

    run.trace.export(tmp_path / "out", wires=[wire])
    packets = Trace.FromString((tmp_path / "out").read_bytes()).packet
    for kind, times in ("lost", lost), ("sent", found.query("kind == 'message'")["sent"]):
        exported = [p.timestamp for p in packets if kind in p.track_event.categories]
        assert sorted(exported) == sorted(times)


def test_the_command_shows_sending_and_loss(capsys):
    run = night({"do": "lesion", "wire": "tick-Trap"})
    words = "trace", "show", run.path, "--wire", "tick-Trap", "--sent"
    table = run.trace.sendings(wires=["tick-Trap"]).to_pandas()
    lines = [line.split() for line in call(capsys, *words)[1].splitlines()[1:]]
    assert [sim.parse_duration(line[0]) for line in lines] == table["sent"].tolist()
    assert [line[1] == "lost" for line in lines] == (table["kind"] == "lost").tolist()
    assert call(capsys, *words, "--format", "csv")[1].partition("\n")[0].endswith(",text,sent")


def test_dense_trains_are_followed_from_the_middle_of_a_cycle():
    run = night(**{"wires.K+.jitter": "2ms", "wires.K+.loss": 0.2})
    whole = run.trace.sendings(wires=["K+"]).to_pandas()
    assert_arrivals_are_the_traces(run, "K+", whole)
    part = run.trace.sendings("2.05s", "2.15s", wires=["K+"]).to_pandas()
    assert len(part) > 3
    assert part.equals(whole.query("2.05e9 <= time < 2.15e9").reset_index(drop=True))
