"""A run's past, as its checkpoints divide it into stretches."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from sim.engine.circuit import Circuit
from sim.engine.time import format_duration
from sim.errors import InputError, suggest
from sim.running.checkpoint import Checkpoint, Position
from sim.running.folder import RunFolder


@dataclass(frozen=True)
class Stretch:
    """The time from one checkpoint to the next. It lies within one phase."""

    first: Checkpoint
    last: Checkpoint
    part: Path
    """The Parquet file with what was stored of it."""

    @property
    def start(self) -> int:
        return self.first.position.now

    @property
    def end(self) -> int:
        return self.last.position.now

    @property
    def stop(self) -> int:
        """No event is this late. The samples that close a run are taken at its `end`."""
        return self.end + self.last.position.finished

    @property
    def phase(self) -> str:
        return str(self.first.position.phases[-1]["name"])


class History:
    """Reaches as far as the last checkpoint, whether the run has finished or not."""

    def __init__(self, folder: RunFolder, last: Checkpoint | None = None) -> None:
        self.folder = folder
        self._checkpoint = lru_cache(32)(folder.checkpoint)
        last = last or folder.last_checkpoint()
        self.position = last.position if last else Position()

    @property
    def stop(self) -> int:
        """No event is this late."""
        return self.position.now + self.position.finished

    @cached_property
    def wiring(self) -> dict[str, dict[str, Any]]:
        """The `boxes` and `wires` tables as the run began. Reading them needs no plugin."""
        if self.position.number < 0:
            return {"boxes": {}, "wires": {}}
        return dict(self.folder.checkpoint(0).part("setup")["wiring"])

    def check_plugins(self) -> None:
        self.folder.check_plugins(self.wiring["boxes"])

    def check_begun(self) -> None:
        if self.position.number < 1:
            problem = "the run was stopped before it stored any events. Use `neurosvm resume`."
            raise InputError(problem, file=str(self.folder.path))

    def within(self, time: int, key: str) -> int:
        """The time, if the run has reached it."""
        self.check_begun()
        if time > self.position.now:
            problem = f"the run reaches only to {format_duration(self.position.now)}."
            raise InputError(f"{problem} Times count from its start.", key)
        return time

    def circuit(self, time: int = 0) -> Circuit:
        self.check_plugins()
        return self.stretch_at(time).first.circuit

    def mutable_wires(self, time: int) -> set[str]:
        """The wires that may not simply have carried what was sent, up to this time."""
        return set(self.stretch_at(time).first.part("setup")["mutable_wires"])

    def phase(self, name: str) -> tuple[int, int]:
        """When a phase starts and stops."""
        names = [phase["name"] for phase in self.position.phases]
        if name not in names:
            raise InputError(f'the run has no phase "{name}". {suggest(name, names)}', "phase")
        starts = [*(phase["start"] for phase in self.position.phases), self.stop]
        return starts[names.index(name)], starts[names.index(name) + 1]

    def stretch(self, number: int) -> Stretch:
        first, last = self._checkpoint(number), self._checkpoint(number + 1)
        return Stretch(first, last, self.folder.part(number))

    def stretch_at(self, time: int) -> Stretch:
        def start(number: int) -> int:
            return self._checkpoint(number).position.now

        return self.stretch(max(bisect_right(range(self.position.number), time, key=start) - 1, 0))

    def stretches(self, since: int, until: int) -> Iterator[Stretch]:
        """Those that overlap the time from `since` to just before `until`."""
        if since < min(until, self.stop):
            for number in range(self.stretch_at(since).first.number, self.position.number):
                if (stretch := self.stretch(number)).start >= until:
                    return
                yield stretch
