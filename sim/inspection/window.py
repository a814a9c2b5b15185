"""Every event of a window of time: from the stored trace where it is there, else by replay."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any

from sim.engine.time import SECOND, format_duration
from sim.errors import InputError
from sim.running.history import History, Stretch
from sim.running.replay import Replay
from sim.running.simulator import Time, moment
from sim.trace.events import between, tabulate
from sim.trace.reader import read_part, select
from sim.trace.recorder import Selection

LONGEST_REPLAY = 3600 * SECOND


@dataclass(frozen=True)
class Window:
    """The selected events with `since <= time < until`, or only those of them that were stored."""

    history: History
    since: int
    until: int
    selection: Selection
    only_stored: bool = False

    @classmethod
    def of(
        cls,
        history: History,
        since: Time | None = None,
        until: Time | None = None,
        boxes: Collection[str] = (),
        wires: Collection[str] = (),
        phase: str | None = None,
    ) -> "Window":
        """Check a request. Times count from the start of the run, also within a phase."""
        start, stop = (0, history.stop) if phase is None else history.phase(phase)
        first = start if since is None else moment(since, "from")
        last = stop if until is None else moment(until, "to")
        if until is not None and last <= (0 if since is None else first):
            raise InputError("it must be later than the window's start.", "to")
        if (since is not None and first >= stop) or (until is not None and last <= start):
            raise InputError(_outside(history, phase, start, stop))
        selection = Selection()
        if history.position.number >= 0:
            selection = Selection.among(history.wiring, boxes, wires)
        return cls(history, max(first, start), min(last, stop), selection)

    @property
    def replayed(self) -> int:
        """How much of its time is not stored, counted no further than is needed for the limit."""
        needed = 0
        for stretch in () if self.only_stored else self.history.stretches(self.since, self.until):
            if not self._stored(stretch):
                needed += min(self.until, stretch.end) - max(self.since, stretch.start)
            if needed > LONGEST_REPLAY:
                break
        return needed

    def tables(self) -> Iterator[Any]:
        """Arrow tables in order of time. A stretch is given only once its replay has held."""
        if self.replayed > LONGEST_REPLAY:
            raise too_long(min(self.until, self.history.position.now) - self.since)
        return self._tables()

    def stored(self) -> Iterator[Any]:
        return replace(self, only_stored=True).tables()

    def spans(self) -> list[tuple[int, int]]:
        """The times of which it has every selected event."""
        until = min(self.until, self.history.position.now)
        if not self.only_stored:
            return [(self.since, until)]
        return [
            (max(start, self.since), min(end, until))
            for stretch in self.history.stretches(self.since, until)
            for start, end in stretch.last.receipt.spans(self.selection)
            if start < until and end > self.since
        ]

    def _tables(self) -> Iterator[Any]:
        replay = None
        for stretch in self.history.stretches(self.since, self.until):
            if self.only_stored or self._stored(stretch):
                if (stored := read_part(stretch.part, stretch.last.receipt.rows)) is not None:
                    for table in stored:
                        yield select(between(table, self.since, self.until), self.selection)
                    continue
                if self.only_stored:
                    problem = "this file is missing or damaged. `neurosvm resume` makes it again."
                    raise InputError(problem, file=str(stretch.part))
            replay = replay or Replay(self.history, stretch)
            replay.enter(stretch)
            replay.skip(self.since)
            heard = list(replay.listen(min(self.until, stretch.stop), self.selection))
            replay.verify(stretch)
            for groups in heard:
                yield tabulate(groups, stretch.phase)

    def _stored(self, stretch: Stretch) -> bool:
        since, until = max(self.since, stretch.start), min(self.until, stretch.end)
        return stretch.last.receipt.covers(since, until, self.selection)


def too_long(length: int) -> InputError:
    return InputError(
        f"the window lasts {format_duration(length)}, and at most "
        f"{format_duration(LONGEST_REPLAY)} is replayed at a time. Narrow it with `from` and `to`."
    )


def _outside(history: History, phase: str | None, start: int, stop: int) -> str:
    what = "the run" if phase is None else f'the phase "{phase}"'
    span = f"{format_duration(start)} to {format_duration(min(stop, history.position.now))}"
    remedy = "Times count from the start of the run."
    if not history.position.finished:
        remedy = "The run has not finished; `neurosvm resume` takes it further."
    return f"the window lies outside {what}, which reaches from {span}. {remedy}"
