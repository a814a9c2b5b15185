"""What a memory holds: each pattern once, and a set of weights for each pairing."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

import sim
from components.svm.patterns import Pairing, Patterns
from components.svm.weights import Weights


@sim.plain
@dataclass(eq=False)
class Store:
    patterns: Patterns
    weights: dict[Pairing, Weights]
    new: dict[int, tuple[sim.Floats, int]] = field(default_factory=dict)
    """Patterns of zero weight that wait to be filed, so that imprinting many takes linear time."""

    @classmethod
    def empty(cls, pairings: Iterable[Pairing]) -> "Store":
        return cls(Patterns.of([], [], []), {pairing: Weights() for pairing in pairings})

    def __len__(self) -> int:
        return len(self.patterns) + len(self.new)

    def add(self, pattern: int, x: sim.Floats, label: int) -> None:
        if self.patterns.slot(pattern) < 0:
            self.new[pattern] = x, label

    def file(self) -> None:
        """Move the new patterns into the table."""
        if not self.new:
            return
        vectors, classes = zip(*self.new.values(), strict=True)
        old = self.patterns
        self.patterns = old.join(Patterns.of(list(self.new), vectors, classes))
        self.new = {}
        for weights in self.weights.values():
            table = np.zeros((len(weights.table), len(self.patterns)))
            table[:, self.patterns.slots[old.ids]] = weights.table
            weights.table, weights.stale, weights.earlier = table, True, []

    def sets(self, pairings: Iterable[Pairing]) -> list[Weights]:
        """Its weights for those of these pairings that it takes part in."""
        return [self.weights[pairing] for pairing in pairings if pairing in self.weights]

    def forget(self, pairings: Iterable[Pairing]) -> sim.Ints:
        """Drop what sleep has found trivial in these pairings and no other needs. Gives the ids."""
        self.file()
        slept = [weights.steps > 0 and not weights.stale for weights in self.sets(pairings)]
        trivial = np.full(len(self.patterns), any(slept) and all(slept))
        for weights in self.weights.values():
            trivial &= weights.alpha == 0
        dropped, kept = self.patterns.ids.compress(trivial), np.flatnonzero(~trivial)
        if len(dropped):
            self.patterns = self.patterns.select(kept)
            for weights in self.weights.values():
                weights.table = np.ascontiguousarray(weights.table[:, kept])
                weights.earlier = [alpha[kept] for alpha in weights.earlier]
        return dropped
