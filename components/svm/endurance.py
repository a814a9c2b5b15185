"""Weights as time: the endurance times T = cα of (20), laid end to end."""

from collections.abc import Callable
from typing import Any

import numpy as np

import sim

_SLOT_BITS = 22
_LEVELS = 2**40
_FEW = 150
"""So few weights are put in order by counting, sooner than NumPy's sort can be called."""


def queue(alpha: sim.Floats, ids: sim.Ints, length: int, tag: Any, probed: bool) -> sim.Train:
    """A programme of this length, strongest first and equals by id.

    If `probed`, the silent patterns are shown too, for no time, near the middle.
    """
    order = np.empty(len(ids), np.int64)
    if len(ids) <= _FEW:
        return _programme(_queue_few, order, alpha, ids, length, tag, probed)
    start, stop = _rank(alpha, order)
    order[start:stop].sort()
    return lay_out(order, alpha, ids, length, tag, probed)


def lay_out(
    order: sim.Ints, alpha: sim.Floats, ids: sim.Ints, length: int, tag: Any, probed: bool
) -> sim.Train:
    """As `queue`, for slots in any order. `order` is used up."""
    return _programme(_lay_out, order, alpha, ids, length, tag, probed)


def _programme(
    fill: Callable[..., int],
    order: sim.Ints,
    alpha: sim.Floats,
    ids: sim.Ints,
    length: int,
    tag: Any,
    probed: bool,
) -> sim.Train:
    """Arrays are made here, since Numba is slow to hand over its own."""
    keys, weights = np.empty(len(order), np.int64), np.empty(len(order))
    count = fill(order, keys, weights, alpha, ids, length, probed)
    if probed:
        return sim.Train(order, keys, weights, tag)
    return sim.Train(order[:count], keys[:count], weights[:count], tag)


@sim.compiled
def _queue_few(
    order: sim.Ints,
    keys: sim.Ints,
    weights: sim.Floats,
    alpha: sim.Floats,
    ids: sim.Ints,
    length: int,
    probed: bool,
) -> int:
    start, stop = _rank(alpha, order)
    unsorted = order[start:stop].copy()
    for rank in unsorted:
        before = 0
        for i in range(len(unsorted)):
            before += unsorted[i] < rank
        order[start + before] = rank
    return _lay_out(order, keys, weights, alpha, ids, length, probed)


@sim.compiled
def _rank(alpha: sim.Floats, ranks: sim.Ints) -> tuple[int, int]:
    """Weight and slot packed in one integer, which sorts several times faster than by index.

    Most weights are zero or at their bound. Those are put in their places at the two ends, and
    the range that is left to sort is returned.
    """
    levels, top = np.empty_like(ranks), 1
    for slot in range(len(levels)):
        levels[slot] = alpha[slot] * _LEVELS
        top = max(top, levels[slot])
    start, stop = 0, len(levels)
    for slot in range(len(levels)):
        start += levels[slot] == top
        stop -= levels[slot] == 0
    front, middle, back = 0, start, stop
    for slot in range(len(levels)):
        strongest, silent = levels[slot] == top, levels[slot] == 0
        place = front if strongest else back if silent else middle
        ranks[np.uint32(place)] = (_LEVELS - levels[slot] << _SLOT_BITS) + slot
        front, middle, back = front + strongest, middle + 1 - strongest - silent, back + silent
    return start, stop


@sim.compiled
def _lay_out(
    onsets: sim.Ints,
    keys: sim.Ints,
    weights: sim.Floats,
    alpha: sim.Floats,
    ids: sim.Ints,
    length: int,
    probed: bool,
) -> int:
    """`onsets` comes holding the order. Ends are rounded, so that the times add up exactly."""
    count, total = len(onsets), 0.0
    # An unsigned index spares Numba the test for a negative one.
    slots, ends = np.empty(count, np.uint32), np.empty(count, np.int64)
    for i in range(count):
        slots[i] = onsets[i] & (2**_SLOT_BITS - 1)
        total += alpha[slots[i]]
        weights[i] = total
    c = length / total
    for i in range(count):
        ends[i] = np.int64(c * weights[i] + 0.5)

    filled = onset = 0
    for i in range(count):
        if ends[i] == onset:
            continue
        if probed and onset <= length // 2 < ends[i]:
            before = 0
            for j in range(count):
                if ends[j] == before:
                    at = np.uint32(filled)
                    onsets[at], keys[at], weights[at] = onset, ids[slots[j]], 0.0
                    filled += 1
                before = ends[j]
        at = np.uint32(filled)
        onsets[at], keys[at], weights[at] = onset, ids[slots[i]], alpha[slots[i]]
        filled, onset = filled + 1, ends[i]
    return filled
