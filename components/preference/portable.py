"""Arithmetic that gives the same bits on every kind of CPU, so that a run replays elsewhere.

`@`, `np.dot`, `np.convolve` and a vector's `np.linalg.norm` go to BLAS, which adds in an order
that suits the CPU. NumPy also has versions of `exp`, `tanh`, `sin` and `**` for each CPU, which
differ in the last bit. Sums, `np.einsum`, square roots and the `math` module have neither.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats


def each(function: Callable[..., float], *arguments: ArrayLike) -> Floats:
    """A function of the `math` module, applied to every element."""
    return np.asarray(np.frompyfunc(function, len(arguments), 1)(*arguments), np.float64)


def dot(left: ArrayLike, right: ArrayLike) -> Floats:
    """`left @ right`, where `right` is a vector or a matrix."""
    form = "...i,i->..." if np.ndim(right) == 1 else "...i,ij->...j"
    product: Floats = np.einsum(form, np.asarray(left, np.float64), np.asarray(right, np.float64))
    return product


def norm(values: Floats) -> float:
    return math.sqrt(np.square(values).sum())


def hann(length: int) -> Floats:
    return 0.5 + 0.5 * each(math.cos, np.pi * np.arange(1 - length, length, 2) / (length - 1))
