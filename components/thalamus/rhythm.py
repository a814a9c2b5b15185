"""The TRN's sleep rhythm (2009, section IV C), which Figure 1 leaves out."""

from typing import Any

from pydantic import Field

import sim
from components.world.roles import Part
from components.world.signals import MODE, TICK, Period, Stage, mode_of


class Rhythm(Part):
    """Beats through deep sleep. In REM sleep nearly every beat is left out."""

    class Settings(sim.Settings):
        period: Period = Field(100 * sim.MS, description="From beat to beat.")
        rem: float = Field(0.02, ge=0, le=1, description="The share of beats sent in REM sleep.")

    settings: Settings
    mode = sim.Input(MODE)
    beat = sim.Output(TICK)

    def start(self) -> None:
        self.next_at = -1

    def prepare(self) -> None:
        self._beat = sim.Train.single()

    def react(self) -> None:
        stage = mode_of(self.mode).stage
        if stage != "awake" and self.now >= self.next_at:
            self.next_at = self.alarm(self.settings.period)
            if stage == "deep" or self.random.random() < self.settings.rem:
                self.beat.send(self._beat)

    @classmethod
    def caveat(cls, settings: Any, stage: Stage) -> str:
        return f"sends only {settings.rem:.0%} of its beats in REM sleep" if stage == "rem" else ""
