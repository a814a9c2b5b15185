"""What is done to a simulation from outside, between two instants."""

from dataclasses import dataclass, field
from typing import Any

from sim.engine.circuit import Circuit
from sim.engine.plain import copied
from sim.engine.simulation import Simulation
from sim.scenario.model import Effect


@dataclass(frozen=True)
class Change:
    """The beginning of a phase, or an intervention. A checkpoint keeps those of its moment."""

    circuit: Circuit
    script: Any = None
    effect: Effect = field(default_factory=Effect)

    def apply(self, simulation: Simulation) -> None:
        simulation.configure(self.circuit)
        if self.script is not None:
            simulation.begin(self.script)
        for box, attributes in self.effect.states.items():
            simulation.alter(box, copied(attributes), wake=box in self.effect.woken)
