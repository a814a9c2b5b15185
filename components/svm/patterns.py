"""A table of stored patterns. It never changes, so messages can carry it instead of copies."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

import sim

Pairing = tuple[int, int]
"""Two classes that are told apart: the one of positive valence, then the one of negative."""


def pairings_of(classes: int) -> list[Pairing]:
    """In the order (0, 1), (0, 2), ..., (1, 2), ..."""
    return list(combinations(range(classes), 2))


@sim.plain
@dataclass(frozen=True, eq=False)
class Patterns:
    """One row of `x` and one class for each id. The ids ascend; a pattern's place is its slot."""

    ids: sim.Ints
    x: sim.Floats
    classes: sim.Ints

    @classmethod
    def of(cls, ids: Sequence[int], x: Sequence[sim.Floats], classes: Sequence[int]) -> "Patterns":
        order = np.argsort(ids)
        columns = np.array(ids, np.int64), np.array(x, np.float64), np.array(classes, np.int64)
        return cls(*(sim.frozen(column[order]) for column in columns))

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def slots(self) -> sim.Ints:
        """The slot of each id, or -1. The last entry is -1 and stands for every greater id."""
        slots = np.full(self.ids.max(initial=0) + 2, -1)
        slots[self.ids] = np.arange(len(self))
        return slots

    def slot(self, pattern: int) -> int:
        slots = self.slots
        return slots.item(pattern) if pattern < len(slots) else -1

    def valences(self, pairing: Pairing) -> sim.Floats:
        """y of each pattern."""
        return np.where(self.classes == pairing[0], 1.0, -1.0)

    def select(self, slots: sim.Ints) -> "Patterns":
        return Patterns(*(sim.frozen(column[slots]) for column in (self.ids, self.x, self.classes)))

    def join(self, other: "Patterns") -> "Patterns":
        if not len(self) or not len(other):
            return self if len(self) else other
        columns = zip(
            (self.ids, self.x, self.classes), (other.ids, other.x, other.classes), strict=True
        )
        joined = Patterns(*(np.concatenate(pair) for pair in columns))
        return joined.select(joined.ids.argsort())
