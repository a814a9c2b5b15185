"""The Sensors (2010, section IV A): a continuously updated sensory vector x''(t)."""

from math import exp, sqrt
from typing import Any

import numpy as np

import sim
from components.world.roles import Part, World
from components.world.signals import PATTERN, SCENE, Percept, Period, Showing, Stage

_GUST = 50 * sim.MS
"""How long turbulence keeps its course."""


class Sensors(Part):
    """Show the stimulus that appeared last among those present. One that changes is sampled."""

    class Settings(sim.Settings):
        noise: float = sim.shared(0.0, "The standard deviation of each sensor's noise.", ge=0)
        turbulence: float = sim.shared(
            0.0,
            "How much a stimulus's strength wavers: the deviation of its logarithm.",
            ge=0,
            le=5,
        )
        step: Period = sim.shared(sim.MS, "How often a changing input is updated.")

    settings: Settings
    scene = sim.Input(SCENE)
    out = sim.Output(PATTERN)

    @classmethod
    def initial_state(cls, settings: Any, world: World) -> dict[str, Any]:
        return {"stimuli": world.stimuli}

    @classmethod
    def caveat(cls, settings: Any, stage: Stage) -> str:
        noisy = stage == "awake" and (settings.noise or settings.turbulence)
        return "adds noise, which the exact SVM is spared" if noisy else ""

    def start(self) -> None:
        self.stimuli: sim.Floats = np.zeros((0, 0))
        self.showings: list[Showing] = []
        self.since = 0
        self.shown: int | None = None
        self.next_sample = -1
        self.gust = 0.0

    def react(self) -> None:
        for entry in self.scene.arrived:
            self.showings, self.since = sorted(entry.tag, key=lambda each: each.at), self.now
            for showing in self.showings:
                for change in {showing.at, showing.at + (showing.lasts or 0)} - {0}:
                    self.alarm(change)
        age = self.now - self.since
        begun = [each for each in self.showings if each.at <= age]
        present = [each for each in begun if each.lasts is None or age < each.at + each.lasts]
        if not present:
            if self.shown is not None:
                self.out.send(sim.SILENCE)
            self.shown = None
        elif present[-1].trial != self.shown or self.now == self.next_sample:
            self.shown, showing = present[-1].trial, present[-1]
            x = self._sample(showing, age - showing.at)
            percept = Percept(showing.stimulus, x, self.since + showing.at, showing.trial)
            self.out.put(showing.stimulus, 0.0, percept)

    def _sample(self, showing: Showing, age: int) -> sim.Floats:
        settings = self.settings
        x: sim.Floats = self.stimuli[showing.stimulus]
        if showing.to is not None and showing.lasts:
            x = x + (self.stimuli[showing.to] - x) * (age / showing.lasts)
        if settings.turbulence:
            kept = exp(-settings.step / _GUST)
            self.gust = kept * self.gust + sqrt(1 - kept**2) * self.random.normal()
            x = x * exp(settings.turbulence * self.gust)
        if settings.noise:
            x = x + self.random.normal(0, settings.noise, len(x))
        if showing.to is not None or settings.turbulence or settings.noise:
            self.next_sample = self.alarm(settings.step)
        return x
