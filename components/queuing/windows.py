"""The cycle as one box sees it: each tick opens a window, some time later."""

from dataclasses import dataclass, field

import sim
from components.svm.patterns import Pairing


@sim.plain
@dataclass(slots=True)
class Window:
    start: int
    end: int
    pairing: Pairing


@sim.plain
@dataclass(slots=True)
class Windows:
    """The windows that are open or about to open, in order."""

    pending: list[Window] = field(default_factory=list)
    kept: int | None = None

    def add(self, box: sim.Box, offset: int, length: int, pairing: Pairing) -> None:
        """Open one `offset` from now, and have the box woken at its end. It ends the one before."""
        pending, start = self.pending, box.now + offset
        if pending and pending[-1].end > start:
            pending[-1].end = box.alarm(offset) if offset else start
        pending.append(Window(start, box.alarm(offset + length), pairing))

    def keep(self, positive: list[sim.Line], negative: list[sim.Line]) -> None:
        """Have the lines remember all since the first window began."""
        since = self.pending[0].start if self.pending else None
        if since != self.kept:
            self.kept = since
            for line in positive + negative:
                line.keep(since)


def side(lines: list[sim.Line], label: int) -> sim.Line:
    """The wire from the memory of this class. A machine of two classes has one wire a side."""
    return lines[label] if len(lines) > 1 else lines[0]
