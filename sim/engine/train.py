"""What a message carries: a train of entries, each with a time, a key and a value."""

from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.engine.compiled import compiled
from sim.engine.plain import plain
from sim.engine.sealing import seal

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

_AT_ONCE = np.zeros(1, np.int64)


@dataclass(slots=True)
class Entry:
    """One entry of a train, as a box meets it."""

    key: int
    value: float
    tag: Any


@plain
@dataclass(slots=True, eq=False, init=False)
class Train:
    """Entries in order of time. Receivers share a train, so nobody may change it once sent.

    `times` counts nanoseconds from the train's origin. `keys` says what each entry is about (a
    pattern, a cell) and `values` how much. `tag` is plain data that holds for all the entries.
    """

    times: Ints
    keys: Ints
    values: Floats
    tag: Any
    first: int = field(init=False)
    last: int = field(init=False)
    entry: Entry | None = field(init=False)
    """The only entry of a train that has just one, kept for its readers."""
    instants: dict[int, tuple[Entry, ...]] | None = field(init=False)
    """What `by_time` has found, if it has been asked."""

    def __init__(self, times: Ints, keys: Ints, values: Floats, tag: Any = None) -> None:
        self.times = times
        self.keys = keys
        self.values = values
        self.tag = tag
        self.entry = self.instants = None
        if times is _AT_ONCE:
            self.first = self.last = 0
        elif len(times):
            self.first, self.last = times.item(0), times.item(-1)
        else:
            self.first, self.last = 0, -1

    @staticmethod
    def single(key: int = 0, value: float = 0.0, tag: Any = None) -> "Train":
        """A train of one entry, at its origin."""
        key, value = int(key), float(value)
        keys, values = np.empty(1, _AT_ONCE.dtype), np.empty(1)  # Quicker than `np.array`.
        keys[0], values[0] = key, value
        train = Train(_AT_ONCE, keys, values, tag)
        train.entry = Entry(key, value, tag)
        return train

    def with_values(self, values: Floats, tag: Any = None) -> "Train":
        """The same times and keys, with other values and another tag."""
        train = object.__new__(Train)
        train.times, train.keys, train.values = self.times, self.keys, values
        train.first, train.last, train.tag = self.first, self.last, tag
        train.entry = train.instants = None
        return train

    def at(self, index: int) -> Entry:
        entry = Entry(self.keys.item(index), self.values.item(index), self.tag)
        return entry if type(self) is Train else seal(entry)

    def by_time(self) -> dict[int, tuple[Entry, ...]]:
        """The entries of each instant, for readers that take them one at a time."""
        if self.instants is None:
            rows = groupby(enumerate(self.times.tolist()), itemgetter(1))
            entries = {time: tuple(self.at(index) for index, _ in tied) for time, tied in rows}
            object.__setattr__(self, "instants", entries)  # It may be sealed.
            return entries
        return self.instants

    def singles(self) -> list[tuple[int, "Train"]]:
        """Each entry's time, and the entry as a train of its own."""
        if self.last == 0 and len(self.times) == 1:
            return [(0, self)]
        columns = self.times.tolist(), self.keys[:, None], self.values[:, None]
        return [
            (time, Train(_AT_ONCE, key, value, self.tag))
            for time, key, value in zip(*columns, strict=True)
        ]

    def between(self, since: int, until: int) -> "Train":
        """The entries with `since <= time < until`."""
        if since <= self.first and self.last < until:
            return self
        part = slice(self.times.searchsorted(since), self.times.searchsorted(until))
        return Train(self.times[part], self.keys[part], self.values[part], self.tag)

    def index_at(self, time: int) -> int:
        """Which entry holds at this time, when the train is read as a level."""
        return -1 if time >= self.last else _index_at(self.times, time)

    def only(self, index: int) -> "Train":
        """One of the entries, moved to the origin."""
        if self.last == 0 and len(self.times) == 1:
            return self
        part = slice(index, index + 1 or None)
        return Train(_AT_ONCE, self.keys[part], self.values[part], self.tag)

    def integral(self, since: int, until: int) -> float:
        """The area under the train as a level, in value × nanoseconds."""
        return _integral(self.times, self.values, since, until)


SILENCE: Train = seal(Train.single(-1))
"""What a level carries when it carries nothing. Test for it with `is`."""


@compiled
def _index_at(times: Ints, time: int) -> int:
    return int(np.searchsorted(times, time, "right")) - 1


@compiled
def _integral(times: Ints, values: Floats, since: int, until: int) -> float:
    area, end = 0.0, until
    for i in range(len(times) - 1, -1, -1):
        start = max(times[i], since)
        if start < end:
            area += values[i] * (end - start)
            end = start
    return area
