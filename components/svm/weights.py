"""The weights α and their learning rules: (24)-(25) of 2010, rules 1 and 2 of 2009.

The rules ignore the bounds 0 ≤ α ≤ 1/m. So they act on an unbounded activation, and α is its
running average less a threshold, clipped to the bounds. The threshold keeps the sum of α.
"""

from dataclasses import dataclass, field
from math import isnan

import numpy as np

import sim

ALPHA, ACTIVATION, AVERAGE, CREDIT, DUE, DREAMT = range(6)


@sim.plain
@dataclass(eq=False)
class Weights:
    """One memory's weights for one pairing. `table` has a column for each stored pattern.

    Its rows are α; the activation; its running average; the feedback not yet learnt from; and,
    to judge dreams by, the sum of α over the steps and the number of times dreamt.
    """

    table: sim.Floats = field(default_factory=lambda: np.zeros((6, 0)))
    nu: float = 0.0
    """The sum of α over both valences."""
    total: float = 0.0
    """The sum of α in this memory."""
    m: int = 1
    threshold: float = 0.0
    steps: int = 0
    """How often the rules have been applied since learning last began afresh."""
    stale: bool = True
    """Whether memories have come since then."""

    @property
    def alpha(self) -> sim.Floats:
        return self.table[ALPHA]  # type: ignore[no-any-return]

    def assign(self, alpha: sim.Floats, nu: float, m: int) -> None:
        self.table[ALPHA] = alpha
        self.nu, self.total, self.m, self.stale = nu, float(alpha.sum()), m, True

    def begin(self, nu: float, total: float, m: int) -> None:
        """Make ready for sleep. Learning carries on unless the problem has changed."""
        if not self.stale and (nu, m) == (self.nu, self.m):
            return
        self.table[ACTIVATION] = self.table[AVERAGE] = self.alpha * (total / (self.total or 1))
        self.table[CREDIT:] = 0
        self.nu, self.total, self.m = nu, total, m
        self.threshold, self.steps, self.stale = 0.0, 0, False
        if total:
            self.threshold = _learn(self.table, 0.0, 0.0, 0.0, 1 / m, total)
        else:
            self.table[ALPHA] = 0

    def learn(self, rate: float, blend: float) -> None:
        """Depress each pattern by its credit, and potentiate all by the mean of that."""
        if self.total:
            self.steps += 1
            cap = 1 / self.m
            self.threshold = _learn(self.table, rate, blend, self.threshold, cap, self.total)
            if isnan(self.threshold):
                raise ValueError("a kernel value that came as feedback is not a finite number")

    def dream_departure(self) -> float | None:
        """The share of dreams that would have to move for their counts to match α."""
        due, dreamt = self.table[DUE], self.table[DREAMT]
        if not dreamt.any() or not due.any():
            return None
        return float(np.abs(due / due.sum() - dreamt / dreamt.sum()).sum() / 2)


@sim.compiled
def _learn(
    table: sim.Floats, rate: float, blend: float, threshold: float, cap: float, total: float
) -> float:
    """Apply the rules, set α, and return the new threshold."""
    alpha, activation, average = table[ALPHA], table[ACTIVATION], table[AVERAGE]
    credit, due, count = table[CREDIT], table[DUE], table.shape[1]
    mean = 0.0
    for i in range(count):
        mean += credit[i]
    mean /= count
    if not np.isfinite(mean):
        return np.nan
    for i in range(count):
        activation[i] -= rate * (credit[i] - mean)
        average[i] += blend * (activation[i] - average[i])
        due[i] += alpha[i]
        credit[i] = 0.0

    # Newton's method from the last threshold, falling back on bisection when it overshoots.
    low, high, reach = -np.inf, np.inf, cap
    for _ in range(300):
        excess, regular = -total, 0
        for i in range(count):
            weight = min(max(average[i] - threshold, 0.0), cap)
            alpha[i] = weight
            excess += weight
            regular += (weight > 0.0) & (weight < cap)
        if abs(excess) <= 1e-11 * total:
            break
        if excess > 0:
            low = threshold
        else:
            high = threshold
        if regular:
            threshold += excess / regular
        else:
            reach *= 2
            threshold += reach if excess > 0 else -reach
        if not low < threshold < high:
            threshold = (low + high) / 2
    return threshold
