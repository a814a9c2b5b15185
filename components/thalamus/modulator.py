"""How HOBS sets the mode of the thalamus: by a modulatory current (2009, section IV)."""

from typing import Any

from pydantic import Field

import sim
from components.world import signals
from components.world.roles import Part
from components.world.signals import Period, Stage, mode_of


class Modulator(Part):
    """Sends the modulatory current of tonic mode, which stops in deep sleep.

    At a trigger, and now and then in REM sleep, it stops for a spell: time for one cycle.
    """

    class Settings(sim.Settings):
        spell: Period = Field(170 * sim.MS, description="How long a trigger stops the current.")
        rem: Period = Field(5 * sim.SECOND, description="The mean wait for a spell in REM sleep.")

    settings: Settings
    mode = sim.Input(signals.MODE)
    trigger = sim.Input(signals.TICK)
    out = sim.Output(signals.AROUSAL)

    @classmethod
    def latency(cls, settings: Any, source: str, target: str) -> int:
        """The cells decide when in the spell they burst, so paths count all of it."""
        return int(settings.spell) if source == "trigger" else 0

    @classmethod
    def caveat(cls, settings: Any, stage: Stage) -> str:
        wait = sim.format_duration(settings.rem)
        return f"allows a burst only every {wait} or so in REM sleep" if stage == "rem" else ""

    def start(self) -> None:
        self.stage = ""
        self.next_at = -1

    def react(self) -> None:
        stage, spell = mode_of(self.mode).stage, self.settings.spell
        changed, self.stage = stage != self.stage, stage
        by_itself = stage == "rem" and not changed and self.now == self.next_at
        if by_itself or (stage == "awake" and self.trigger.arrived):
            self.out.put(value=0.0)
            self.out.put(value=1.0, after=spell)
        elif changed:
            self.out.put(value=float(stage != "deep"))
        if by_itself or (changed and stage == "rem"):
            self.next_at = self.alarm(2 * spell + int(self.random.exponential(self.settings.rem)))
