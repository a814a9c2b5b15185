"""The cells of the relay matrix: how they code a vector, and the spikes that they fire."""

from dataclasses import dataclass

import numpy as np

import sim

_BURST_INTERVAL = 3 * sim.MS
_FASTEST_TONIC = 10 * sim.MS


@sim.plain
@dataclass(frozen=True, eq=False)
class Span:
    """The lowest and highest value of each feature, between which the cells are tuned."""

    low: sim.Floats
    high: sim.Floats

    def drive(self, x: sim.Floats) -> sim.Floats:
        """Each feature's place in its span, from 0 to 1."""
        width = np.where(self.high > self.low, self.high - self.low, 1.0)
        return np.clip((x - self.low) / width, 0, 1)

    def thermometer(self, x: sim.Floats, cells: int) -> sim.Floats:
        """The vector as all-or-nothing cells of rising thresholds hold it, `cells` to a feature."""
        return self.low + np.rint(self.drive(x) * cells) / cells * (self.high - self.low)


def burst_spikes(drive: sim.Floats, cells: int, length: int) -> sim.Train:
    """A cell over its threshold fires densely throughout; the others are quiet."""
    on = np.flatnonzero(np.arange(cells) < np.rint(drive * cells)[:, None])
    times = np.arange(0, length, _BURST_INTERVAL)
    return _train(np.repeat(times, len(on)), np.tile(on, len(times)), "burst")


def tonic_spikes(drive: sim.Floats, cells: int, since: int, length: int) -> sim.Train:
    """Each cell fires evenly, at a rate linear in its feature, out of step with its neighbours."""
    rate = np.repeat(drive, cells) / _FASTEST_TONIC
    phase = np.tile((np.arange(cells) + 0.5) / cells, len(drive))
    firing = np.flatnonzero(rate > 1 / (1000 * sim.SECOND))
    rate, phase = rate[firing, None], phase[firing, None]
    counts = np.ceil(since * rate - phase) + np.arange(length // _FASTEST_TONIC + 1)
    times = np.maximum((counts + phase) / rate - since, 0).astype(np.int64)
    inside = times < length
    order = times[inside].argsort(kind="stable")
    return _train(times[inside][order], firing[inside.nonzero()[0]][order], "tonic")


def _train(times: sim.Ints, cells: sim.Ints, mode: str) -> sim.Train:
    return sim.Train(times, cells, np.ones(len(times)), mode)
