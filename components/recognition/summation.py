"""Temporal summation of kernel values, wherever in the brain it is taken."""

from dataclasses import dataclass, field

import sim
from components.world.signals import Reading, Result


@sim.plain
@dataclass(slots=True)
class Summation:
    area: float = 0.0
    heard: int = 0
    """The time for which there was any input."""
    readings: dict[int, tuple[int, Reading]] = field(default_factory=dict)
    """How long each percept, by its onset, was heard. Skew lets a neighbouring cycle's in."""

    def add(self, spans: list[tuple[sim.Train, int, int]], sign: int) -> None:
        for train, since, until in spans:
            if train is not sim.SILENCE:
                self.area += sign * train.integral(since, until)
                self.heard += until - since
                onset = train.tag.percept.onset
                before = self.readings[onset][0] if onset in self.readings else 0
                self.readings[onset] = before + until - since, train.tag

    def send(self, outlet: sim.Outlet) -> None:
        """Send the sum, if anything was heard, as that of the percept that was heard longest."""
        if not self.heard:
            return
        _, reading = max(self.readings.values(), key=lambda heard: heard[0])
        percept, programme = reading.percept, reading.programme
        c = programme.c or self.heard / sim.SECOND / programme.nu
        result = Result(percept, programme.pairing, c, programme.margin, programme.round)
        outlet.put(percept.stimulus, self.area / sim.SECOND, result)
