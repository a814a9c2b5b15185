"""Simulating a stretch again, and holding it against what the run left."""

from collections.abc import Iterator
from typing import Any

from sim.engine.plain import Encoder
from sim.engine.simulation import Simulation
from sim.engine.time import SECOND, format_duration
from sim.errors import InputError, NeurosvmError
from sim.running import migration
from sim.running.fingerprint import as_json, chain, snapshot
from sim.running.history import History, Stretch
from sim.running.manifest import why_different
from sim.trace.coverage import OPENING, digests
from sim.trace.events import Rows
from sim.trace.recorder import Selection, listen, sample

_SLICE = 10 * SECOND


class Replay:
    """Go forward with `skip` and `listen`. Trust nothing that was heard before `verify` returns."""

    def __init__(self, history: History, stretch: Stretch) -> None:
        self._history, self._stretch = history, stretch
        history.check_plugins()
        self._opening: list[Rows] = []
        try:
            self.simulation: Simulation = stretch.first.restore()
        except (NeurosvmError, TypeError, KeyError, AttributeError) as error:
            if isinstance(error, InputError) and error.file:
                raise
            raise self._differs(f"its checkpoint no longer fits the boxes ({error})") from None

    def skip(self, until: int) -> None:
        while self.simulation.now < min(until, self._stretch.end):
            self._advance(until, Selection())

    def listen(self, until: int, selection: Selection) -> Iterator[list[Rows]]:
        """The selected events and samples from now until then, some seconds at a time."""
        simulation, samples = self.simulation, self._stretch.last.receipt.samples
        while (now := simulation.now) < min(until, self._stretch.end):
            rows = selection.keep(sample(simulation)) if now in samples else []
            stop = min(until, now + _SLICE, *(time for time in samples if time > now))
            yield rows + self._advance(stop, selection)
        if self._stretch.end < min(until, self._stretch.stop) and now in samples:
            yield selection.keep(sample(simulation))

    def verify(self) -> None:
        """Run on to the next checkpoint, and raise unless all is as the run had it."""
        simulation, first, last = self.simulation, self._stretch.first, self._stretch.last
        self.skip(self._stretch.end)
        if len(last.position.phases) > len(first.position.phases):
            simulation.configure(last.circuit)
            simulation.begin(last.states()[simulation.director.name]["next_script"])
        parts = snapshot(simulation, Encoder())
        self._compare("the events of {} differ", digests(self._opening), last.receipt.opening)
        self._compare(
            "box {} ends in another state", _by_box(parts["states"]), _by_box(last.part("states"))
        )
        self._compare("wire {} ends with other messages", parts["wires"], last.part("wires"))
        self._compare("box {} draws other random numbers", parts["streams"], last.part("streams"))
        if not self._same(last.records(), parts["records"]):
            raise self._differs("the boxes record other results")
        # The fingerprint is made of the very text of the states, which a migration changes.
        fingerprint = chain(first.position.fingerprint, simulation, parts)
        if fingerprint != last.position.fingerprint and not last.outdated:
            raise self._differs("it ends with another fingerprint")

    def _advance(self, until: int, selection: Selection) -> list[Rows]:
        simulation, since = self.simulation, self.simulation.now
        opened, until = self._stretch.start + OPENING, min(until, self._stretch.end)
        try:
            if since < opened:
                rows = listen(simulation, min(until, opened), Selection.of(simulation.circuit))
                self._opening += rows
            else:
                rows = listen(simulation, until, selection)
        except NeurosvmError as error:
            raise self._differs(str(error)) from None
        if simulation.now == since:
            raise self._differs("the phase ends early")
        return selection.keep(rows)

    def _compare(self, finding: str, replayed: dict[str, Any], stored: dict[str, Any]) -> None:
        for name in sorted(replayed.keys() | stored.keys()):
            if not self._same(stored.get(name), replayed.get(name)):
                raise self._differs(finding.format(name))

    def _same(self, stored: Any, replayed: Any) -> bool:
        if self._stretch.last.outdated:
            return migration.agrees(stored, replayed)
        return as_json(stored) == as_json(replayed)

    def _differs(self, finding: str) -> InputError:
        folder = self._history.folder
        start, end = map(format_duration, (self._stretch.start, self._stretch.end))
        return InputError(
            f"the replay from {start} to {end} differs from the run: {finding}. "
            + why_different(folder.manifest(), folder.catalogue),
            file=str(folder.path),
        )


def _by_box(states: dict[str, Any]) -> dict[str, Any]:
    return {name: dict(tree["dict"]) for name, tree in states.items()}
