"""The clock (2010, section IV A): it marks the beginning of each evaluation or training cycle."""

from typing import Any

from pydantic import Field

import sim
from components.world.signals import TICK


class Clock(sim.Box):
    """Ticks from the moment it is restarted. Each tick tells how long its cycle is."""

    class Settings(sim.Settings):
        period: sim.PositiveDuration = Field(100 * sim.MS, description="T_eval, one cycle.")
        lead: sim.Duration = Field(0, description="From a restart to the first tick.")
        repeats: bool = Field(True, description="If false, it ticks once for each restart.")
        reset: sim.PositiveDuration | None = Field(
            None, description="The time between ticks, if not `period`. Less cuts cycles short."
        )

    settings: Settings
    restart = sim.Input(TICK)
    tick = sim.Output(TICK)

    def start(self) -> None:
        self.first_at = self.next_at = -1

    def prepare(self) -> None:
        self._tick = sim.Train.single(0, self.settings.period / sim.SECOND, self.settings.period)

    def react(self) -> None:
        settings = self.settings
        if self.restart.arrived:
            self.first_at = self.alarm(settings.lead) if settings.lead else self.now
        if self.now == self.next_at or self.now == self.first_at:
            self.tick.send(self._tick)
            if settings.repeats:
                self.next_at = self.alarm(settings.reset or settings.period)

    @classmethod
    def latency(cls, settings: Any, source: str, target: str) -> int:
        return int(settings.lead)
