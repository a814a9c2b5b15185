"""Where two runs first part, in timing and in values."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from sim.engine.time import SECOND
from sim.errors import InputError
from sim.inspection.comparison import Comparison, Divergence
from sim.inspection.window import LONGEST_REPLAY, Window
from sim.running.history import History, Stretch
from sim.running.simulator import Time
from sim.trace.events import numbers
from sim.trace.recorder import Selection

_ONWARD = 300 * SECOND
"""Once the runs have parted in one way, the other is looked for this much longer."""


@dataclass(frozen=True)
class Difference:
    timing: Divergence | None
    values: Divergence | None
    since: int
    until: int
    """How far the runs were compared."""
    stopped: str
    """Why that is short of what was asked, unless both partings had been found."""
    only_a: list[str]
    only_b: list[str]
    """The wires and boxes that one run has alone. They are not compared."""
    ends: tuple[int, int]

    @property
    def same(self) -> bool:
        alone = self.only_a or self.only_b or self.ends[0] != self.ends[1]
        return not (self.timing or self.values or self.stopped or alone)


def diff(
    a: History, b: History, since: Time | None, until: Time | None, tolerance: float
) -> Difference:
    """Stretches whose checkpoints show no difference are passed over; others are replayed."""
    if not 0 <= tolerance < float("inf"):
        raise InputError("it must be a number from 0.", "tolerance")
    for history in a, b:
        history.check_begun()
    longer, shorter = (a, b) if a.position.now >= b.position.now else (b, a)
    window = Window.of(longer, since, until)
    start, end = window.since, min(window.until, longer.position.now)
    if not shorter.position.finished:
        end = max(start, min(end, shorter.position.now))
    own_a, own_b = (_sources(Window.of(history).selection) for history in (a, b))
    common = own_a & own_b
    comparison = Comparison(common, tolerance)
    reached, replayed, stopped = start, 0, ""
    for stretch in longer.stretches(start, end):
        found = [parting.time for parting in (comparison.timing, comparison.values) if parting]
        if len(found) == 2:
            break
        if (found and reached >= found[0] + _ONWARD) or replayed >= LONGEST_REPLAY:
            stopped = "Give a later `from` to look further."
            break
        stop = min(stretch.end, end)
        if found or not _alike(stretch, shorter.stretch_at(stretch.start)):
            replayed += stop - reached
            try:
                for time in _compare(a, b, reached, stop, comparison):
                    reached = time
            except InputError as error:
                if not (comparison.timing or comparison.values):
                    raise
                stopped = str(error)
                break
        else:
            reached = stop
    alone = sorted(own_a - common), sorted(own_b - common)
    ends = a.position.now, b.position.now
    return Difference(comparison.timing, comparison.values, start, reached, stopped, *alone, ends)


def _sources(selection: Selection) -> set[str]:
    return {f"box {box}" for box in selection.boxes} | {f"wire {w}" for w in selection.wires}


def _alike(a: Stretch, b: Stretch) -> bool:
    """The same circuit has come to the same end."""
    ends = [
        (each.start, each.end, each.last.position.fingerprint, each.last.receipt.opening)
        for each in (a, b)
    ]
    return (
        ends[0] == ends[1]
        and all(
            a.first.part("setup")[k] == b.first.part("setup")[k] for k in ("wiring", "silenced")
        )
        and all(a.last.part(name) == b.last.part(name) for name in ("states", "wires"))
    )


def _compare(a: History, b: History, since: int, until: int, found: Comparison) -> Iterator[int]:
    """Yields how far it has come. What both runs stored comes first, as it needs no replay."""
    stored = [span for run in (a, b) for span in run.stretch_at(since).last.receipt.stored[:1]]
    marks = {min(max(end, since), until) for _, end, _, _ in stored}
    for start, stop in pairwise(sorted({since, *marks, until})):
        tables = [replace(Window.of(run), since=start, until=stop).tables() for run in (a, b)]
        reached = [start, start]
        while min(reached) < stop:
            side = reached.index(min(reached))
            if (table := next(tables[side], None)) is None:
                reached[side] = stop
            elif len(table):
                found.add(side, table)
                reached[side] = int(numbers(table, "time")[-1])
            found.settle(min(reached))
            yield min(reached)
            if found.timing and found.values and found.timing.time < min(reached):
                return
