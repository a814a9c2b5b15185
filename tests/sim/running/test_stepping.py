import tomllib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from components.queuing.kernel import Kernel
from tests.helpers import scenario
from tests.traced import NIGHT, assert_same_run, night

MS = sim.MS


def load(wiring="cqm", phases=NIGHT, **changes):
    return sim.load(scenario(phases, 8, wiring, checkpoint="1500ms", seed=3), set=changes)


@pytest.fixture(scope="module")
def original():
    return night()


def alpha(states):
    return states["CQM+"]["store"].weights[0, 1].alpha.tolist()


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_runs_again_and_replays(run):
    again = sim.load(run.path / "scenario.toml", set={"trace.from": "0s"}).run()
    assert again.summary["fingerprint"] == run.summary["fingerprint"]
    assert sim.open_run(run.path).trace.events().equals(again.trace.stored())


@settings(max_examples=8)
@given(
    st.lists(st.integers(0, 900 * MS) | st.sampled_from([500 * MS, "step", "look"]), max_size=20)
)
def test_pausing_changes_no_result(original, moves):
    simulator = load().start()
    for move in moves:
        if move == "step":
            simulator.step()
        elif move == "look":
            simulator.state("CQM+")["store"].weights[0, 1].table[:] = 0
            simulator.wire("x+")
        else:
            simulator.advance(move)
    assert_same_run(simulator.finish(), original)


@pytest.mark.parametrize("detail", ["train", "event"])
def test_steps_pass_every_event_and_stop_only_where_a_box_acts(detail):
    phases = [NIGHT[0], {"do": "sleep", "for": "300ms"}]
    simulator, events, stops = load(phases=phases, detail=detail).start(), [], [0]
    while not simulator.finished:
        events += simulator.step()
        stops.append(simulator.now)
    whole = simulator.finish().trace.events().to_pylist()
    assert events == [row for row in whole if row["time"] < stops[-1]]
    assert stops == sorted(set(stops))
    assert {row["time"] for row in whole if row["kind"] == "note"} <= set(stops)


def test_advancing_by_to_and_until(original):
    simulator = load().start()
    simulator.advance("250ms")
    assert (simulator.now, simulator.phase) == (250 * MS, "imprint")
    simulator.advance(to="2s")
    assert simulator.advance("1s", until="decision") == []
    assert simulator.now == 3000 * MS
    before = alpha(simulator.states())
    simulator.advance(until=lambda it: alpha(it.states()) != before)
    assert alpha(original.states(simulator.now - 1)) == before != alpha(simulator.states())
    first, second = original.trace.events().to_pandas().query("event == 'decision'").time[:2]
    assert [note["time"] for note in simulator.advance(until="decision")] == [first]
    assert [row["time"] for row in simulator.advance(until="decisions")] == [second]
    assert simulator.now == second + 1
    with pytest.raises(sim.InputError, match='Did you mean "decision"'):
        simulator.advance(until="decison")
    assert_same_run(simulator.finish(), original)


@pytest.mark.parametrize("detail", ["train", "event"])
def test_a_wire_shows_what_it_holds_and_what_is_coming(original, detail):
    simulator = load(detail=detail).start()
    simulator.advance("2050ms")
    wire = simulator.wire("x+")
    rows = original.trace.events("2s", "2.1s", wires=["x+"]).to_pylist()
    held = [row for row in rows if row["time"] <= simulator.now][-1]
    assert (wire.holding.key, wire.holding.value) == (held["key"], pytest.approx(held["value"]))
    later = [(row["time"], row["key"]) for row in rows if row["time"] >= simulator.now]
    assert [(time, entry.key) for time, entry in wire.coming][: len(later)] == later != []


@pytest.mark.parametrize("at", [0, 1, "900ms", "1500ms", "1500.000001ms", "2.345s", "5.2s", None])
def test_a_branch_with_no_change_ends_as_the_original(original, at):
    at = original.trace.history.position.now if at is None else at
    before = contents(original.path)
    branch = original.branch(at)
    assert alpha(branch.states()) == alpha(original.states(at))
    run = branch.finish()
    assert_same_run(run, original)
    assert run.trace.events().equals(original.trace.events())
    assert contents(original.path) == before


@pytest.mark.parametrize("detail", ["train", "event"])
@pytest.mark.parametrize(("wiring", "wire"), [("cqm", "x+"), ("thalamus", "D4")])
def test_a_changed_branch_is_a_run_like_any_other(wiring, wire, detail):
    slower = {"do": "set", "values": {"model.gamma": 0.5}}
    phases = [*NIGHT[:2], slower, {"do": "sleep", "for": "300ms"}, NIGHT[2]]
    original = load(wiring, phases, detail=detail).run()
    before, branch = contents(original.path), original.branch("3s")
    branch.set({f"wires.{wire}.delay": "5ms", "model.nu": np.float64(0.3)})
    branch.advance("333ms")
    branch.lesion(wire=wire)
    branch.restore()
    branch.lesion(wire=[wire])
    branch.advance("230ms")
    branch.restore(wire=wire)
    run = branch.finish()
    assert contents(original.path) == before
    written = tomllib.loads((run.path / "scenario.toml").read_text())["intervention"]
    assert [each["at"] for each in written] == ["3s", *["3.333s"] * 3, "3.563s"]
    last = run.trace.history.circuit(branch.now)
    assert last.wires[wire].settings.delay == 5 * MS
    assert {getattr(box.settings, "gamma", 0.5) for box in last.boxes.values()} == {0.5}
    assert 3000 * MS <= run.trace.diff(original.trace).timing.time < 3500 * MS
    assert_runs_again_and_replays(run)
    assert_same_run(run.branch("3.333s").finish(), run)


