"""What every population of neurons shares: its precision, and its spikes on and off a wire."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import sim

Singles = NDArray[np.float32]
"""Single precision, which fits a layer in the processor's cache and doubles its speed."""

FLOOR = np.float32(1e-20)
"""Added to what decays, to keep it out of the subnormal numbers, which are slow."""

_NONE = np.zeros(0, np.int64)


class Spikes(NamedTuple):
    """When, in nanoseconds, and which neuron; in order of time, then of neuron."""

    times: sim.Ints
    cells: sim.Ints

    @classmethod
    def heard(cls, line: sim.Line, since: int, until: int, origin: int = 0) -> "Spikes":
        """Those on a line from `since` to just before `until`, timed from `origin`."""
        parts = line.entries(since, until)
        times = np.concatenate([_NONE, *(train.times + (at - origin) for at, train in parts)])
        return cls(times, np.concatenate([_NONE, *(train.keys for _, train in parts)]))

    def send(self, outlet: sim.Outlet, now: int, value: float = 1.0, tag: object = None) -> None:
        """Send them as one train. `now` is the present on their clock."""
        if count := len(self.cells):
            values = np.empty(count)
            values.fill(value)
            outlet.send(sim.Train(self.times, self.cells, values, tag), -now)
