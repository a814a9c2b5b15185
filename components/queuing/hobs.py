"""HOBS on a machine that is driven by a clock (2010, sections IV A and V)."""

from typing import Any

from pydantic import Field

import sim
from components.world.hobs import HOBS
from components.world.script import Rest, Rows, Scene, Script
from components.world.signals import TICK, Mode
from components.world.trial import Trial


class ClockedHOBS(HOBS):
    """Gives each pairing one cycle with a stimulus, and shows the next before the answer is in."""

    class Settings(HOBS.Settings):
        trapped: sim.Duration = Field(0, description="From asking for a stimulus to its trapping.")

    decides_again = True
    settings: Settings
    restart = sim.Output(TICK)

    def start(self) -> None:
        super().start()
        self.look = self.looks = 0
        self.look_at = -1
        """When the next pairing gets its cycle."""

    @classmethod
    def longest(cls, settings: Any, script: Script, step: Rows | Scene | Rest) -> int:
        waiting = _cycles(settings, settings.patience + settings.straggle + settings.cycle // 4) - 1
        if isinstance(step, Rest):
            cycles = max(waiting, 1)
        elif isinstance(step, Scene):
            cycles = _cycles(settings, step.length)
        else:
            # In life the stimulus must still be trapped when the answer turns out wrong.
            cycles = 1 if step.purpose == "imprint" else len(script.pairings)
            cycles += _cycles(settings, settings.perception)
            cycles += waiting if step.purpose == "live" else 0
        return cycles * int(settings.cycle)

    def begin(self, phase: Script) -> None:
        super().begin(phase)
        self.restart.put()

    def watch(self, step: Rows | Scene, trials: list[Trial]) -> int:
        settings, pairings, cycle = self.settings, self.script.pairings, self.settings.cycle
        length = self.longest(settings, self.script, step)
        self.cycles += length // cycle
        if not self.turn and self.step:
            self.restart.put()  # A night need not last whole cycles.
        ready = _cycles(settings, settings.perception) * cycle
        looks = length // cycle if isinstance(step, Scene) else len(pairings)
        if isinstance(step, Rows) and step.purpose == "imprint":
            looks = 1
            trials[0].due = self.alarm(ready + settings.trapped + cycle // 2 or 1)
        elif isinstance(step, Rows):
            wait = settings.patience + settings.straggle + cycle // 4
            trials[0].due = self.alarm(ready + (looks - 1) * cycle + wait)
        if not self.turn:
            self.mode.put(tag=Mode("awake", pairings[0]))
        if len(pairings) > 1:
            self.look, self.looks = 0, looks
            self.look_at = self.alarm(ready) if ready else self.now
            self.attend()
        return length

    def attend(self) -> None:
        if self.now == self.look_at and self.look < self.looks:
            pairings = self.script.pairings
            self.mode.put(tag=Mode("awake", pairings[self.look % len(pairings)]))
            self.look, self.look_at = self.look + 1, self.alarm(self.settings.cycle)


def _cycles(settings: Any, time: int) -> int:
    return -(-time // int(settings.cycle))
