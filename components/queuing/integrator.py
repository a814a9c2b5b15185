"""The Integrator (2010, section IV B): temporal summation over one cycle."""

from typing import Any

from pydantic import Field

import sim
from components.queuing.windows import Window, Windows, side
from components.recognition.summation import Summation
from components.world import signals
from components.world.signals import mode_of


class Integrator(sim.Box):
    """Sends c·h(x) = ∫(K⁺ - K⁻) dt, in seconds (22). A cycle of silence gives no result."""

    class Settings(sim.Settings):
        offset: sim.Duration = Field(0, description="From the tick to the first kernel value.")

    settings: Settings
    tick = sim.Input(signals.TICK)
    mode = sim.Input(signals.MODE, wakes="never", required=False)
    excitation = sim.Inputs(signals.TERMS, wakes="never")
    inhibition = sim.Inputs(signals.TERMS, wakes="never", required=False)
    out = sim.Output(signals.SUM)

    def start(self) -> None:
        self.windows = Windows()

    def react(self) -> None:
        for tick in self.tick.arrived:
            self.windows.add(self, self.settings.offset, tick.tag, mode_of(self.mode).pairing)
        while window := self.windows.ended(self.now):
            self._integrate(window)
        self.windows.keep(*self.excitation, *self.inhibition)

    def _integrate(self, window: Window) -> None:
        summation = Summation()
        excitation = side(self.excitation, window.pairing[0])
        summation.add(excitation.spans(window.start, window.end), +1)
        if self.inhibition:
            inhibition = side(self.inhibition, window.pairing[1])
            summation.add(inhibition.spans(window.start, window.end), -1)
        summation.send(self.out)

    @classmethod
    def latency(cls, settings: Any, source: str, target: str) -> int:
        return int(settings.offset) if source == "tick" else 0
