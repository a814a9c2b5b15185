"""Competitive queuing memory (2010, sections II and IV D)."""

import numpy as np
from pydantic import Field

import sim
from components.recognition.memory import Memory
from components.svm.endurance import queue
from components.svm.weights import CREDIT, Weights
from components.world import signals
from components.world.signals import Mode, Programme, mode_of

_HALVING = 3000
"""Dreams after which the learning rate has halved."""
_AVERAGING = 30
"""α follows about the last thirtieth of the dreams."""


class CQM(Memory):
    """At each reset it shows its patterns, strongest first, each for T = cα (20).

    Asleep it first learns from the feedback that has come, by (24) and (25). A pattern of no
    weight is never shown, so it gets a probe of no length at mid-cycle instead.
    """

    class Settings(Memory.Settings):
        holds: int = Field(ge=0, description="Its class: of two, 0 is positive and 1 negative.")

    biased = True
    settings: Settings
    reset = sim.Input(signals.TICK)
    valence = sim.Input(signals.VALENCE, wakes="never")
    probes = sim.Output(signals.PROBES)

    def start(self) -> None:
        super().start()
        self.ends_at = -1
        self.dreamt = False

    def prepare(self) -> None:
        self._awake: tuple[Mode, int, sim.Train] | None = None
        self._zeros = np.zeros(0, np.int64), np.zeros(0)

    def react(self) -> None:
        if self.orders.horizon >= self.now and self.obey():
            self._awake = None
        if resets := self.reset.arrived:
            self._begin_cycle(resets[-1].tag)
        elif self.now == self.ends_at:
            self.display.send(sim.SILENCE)

    def _begin_cycle(self, length: int) -> None:
        mode = mode_of(self.mode)
        weights = self.store.weights.get(mode.pairing)
        self.probes.cancel()
        if weights is None or not weights.total:
            if self.ends_at >= self.now:
                self.display.send(sim.SILENCE)
            self.ends_at, self.dreamt = -1, False
            return
        self.ends_at = self.alarm(length)
        if mode.stage == "awake":
            self.dreamt = False
            if self._awake is None or self._awake[:2] != (mode, length):
                self._awake = mode, length, self._programme(mode, weights, length, 0)[0]
            self.display.send(self._awake[2])
            return
        self._learn(weights)
        told = self.valence.holding
        self.dreamt = told is not None
        shown, silent = self._programme(mode, weights, length, int(told.value) if told else 0)
        self.display.send(shown)
        if self.dreamt:
            times, values = self._zeros
            if len(times) != len(silent):
                times, values = self._zeros = np.zeros_like(silent), np.zeros(len(silent))
            self.probes.send(sim.Train(times, silent, values, shown.tag), length // 2)

    def _programme(
        self, mode: Mode, weights: Weights, length: int, dream: int
    ) -> tuple[sim.Train, sim.Ints]:
        patterns, c = self.store.patterns, length / sim.SECOND / weights.total
        onsets, ids, alpha, silent = queue(weights.alpha, patterns.ids, length)
        tag = Programme(patterns, mode.pairing, weights.nu, c, dream)
        return sim.Train(onsets, ids, alpha, tag), silent

    def _learn(self, weights: Weights) -> None:
        """Feedback names its pattern and its dream, so what comes late counts at the next reset."""
        self._awake = None
        slots = self.store.patterns.slots
        for line in self.feedback:
            if not self.dreamt:
                line.keep(self.now)
            for train, since, until in line.take():
                reading = train.tag
                programme = reading.programme
                if self.store.weights.get(programme.pairing) is weights:
                    # y* y_j of (24)
                    sign = programme.dream * (1 if programme.pairing[0] in self.classes else -1)
                    count = _credit(
                        weights.table,
                        slots,
                        train.times,
                        train.keys,
                        train.values,
                        since,
                        until,
                        sign,
                    )
                    self.credited += count
                    if programme.dream != reading.percept.dream:
                        self.miscredited += count
                    if train.first >= since:
                        self.count_dream(weights, reading.percept)
        if self.dreamt:
            rate = self.settings.rate / weights.m / self.kernel_scale
            steps = weights.steps
            weights.learn(rate / (1 + steps / _HALVING), _AVERAGING / (steps + _AVERAGING))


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
    count = 0
    for i in range(len(times)):
        if since <= times[i] < until and keys[i] < len(slots) and slots[keys[i]] >= 0:
            table[CREDIT, slots[keys[i]]] += sign * values[i]
            count += 1
    return count
