"""Which ν a set of patterns can carry under the bound α ≤ 1/m."""

from collections.abc import Sequence
from math import floor, log10

DEFAULT_NU = 0.5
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


def default_nu(largest: float) -> float:
    return DEFAULT_NU if largest > DEFAULT_NU else round_down(0.9 * largest)


def round_down(value: float, digits: int = 2) -> float:
    places = digits - 1 - floor(log10(value))
    return round(floor(value * 10**places + 1e-9) / 10**places, places)  # type: ignore[no-any-return]
