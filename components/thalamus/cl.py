"""The core pattern recognition logic CL in the TRN (2009, sections IV A and C)."""

from typing import Any

import numpy as np
from pydantic import Field

import sim
from components.world import signals
from components.world.roles import KernelUnit
from components.world.signals import Percept, Reading, Stage
from components.world.summation import LeakSettings, Summation, SummingUnit


class BurstLogic(KernelUnit, SummingUnit):
    """Evaluates what a burst holds. A subclass listens to the memories, one way or another."""

    class Settings(LeakSettings, KernelUnit.Settings):
        window: sim.PositiveDuration = Field(
            90 * sim.MS, description="How long it sums, from the onset of a burst."
        )

    settings: Settings
    stimulus = sim.Input(signals.PATTERN)

    @classmethod
    def caveat(cls, settings: Any, stage: Stage) -> str:
        return settings.leakiness if stage == "awake" else ""

    def start(self) -> None:
        self.percept: Percept | None = None
        self.burst = self.burst_ends = self.closes_at = -1
        self.summation: Summation | None = None

    def follow_stimulus(self) -> None:
        """Only a burst is evaluated; tonic input is for other parts of the brain."""
        entry, settings = self.stimulus.holding, self.settings
        self.percept = percept = entry.tag if entry and entry.tag.burst >= 0 else None
        if percept and percept.burst != self.burst:
            self.burst, self.burst_ends = percept.burst, self.now + percept.lasts
            self.close()
            if self.out.heard and not percept.dream:
                self.summation = Summation(settings.window // 2, leak=settings.leak)
                self.closes_at = self.alarm(settings.window)

    def close(self) -> None:
        if self.summation:
            self.send_sum(self.summation)
            self.summation = None

    def weigh(self, shown: sim.Train, percept: Percept) -> sim.Train:
        """K, signed by the dream's valence or else by each memory's: excitation or inhibition."""
        if shown is sim.SILENCE:
            return shown
        patterns, positive = shown.tag.patterns, shown.tag.pairing[0]
        values = self.similarity(shown.tag, shown.keys, percept.x)
        if percept.dream < 0:
            values = -values
        elif not percept.dream:
            values = values * np.where(
                patterns.classes[patterns.slots[shown.keys]] == positive, 1, -1
            )
        return shown.with_values(values, Reading(percept, shown.tag))


class CL(BurstLogic):
    """Sums y_i·K(x_i, x) over time while a burst holds x, which approximates (1).

    In a dream it sends no sum, but feeds y_j·K back once for each visit, as the visit begins.
    """

    memory = sim.Input(signals.PROGRAMME, wakes="train")
    terms = sim.Output(signals.TERMS)
    """The terms y_i·K themselves, for summing elsewhere."""

    def react(self) -> None:
        changed = self.stimulus.changed
        if self.summation and (changed or self.now == self.closes_at):
            self._sum(self.summation)
        if changed:
            self.follow_stimulus()
        if changed or self.now == self.closes_at:
            self.memory.keep(self.now if self.summation else None)
        percept = self.percept
        self.feedback.cancel()
        if percept and percept.dream:
            for after, shown in self.memory.ahead():
                shown = shown.between(shown.first, self.burst_ends - self.now - after)
                if shown is not sim.SILENCE and len(shown.times):
                    self.feedback.send(self.weigh(shown, percept), after)
        if self.terms.heard:
            self._send_terms(percept if percept and not percept.dream else None, changed)

    def _sum(self, summation: Summation) -> None:
        spans = self.memory.take()
        if percept := self.percept:
            held = [(self.weigh(shown, percept), since, until) for shown, since, until in spans]
            self.add(summation, [held], +1, self.closes_at - self.settings.window)
        if self.now == self.closes_at:
            self.close()

    def _send_terms(self, percept: Percept | None, changed: bool) -> None:
        self.terms.cancel()
        if percept:
            for after, shown in self.memory.ahead(held=changed):
                self.terms.send(self.weigh(shown, percept), after)
        elif changed:
            self.terms.send(sim.SILENCE)
