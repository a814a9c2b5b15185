"""The relay matrix RM as a population of relay cells (2009, sections I and IV)."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import Field

import sim
from components.thalamus.cells import Label, Tuning
from components.thalamus.membrane import INHIBITING, LONGEST_QUIET, STEP
from components.thalamus.population import LONGEST_DELAY, MOST_CELLS, Population
from components.thalamus.rm import RelayMatrix
from components.world.roles import World
from components.world.signals import Percept, Stage, mode_of

VOLLEY_GAP = 30 * sim.MS
"""A spike after so long a silence on its wire begins a new volley."""


class RelayCells(Population, RelayMatrix):
    """RM as integrate-and-fire-or-burst cells, from which the pattern leaves only as spikes.

    With the modulatory current they are in tonic mode, and follow the senses. Without it, the cells
    that a pattern drives rebound from the TRN's inhibition in a burst. That takes most of a cycle,
    so the drive is latched, which goes beyond the paper. Awake it is what the senses showed when
    the current stopped. Else it is what the cortex showed at the TRN's last volley.
    """

    class Settings(Population.Settings):
        cells: int = sim.shared(16, "Relay cells for each feature.", ge=2, le=4096)
        driven: float = Field(
            0.8, ge=0, le=10, description="The current into a cell that is driven."
        )
        slope: float = Field(0.2, ge=0, le=10, description="What its feature adds, over its span.")

    settings: Settings

    @classmethod
    def initial_state(cls, settings: Any, world: World) -> dict[str, Any]:
        cls.check_size(settings, world.stimuli.shape[1] * settings.cells)
        return super().initial_state(settings, world)

    @classmethod
    def check_size(cls, settings: Any, size: int) -> None:
        if size > MOST_CELLS:
            problem = (
                f"{size // settings.cells:,} features take {size:,} relay cells, and the limit"
            )
            remedy = 'Use fewer `cells` or features, or the wiring "thalamus-columns".'
            raise sim.InputError(f"{problem} is {MOST_CELLS:,}. {remedy}", "model.cells")
        super().check_size(settings, size)

    @classmethod
    def latency(cls, settings: Any, source: str, target: str) -> int | None:
        if target == "novelty":
            return 0 if source == "senses" else None
        return super().latency(settings, source, target)

    @classmethod
    def caveat(cls, settings: Any, stage: Stage) -> str:
        coarse = f"rounds each feature to {settings.cells} cells over its range"
        return super().caveat(settings, stage) or (coarse if stage == "awake" else "")

    def start(self) -> None:
        super().start()
        self.tuning = Tuning(self.span, 0)
        self.shown: Percept | None = None
        """What drives the cells."""
        self.bursting, self.awake = False, True
        self.inhibited_at = -VOLLEY_GAP

    def prepare(self) -> None:
        super().prepare()
        for line in self.cortex:
            line.lag = LONGEST_QUIET + 2 * LONGEST_DELAY  # It is read while the cells catch up.

    def size(self) -> int:
        return len(self.span.low) * self.settings.cells

    def disturbed(self) -> bool:
        for line in self.senses, self.mode:
            if line.horizon >= self.now and line.changed:
                return True
        return super().disturbed()

    def attend(self) -> None:
        self.tuning = Tuning(self.span, self.settings.cells)
        self.awake = mode_of(self.mode).stage == "awake"
        sensed = self.senses.holding if self.awake else None
        latched, self.bursting = self.bursting and not self.arousal, not self.arousal
        self._show(self.shown if latched else sensed.tag if sensed else None)
        if not sensed or sensed.tag.trial == self.noticed:
            return
        if not latched:
            self.noticed = sensed.tag.trial
            self.novelty.put(sensed.key, tag=replace(sensed.tag, x=np.zeros(0)))
        elif sensed.tag.trial != self.missed:
            self.missed = sensed.tag.trial
            self.note("lost", sensed.key, text="input came during a burst")

    def turns(self, arriving: sim.Floats) -> Sequence[int]:
        """Where a volley of the TRN begins, unless the senses override the cortex."""
        volleys = []
        for step in arriving[:, INHIBITING].nonzero()[0].tolist():
            if (time := self.time + step * STEP) - self.inhibited_at >= VOLLEY_GAP:
                volleys.append(step)
            self.inhibited_at = time
        sensing = self.awake and self.shown and not self.shown.dream
        return volleys if self.bursting and not sensing else ()

    def turn(self) -> None:
        time = self.time - self.delay
        for line in self._cortex:
            if (shown := line.held(time)) is not sim.SILENCE:
                return self._show(shown.tag.dream_of(shown.keys.item(0), time))
        return self._show(None)

    def most_current(self) -> float:
        most: float = self.adopted["driven"] + self.adopted["slope"]
        return self.ceiling + (most if self.bursting or self.shown else 0)

    def _show(self, percept: Percept | None) -> None:
        self.shown, self.label = percept, "tonic"
        if percept is None:
            self.drive(0.0)
            return
        self.drive(self.tuning.encode(percept.x, self.adopted["driven"], self.adopted["slope"]))
        if self.bursting:
            self.label = Label(
                percept.stimulus, percept.onset, percept.trial, percept.dream, self.tuning
            )
