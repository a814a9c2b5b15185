"""The clock (2010, section IV A): it marks the beginning of each evaluation or training cycle."""

from typing import Any

import numpy as np
from pydantic import Field

import sim
from components.world.signals import TICK, Period

_AHEAD = 32
"""Ticks sent in one train, unless they are hours apart."""


class Clock(sim.Box):
    """Ticks from the moment it is restarted. Each tick tells how long its cycle is."""

    class Settings(sim.Settings):
        period: Period = Field(100 * sim.MS, description="T_eval, one cycle.")
        lead: sim.Duration = Field(0, description="From a restart to the first tick.")
        repeats: bool = Field(True, description="If false, it ticks once for each restart.")
        reset: Period | None = Field(
            None, description="The time between ticks, if not `period`. Less cuts cycles short."
        )

    settings: Settings
    restart = sim.Input(TICK)
    tick = sim.Output(TICK)

    def start(self) -> None:
        self.next_at = -1

    def prepare(self) -> None:
        settings = self.settings
        apart = settings.reset or settings.period
        count = _AHEAD if settings.repeats and apart < 3600 * sim.SECOND else 1
        times, seconds = np.arange(count) * apart, np.full(count, settings.period / sim.SECOND)
        self._stretch = count * apart
        self._ticks = sim.Train(times, np.zeros(count, np.int64), seconds, settings.period)

    def react(self) -> None:
        if self.restart.arrived:
            self._project(self.settings.lead)
        elif self.now == self.next_at:
            self._project(0)

    def _project(self, after: int) -> None:
        self.tick.cancel(after)
        self.tick.send(self._ticks, after)
        if self.settings.repeats:
            self.next_at = self.alarm(after + self._stretch)

    @classmethod
    def latency(cls, settings: Any, source: str, target: str) -> int:
        return int(settings.lead)
