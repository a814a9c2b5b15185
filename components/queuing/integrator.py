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
        windows = self.windows
        for tick in self.tick.arrived:
            windows.add(self, self.settings.offset, tick.tag, mode_of(self.mode).pairing)
        while windows.pending and windows.pending[0].end <= self.now:
            self._integrate(windows.pending.pop(0))
        windows.keep(self.excitation, self.inhibition)

    def _integrate(self, window: Window) -> None:
        start, end, (positive, negative) = window.start, window.end, window.pairing
        summation = Summation((end - start) // 2)
        summation.add(side(self.excitation, positive).spans(start, end), +1)
        if self.inhibition:
            summation.add(side(self.inhibition, negative).spans(start, end), -1)
        summation.send(self.out)

    @classmethod
    def latency(cls, settings: Any, source: str, target: str) -> int:
        return int(settings.offset) if source == "tick" else 0
