"""Stimuli of unequal length in one frozen array, which a run's checkpoints store only once."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

import sim
from components.preference.arrays import Ints


@sim.plain
@dataclass(frozen=True, eq=False)
class Shelf:
    content: NDArray[Any] = field(default_factory=lambda: np.zeros(0))
    bounds: Ints = field(default_factory=lambda: np.zeros(1, np.int64))

    @classmethod
    def of(cls, stimuli: Sequence[NDArray[Any]]) -> Self:
        if not stimuli:
            return cls()
        bounds = np.cumsum([0, *map(len, stimuli)])
        return cls(sim.frozen(np.concatenate(stimuli)), sim.frozen(bounds))

    def __getitem__(self, stimulus: int) -> NDArray[Any]:
        return self.content[self.bounds[stimulus] : self.bounds[stimulus + 1]]
