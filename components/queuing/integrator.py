"""The Integrator (2010, section IV B): temporal summation over one cycle."""

from typing import Any

from pydantic import Field

import sim
from components.svm.patterns import Pairing
from components.world import signals
from components.world.signals import Mode, Stage
from components.world.summation import LeakSettings, Summation, SummingUnit


class Integrator(SummingUnit):
    """Sends c·h(x) = ∫(K⁺ - K⁻) dt, in seconds (22).

    Wires that converge are summed. One with a `channel` counts only when that class is on its
    side. A cycle that is mostly silent gives no result: what it heard was skewed in.
    """

    class Settings(LeakSettings):
        offset: sim.Duration = Field(0, description="From the tick to the first kernel value.")

    settings: Settings
    tick = sim.Input(signals.TICK)
    mode = sim.Input(signals.MODE, wakes="never", required=False)
    excitation = sim.Inputs(signals.TERMS, wakes="never")
    inhibition = sim.Inputs(signals.TERMS, wakes="never", required=False)

    def start(self) -> None:
        self.opened_at = self.closes_at = -1
        self.pairing = Mode().pairing

    def prepare(self) -> None:
        self.tick.lag = self.mode.lag = self.settings.offset
        self._lines = self.excitation + self.inhibition
        self._bank = any(line.channel is not None for line in self._lines)
        self._leak = self.settings.leak
        self._sides: dict[Pairing, list[tuple[list[sim.Line], int]]] = {}

    def react(self) -> None:
        ticks = self.tick.arrived
        if self.now == self.closes_at or (ticks and self.now < self.closes_at):
            self._integrate()
        if ticks:
            self.opened_at, self.closes_at = self.now, self.alarm(ticks[-1].tag)
            if self._bank:
                self.pairing = (self.mode.held(self.now - self.mode.lag).tag or Mode()).pairing
        since = self.opened_at if self.now < self.closes_at else None
        for line in self._lines:
            line.keep(since)

    def _integrate(self) -> None:
        start, end, pairing = self.opened_at, self.now, self.pairing
        if pairing not in self._sides:
            sides = zip((self.excitation, self.inhibition), pairing, (1, -1), strict=True)
            self._sides[pairing] = [
                ([line for line in lines if line.channel in (None, label)], sign)
                for lines, label, sign in sides
            ]
        summation = Summation((end - start) // 2, leak=self._leak)
        for lines, sign in self._sides[pairing]:
            self.add(summation, [line.spans(start, end) for line in lines], sign, start)
        if summation.heard > summation.halfway:
            self.send_sum(summation)

    @classmethod
    def caveat(cls, settings: Any, stage: Stage) -> str:
        return settings.leakiness  # type: ignore[no-any-return]

    @classmethod
    def latency(cls, settings: Any, source: str, target: str) -> int:
        return int(settings.offset) if source == "tick" else 0
