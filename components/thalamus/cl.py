"""The core pattern recognition logic CL in the TRN (2009, sections IV A and C)."""

import numpy as np
from pydantic import Field

import sim
from components.svm.kernels import KernelRows, KernelSettings
from components.world import signals
from components.world.signals import Percept, Reading
from components.world.summation import Summation


class CL(sim.Box):
    """Sums y_i·K(x_i, x) over time while a burst holds x, which approximates (1).

    In a dream it sends no sum, but feeds y_j·K back once for each visit, as the visit begins.
    """

    class Settings(KernelSettings):
        window: sim.PositiveDuration = Field(
            90 * sim.MS, description="How long it sums, from the onset of a burst."
        )

    settings: Settings
    stimulus = sim.Input(signals.PATTERN)
    memory = sim.Input(signals.PROGRAMME, wakes="train")
    out = sim.Output(signals.SUM)
    terms = sim.Output(signals.TERMS)
    """The terms y_i·K themselves, for summing elsewhere."""
    feedback = sim.Output(signals.FEEDBACK)

    def start(self) -> None:
        self.percept: Percept | None = None
        self.burst = self.burst_ends = self.closes_at = -1
        self.summation: Summation | None = None

    def prepare(self) -> None:
        self._rows = KernelRows(self.settings)

    def react(self) -> None:
        changed = self.stimulus.changed
        if self.summation and (changed or self.now == self.closes_at):
            self._sum(self.summation)
        if changed:
            self._follow_stimulus()
        percept = self.percept
        self.feedback.cancel()
        if percept and percept.dream:
            for after, shown in self.memory.ahead():
                shown = shown.between(shown.first, self.burst_ends - self.now - after)
                if shown is not sim.SILENCE and len(shown.times):
                    self.feedback.send(self._terms(shown, percept), after)
        if self.terms.heard:
            self._send_terms(percept if percept and not percept.dream else None, changed)

    def _follow_stimulus(self) -> None:
        """Only a burst is evaluated; tonic input is for other parts of the brain."""
        entry = self.stimulus.holding
        self.percept = percept = entry.tag if entry and entry.tag.burst >= 0 else None
        if percept and percept.burst != self.burst:
            self.burst, self.burst_ends = percept.burst, self.now + percept.lasts
            if self.summation:
                self.summation.send(self.out)
            summed = self.out.heard and not percept.dream
            self.summation = Summation(self.settings.window // 2) if summed else None
            self.memory.keep(self.now if self.summation else None)
            if self.summation:
                self.closes_at = self.alarm(self.settings.window)

    def _sum(self, summation: Summation) -> None:
        spans = self.memory.take()
        if percept := self.percept:
            summation.add([(self._terms(shown, percept), *span) for shown, *span in spans], +1)  # type: ignore[misc]
        if self.now == self.closes_at:
            summation.send(self.out)
            self.summation = None
            self.memory.keep(None)

    def _send_terms(self, percept: Percept | None, changed: bool) -> None:
        self.terms.cancel()
        if percept:
            for after, shown in self.memory.ahead(held=changed):
                self.terms.send(self._terms(shown, percept), after)
        elif changed:
            self.terms.send(sim.SILENCE)

    def _terms(self, shown: sim.Train, percept: Percept) -> sim.Train:
        """K, signed by the dream's valence or else by each memory's: excitation or inhibition."""
        if shown is sim.SILENCE:
            return shown
        patterns, positive = shown.tag.patterns, shown.tag.pairing[0]
        values = self._rows.values(patterns, shown.keys, percept.x)
        if percept.dream < 0:
            values = -values
        elif not percept.dream:
            values *= np.where(patterns.classes[patterns.slots[shown.keys]] == positive, 1, -1)
        return sim.Train(shown.times, shown.keys, values, Reading(percept, shown.tag))
