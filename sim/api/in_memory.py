"""Simulating in memory: no scenario, no run folder, no trace and no summary."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from sim.engine.circuit import Circuit
from sim.engine.simulation import Simulation
from sim.engine.time import LONGEST
from sim.errors import InputError
from sim.running.simulator import Leg, Simulator
from sim.scenario.catalogue import Catalogue
from sim.trace.events import Rows
from sim.trace.recorder import Selection
from sim.wiring.graph import Wiring
from sim.wiring.resolve import resolve


@dataclass(frozen=True)
class Outcome:
    records: Mapping[str, list[dict[str, Any]]]
    """The rows that boxes recorded, by table. A table without rows is empty."""
    states: dict[str, dict[str, Any]]
    """The attributes of every box at the end."""


def circuit_of(wiring: Wiring, parameters: Mapping[str, Any]) -> Circuit:
    """A wiring with every setting settled, given the keys of a `[model]` table."""
    catalogue = Catalogue.gather()
    catalogue.check_parameters(parameters)
    return resolve(wiring, catalogue.boxes, parameters).circuit


class _InMemory(Simulator):
    def __init__(self, simulation: Simulation, scripts: Iterable[Any]) -> None:
        super().__init__(simulation)
        self._scripts = iter(scripts)
        self._begin()

    def _leave(self) -> Leg:
        return Leg(LONGEST, Selection())

    def _arrive(self, since: int, samples: list[Rows], events: list[Rows]) -> None:
        if self.now == self.simulation.director.ends:
            self._begin()

    def _begin(self) -> None:
        script = next(self._scripts, None)
        self.finished = script is None
        if not self.finished:
            self.simulation.begin(script)


def simulate(
    circuit: Circuit,
    initial_states: Mapping[str, Mapping[str, Any]],
    scripts: Iterable[Any],
    seed: int = 0,
) -> Outcome:
    """Take boxes, which start with copies of these attributes, through a phase for each script."""
    simulation = Simulation(circuit, seed)
    simulation.start(initial_states)
    simulator = _InMemory(simulation, scripts)
    simulator.skip(LONGEST)
    if not simulator.finished:
        raise InputError("together they last over 100 years, the limit.", "phase")
    records = defaultdict(list)
    for table, row in simulation.log.records:
        records[table].append(row)
    return Outcome(records, {name: box.state() for name, box in simulation.boxes.items()})
