"""What a model is asked about a run, what it can look up, and what it answers."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, Literal

from sim.engine.circuit import Circuit
from sim.engine.time import SECOND, format_duration
from sim.errors import InputError
from sim.inspection.causes import Cause, walk
from sim.inspection.replay_window import Event, Port, Probe, ReplayWindow
from sim.inspection.window import LONGEST_REPLAY, too_long
from sim.running.history import History
from sim.trace.recorder import Selection

_LOOKBACK = 5 * SECOND
"""How long before an event its causes are looked for, at each step."""


@dataclass(frozen=True)
class Question:
    """Times are nanoseconds from the start of the run. A named phase narrows the window."""

    about: Literal["decision", "weight"]
    since: int
    until: int
    row: int | None = None
    at: int | None = None


@dataclass
class Explanation:
    """An answer: sentences, the numbers in them by name, tables as lists of rows, and causes."""

    text: list[str]
    values: dict[str, Any] = field(default_factory=dict)
    tables: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    causes: Cause | None = None

    def as_dict(self) -> dict[str, Any]:
        causes = {"causes": self.causes.tree()} if self.causes else {}
        return {"text": self.text, **self.values, **self.tables, **causes}


class Past:
    """A run, opened for questions. All that it gives is recorded, or replayed and verified."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._recalled: list[ReplayWindow] = []

    def circuit(self, time: int) -> Circuit:
        return self._history.circuit(time)

    def states(self, time: int) -> dict[str, Any]:
        """The attributes of every box at the first checkpoint after this time."""
        return self._history.stretch_at(time).last.states()

    def records(self, table: str, since: int, until: int) -> list[dict[str, Any]]:
        """The rows that boxes recorded from `since` to just before `until`, with their `phase`."""
        return [
            row | {"phase": stretch.phase}
            for stretch in self._history.stretches(since, until)
            for name, row in stretch.last.records()
            if name == table and since <= row["time"] < until
        ]

    def alterations(self, box: str, since: int, until: int) -> list[int]:
        """When interventions changed a box's attributes, after `since` and up to `until`."""
        return [
            stretch.end
            for stretch in self._history.stretches(since, until)
            if stretch.end <= until
            and any(box in change.effect.states for change in stretch.last.changes(stretch.first))
        ]

    def recall(
        self,
        since: int,
        until: int,
        wires: Collection[str],
        outputs: Collection[Port],
        probe: Probe | None = None,
        lead: int = 0,
    ) -> ReplayWindow:
        """Replay a window, hearing also the time `lead` before it."""
        if (length := min(until, self._history.position.now) - since) > LONGEST_REPLAY:
            raise too_long(length)
        return ReplayWindow(self._history, since - lead, until, wires, outputs, probe, since)

    def around(self, time: int) -> ReplayWindow:
        """Every wire, up to this time from some seconds before."""
        for past in self._recalled:
            if time < past.until and (not past.since or past.since + SECOND <= time):
                return past
        wires = self.circuit(time).wires
        outputs = {(wire.source, wire.output) for wire in wires.values()}
        self._recalled.append(self.recall(time, time + 1, wires, outputs, lead=_LOOKBACK))
        return self._recalled[-1]

    def causes(self, event: Event) -> Cause:
        return walk(event, self.around)

    def latest(self, time: int, box: str | None, wire: str | None, key: int | None) -> Event:
        """The last entry of a wire, or the last entry or note of a box, up to this time."""
        boxes, wires = [box] if box else [], [wire] if wire else []
        chosen = Selection.among(self._history.wiring, boxes, wires)
        past = self.around(time)
        events = [
            event
            for name in wires or sorted(chosen.wires)
            if wire or past.circuit.wires[name].source == box
            for event in past.events(name, 0, time + 1)
        ]
        events += [note for note in past.notes if not wire and note.box == box]
        events = [event for event in events if event.time <= time and key in (None, event.key)]
        if not events:
            what = "no event" if key is None else f"no event with the key {key}"
            raise InputError(
                f"{wire or box} has {what} in the {format_duration(_LOOKBACK)} up to "
                f"{format_duration(time)}. Find one with `neurosvm trace show`."
            )
        return max(reversed(events), key=lambda event: event.time)
