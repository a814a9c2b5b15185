"""Cell assemblies that complete a partial cue and outlast it (section 3.1).

Neurons that share an assembly excite each other and all others inhibit each other, so a large
enough part of an assembly ignites the rest, and the whole then fires again after every delay.
"""

from typing import Self

import numpy as np
from pydantic import Field, model_validator

import sim

from ..arrays import Ints
from .neurons import Synapses
from .volleys import CuedNeurons


class AssemblyLayout(sim.Settings):
    """Overlapping assemblies, each a set of columns."""

    assemblies: dict[str, list[int]] = sim.shared(
        {"apple": [0, 1, 2, 3, 4], "pear": [4, 5, 6, 7, 8], "plum": [2, 8, 9, 10, 11]},
        "The columns of each assembly, counted from 0.",
        min_length=1,
    )
    column: int = sim.shared(10, "Neurons in a column.", ge=1)

    @model_validator(mode="after")
    def _fits(self) -> Self:
        for name, columns in self.assemblies.items():
            if not columns or min(columns) < 0:
                raise ValueError(f'"{name}" needs one or more columns, counted from 0.')
        if self.size > 5000:
            raise ValueError(f"{self.size} neurons are too many. The limit is 5,000.")
        return self

    @property
    def size(self) -> int:
        """The number of neurons."""
        return self.column * (1 + max(max(columns) for columns in self.assemblies.values()))

    def members(self, name: str) -> Ints:
        """The neurons of an assembly."""
        if name not in self.assemblies:
            raise sim.InputError(f'no assembly is "{name}". {sim.suggest(name, self.assemblies)}')
        return np.flatnonzero(np.isin(np.arange(self.size) // self.column, self.assemblies[name]))


class Assemblies(AssemblyLayout, CuedNeurons):
    """The assemblies' neurons and links."""

    p_link: float = Field(
        default=0.8, gt=0, le=1, description="Chance of a link between two neurons."
    )
    excitation: float = Field(
        default=5.0, ge=0, description="Summed weight from a neuron's own assembly."
    )
    inhibition: float = Field(
        default=1.0, ge=0, description="An inhibitory weight over an excitatory one."
    )


def connect_assemblies(network: Assemblies, random: np.random.Generator) -> Synapses:
    """Store the assemblies by a clipped Hebbian rule."""
    groups = [network.members(name) for name in network.assemblies]
    weights = np.zeros((network.size, network.size))
    for members in sorted(groups, key=len, reverse=True):
        weights[np.ix_(members, members)] = 1 / len(members)
    weights[weights == 0] = -network.inhibition * weights.max()
    weights *= (random.random(weights.shape) < network.p_link) * network.excitation / network.p_link
    np.fill_diagonal(weights, 0)
    return Synapses(np.eye(network.size, dtype=bool), weights.astype(np.float32))
