"""The role of a summing unit: temporal summation, wherever in the brain it is taken."""

from dataclasses import dataclass

import numpy as np

import sim
from components.world import signals
from components.world.roles import Part
from components.world.signals import Reading, Result, Terms

Spans = list[tuple[sim.Train, int, int]]


@sim.plain
@dataclass(slots=True)
class Summation:
    """Skew lets in a little of a neighbouring cycle, so the sum is of what is heard half-way."""

    halfway: int
    area: float = 0.0
    heard: int = 0
    """The time for which there was any input."""
    reading: Reading | None = None
    samples: int = 0
    """How many showings of memories have gone into it, awake."""


class SummingUnit(Part):
    """Integrates kernel values over a window, and accounts for each term to whoever asks."""

    out = sim.Output(signals.SUM)
    account = sim.Output(signals.ACCOUNT)

    def add(self, summation: Summation, wires: list[Spans], sign: int, opened_at: int) -> None:
        """Add what each of some converging wires has held, up to now."""
        before = summation.heard
        for spans in wires:
            heard = before
            for train, since, until in spans:
                if train is not sim.SILENCE:
                    if heard <= summation.halfway:
                        summation.reading = train.tag
                    summation.area += sign * train.integral(since, until)
                    heard += until - since
                    if not train.tag.percept.dream:
                        summation.samples += _showings(train.times, since, until)
            if heard > summation.heard:
                summation.heard = heard
            if self.account.heard:
                self._account_for(spans, sign, opened_at)

    def send_sum(self, summation: Summation) -> None:
        """Send it, if anything was heard."""
        if summation.reading:
            percept, shown = summation.reading.percept, summation.reading.programme
            c = shown.c or summation.heard / sim.SECOND / shown.nu
            result = Result(percept, shown.pairing, c, shown.margin, shown.round, summation.samples)
            self.out.put(percept.stimulus, summation.area / sim.SECOND, result)

    def _account_for(self, spans: Spans, sign: int, opened_at: int) -> None:
        end = self.now
        for train, since, until in reversed(spans):
            if train is not sim.SILENCE:
                edges = np.append(train.times.clip(since, until), until) + (end - until)
                lengths = np.diff(edges)
                held = lengths > 0
                areas = sign * train.values[held] * lengths[held] / sim.SECOND
                terms = Terms(opened_at, edges[:-1][held], lengths[held], train.keys[held], areas)
                self.account.put(tag=terms)
            end -= until - since


@sim.compiled
def _showings(times: sim.Ints, since: int, until: int) -> int:
    """A visit of one nanosecond only probes a pattern of no weight."""
    count = 0
    for i in range(len(times)):
        end = min(times[i + 1], until) if i + 1 < len(times) else until
        count += end - max(times[i], since) > 1
    return count
