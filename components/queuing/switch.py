"""The Switch (2010, sections IV B and D): transparent for the senses, or locked on a memory."""

from typing import Any

from pydantic import Field

import sim
from components.queuing.replay import QueuedReplay, RandomReplay, ReplaySettings
from components.world import signals
from components.world.roles import Part
from components.world.signals import Mode, Stage, mode_of


class Switch(Part):
    """Asleep, it locks on one memory in each cycle, and passes it on as a dream.

    It holds the pattern until the middle of the next cycle. Sent at once, one locked late would
    miss the Trap's next snapshot, and the weakest memories would never be dreamt.
    """

    class Settings(ReplaySettings):
        offset: sim.Duration = Field(0, description="From the tick to the programme's arrival.")

    unmixed = "positive", "negative"
    settings: Settings
    tick = sim.Input(signals.TICK)
    mode = sim.Input(signals.MODE)
    senses = sim.Input(signals.PATTERN, required=False)
    positive = sim.Inputs(signals.PROGRAMME, wakes="never")
    negative = sim.Inputs(signals.PROGRAMME, wakes="never")
    out = sim.Output(signals.PATTERN)
    valence = sim.Output(signals.VALENCE)
    replay = sim.Output(signals.PROGRAMME)
    """The dream as a memory rather than a pattern, for a relay matrix to lock on."""

    def start(self) -> None:
        self.current = Mode()
        self.opened_at = self.closes_at = self.lock_at = -1
        self.queue = QueuedReplay()

    def prepare(self) -> None:
        self.tick.lag = self.settings.offset
        self.tick.wakes_if = lambda: self.current.stage != "awake"
        self._sides = [{w.channel: w for w in side} for side in (self.positive, self.negative)]
        self._choice: QueuedReplay | RandomReplay = self.queue
        if self.settings.replay == "random":
            self._choice = RandomReplay(self.random)
            self._keep_nothing()

    def react(self) -> None:
        now = self.now
        if self.mode.horizon >= now and mode_of(self.mode) != self.current:
            self._change_mode()
        if self.current.stage == "awake":
            if self.senses.arrived:
                self.out.send(self.senses.held(now))
            return
        if ticks := self.tick.arrived:
            if now <= self.lock_at == self.closes_at:  # The cycle whose end it waits for is over.
                self._dream()
            self.opened_at, self.closes_at = now, now + ticks[-1].tag
            wait = self._choice.wait(self._side, now, ticks[-1].tag)
            self.lock_at = self.alarm(wait) if wait else now
        if now == self.lock_at:
            self._dream()

    def _change_mode(self) -> None:
        was_awake, self.current = self.current.stage == "awake", mode_of(self.mode)
        awake = self.current.stage == "awake"
        if awake and was_awake:
            return
        self.closes_at = self.lock_at = -1
        self._keep_nothing()
        self.out.send(self.senses.held(self.now) if awake else sim.SILENCE)
        self.valence.send(sim.SILENCE)
        self.replay.send(sim.SILENCE)

    def _keep_nothing(self) -> None:
        for line in self.positive + self.negative:
            line.keep(None)

    def _side(self, negative: bool) -> sim.Line:
        lines = self._sides[negative]
        return lines[None] if None in lines else lines[self.current.pairing[negative]]

    def _dream(self) -> None:
        memory = self._choice.choose(self._side, self.current.pairing)
        after = self.closes_at + (self.closes_at - self.opened_at) // 2 - self.now
        if self.replay.heard:
            self.replay.forward(memory, after)
        train = sim.SILENCE
        if memory:
            dream = memory.tag.dream_of(memory.key, self.now)
            self.note("lock", dream.stimulus, dream.dream)
            train = sim.Train.single(dream.stimulus, dream.dream, dream)
        self.out.send(train, after)
        self.valence.send(train, after)

    @classmethod
    def advice(cls, settings: Any, stage: Stage) -> str:
        return 'replay = "queued"' if stage != "awake" and settings.replay == "random" else ""
