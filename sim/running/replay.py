"""Simulating a run again from its checkpoints, and holding it against what the run left."""

from collections.abc import Iterator
from functools import cached_property
from platform import python_version_tuple
from typing import Any

from sim.engine.plain import Encoder, copied
from sim.engine.simulation import Simulation
from sim.engine.time import MS, SECOND, format_duration
from sim.errors import InputError, NeurosvmError
from sim.running import migration
from sim.running.fingerprint import as_json, chain, snapshot
from sim.running.history import History, Stretch
from sim.running.manifest import why_different
from sim.running.simulator import Leg, Simulator, Time, moment
from sim.trace.coverage import OPENING, digests
from sim.trace.events import Rows
from sim.trace.recorder import Selection, sample

_MARKS = 40
"""Copies of the simulation that a jump keeps in memory, spread over its stretch."""


class Replay(Simulator):
    """A run's past, to be moved through in both directions. It writes nothing.

    Whenever it reaches a checkpoint, it raises unless all is as the run had it.
    """

    def __init__(self, history: History, stretch: Stretch) -> None:
        history.check_plugins()
        self._history = history
        self._marked, self._marks = -1, dict[int, Any]()
        self._restore(stretch)

    @property
    def phase(self) -> str:
        return self._stretch.phase

    def enter(self, stretch: Stretch) -> None:
        """Go to the start of a stretch, by the shortest way."""
        ahead = self.now < stretch.start and not self.circuit.restorable
        if ahead or self.now == stretch.start:
            self.skip(stretch.start)
        else:
            self._restore(stretch)

    def verify(self, stretch: Stretch) -> None:
        """Run on to the end of a stretch. Trust nothing that was heard in it until this returns."""
        self.skip(stretch.end)

    def verify_events(self) -> None:
        """Verify the events so far. In a stretch's opening their hashes do, without the rest."""
        stretch = self._stretch
        opened = stretch.start + OPENING
        if stretch.start < self.now <= opened < stretch.end:
            self.skip(opened)
            if digests(self.opening) == stretch.last.receipt.opening:
                return
        if self.now > stretch.start:
            self.verify(stretch)

    def listen(self, until: int, selection: Selection) -> Iterator[list[Rows]]:
        yield from super().listen(until, selection)
        if self.finished and self.now < until and self.now in self._stretch.last.receipt.samples:
            yield selection.keep(sample(self.simulation))

    def jump(self, to: Time) -> None:
        """Go to any moment, once the stretch that it lies in has been verified."""
        time = self._history.within(moment(to, "to"), "to")
        stretch = self._history.stretch_at(time)
        if self._marked != stretch.first.number:
            self.enter(stretch)
            self._marked, self._marks = -1, {}
            spacing = max(SECOND, (stretch.end - stretch.start) // _MARKS)
            for mark in range(stretch.start, stretch.end, spacing):
                self.skip(mark)
                if self.circuit.restorable:
                    self._marks[mark] = copied(self.simulation.save())
            self.verify(stretch)
            self._marked = stretch.first.number
        mark = max((mark for mark in self._marks if mark <= time), default=0)
        if not mark <= self.now <= time:
            self._restore(stretch, mark if self._marks else None)
        self.skip(time)

    def back(self) -> None:
        """Go to the last instant before this moment at which a box acted, or else to the start."""
        until, span, found = self.now, 100 * MS, None
        while until and found is None:
            since = max(until - span, self._history.stretch_at(until - 1).start)
            self.jump(since)
            while (instant := self.simulation.next_instant) < until:
                self.skip(instant + 1)
                found = instant
            until, span = since, span * 4
        self.jump(found or 0)

    def _restore(self, stretch: Stretch, mark: int | None = None) -> None:
        """A generator's place is in no checkpoint, so a run that has one starts from its first."""
        self._begin(stretch)
        try:
            first = stretch.first
            if mark is not None:
                simulation = first.simulation(mark, copied(self._marks[mark]))
            elif first.circuit.restorable:
                simulation = first.restore()
            else:
                self._begin(self._history.stretch(0))
                simulation = self._stretch.first.restore()
        except (NeurosvmError, TypeError, KeyError, AttributeError) as error:
            if isinstance(error, InputError) and error.file:
                raise
            raise self._differs(f"its checkpoint no longer fits the boxes ({error})") from None
        super().__init__(simulation)
        self.skip(stretch.start)

    def _begin(self, stretch: Stretch) -> None:
        self._stretch, self.opening = stretch, list[Rows]()

    def _leave(self) -> Leg:
        stretch, now = self._stretch, self.now
        samples = stretch.last.receipt.samples
        until = min([stretch.end, *(time for time in samples if time > now)])
        if now < (opened := stretch.start + OPENING):
            return Leg(min(until, opened), Selection.of(self.circuit), now in samples)
        return Leg(until, Selection(), now in samples)

    def _arrive(self, since: int, samples: list[Rows], events: list[Rows]) -> None:
        stretch = self._stretch
        if self.now == since:
            raise self._differs("the phase ends early")
        if since < stretch.start + OPENING:
            self.opening += events
        if self.now == stretch.end:
            for change in stretch.last.changes(stretch.first):
                change.apply(self.simulation)
            parts = snapshot(self.simulation, encoder := Encoder())
            if stretch.first.number != self._marked:
                self._compare(self.simulation, parts, encoder)
            self.finished = stretch.last.number == self._history.position.number
            if not self.finished:
                self._begin(self._history.stretch(stretch.last.number))
                if self._stretch.first.outdated and not self._stretch.last.outdated:
                    # The run was resumed here, with first values for what boxes have gained.
                    self.simulation = self._stretch.first.restore()

    def _fail(self, error: BaseException) -> None:
        if isinstance(error, NeurosvmError) and not getattr(error, "file", ""):
            raise self._differs(str(error)) from None

    def _compare(self, simulation: Simulation, parts: dict[str, Any], encoder: Encoder) -> None:
        first, last = self._stretch.first, self._stretch.last
        tolerance = max(last.model.rounding, self._rounding) if last.outdated else 0.0
        earlier = migration.Comparison(last.array, encoder.arrays.__getitem__, tolerance)
        opening = last.receipt.opening if tolerance else digests(self.opening)  # Hashes are exact.

        def same(stored: Any, replayed: Any) -> bool:
            if last.outdated:
                return earlier.agrees(stored, replayed)
            return as_json(stored) == as_json(replayed)

        def by_box(states: dict[str, Any]) -> dict[str, Any]:
            return {name: dict(tree["dict"]) for name, tree in states.items()}

        for finding, stored, replayed in (
            ("the events of {} differ", last.receipt.opening, opening),
            ("box {} ends in another state", by_box(last.part("states")), by_box(parts["states"])),
            ("wire {} ends with other messages", last.part("wires"), parts["wires"]),
            ("box {} draws other random numbers", last.part("streams"), parts["streams"]),
        ):
            for name in sorted(replayed.keys() | stored.keys()):
                if not same(stored.get(name), replayed.get(name)):
                    raise self._differs(finding.format(name))
        if not same(last.records(), parts["records"]):
            raise self._differs("the boxes record other results")
        # The fingerprint is made of the very text of the states, which a migration changes.
        fingerprint = chain(first.position.fingerprint, simulation, parts)
        if fingerprint != last.position.fingerprint and not last.outdated:
            raise self._differs("it ends with another fingerprint")

    @cached_property
    def _rounding(self) -> float:
        """From Python 3.12 on, `sum` rounds otherwise."""
        then = self._history.folder.manifest().get("versions", {}).get("python", "")
        return 0.0 if then.split(".")[:2] == [*python_version_tuple()[:2]] else 1e-12

    def _differs(self, finding: str) -> InputError:
        folder = self._history.folder
        start, end = map(format_duration, (self._stretch.start, self._stretch.end))
        problem = f"the replay from {start} to {end} differs from the run: {finding}."
        causes = why_different(folder.manifest(), folder.catalogue)
        return InputError(f"{problem} {causes}", file=str(folder.path))
