"""Neural codes as simple preferences, one value per neuron (Figure 2 and section 3.1.1).

Each takes the time and the neuron of every spike, the number of neurons and an interval, in any
one unit of time. A neuron that is silent gets 0. The paper gives a formula for synchrony alone;
the others are the linear maps that agree with its Figure 2.
"""

import numpy as np
from numpy.typing import ArrayLike

import sim

from ..arrays import Floats, Ints
from .spikes import Interval, checked_spikes, within


def rate_code(
    times: ArrayLike, cells: ArrayLike, size: int, interval: Interval, top_rate: float | None = None
) -> Floats:
    """Each rate over `top_rate`, in spikes per unit of time, or else over the highest rate."""
    when, which = checked_spikes(times, cells, size)
    counts = np.bincount(which[within(when, interval)], minlength=size)
    if top_rate is None:
        return counts / float(counts.max(initial=1))
    if not top_rate > 0:
        raise sim.InputError(f"{top_rate} will not do. Give a rate above 0.", "top_rate")
    return np.minimum(counts / (top_rate * (interval[1] - interval[0])), 1.0)


def first_spike_code(times: ArrayLike, cells: ArrayLike, size: int, interval: Interval) -> Floats:
    """1 for a first spike at the stimulus, which starts the interval, falling to 0 at its end."""
    when, which = checked_spikes(times, cells, size)
    inside, (start, end) = within(when, interval), interval
    return _best(which[inside], (end - when[inside]) / (end - start), size)


def synchrony_code(times: ArrayLike, cells: ArrayLike, size: int, interval: Interval) -> Floats:
    """The spike time preference, 1 - |t - mean| / |Δt|, about the mean spike time in Δt.

    Spikes count up to |Δt| from the mean, even outside Δt. Of a neuron's several, the nearest does.
    """
    when, which = checked_spikes(times, cells, size)
    inside, (start, end) = within(when, interval), interval
    if not inside.any():
        return np.zeros(size)
    return _best(which, 1 - np.abs(when - when[inside].mean()) / (end - start), size)


def phase_code(
    times: ArrayLike,
    cells: ArrayLike,
    size: int,
    interval: Interval,
    period: float,
    peak: float = 0.0,
) -> Floats:
    """1 for a spike on a peak of the background oscillation and 0 in a trough; the mean of several.

    The oscillation has the given `period`, and one of its peaks at the time `peak`.
    """
    if not (0 < period < np.inf and np.isfinite(peak)):
        raise sim.InputError("give a finite period above 0 and a finite time for the peak.")
    when, which = checked_spikes(times, cells, size)
    inside = within(when, interval)
    nearness = np.abs(2 * ((when[inside] - peak) / period % 1) - 1)
    counts = np.bincount(which[inside], minlength=size)
    return np.bincount(which[inside], nearness, size) / np.maximum(counts, 1.0)


def _best(cells: Ints, values: Floats, size: int) -> Floats:
    best = np.zeros(size)
    np.maximum.at(best, cells, values)
    return best
