"""Which ν suits a set of patterns: the bound α ≤ 1/m sets its ceiling, their overlap its floor."""

from collections.abc import Sequence
from math import floor, isqrt, log10

import numpy as np

import sim
from components.svm.kernels import KernelSettings
from components.svm.patterns import Pairing

LEAST_NU = 1e-6
USUAL_NU = 0.5
SAMPLE = 500
"""The rows of each valence that a margin is estimated from."""
THIN, THINNEST = 0.3, 0.01
"""The `widths` of margin that any dreams can resolve, and that queued ones at a low rate can."""
_RIDGE = 0.01
"""Directions with less than this share of the variance are slow to be learnt in sleep."""
_UNEQUAL = 10
"""Features whose spreads differ by more have shares of the variance under `_RIDGE`."""
_LOWEST, _HIGHEST = 0.05, 0.97
"""Shares of the largest ν."""
_HEADROOM = 0.95
"""When examples have been met and not stored, some stored ones must be free to vanish."""


def largest_nu(counts: Sequence[int], m: int, biased: bool) -> float:
    """By (8), a biased machine needs half of ν from each valence."""
    return (2 * min(counts) if biased else sum(counts)) / max(m, 1)


def feasible_nu(nu: float, counts: Sequence[int], met: int, biased: bool) -> tuple[float, int]:
    """ν, lowered while too few patterns are stored, and m. A one-sided memory has ν = 0."""
    m = max(met, sum(counts), 1)
    if not all(counts):
        return 0.0, m
    return min(nu, largest_nu(counts, m, biased) * (_HEADROOM if m > sum(counts) else 1)), m


def widths(
    kernel: KernelSettings, x: sim.Floats, y: sim.Floats, sample: int = SAMPLE
) -> sim.Floats:
    """How wide the margin is at least, at ν = 2k/m for k = 1, 2, ... No SVM is solved for it.

    Look along Fisher's discriminant, and pair the k lowest positive rows with the k highest
    negative ones. No weights can bring the classes closer than those rows' differences add up to.
    A width of 1 is the objective α'Qα of 2k random patterns with random labels.
    """
    sides = x[y > 0], x[y < 0]
    positive, negative = (spaced(side, sample) for side in sides)
    k = np.arange(1, min(map(len, sides)) + 1)
    gram = kernel.gram(*[np.concatenate([positive, negative])] * 2)
    gram -= gram.mean(axis=0)
    gram -= gram.mean(axis=1)[:, None]
    if not gram.trace() > 0:
        return np.zeros(len(k))
    gram /= gram.diagonal().mean()
    signs = np.repeat([1.0, -1.0], [len(positive), len(negative)])
    direction = np.linalg.solve(gram + _RIDGE * len(gram) * np.eye(len(gram)), signs)
    h = gram @ direction
    sums = sum(
        np.sort(lead)[(2 * k - 1) * len(lead) // (2 * len(side))].cumsum()
        for lead, side in zip(np.split(signs * h, [len(positive)]), sides, strict=True)
    )
    found: sim.Floats = np.maximum(sums, 0) ** 2 / (2 * k * (abs(direction @ h) or np.inf))
    return found


def nu_floor(widths: sim.Floats, m: int, least: float) -> float:
    """The ν from which the margin has the `least` width. If it never has, the largest ν."""
    return 2 * min(int(np.count_nonzero(widths < least)) + 1, len(widths)) / m


def default_nu(least: float, largest: float, usual: float) -> float:
    """The floor `least`, or the `usual` ν if that is more. It is 0 for uneven classes."""
    nu = max(usual, _LOWEST * largest, least)
    return min(-round_down(-nu), round_down(max(_HIGHEST * largest, usual)))


def unequal_spreads(x: sim.Floats) -> float | None:
    """The largest spread of a feature over the lower quartile, if a linear kernel suffers by it."""
    spreads = np.sort(x.std(axis=0)[np.ptp(x, axis=0) > 0])
    if len(x) <= 10 or not len(spreads):
        return None
    ratio = float(spreads[-1] / spreads[(len(spreads) - 1) // 4])
    return ratio if ratio > _UNEQUAL else None


def of_pairing(setting: float | Sequence[float], pairing: Pairing) -> float:
    """A list has one value for each pairing, in the order (0, 1), (0, 2), ..., (1, 2), ..."""
    if isinstance(setting, (float, int)):
        return setting
    classes, (first, second) = isqrt(2 * len(setting)) + 1, pairing
    return setting[first * (2 * classes - first - 1) // 2 + second - first - 1]


def spaced(rows: sim.Floats, most: int) -> sim.Floats:
    """A sample that needs no seed: up to this many rows, evenly spaced."""
    count = min(most, len(rows))
    return rows[np.arange(count) * len(rows) // count]


def round_down(value: float, digits: int = 2) -> float:
    places = digits - 1 - floor(log10(abs(value)))
    return round(floor(value * 10**places + 1e-9) / 10**places, places)  # type: ignore[no-any-return]
