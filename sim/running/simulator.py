"""The one piece of code that moves a simulation through time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Self

from sim.engine.circuit import Circuit
from sim.engine.plain import copied
from sim.engine.simulation import Simulation
from sim.engine.time import LONGEST, SECOND, format_duration, parse_duration
from sim.engine.train import SILENCE, Entry
from sim.engine.waveform import Waveform
from sim.errors import InputError, suggest
from sim.trace.events import Rows, tabulate
from sim.trace.recorder import Selection, listen, sample

Time = str | int
"""A duration as text, such as "5h1s", or in nanoseconds."""

_SLICE = 10 * SECOND
"""Events are gathered and progress is shown at least this often."""


def moment(time: Time, key: str) -> int:
    """The nanoseconds in a time that a user has given."""
    try:
        if isinstance(time, str):
            return 0 if time.strip() == "0" else parse_duration(time)
        return parse_duration(f"{time}ns")
    except ValueError as error:
        raise InputError(str(error), key) from None


@dataclass(frozen=True)
class Leg:
    """The way from now to the next moment at which something other than simulating is due."""

    until: int
    heard: Selection
    sampled: bool = False
    """Whether the boxes' state is sampled on setting out."""


@dataclass(frozen=True)
class WireState:
    holding: Entry | None
    """What a level holds at its far end. None is silence, and an event wire holds nothing."""
    coming: list[tuple[int, Entry]]
    """The entries in flight or projected, each with the time at which it is to arrive."""


class Simulator:
    """A simulation, paused between two instants: all before `now` has happened.

    Times are text such as "250ms", or nanoseconds. A subclass says what is due on the way, in
    `_leave` and `_arrive`: a `Recording` writes a run, and a `Replay` is held against one.
    """

    def __init__(self, simulation: Simulation) -> None:
        self.simulation, self.finished = simulation, False
        self._records: list[tuple[str, dict[str, Any]]] = []

    def __repr__(self) -> str:
        where = "finished" if self.finished else f'in the phase "{self.phase}"'
        return f"<Simulator at {format_duration(self.now)}, {where}>"

    # Looking.

    @property
    def now(self) -> int:
        """In nanoseconds from the start of the run."""
        return self.simulation.now

    @property
    def phase(self) -> str:
        return ""

    @property
    def circuit(self) -> Circuit:
        """The boxes and wires, with the settings and lesions that are in force."""
        return self.simulation.circuit

    def state(self, box: str) -> dict[str, Any]:
        """A copy of a box's attributes."""
        if box not in (boxes := self.simulation.boxes):
            raise InputError(f'there is no box "{box}". {suggest(box, boxes)}')
        return copied(boxes[box].state())

    def states(self) -> dict[str, dict[str, Any]]:
        return {box: self.state(box) for box in self.simulation.boxes}

    def wire(self, name: str) -> WireState:
        """What a wire holds, and what is on its way."""
        if name not in (wires := self.simulation.wires):
            raise InputError(f'there is no wire "{name}". {suggest(name, wires)}')
        known = Waveform(self.circuit.wires[name].level)
        known.load(copied(wires[name].projected()))
        coming = [
            (origin + time, train.at(index))
            for origin, train in known.entries(self.now)
            for index, time in enumerate(train.times.tolist())
        ]
        held = known.held(self.now) if known.level else SILENCE
        holding = None if held is SILENCE else held.at(0)
        return WireState(holding, sorted(coming, key=lambda each: each[0]))

    # Moving.

    def advance(
        self,
        by: Time | None = None,
        *,
        to: Time | None = None,
        until: str | Callable[[Self], object] | None = None,
    ) -> list[dict[str, Any]]:
        """Go on for a time, to a time, or until a condition holds; at most to the end.

        `until` names a note, such as "decision", or a table of records; those that stop it are
        returned. Or it is a function, which is handed the simulator after each instant.
        """
        if (by is not None and to is not None) or by is to is until is None:
            raise InputError('say how far, as in advance("250ms"), to="5h" or until="decision".')
        limit = LONGEST if to is None else moment(to, "to")
        limit = limit if by is None else self.now + moment(by, "by")
        if limit < self.now:
            problem = f"it is {format_duration(self.now)} already. Go back with `run.branch`."
            raise InputError(problem, "to")
        if until is not None:
            return self._watch(until, limit)
        self.skip(limit)
        return []

    def step(self) -> list[dict[str, Any]]:
        """Go to the next instant at which a box acts. Returns the trace's rows on the way."""
        since, everything, events = self.now, Selection.of(self.circuit), []
        while not self.finished and (upcoming := self._upcoming(since + 1)) > self.now:
            phase = self.phase
            events += tabulate(self._move(upcoming, everything), phase).to_pylist()
        return events

    def skip(self, until: int) -> None:
        for _ in self.listen(until, Selection()):
            pass

    def listen(self, until: int, selection: Selection) -> Iterator[list[Rows]]:
        """The selected events and samples from now until then, some seconds at a time."""
        while self.now < until and not self.finished:
            yield self._move(until, selection)

    def _upcoming(self, earliest: int) -> int:
        return earliest if self.now < earliest else self.simulation.next_instant

    def _watch(self, until: str | Callable[[Self], object], limit: int) -> list[dict[str, Any]]:
        if not isinstance(until, str) and not callable(until):
            raise InputError('it is a name, such as "decision", or a function.', "until")
        noting, met = Selection(frozenset(self.circuit.boxes)), set()
        while self.now < limit and not self.finished:
            phase, instant = self.phase, self.simulation.next_instant
            rows = self._move(min(instant + 1, limit), noting)
            if callable(until):
                if self.now > instant and until(self):
                    break
                continue
            notes = [group for group in rows if group.kind == "note"]
            met |= {*(note.event for note in notes), *(table for table, _ in self._records)}
            if until in met:
                noted = tabulate([note for note in notes if note.event == until], phase).to_pylist()
                return [*noted, *(dict(row) for table, row in self._records if table == until)]
        if self.finished and limit == LONGEST and isinstance(until, str):
            raise InputError(f'the run ended without a "{until}". {suggest(until, met)}', "until")
        return []

    def _move(self, until: int, selection: Selection) -> list[Rows]:
        simulation, since = self.simulation, self.now
        try:
            leg = self._leave()
            samples, recorded = (
                sample(simulation) if leg.sampled else [],
                len(simulation.log.records),
            )
            heard = Selection(selection.boxes | leg.heard.boxes, selection.wires | leg.heard.wires)
            events = listen(simulation, min(until, leg.until, since + _SLICE), heard)
            self._records = simulation.log.records[recorded:]
            self._arrive(since, samples, events)
        except BaseException as error:
            self._fail(error)
            raise
        return selection.keep(samples + events)

    # What a subclass decides.

    def _leave(self) -> Leg:
        """Time is about to pass."""
        raise NotImplementedError

    def _arrive(self, since: int, samples: list[Rows], events: list[Rows]) -> None:
        """Take what was heard on the way, and do what is due now."""
        raise NotImplementedError

    def _fail(self, error: BaseException) -> None:
        """The simulation has been left in the middle of an instant."""
