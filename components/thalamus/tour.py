"""A tour of the OM: each support vector once per round, a stint of it in each burst."""

import numpy as np

import sim
from components.svm.endurance import lay_out
from components.world.signals import Programme


class Tour:
    """A round is stretched or squeezed to fill whole stints, or a stint to hold whole rounds.

    The valences are interleaved, so that even part of a round is a fair sample.
    """

    def __init__(
        self, alpha: sim.Floats, ids: sim.Ints, valences: sim.Floats, length: int, stint: int
    ) -> None:
        self.stints, self._stint = max(1, round(length / stint)), stint
        place = np.zeros(len(alpha))
        for side in valences > 0, valences < 0:
            place[side] = (alpha[side].cumsum() - alpha[side] / 2) / (alpha[side].sum() or 1)
        order = np.tile(place.argsort(kind="stable"), min(max(1, round(stint / length)), 1000))
        self._round = lay_out(order, alpha, ids, self.stints * stint, None, probed=False)

    def stint(self, number: int, programme: Programme) -> sim.Train:
        whole, start = self._round, number % self.stints * self._stint
        first = whole.index_at(start) % len(whole.times)
        part = slice(first, whole.times.searchsorted(start + self._stint))
        onsets = np.maximum(whole.times[part] - start, 0)
        return sim.Train(onsets, whole.keys[part], whole.values[part], programme)
