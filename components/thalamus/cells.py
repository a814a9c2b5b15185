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


@sim.plain
@dataclass(frozen=True, eq=False)
class Tuning:
    """A thermometer of `cells` to a feature, in which every other cell is turned upside down.

    An ON cell is driven above its threshold and an OFF cell below it. So about half of the cells
    fire whatever the pattern is, and the loop with the TRN runs alike for all patterns.
    """

    span: Span
    cells: int

    def __len__(self) -> int:
        return len(self.span.low) * self.cells

    def encode(self, x: sim.Floats, step: float, slope: float) -> sim.Floats:
        """The current into each cell: past its threshold a step, and then a slope over the span."""
        return _encode(x, self.span.low, self.span.high, self.cells, step, slope)

    def decode(self, fired: sim.Ints) -> sim.Floats:
        """The vector that these cells stand for, by how many thresholds each feature has passed."""
        return _decode(fired, self.span.low, self.span.high, self.cells)


@sim.plain
@dataclass(frozen=True, eq=False)
class Label:
    """All that travels with spikes in burst mode: a `Percept` less its vector, and the tuning."""

    stimulus: int
    onset: int
    trial: int
    dream: int
    tuning: Tuning

    @property
    def text(self) -> str:
        return "dream" if self.dream else "burst"


@sim.compiled
def _encode(
    x: sim.Floats, low: sim.Floats, high: sim.Floats, cells: int, step: float, slope: float
) -> sim.Floats:
    currents = np.zeros(len(x) * cells)
    for k in range(len(x)):
        drive = min(max((x[k] - low[k]) / (high[k] - low[k]), 0), 1) if high[k] > low[k] else 0
        passed = np.rint(drive * cells)
        for cell in range(cells):
            off = cell % 2 == 1
            if (cell < passed) != off:
                currents[k * cells + cell] = step + slope * (1 - drive if off else drive)
    return currents


@sim.compiled
def _decode(fired: sim.Ints, low: sim.Floats, high: sim.Floats, cells: int) -> sim.Floats:
    seen, passed = np.zeros(len(low) * cells, np.bool_), np.full(len(low), cells // 2)
    for cell in fired:
        if cell < len(seen) and not seen[cell]:
            seen[cell] = True
            passed[cell // cells] += -1 if cell % cells % 2 else 1
    x: sim.Floats = low + passed / cells * (high - low)
    return x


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