@pytest.mark.parametrize("wiring", ["cqm", "thalamus"])
@pytest.mark.parametrize("do", ["set", "lesion"])
def test_an_intervention_does_what_the_phase_does(wiring, do):
    wire = "K-" if wiring == "cqm" else "D4"
    change = {"values": {f"wires.{wire}.delay": "4ms"}} if do == "set" else {"wire": wire}
    first, rest = [NIGHT[0], {"do": "sleep", "for": "730ms"}], NIGHT[1:]
    planned = load(wiring, [*first, {"do": do, **change}, *rest]).run()
    branch = load(wiring, [*first, *rest]).run().branch(planned.trace.history.phase("night")[0])
    branch.intervene(do, **change)
    assert branch.finish().trace.events().equals(planned.trace.events())


def test_a_branch_derives_offsets_again_unless_they_were_set(original):
    branch = sim.open_run(original.path).branch("2s")
    branch.set({"boxes.Clock.period": "50ms", "boxes.Switch.offset": "7ms"})
    branch.set({"boxes.Clock.period": "80ms"})
    boxes = branch.circuit.boxes
    assert (boxes["HOBS"].settings.cycle, boxes["Switch"].settings.offset) == (80 * MS, 7 * MS)


def test_lesions_by_hand_and_by_phase_add_up():
    phases = [*NIGHT[:2], {"do": "lesion", "wire": "K-"}, NIGHT[2]]
    simulator = load(phases=phases).start()
    simulator.lesion(wire="K+")
    simulator.advance(until=lambda it: it.phase == "morning")
    assert simulator.circuit.silenced == {"K+", "K-"}


def test_a_closed_branch_is_resumed_with_its_interventions(original, tmp_path):
    runs = []
    for name in "whole", "stopped":
        with original.branch("2s", tmp_path / name, report=False) as branch:
            branch.lesion(box="Kernel-")
            branch.advance("1.2s")
            branch.set({"model.nu": 0.3})
            if name == "whole":
                runs.append(branch.finish())
    with pytest.raises(sim.InputError, match="closed"):
        branch.step()
    assert_same_run(sim.resume(tmp_path / "stopped", report=False), runs[0])


def test_a_cell_can_be_run_again(tmp_path):
    first = load().start(tmp_path / "run", report=False)
    first.advance("2s")
    assert load().start(tmp_path / "run", overwrite=True, report=False).finish().passed


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda it: it.advance(), "say how far"),
        (lambda it: it.advance("250"), "has no unit"),
        (lambda it: it.advance(-5), "negative"),
        (lambda it: it.advance(to="1s"), "is 2s already"),
        (lambda it: it.advance(until=5), "a name"),
        (lambda it: it.state("trap"), 'Did you mean "Trap"'),
        (lambda it: it.wire("k+"), 'Did you mean "K\\+"'),
        (lambda it: it.set({"model.nuu": 0.3}), 'Did you mean "nu"'),
        (lambda it: it.set({"model.nu": 0.3, "wires.cf.delay": 4}), "wires.cf.delay"),
        (lambda it: it.set({"seed": 4}), "only settings can change"),
        (lambda it: it.set({"model.nu": object()}), "cannot hold"),
        (lambda it: it.set({"model.gamma": "scale"}), "Give a number"),
        (lambda it: it.lesion(), "silences nothing"),
        (lambda it: it.lesion("Trapp"), 'Did you mean "Trap"'),
        (lambda it: it.intervene("lesoin"), 'Did you mean "lesion"'),
    ],
)
def test_what_is_refused_changes_nothing(original, attempt, message):
    branch = original.branch("2s")
    with pytest.raises(sim.InputError, match=message):
        attempt(branch)
    assert_same_run(branch.finish(), original)


def test_bad_branches(original, tmp_path, monkeypatch):
    with pytest.raises(sim.InputError, match="reaches only to"):
        original.branch("1h")
    with pytest.raises(sim.InputError, match="never replaces"):
        original.branch("1s", original.path, overwrite=True)
    monkeypatch.setattr(Kernel, "similarity", lambda self, programme, ids, x: ids * 0.0)
    with pytest.raises(sim.InputError, match="differs from the run"):
        original.branch("2s", tmp_path / "branch")
    assert not (tmp_path / "branch").exists()


def test_interventions_in_a_file_are_checked_before_the_run():
    with pytest.raises(sim.InputError, match=r'intervention\.1\.box: there is no box "Trapp"'):
        load(intervention=[{"at": "1s", "do": "lesion", "box": "Trapp"}])
    late = load(intervention=[{"at": "1h", "do": "lesion", "box": "Trap"}]).run()
    assert "The intervention at 1h was not made: the run had ended." in late.summary["warnings"]


def test_a_run_is_walked_both_ways_without_writing(original):
    before, replay = contents(original.path), original.at("2.8s")
    replay.step()
    passed = []
    while replay.now < 3300 * MS:
        passed.append((replay.now, alpha(replay.states())))
        replay.step()
    for now, weights in reversed(passed):
        replay.back()
        assert (replay.now, alpha(replay.states())) == (now, weights)
    for time in "5s", "1.2s", "1.3s", "1.1s", 0:
        replay.jump(time)
        assert alpha(replay.states()) == alpha(original.states(time))
    replay.back()
    replay.advance("1h")
    assert replay.finished
    assert alpha(replay.states()) == alpha(original.states())
    assert contents(original.path) == before
