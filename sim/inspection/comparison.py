"""Holding two runs' events against each other: the n-th of each wire or box against the n-th."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.engine.waveform import FOREVER
from sim.trace.events import arrow, by_source, no_events, numbers


@dataclass(frozen=True)
class Divergence:
    """The first pair of events that differ. One is None if that run has no such event by then."""

    time: int
    source: str
    a: dict[str, Any] | None
    b: dict[str, Any] | None


class Comparison:
    """Is fed both runs' tables in order of time. A source is "wire NAME" or "box NAME"."""

    def __init__(self, sources: set[str], tolerance: float) -> None:
        self._tolerance = tolerance
        self._waiting = {source: [no_events(), no_events()] for source in sorted(sources)}
        self.timing: Divergence | None = None
        self.values: Divergence | None = None

    def add(self, side: int, table: Any) -> None:
        import pyarrow as pa

        for source, rows in by_source(table).items():
            if len(rows) and (waiting := self._waiting.get(source)):
                waiting[side] = pa.concat_tables([waiting[side], table.take(arrow(rows))])

    def settle(self, reached: int = FOREVER) -> None:
        """Compare what has come, given that both runs are known up to just before `reached`."""
        for source, (a, b) in self._waiting.items():
            count = min(len(a), len(b))
            if count:
                self._compare(source, a.slice(0, count), b.slice(0, count))
            self._waiting[source] = a, b = [a.slice(count), b.slice(count)]
            if len(a) or len(b):
                alone = _parting(source, a, b, 0)
                if alone.time < reached:
                    self.timing = _earlier(self.timing, alone)

    def _compare(self, source: str, a: Any, b: Any) -> None:
        import pyarrow.compute as pc

        late = numbers(a, "time") != numbers(b, "time")
        if late.any():
            self.timing = _earlier(self.timing, _parting(source, a, b, int(late.argmax())))
        values = numbers(a, "value"), numbers(b, "value")
        other = ~np.isclose(*values, rtol=0, atol=self._tolerance, equal_nan=True)
        other |= numbers(a, "key") != numbers(b, "key")
        # A message's text can hold a rounded number, so text counts only in notes.
        for column in ("event", "text") if source.startswith("box ") else ():
            other |= np.array(pc.not_equal(a[column], b[column]).to_pylist())
        if other.any():
            self.values = _earlier(self.values, _parting(source, a, b, int(other.argmax())))


def _parting(source: str, a: Any, b: Any, index: int) -> Divergence:
    rows = [next(iter(table.slice(index, 1).to_pylist()), None) for table in (a, b)]
    return Divergence(min(row["time"] for row in rows if row), source, rows[0], rows[1])


def _earlier(known: Divergence | None, new: Divergence) -> Divergence:
    """In one instant a wire comes first, since a box notes what it has received."""
    return min(known or new, new, key=lambda each: (each.time, each.source.startswith("box ")))
