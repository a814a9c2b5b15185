"""A user's spike times, checked, and the intervals in which they are read."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

import sim

from ..arrays import Flags, Floats, Ints

Interval = tuple[float, float]
"""A start and an end in the unit of the spike times. It holds its start but not its end."""


def checked_spikes(times: ArrayLike, cells: ArrayLike, size: int) -> tuple[Floats, Ints]:
    """The time and the neuron of each spike, in any order, among `size` neurons."""
    try:
        when, which = np.asarray(times, dtype=np.float64), np.asarray(cells, dtype=np.float64)
    except (TypeError, ValueError):
        raise sim.InputError("spikes are two flat lists of numbers: times and cells.") from None
    if when.ndim != 1 or when.shape != which.shape:
        raise sim.InputError("times and cells must be flat lists with one entry for each spike.")
    if not np.isfinite(when).all():
        raise sim.InputError("a spike time is not a finite number. Leave that spike out.")
    strangers = which[(which != np.floor(which)) | (which < 0) | (which >= size)]
    if len(strangers):
        raise sim.InputError(f"there is no cell {strangers[0]:g}. Number them 0 to {size - 1}.")
    return when, which.astype(np.int64)


def flatten_spikes(trains: Sequence[ArrayLike]) -> tuple[Floats, Ints]:
    """Times and cells, from one list of spike times for each neuron."""
    each = [np.ravel(train) for train in trains]
    cells = np.repeat(np.arange(len(each)), [len(train) for train in each])
    return checked_spikes(np.concatenate([[], *each]), cells, len(each))


def within(times: Floats, interval: Interval) -> Flags:
    """Which of the times lie in the interval."""
    start, end = interval
    if not -np.inf < start < end < np.inf:
        raise sim.InputError(
            f"the interval ({start}, {end}) must be finite and end after it starts."
        )
    return (times >= start) & (times < end)
