"""Wires that share a delivery, and boxes that decline to be woken."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sim
from sim.engine.plain import Encoder, copied
from sim.engine.simulation import Simulation
from sim.wiring.resolve import resolve
from tests.sim.engine.bench import Fed, fed
from tests.sim.engine.test_simulation import Source, scripts, train


class Reader(sim.Box):
    class Settings(sim.Settings):
        lag: int
        keeps: bool

    signal = sim.Input(sim.ANY)

    def start(self):
        self.heard = []

    def prepare(self):
        self.signal.lag = self.settings.lag
        self.signal.keep(0 if self.settings.keeps else None)

    def react(self):
        kept = self.signal.entries(0, self.now) if self.settings.keeps else []
        past = [time for origin, part in kept for time in (origin + part.times).tolist()]
        self.heard.append((self.now, [entry.key for entry in self.signal.arrived], past))


def listening(readers, port, script, stop, cut):
    """At `stop` it goes on from a checkpoint, with the wires of some readers cut."""
    table = {
        "model": "",
        "boxes": {"Source": {"type": "Source"}}
        | {n: {"type": "R", **r} for n, r in readers.items()},
        "wires": {
            name: {"from": f"Source.{port}", "to": f"{name}.signal", "delay": "3ns"}
            for name in readers
        },
    }
    circuit = resolve(sim.Wiring.from_table(table), {"Source": Source, "R": Reader}).circuit
    first, second = Simulation(circuit), Simulation(circuit, now=stop)
    first.start({})
    first.begin(script)
    first.run(stop)
    second.load(copied(first.save()))
    second.configure(sim.Circuit(circuit.boxes, circuit.wires, frozenset(cut & readers.keys())))
    second.run(200)
    wires = second.save()["wires"]
    return {name: (second.boxes[name].heard, Encoder().encode(wires[name])) for name in readers}


reader = st.fixed_dictionaries({"lag": st.sampled_from([0, 0, 4, 50]), "keeps": st.booleans()})


@given(
    st.fixed_dictionaries(dict.fromkeys("abc", reader)),
    st.sampled_from(["level", "event"]),
    scripts,
    st.integers(1, 90),
    st.sets(st.sampled_from("abc")),
)
def test_each_of_several_boxes_hears_what_it_would_alone(readers, port, script, stop, cut):
    together = listening(readers, port, script, stop, cut)
    for name, settings in readers.items():
        assert together[name] == listening({name: settings}, port, script, stop, cut)[name]


class Choosy(Fed):
    def prepare(self):
        self.a.wakes_if = lambda: 1 / self.level.holding.value > 0

    def react(self):
        self.seen.append((self.now, len(self.a.arrived)))


@pytest.mark.parametrize("detail", ["train", "event"])
def test_an_input_wakes_its_box_only_on_its_condition(detail):
    level = sim.Train(np.array([0, 10, 30]), np.arange(3), np.array([1.0, -1.0, 0.0]))
    script = [("a", train(0, 10, 20, 30), 5), ("b", train(0), 25), ("level", level, 5)]
    simulation = fed(Choosy, script, detail)
    simulation.run(30)
    assert simulation.boxes["Box"].seen == [(5, 1), (25, 1)]
    with pytest.raises(sim.BoxError, match="Box failed at 35ns: ZeroDivisionError"):
        simulation.run(40)


class Aloof(Choosy):
    def prepare(self):
        self._asked = []
        self.a.wakes_if = lambda: self._asked.append(1) or self.level.holding.value > 0
        self.a.depends_on = self.level


@pytest.mark.parametrize("detail", ["train", "event"])
def test_a_no_stands_until_the_input_that_it_depends_on_changes(detail):
    level = sim.Train(np.array([0, 50, 60]), np.arange(3), np.array([-1.0, 1.0, -1.0]))
    simulation = fed(Aloof, [("a", train(*range(0, 200, 10)), 5), ("level", level, 5)], detail)
    simulation.run(300)
    assert simulation.boxes["Box"].seen == [(55, 1)]
    assert len(simulation.boxes["Box"]._asked) <= 8


class Heir(Aloof):
    def prepare(self):
        super().prepare()
        self.a.wakes_if = lambda: self._asked.append(1) or len(self._asked) == 3


def test_another_condition_does_not_inherit_what_the_first_depended_on():
    simulation = fed(Heir, [("a", train(0, 10, 20, 30), 5)], "train")
    simulation.run(50)
    assert simulation.boxes["Box"].seen == [(25, 1)]
