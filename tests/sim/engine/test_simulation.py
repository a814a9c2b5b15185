"""The engine's rules, on boxes of a few lines."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from simpy.events import Process

import sim
from sim.engine.plain import Encoder, decode
from sim.engine.simulation import Simulation
from sim.wiring.resolve import resolve

LEVEL, EVENT = sim.Signal("level", "level"), sim.Signal("event", "event")
pytestmark = pytest.mark.parametrize("detail", ["train", "event"])


def train(*times, first_key=0):
    keys = np.arange(len(times)) + first_key
    return sim.Train(np.array(times), keys, keys.astype(float))


class Source(sim.Director):
    """Sends, or cancels, at the times of its script."""

    level = sim.Output(LEVEL)
    event = sim.Output(EVENT)

    def begin(self, phase):
        self.script = phase
        for time in phase:
            if time:
                self.alarm(time)

    def conduct(self):
        for port, message in self.script.get(self.now, ()):
            outlet = getattr(self, port)
            outlet.cancel() if message is None else outlet.send(message)


class Listener(sim.Box):
    signal = sim.Inputs(sim.ANY)

    def start(self):
        self.heard, self.reactions = [], []

    def react(self):
        self.reactions.append(self.now)
        self.heard += [(self.now, entry.key) for line in self.signal for entry in line.arrived]


def circuit(*wires, boxes=()):
    table = {
        "model": "",
        "boxes": {name: {"type": name} for name in ("Source", "Listener", *boxes)},
        "wires": {f"w{i}": {"to": "Listener.signal"} | wire for i, wire in enumerate(wires)},
    }
    types = {cls.__name__: cls for cls in (Source, Listener, Broken)}
    return resolve(sim.Wiring.from_table(table), types).circuit


def begun(script, detail, *wires, mutable_wires=()):
    simulation = Simulation(circuit(*wires), detail=detail, mutable_wires=mutable_wires)
    simulation.start({})
    simulation.begin(script)
    return simulation


def heard(script, detail, port, **wire):
    simulation = begun(script, detail, {"from": f"Source.{port}", "delay": "5ns"} | wire)
    simulation.run(10**6)
    return simulation.boxes["Listener"].heard


def test_a_wire_delays_every_entry(detail):
    assert heard({0: [("event", train(0, 10, 20))]}, detail, "event") == [(5, 0), (15, 1), (25, 2)]


def test_a_level_replaces_what_was_projected_from_its_start_on(detail):
    script = {0: [("level", train(0, 10, 20, 30))], 12: [("level", train(8, first_key=7))]}
    assert heard(script, detail, "level") == [(5, 0), (15, 1), (25, 7)]


def test_events_accumulate_and_ties_keep_their_order(detail):
    script = {0: [("event", train(10, 10, 30))], 4: [("event", train(6, first_key=7))]}
    assert heard(script, detail, "event") == [(15, 0), (15, 1), (15, 7), (35, 2)]


def test_only_a_cancellation_removes_events(detail):
    script = {0: [("event", train(0, 10, 20))], 10: [("event", None)]}
    assert heard(script, detail, "event") == [(5, 0)]


def test_a_box_reacts_once_to_all_that_an_instant_brings(detail):
    wires = {"from": "Source.level", "delay": "3ns"}, {"from": "Source.event", "delay": "1ns"}
    simulation = begun({0: [("level", train(0))], 2: [("event", train(0, 0))]}, detail, *wires)
    simulation.run(100)
    listener = simulation.boxes["Listener"]
    assert (listener.reactions, len(listener.heard)) == ([3], 3)


def test_a_run_stops_between_instants(detail):
    simulation = begun({0: [("event", train(0, 10))]}, detail, {"from": "Source.event"})
    simulation.run(sim.MS + 10)
    assert (simulation.now, simulation.boxes["Listener"].heard) == (sim.MS + 10, [(sim.MS, 0)])


def test_each_box_is_a_process_that_simpy_resumes_at_its_own_time(detail, monkeypatch):
    def note(box):
        active.add((box.name, type(env.active_process), env.now, env.active_process))

    active = set()
    monkeypatch.setattr(Listener, "react", note)
    monkeypatch.setattr(Source, "begin", lambda box, script: (note(box), box.event.put()))
    monkeypatch.setattr(Source, "conduct", lambda box: None)
    simulation = begun({}, detail, {"from": "Source.event", "delay": "5ns"})
    env = simulation.agenda.env
    simulation.run(10)
    assert {each[:3] for each in active} == {("Source", Process, 0), ("Listener", Process, 5)}
    assert len({each[3] for each in active}) == 2 and env.now == 10


def test_jitter_lets_nothing_overtake(detail):
    got = heard({0: [("event", train(*range(0, 2000, 10)))]}, detail, "event", jitter="100ns")
    lateness = [time - 5 - 10 * key for time, key in got]
    assert [key for _, key in got] == list(range(200))
    assert min(lateness) >= 0 and 90 < max(lateness) <= 100


def test_loss_takes_its_share_and_a_lost_level_is_silence(detail):
    got = heard({0: [("level", train(*range(2000)))]}, detail, "level", loss=0.25)
    assert [time for time, _ in got] == list(range(5, 2005))
    assert np.mean([key == -1 for _, key in got]) == pytest.approx(0.25, abs=0.03)


def test_a_lesion_silences_and_a_restore_redelivers_the_level(detail):
    wire = {"from": "Source.level", "delay": "5ns"}
    simulation = begun({0: [("level", train(0, 10, 20, 30))]}, detail, wire, mutable_wires=["w0"])
    whole = simulation.circuit
    for until, silenced in (12, {"w0"}), (28, set()):
        simulation.run(until)
        simulation.configure(sim.Circuit(whole.boxes, whole.wires, frozenset(silenced)))
    simulation.run(100)
    assert simulation.boxes["Listener"].heard == [(5, 0), (12, -1), (28, 2), (35, 3)]


trains = st.lists(st.integers(0, 40), min_size=1, max_size=5).map(lambda t: train(*sorted(t)))
messages = st.tuples(st.sampled_from(["level", "event"]), st.none() | trains)
scripts = st.dictionaries(st.integers(0, 60), st.lists(messages, max_size=3), max_size=6)


@given(scripts, st.integers(1, 90), st.sampled_from(["0ns", "9ns"]))
def test_a_checkpoint_anywhere_changes_nothing(detail, script, stop, jitter):
    wires = [{"from": f"Source.{p}", "delay": "7ns", "jitter": jitter} for p in ("level", "event")]
    unbroken = begun(script, "train", *wires)
    unbroken.run(1000)

    first = begun(script, detail, *wires)
    first.run(stop)
    encoder = Encoder()
    tree = encoder.encode(first.save())
    second = Simulation(first.circuit, detail=detail, now=stop)
    second.load(decode(tree, encoder.arrays.__getitem__))
    second.run(1000)
    assert second.boxes["Listener"].state() == unbroken.boxes["Listener"].state()


class Broken(sim.Box):
    def start(self):
        self.alarm(sim.MS)

    def react(self):
        self.alarm(float("nan"))


def test_a_box_that_fails_is_named_with_its_time_and_line(detail):
    simulation = Simulation(circuit({"from": "Source.event"}, boxes=["Broken"]), detail=detail)
    simulation.start({})
    with pytest.raises(
        sim.BoxError, match=r"Broken failed at 1ms: .*nan.*test_simulation.py, line"
    ):
        simulation.run(sim.SECOND)


@pytest.mark.parametrize("after", [0.0, 1.5, -1])
def test_an_entry_is_sent_only_a_whole_time_ahead(detail, after):
    simulation = begun({}, detail, {"from": "Source.event"})
    with pytest.raises(ValueError, match="whole number of nanoseconds"):
        simulation.boxes["Source"].event.put(after=after)
