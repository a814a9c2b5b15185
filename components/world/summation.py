"""Temporal summation of kernel values, wherever in the brain it is taken."""

from dataclasses import dataclass

import sim
from components.world.signals import Reading, Result


@sim.plain
@dataclass(slots=True)
class Summation:
    """Skew lets in a little of a neighbouring cycle, so the sum is of what is heard half-way."""

    halfway: int
    area: float = 0.0
    heard: int = 0
    """The time for which there was any input."""
    reading: Reading | None = None

    def add(self, spans: list[tuple[sim.Train, int, int]], sign: int) -> None:
        for train, since, until in spans:
            if train is not sim.SILENCE:
                if self.heard <= self.halfway:
                    self.reading = train.tag
                self.area += sign * train.integral(since, until)
                self.heard += until - since

    def send(self, outlet: sim.Outlet) -> None:
        """Send the sum, if anything was heard."""
        if self.reading:
            percept, programme = self.reading.percept, self.reading.programme
            c = programme.c or self.heard / sim.SECOND / programme.nu
            result = Result(percept, programme.pairing, c, programme.margin, programme.round)
            outlet.put(percept.stimulus, self.area / sim.SECOND, result)
