"""One box under test, fed by a director that sends what its script says."""

import sim
from sim.engine.simulation import Simulation
from sim.wiring.resolve import resolve

LEVEL, EVENT = sim.Signal("level", "level"), sim.Signal("event", "event")


class Feeder(sim.Director):
    a = sim.Output(EVENT)
    b = sim.Output(EVENT)
    level = sim.Output(LEVEL)

    def begin(self, script):
        for port, train, after in script:
            getattr(self, port).send(train, after)


class Fed(sim.Box):
    a = sim.Input(EVENT)
    b = sim.Input(EVENT)
    level = sim.Input(LEVEL, wakes="never")
    out = sim.Output(EVENT)

    def start(self):
        self.seen = []


def fed(cls, script, detail, **wire):
    """A simulation in which `script` holds `(port, train, time of arrival)` for the box."""
    wires = {p: {"from": f"Feeder.{p}", "to": f"Box.{p}", "delay": "1ns"} for p in Fed.inputs()}
    table = {
        "model": "",
        "boxes": {"Feeder": {"type": "Feeder"}, "Box": {"type": "Box"}},
        "wires": {name: ends | wire for name, ends in wires.items()},
    }
    circuit = resolve(sim.Wiring.from_table(table), {"Feeder": Feeder, "Box": cls}).circuit
    simulation = Simulation(circuit, detail=detail)
    simulation.start({})
    simulation.begin([(port, train, time - 1) for port, train, time in script])
    return simulation
