"""C-preferences read from the layer's spikes (section 4.3)."""

import numpy as np
from pydantic import Field

import sim
from components.world.spikes import Spikes

from ..arrays import Floats, Ints
from ..portable import power
from .cochlea import CHANNELS, UNITS, Events
from .layer import CLUSTER, COLUMN


class Readout(sim.Settings):
    """When spikes are counted."""

    before: sim.Duration = Field(
        default=100 * sim.MS, description="Counting starts this before the end."
    )
    after: sim.PositiveDuration = Field(
        default=100 * sim.MS, description="Counting stops this after it."
    )
    windows: int = Field(
        default=8, ge=1, le=100, description="Levels of a multi-window c-preference."
    )
    contrast: float = Field(
        default=1.5, gt=0, le=10, description="The exponent on a window's counts."
    )

    @property
    def threshold(self) -> float:
        """The count that a cluster must exceed to be active: one spike per millisecond."""
        return (self.before + self.after) / sim.MS


def cluster_counts(spikes: Spikes, end: int, readout: Readout) -> Ints:
    """Each cluster's spikes in the period around the `end` of the word."""
    first, last = np.searchsorted(
        spikes.times, [end - readout.before, end + readout.after], "right"
    )
    return np.bincount(spikes.cells[first:last] // CLUSTER, minlength=CHANNELS)


def cluster_preference(counts: Ints, threshold: float) -> Floats:
    """The activity of section 4.3: (1 + p/P)/2 for a count p over the threshold, else p/2P.

    P is the greatest count, but over the threshold at least. Otherwise the busiest cluster of a
    quiet layer would get ½ and round to active, against the paper's text.
    """
    most = np.maximum(counts.max(axis=-1, keepdims=True), np.floor(threshold) + 1)
    activity: Floats = ((counts > threshold) + counts / most) / 2
    return activity


def window_preference(spikes: Spikes, end: int, readout: Readout) -> Floats:
    """A level for each equal window of the response: its 60 columns' counts, at unit length."""
    edges = (end + readout.after) * np.arange(readout.windows + 1) // readout.windows
    parts = np.split(spikes.cells // COLUMN, np.searchsorted(spikes.times, edges, "right"))
    counts = np.array([np.bincount(part, minlength=UNITS) for part in parts[1:-1]])
    levels = power(counts, readout.contrast)
    preference: Floats = levels / np.maximum(np.linalg.norm(levels, axis=1, keepdims=True), 1)
    return preference


def event_preference(events: Events) -> Floats:
    """The control with no spiking layer. Its levels are the events' times and amplitudes."""
    preference = np.zeros((2, UNITS))
    preference[:, events.units] = events.times / events.duration, events.amplitudes
    return preference
