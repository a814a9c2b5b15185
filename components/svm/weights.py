"""One memory's weights α for one pairing, and what a learning rule keeps beside them."""

from dataclasses import dataclass, field

import numpy as np

import sim

ALPHA, ACTIVATION, AVERAGE, CREDIT, DUE, DREAMT, TRACES = range(7)


@sim.plain
@dataclass(eq=False)
class Weights:
    """`table` has a column for each stored pattern.

    Its rows are α; the activation; its running average; the feedback not yet learnt from; the sum
    of α over the steps and the number of times dreamt, to judge dreams by; and the rule's traces.
    """

    table: sim.Floats = field(default_factory=lambda: np.zeros((TRACES, 0)))
    nu: float = 0.0
    """The sum of α over both valences."""
    total: float = 0.0
    """The sum of α in this memory."""
    m: int = 1
    threshold: float = 0.0
    steps: int = 0
    """How often the rule has been applied since learning last began afresh."""
    stale: bool = True
    """Whether memories have come since then."""
    earlier: list[sim.Floats] = field(default_factory=list)
    """α when `steps` was last a power of two, and the time before, to judge progress by."""

    @property
    def alpha(self) -> sim.Floats:
        return self.table[ALPHA]  # type: ignore[no-any-return]

    def assign(self, alpha: sim.Floats, nu: float, m: int) -> None:
        self.table[ALPHA] = alpha
        self.nu, self.total, self.m, self.stale = nu, float(alpha.sum()), m, True

    def dream_departure(self) -> float | None:
        """The share of dreams that would have to move for their counts to match α."""
        due, dreamt = self.table[DUE], self.table[DREAMT]
        if not dreamt.any() or not due.any():
            return None
        return float(np.abs(due / due.sum() - dreamt / dreamt.sum()).sum() / 2)
