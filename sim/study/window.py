"""Every event of a window of time: from the stored trace where it is there, else by replay."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from sim.engine.time import SECOND, format_duration, parse_duration
from sim.errors import InputError
from sim.study.history import History, Stretch
from sim.study.replay import Replay
from sim.trace.events import between, tabulate
from sim.trace.reader import read_part, select
from sim.trace.recorder import Selection

Time = str | int
"""A duration as text, such as "5h1s", or in nanoseconds."""

LONGEST_REPLAY = 3600 * SECOND


def moment(time: Time, key: str) -> int:
    """The nanoseconds in a time that a user has given."""
    try:
        if isinstance(time, str):
            return 0 if time.strip() == "0" else parse_duration(time)
        return parse_duration(f"{time}ns")
    except ValueError as error:
        raise InputError(str(error), key) from None


@dataclass(frozen=True)
class Window:
    """The selected events with `since <= time < until`."""

    history: History
    since: int
    until: int
    selection: Selection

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
    def too_long(self) -> bool:
        """Whether it needs more replay than one request may have."""
        needed = 0
        for stretch in self.history.stretches(self.since, self.until):
            if not self._stored(stretch):
                needed += min(self.until, stretch.end) - max(self.since, stretch.start)
            if needed > LONGEST_REPLAY:
                return True
        return False

    def check_length(self) -> None:
        if self.too_long:
            length = format_duration(min(self.until, self.history.position.now) - self.since)
            raise InputError(
                f"the window lasts {length}, and at most {format_duration(LONGEST_REPLAY)} is "
                "replayed at a time. Narrow it with `from` and `to`."
            )

    def tables(self) -> Iterator[Any]:
        """Arrow tables in order of time. A stretch is given only once its replay has held."""
        for stretch in self.history.stretches(self.since, self.until):
            stored = read_part(stretch.part, stretch.last.receipt.rows)
            if stored is not None and self._stored(stretch):
                yield from (self._cut(table) for table in stored)
                continue
            replay = Replay(self.history, stretch)
            replay.skip(self.since)
            heard = list(replay.listen(self.until, self.selection))
            replay.verify()
            yield from (tabulate(rows, stretch.phase) for rows in heard)

    def stored(self) -> Iterator[Any]:
        """Only what the run stored."""
        for stretch in self.history.stretches(self.since, self.until):
            stored = read_part(stretch.part, stretch.last.receipt.rows)
            if stored is None:
                problem = "this part of the trace is missing or damaged. Ask for a window instead."
                raise InputError(problem, file=str(stretch.part))
            yield from (self._cut(table) for table in stored)

    def _stored(self, stretch: Stretch) -> bool:
        since, until = max(self.since, stretch.start), min(self.until, stretch.end)
        return stretch.last.receipt.covers(since, until, self.selection)

    def _cut(self, table: Any) -> Any:
        return select(between(table, self.since, self.until), self.selection)


def _outside(history: History, phase: str | None, start: int, stop: int) -> str:
    what = "the run" if phase is None else f'the phase "{phase}"'
    span = f"{format_duration(start)} to {format_duration(min(stop, history.position.now))}"
    remedy = "Times count from the start of the run."
    if not history.position.finished:
        remedy = "The run has not finished; `neurosvm resume` takes it further."
    return f"the window lies outside {what}, which reaches from {span}. {remedy}"
