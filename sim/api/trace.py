"""The events of a run."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from sim.errors import InputError, suggest
from sim.inspection.diff import Difference, diff
from sim.inspection.export import EXPORTS
from sim.inspection.past import Explanation, Past, Question
from sim.inspection.sendings import no_sendings, sendings
from sim.inspection.window import Window
from sim.running.folder import RunFolder
from sim.running.history import History
from sim.running.simulator import Time, moment
from sim.trace.events import no_events

MOST_ROWS = 20_000_000


class Trace:
    """Times are text such as "5h1s", or nanoseconds, and count from the start of the run."""

    def __init__(self, folder: RunFolder) -> None:
        self.history = History(folder)

    def stored(self) -> Any:
        """The events that the run stored, as an Arrow table."""
        import pyarrow as pa

        return pa.concat_tables([no_events(), *Window.of(self.history).stored()])

    def events(
        self,
        since: Time | None = None,
        until: Time | None = None,
        boxes: Collection[str] = (),
        wires: Collection[str] = (),
        phase: str | None = None,
    ) -> Any:
        """Every event with `since <= time < until` as an Arrow table, stored or replayed.

        A box brings its notes, its samples and the wires that touch it.
        """
        return _gather(self.stream(since, until, boxes, wires, phase), no_events())

    def stream(
        self,
        since: Time | None = None,
        until: Time | None = None,
        boxes: Collection[str] = (),
        wires: Collection[str] = (),
        phase: str | None = None,
    ) -> Iterator[Any]:
        """The same as `events`, as one small table after another."""
        return Window.of(self.history, since, until, boxes, wires, phase).tables()

    def sendings(
        self,
        since: Time | None = None,
        until: Time | None = None,
        boxes: Collection[str] = (),
        wires: Collection[str] = (),
        phase: str | None = None,
    ) -> Any:
        """Messages and notes as `events` gives them, with the time at which each was `sent`.

        An entry that never arrived has a row of the kind "lost", at the time of its sending.
        """
        window = Window.of(self.history, since, until, boxes, wires, phase)
        return _gather(sendings(window), no_sendings())

    def why_event(
        self, at: Time, box: str | None = None, wire: str | None = None, key: int | None = None
    ) -> Explanation:
        """The causes of the last event of a wire or a box up to this time, back to the stimulus."""
        if (box is None) == (wire is None):
            raise InputError("name either a box or a wire.")
        past = self.past()
        return Explanation([], causes=past.causes(past.latest(self._at(at), box, wire, key)))

    def why_decision(
        self, row: int | None = None, phase: str | None = None, at: Time | None = None
    ) -> Explanation:
        """What a decision was made of: the one nearest `at`, or else the last, that fits."""
        past, window = self.past(), Window.of(self.history, phase=phase)
        time = None if at is None else self._at(at)
        return self._ask(Question("decision", window.since, window.until, row, time), past)

    def why_weight(
        self,
        row: int,
        since: Time | None = None,
        until: Time | None = None,
        phase: str | None = None,
    ) -> Explanation:
        """What moved the weight of a row in a window."""
        past, window = self.past(), Window.of(self.history, since, until, phase=phase)
        return self._ask(Question("weight", window.since, window.until, row), past)

    def diff(
        self,
        other: "Trace",
        since: Time | None = None,
        until: Time | None = None,
        tolerance: float = 1e-9,
    ) -> Difference:
        """Where this run and another first part, in timing and in values."""
        return diff(self.history, other.history, since, until, tolerance)

    def export(
        self,
        path: str | Path,
        format: str = "perfetto",
        since: Time | None = None,
        until: Time | None = None,
        boxes: Collection[str] = (),
        wires: Collection[str] = (),
        phase: str | None = None,
        stored: bool = False,
    ) -> int:
        """Write a window, or what is `stored` of it, for another tool. Returns how many events."""
        if format not in EXPORTS:
            raise InputError(f'there is no format "{format}". {suggest(format, EXPORTS)}', "format")
        self.history.check_begun()
        window = Window.of(self.history, since, until, boxes, wires, phase)
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        return EXPORTS[format](replace(window, only_stored=stored), Path(path))

    def past(self) -> Past:
        """The run as a model's explanations and figures question it."""
        self.history.check_begun()
        return Past(self.history)

    def _at(self, at: Time) -> int:
        time = moment(at, "at")
        Window.of(self.history, since=time)
        return min(time, self.history.position.now - 1)

    def _ask(self, question: Question, past: Past) -> Explanation:
        plan = self.history.folder.plan()
        return plan.parsed.model.explain(plan.build.context, question, past)


def _gather(tables: Iterable[Any], empty: Any) -> Any:
    import pyarrow as pa

    gathered, rows = [empty], 0
    for table in tables:
        gathered.append(table)
        rows += len(table)
        if rows > MOST_ROWS:
            raise InputError(
                f"the window has over {MOST_ROWS:,} events, the limit for one table. "
                "Narrow it, or go through it with `trace.stream`."
            )
    return pa.concat_tables(gathered)
