"""The role of a summing unit: temporal summation, wherever in the brain it is taken."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import expm1

import numpy as np

import sim
from components.world import signals
from components.world.roles import Part
from components.world.signals import Reading, Result, Terms

Spans = list[tuple[sim.Train, int, int]]


class LeakSettings(sim.Settings):
    leak: sim.Duration = sim.shared(
        0, 'The time constant with which a temporal sum leaks. "0ms" is the papers\' perfect sum.'
    )

    @property
    def leakiness(self) -> str:
        return f"leaks with a time constant of {sim.format_duration(self.leak)}" * bool(self.leak)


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
    leak: int = 0

    @property
    def gain(self) -> float:
        """The share of a steady input that the leak leaves by the end of the window."""
        lives = 2 * self.halfway / self.leak if self.leak else 0
        return -expm1(-lives) / lives if lives else 1.0

    def terms(self, opened_at: int, shown: sim.Train, lengths: sim.Ints) -> Terms:
        """Showings of these lengths, timed from the start of the run, as terms of this sum."""
        held, closes_at = lengths > 0, opened_at + 2 * self.halfway + 1
        columns = shown.times[held], lengths[held], shown.keys[held], shown.values[held]
        return Terms(opened_at, *columns, self.leak, closes_at)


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
                    if not summation.leak:
                        summation.area += sign * train.integral(since, until)
                    heard += until - since
                    if not train.tag.percept.dream:
                        summation.samples += _showings(train.times, since, until)
            if heard > summation.heard:
                summation.heard = heard
            if summation.leak or self.account.heard:
                for shown, lengths in _laid_out(spans, sign, self.now):
                    terms = summation.terms(opened_at, shown, lengths)
                    if summation.leak:
                        summation.area += float(terms.areas.sum()) * sim.SECOND
                    self.account.put(tag=terms)

    def send_sum(self, summation: Summation) -> None:
        """Send it, if anything was heard."""
        if summation.reading:
            percept, shown = summation.reading.percept, summation.reading.programme
            c = (shown.c or summation.heard / sim.SECOND / shown.nu) * summation.gain
            result = Result(percept, shown.pairing, c, shown.margin, shown.round, summation.samples)
            self.out.put(percept.stimulus, summation.area / sim.SECOND, result)


def _laid_out(spans: Spans, sign: int, end: int) -> Iterator[tuple[sim.Train, sim.Ints]]:
    """What a level held up to `end`: each train, timed from the start of the run, and lengths."""
    for train, since, until in reversed(spans):
        if train is not sim.SILENCE:
            edges = np.append(train.times.clip(since, until), until) + (end - until)
            yield sim.Train(edges[:-1], train.keys, sign * train.values), np.diff(edges)
        end -= until - since


@sim.compiled
def _showings(times: sim.Ints, since: int, until: int) -> int:
    """A visit of one nanosecond only probes a pattern of no weight."""
    count = 0
    for i in range(len(times)):
        end = min(times[i + 1], until) if i + 1 < len(times) else until
        count += end - max(times[i], since) > 1
    return count
