"""Arithmetic that gives the same bits on every kind of CPU, so that a run replays elsewhere.

`@`, `np.dot`, `np.convolve` and a vector's `np.linalg.norm` go to BLAS, which adds in an order
that suits the CPU. NumPy and the C library have versions of `exp`, `sin` and `**` for each CPU,
which differ in the last bit. The four operations, square roots, sums and `np.einsum` do not.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats

_LN2, _LN2_HEAD, _LN2_TAIL = 0.6931471805599453, 0.693359375, -2.1219444005469057e-4
"""ln 2, and two parts of it. Whole multiples of the first part are exact."""
_EXP_SERIES = tuple(1 / math.factorial(n) for n in range(13, -1, -1))


def exp(x: Any) -> Any:
    """Of a number or an array: 2ᵏ times the series of what is left. It can be compiled."""
    x = np.minimum(np.maximum(x, -800.0), 709.0)
    doublings = np.rint(x / _LN2)
    rest = x - doublings * _LN2_HEAD - doublings * _LN2_TAIL
    total = 0 * rest
    for coefficient in _EXP_SERIES:
        total = total * rest + coefficient
    return np.ldexp(total, np.int32(doublings))


def log(x: ArrayLike) -> Floats:
    """Of positive numbers, by ln m = 2 artanh((m - 1)/(m + 1)) for an m near 1."""
    _, doublings = np.frexp(np.multiply(x, math.sqrt(0.5)))
    near_one = np.ldexp(x, -doublings)
    ratio = (near_one - 1) / (near_one + 1)
    series = np.polyval([2 / n for n in range(23, 0, -2)], ratio * ratio)
    found: Floats = ratio * series + doublings * _LN2
    return found


def power(base: Any, exponent: float) -> Floats:
    """A base of 0 gives 0."""
    return np.where(base > 0, exp(exponent * log(np.where(base > 0, base, 1.0))), 0.0)


def sine(turns: Floats) -> Floats:
    """sin(2π·turns), by its series over the quarter turn either side of 0."""
    turns = turns - np.rint(turns)
    angle = 2 * np.pi * np.where(np.abs(turns) > 0.25, np.copysign(0.5, turns) - turns, turns)
    series = [(-1) ** n / math.factorial(2 * n + 1) for n in range(11, -1, -1)]
    found: Floats = angle * np.polyval(series, angle * angle)
    return found


def hann(length: int) -> Floats:
    return np.square(sine(np.arange(length) / (length - 1) / 2))


def dot(left: ArrayLike, right: ArrayLike) -> Floats:
    """`left @ right`, where `right` is a vector or a matrix."""
    form = "...i,i->..." if np.ndim(right) == 1 else "...i,ij->...j"
    product: Floats = np.einsum(form, np.asarray(left, np.float64), np.asarray(right, np.float64))
    return product


def norm(values: Floats) -> float:
    return math.sqrt(np.square(values).sum())
