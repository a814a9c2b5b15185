"""Finding the bias b from the values h of recent dreams (2010, section IV E)."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

import sim

REMEMBERED = 1000


def _edges(positive: sim.Floats, negative: sim.Floats) -> tuple[float, float]:
    """Outliers lie only inside the margin, so the regular support vectors are its outer edges."""
    return _top_decile(positive), -_top_decile(-negative)


def _top_decile(values: sim.Floats) -> float:
    return float(np.sort(values)[-1 - len(values) // 10])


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

    def add(self, h: float, valence: int) -> None:
        place = self.count % REMEMBERED
        self.h[place], self.valence[place] = h, valence
        self.count += 1

    def bias_and_margin(self, rule: str) -> tuple[float, float]:
        """b = -(h⁺ + h⁻)/2, and the margin (h⁺ - h⁻)/2."""
        positive, negative = self.h[self.valence > 0], self.h[self.valence < 0]
        if not len(positive) or not len(negative):
            return self.innate, 0.0
        upper, lower = RULES[rule](positive, negative)
        return -(upper + lower) / 2, (upper - lower) / 2
