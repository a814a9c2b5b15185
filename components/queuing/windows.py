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

    def add(self, box: sim.Box, offset: int, length: int, pairing: Pairing) -> Window:
        """Open one `offset` from now, and have the box woken at its end. It ends the one before."""
        start = box.now + offset
        if self.pending and self.pending[-1].end > start:
            self.pending[-1].end = box.alarm(offset) if offset else start
        self.pending.append(Window(start, box.alarm(offset + length), pairing))
        return self.pending[-1]

    def ended(self, now: int) -> Window | None:
        if self.pending and self.pending[0].end <= now:
            return self.pending.pop(0)
        return None

    def keep(self, *lines: sim.Line) -> None:
        """Have the lines remember all since the first window began."""
        since = self.pending[0].start if self.pending else None
        for line in lines:
            line.keep(since)


def side(lines: list[sim.Line], label: int) -> sim.Line:
    """The wire from the memory of this class. A machine of two classes has one wire a side."""
    return lines[label] if len(lines) > 1 else lines[0]
