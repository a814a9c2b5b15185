"""CL under a sheet of columns, whose showings overlap (2009, section IV A and prediction 2)."""

from dataclasses import replace

import numpy as np
from pydantic import Field

import sim
from components.thalamus.cl import BurstLogic
from components.world import signals
from components.world.signals import Percept, Reading
from components.world.summation import Summation


class SheetCL(BurstLogic):
    """Sums y_i·K(x_i, x) over all columns at once, for the whole rounds that fit its window.

    A round shows each pattern for cα_i, so the sum is c·f(x) of (1) wherever it begins. In a dream
    it feeds y_j·K back to each column as a slot begins, for one round: once to each pattern.
    """

    class Settings(BurstLogic.Settings):
        slot: sim.PositiveDuration = Field(
            10 * sim.MS, description="The longest that a showing is."
        )

    settings: Settings
    memory = sim.Input(signals.SHEET, wakes="train")

    def start(self) -> None:
        super().start()
        self.summed_to = -1

    def prepare(self) -> None:
        super().prepare()
        self.memory.lag = 2 * self.settings.slot  # Showings that began before a burst count too.

    def react(self) -> None:
        changed = self.stimulus.changed
        if changed or self.now == self.closes_at:
            if self.summation and self.percept:
                self._sum(self.summation, self.percept)
            if self.now == self.closes_at:
                self.close()
            if changed:
                self.follow_stimulus()
            self.summed_to = self.now
            self.memory.keep(self.now - self.memory.lag if self.summation else None)
        self.feedback.cancel()
        if (percept := self.percept) and percept.dream:
            onset = self.burst_ends - percept.lasts - self.now
            for after, shown in self.memory.ahead():
                until = onset + min(percept.lasts, shown.tag.period) - after
                if shown.first < until:
                    self.feedback.send(self.weigh(shown.between(0, until), percept), after)

    def _sum(self, summation: Summation, percept: Percept) -> None:
        """Add the part of each showing that has elapsed since it last did."""
        window, since = self.settings.window, self.summed_to
        opened_at = self.closes_at - window
        for origin, shown in self.memory.entries(since - self.memory.lag, self.now):
            tag = shown.tag
            length = window - window % tag.period or window
            span = since, min(self.now, opened_at + length)
            part, onsets, lengths, begun = _elapsed(shown.times, shown.values, origin, tag.c, span)
            if len(part):
                exact = int(length >= tag.period and not summation.leak)
                heard = replace(tag, c=tag.c * length / tag.period, round=exact)
                summation.reading, summation.halfway = Reading(percept, heard), length // 2
                summation.samples += begun
                elapsed = sim.Train(onsets, shown.keys[part], shown.values[part], tag)
                terms = summation.terms(opened_at, self.weigh(elapsed, percept), lengths)
                summation.area += float(terms.areas.sum()) * sim.SECOND
                self.account.put(tag=terms)


@sim.compiled
def _elapsed(
    times: sim.Ints, alpha: sim.Floats, origin: int, c: float, span: tuple[int, int]
) -> tuple[sim.Ints, sim.Ints, sim.Ints, int]:
    """Which showings lie in this span, from when and for how long, and how many began in it."""
    (since, until), onsets = span, times + origin
    ends = onsets + (c * 1e9 * alpha + 0.5).astype(np.int64)
    part = np.flatnonzero((onsets < until) & ((onsets >= since) | (ends > since)) & (since < until))
    begun = int(np.count_nonzero((onsets[part] >= since) & (alpha[part] > 0)))
    onsets = np.maximum(onsets[part], since)
    return part, onsets, np.minimum(ends[part], until) - onsets, begun
