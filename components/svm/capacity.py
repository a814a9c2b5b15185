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
"""The rows of each valence that a floor is estimated from."""
_LOWEST, _CLEARANCE, _HIGHEST = 0.1, 0.06, 0.97
"""Shares of the largest ν. Just above its floor, a margin is too thin for one night."""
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


def nu_floor(kernel: KernelSettings, x: sim.Floats, y: sim.Floats, sample: int = SAMPLE) -> float:
    """The ν above which the machine of equal weights already has a margin. No solver is needed.

    That machine gives each row h = mean K with the positive rows - mean K with the negative
    rows. Pair the k positive rows of lowest h with the k negative rows of highest. Once
    their differences add up to more than zero, ν = 2k/m cannot cancel out. The optimum's own floor
    is lower, so a smaller ν may still do.
    """
    sides = x[y > 0], x[y < 0]
    positive, negative = (spaced(side, sample) for side in sides)
    across = kernel.gram(positive, negative)
    leads = (
        kernel.gram(positive, positive).mean(axis=1) - across.mean(axis=1),
        kernel.gram(negative, negative).mean(axis=1) - across.mean(axis=0),
    )
    k = np.arange(1, min(map(len, sides)) + 1)
    sums = sum(
        np.sort(lead)[(2 * k - 1) * len(lead) // (2 * len(side))].cumsum()
        for lead, side in zip(leads, sides, strict=True)
    )
    return 2 * min(int(np.count_nonzero(sums <= 0)) + 1, len(k)) / len(y)


def default_nu(least: float, largest: float, usual: bool) -> float:
    """A little above the floor `least` and, if the `usual` ν can be had, not below that."""
    nu = max(USUAL_NU if usual else _LOWEST * largest, least + _CLEARANCE * largest)
    return round_down(min(nu, max(_HIGHEST * largest, USUAL_NU * usual)))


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
    places = digits - 1 - floor(log10(value))
    return round(floor(value * 10**places + 1e-9) / 10**places, places)  # type: ignore[no-any-return]
