"""Simulating in memory: no scenario, no run folder, no trace and no summary."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from sim.engine.circuit import Circuit
from sim.engine.simulation import Simulation
from sim.engine.time import LONGEST
from sim.errors import InputError
from sim.scenario.catalogue import Catalogue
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


def simulate(
    circuit: Circuit, given: Mapping[str, Mapping[str, Any]], scripts: Iterable[Any], seed: int = 0
) -> Outcome:
    """Take boxes, born with copies of the attributes `given`, through one phase for each script."""
    simulation = Simulation(circuit, seed)
    simulation.start(given)
    for script in scripts:
        simulation.begin(script)
        while simulation.now != simulation.director.ends:
            if simulation.now >= LONGEST:
                raise InputError("together they last over 100 years, the limit.", "phase")
            simulation.run(LONGEST)
    records = defaultdict(list)
    for table, row in simulation.log.records:
        records[table].append(row)
    return Outcome(records, {name: box.state() for name, box in simulation.boxes.items()})
