"""Competitive queuing memory (2010, sections II and IV D)."""

from typing import Any

import numpy as np
from pydantic import Field

import sim
from components.queuing.replay import ReplaySettings
from components.svm.capacity import of_pairing
from components.svm.endurance import queue
from components.svm.patterns import Pairing
from components.svm.weights import CREDIT, Weights
from components.world import signals
from components.world.memory import Memory
from components.world.signals import Mode, Programme, mode_of

_HALVING = {"random": 1200, "queued": 3000}
"""Dreams after which the learning rate has halved. Random ones are noisier."""


class CQM(Memory):
    """At each reset it shows its patterns, strongest first, each for T = cα (20).

    Asleep it first learns from the feedback that has come, by its rule. A pattern of no
    weight would never be shown or learn, so a dream probes it: it shows at mid-cycle for no time.
    """

    class Settings(Memory.Settings, ReplaySettings):
        holds: int = Field(ge=0, description="Its class: of two, 0 is positive and 1 negative.")

    biased = True
    settings: Settings
    reset = sim.Input(signals.TICK)
    valence = sim.Input(signals.VALENCE, wakes="never")

    @classmethod
    def bank(cls, classes: int) -> list[dict[str, Any]]:
        return [{"holds": label} for label in range(classes)]

    @classmethod
    def keeps(cls, settings: Any) -> tuple[int, ...]:
        return (settings.holds,)

    def start(self) -> None:
        super().start()
        self.ends_at = -1
        self.dreamt = False

    def prepare(self) -> None:
        super().prepare()
        self._holds, self._halving = self.settings.holds, _HALVING[self.settings.replay]
        rate, scale = self.settings.rate, self.kernel_scale
        self._rates = {pairing: of_pairing(rate, pairing) / scale for pairing in self.store.weights}
        self._awake: dict[tuple[Pairing, int], sim.Train] = {}
        if len(self.store.weights) > 1:
            self.reset.wakes_if, self.reset.depends_on = self._takes_part, self.mode

    def _takes_part(self) -> bool:
        """In a bank most memories sit out most cycles."""
        return self.ends_at >= 0 or mode_of(self.mode).pairing in self.store.weights

    def react(self) -> None:
        if self.orders.arrived:
            self.obey()
            self._awake.clear()
        if resets := self.reset.arrived:
            self._begin_cycle(mode_of(self.mode), resets[-1].tag)
        elif self.now == self.ends_at:
            self.display.send(sim.SILENCE)

    def _begin_cycle(self, mode: Mode, length: int) -> None:
        weights = self.store.weights.get(mode.pairing)
        if weights is None or not weights.total:
            if self.ends_at >= self.now:
                self.display.send(sim.SILENCE)
            self.ends_at, self.dreamt = -1, False
            return
        self.ends_at = self.alarm(length)
        if mode.stage == "awake":
            self.dreamt = False
            if (mode.pairing, length) not in self._awake:
                self._awake[mode.pairing, length] = self._programme(mode, weights, length, 0)
            self.display.send(self._awake[mode.pairing, length])
            return
        if self.dreamt:
            self._learn(mode, weights)
        else:
            self.await_feedback(self.now)
        told = self.valence.holding
        self.dreamt = told is not None
        self.display.send(self._programme(mode, weights, length, int(told.value) if told else 0))

    def _programme(self, mode: Mode, weights: Weights, length: int, dream: int) -> sim.Train:
        patterns, c = self.store.patterns, length / sim.SECOND / weights.total
        tag = Programme(patterns, mode.pairing, weights.nu, c, dream)
        return queue(weights.alpha, patterns.ids, length, tag, dream != 0 and self._rule.probes)

    def _learn(self, mode: Mode, weights: Weights) -> None:
        """Feedback names its pattern and its dream, so what comes late counts at the next reset."""
        self._awake.clear()
        percept = None
        table, slots = weights.table, self.store.patterns.slots
        own = 1 if mode.pairing[0] == self._holds else -1
        for line in self.feedback:
            for train, since, until in line.take():
                told = train.tag.programme.dream
                count = _credit(
                    table, slots, train.times, train.keys, train.values, since, until, own * told
                )
                if count:
                    percept = train.tag.percept
                    self.tally(weights, percept, count, count * (told != percept.dream))
        if percept is None:
            return
        if percept.dream == own:
            self.count_dream(weights, percept)
        first = self._rates[mode.pairing] / weights.m
        self.learn(mode.pairing, weights, first / (1 + weights.steps / self._halving))


@sim.compiled
def _credit(
    table: sim.Floats,
    slots: sim.Ints,
    times: sim.Ints,
    keys: sim.Ints,
    values: sim.Floats,
    since: int,
    until: int,
    sign: int,
) -> int:
    """Add y*·y_j·K of (24) to the credit of each pattern whose feedback came in this span."""
    count = 0
    for i in range(np.searchsorted(times, since), np.searchsorted(times, until)):
        if keys[i] < len(slots) and slots[keys[i]] >= 0:
            table[CREDIT, slots[keys[i]]] += sign * values[i]
            count += 1
    return count
