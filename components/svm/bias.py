"""Finding the bias b from the values h of recent dreams (2010, section IV E)."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

import sim

REMEMBERED = 1000
_FEWEST = 100
"""The first half of a short night met other weights. "checked" drops it, but keeps this many."""
_RECENT = 8
"""A pattern is recent for this many dreams for each such pattern, or for `REMEMBERED`."""
_CLEARLY = 2.0
"""The standard errors by which another threshold must beat the middle of the margin."""


def _edges(positive: sim.Floats, negative: sim.Floats, part: int = 10) -> tuple[float, float]:
    """Outliers lie only inside the margin, so the regular support vectors are its outer edges."""
    return _top(positive, part), -_top(-negative, part)


def _top(values: sim.Floats, part: int) -> float:
    return float(np.sort(values)[-1 - len(values) // part])


def _checked(threshold: float, h: sim.Floats, y: sim.Floats) -> float:
    """The threshold, or one that puts clearly fewer of these patterns on the wrong side.

    If a rare class overlaps a common one, no feasible ν leaves a margin. The middle of what is
    left then halves the common class, and it is better to answer "common" more often.
    """
    order = h.argsort(kind="stable")
    h, errors = h[order], np.append(0, y[order].cumsum())
    place = h.searchsorted(threshold)
    gains, passed = errors[place] - errors, np.abs(np.arange(len(errors)) - place)
    best = np.lexsort((passed, -gains))[0]
    if gains[best] <= _CLEARLY * np.sqrt(passed[best]):
        return threshold
    bounds = np.concatenate(([2 * h[0] - h[-1]], h, [2 * h[-1] - h[0]]))
    return float(bounds[best : best + 2].mean())


def _clusters(positive: sim.Floats, negative: sim.Floats) -> tuple[float, float]:
    """The paper's rule: the centre of the densest cluster of each valence."""
    return _densest(positive), _densest(negative)


def _densest(values: sim.Floats) -> float:
    """The middle of the narrowest range that holds a quarter of the values."""
    values, inside = np.sort(values), max(1, len(values) // 4)
    start = int(np.argmin(values[inside - 1 :] - values[: len(values) - inside + 1]))
    return float(np.median(values[start : start + inside]))


def _mean(positive: sim.Floats, negative: sim.Floats) -> tuple[float, float]:
    """The paper's rule for a machine with no outliers."""
    return float(positive.mean()), float(negative.mean())


RULES: dict[str, Callable[[sim.Floats, sim.Floats], tuple[float, float]]] = {
    "checked": partial(_edges, part=30),
    "edges": _edges,
    "clusters": _clusters,
    "mean": _mean,
    "none": lambda positive, negative: (0.0, 0.0),
}


@sim.plain
@dataclass(eq=False)
class Dreams:
    """The last thousand dreams of one pairing."""

    innate: float = 0.0
    """The bias until dreams of both valences have come."""
    h: sim.Floats = field(default_factory=lambda: np.zeros(REMEMBERED))
    valence: sim.Floats = field(default_factory=lambda: np.zeros(REMEMBERED))
    count: int = 0
    ids: sim.Floats = field(default_factory=lambda: np.full(REMEMBERED, -1.0))
    """The pattern of each, or -1 if that is not known."""
    earlier: sim.Floats = field(default_factory=lambda: np.zeros((4, 0)))
    """What `latest` gave when the thousand were last full."""
    _found: dict[str, tuple[float, float]] = field(default_factory=dict, init=False)
    """What each rule has made of them since the last dream."""

    def add(self, h: float, valence: int, pattern: int = -1) -> None:
        place = self.count % REMEMBERED
        self.h[place], self.valence[place], self.ids[place] = h, valence, pattern
        self.count += 1
        self._found.clear()
        if place == REMEMBERED - 1:
            self.earlier = self.latest()

    def latest(self) -> sim.Floats:
        """The id, h, valence and number of the last dream of each recent pattern, as rows."""
        numbers = self.count - 1 - np.arange(min(self.count, REMEMBERED))
        new = np.array([self.ids, self.h, self.valence])[:, numbers % REMEMBERED]
        table = np.hstack([np.vstack([new, numbers]), self.earlier])
        table = table[:, np.unique(table[0], return_index=True)[1]]
        oldest = self.count - max(REMEMBERED, _RECENT * table.shape[1])
        return table[:, (table[0] >= 0) & (table[3] >= oldest)]

    def bias_and_margin(self, rule: str) -> tuple[float, float]:
        """b = -(h⁺ + h⁻)/2, and the margin (h⁺ - h⁻)/2."""
        if rule not in self._found:
            self._found[rule] = self._find(rule)
        return self._found[rule]

    def _find(self, rule: str) -> tuple[float, float]:
        valence = self.valence
        if rule == "checked":
            ages = (self.count - 1 - np.arange(REMEMBERED)) % REMEMBERED
            valence = valence * (ages < max(self.count // 2, _FEWEST))
        positive, negative = self.h[valence > 0], self.h[valence < 0]
        if not len(positive) or not len(negative):
            return self.innate, 0.0
        upper, lower = RULES[rule](positive, negative)
        threshold = (upper + lower) / 2
        if rule == "checked":
            threshold = _checked(threshold, *self.latest()[1:3])
        return -threshold, (upper - lower) / 2
