"""The Switch (2010, sections IV B and D): transparent for the senses, or locked on a memory."""

from typing import Literal

import numpy as np
from pydantic import Field

import sim
from components.queuing.sides import side
from components.svm.patterns import Pairing
from components.world import signals
from components.world.signals import Mode, mode_of

_NO_CREDIT = np.zeros(0)


class ReplaySettings(sim.Settings):
    replay: Literal["random", "queued"] = sim.shared(
        "random", 'How dreams are chosen: at random as in the paper, or "queued" in fair turns.'
    )


class Switch(sim.Box):
    """Asleep, it locks on either CQM at a random time in the cycle, and so draws p_i = α_i/ν.

    It holds the pattern until the middle of the next cycle. Sent at once, one locked late would
    miss the Trap's next snapshot, and the weakest memories would never be dreamt.
    """

    class Settings(ReplaySettings):
        offset: sim.Duration = Field(0, description="From the tick to the programme's arrival.")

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
        self.turns = 0
        self.credit: dict[tuple[Pairing, int], sim.Floats] = {}

    def prepare(self) -> None:
        self.tick.lag = self.settings.offset
        self._queued = self.settings.replay == "queued"
        for line in () if self._queued else self.positive + self.negative:
            line.keep(None)

    def react(self) -> None:
        now = self.now
        if self.mode.horizon >= now and mode_of(self.mode) != self.current:
            self._change_mode()
        if self.current.stage == "awake":
            if self.senses.arrived:
                self.out.send(self.senses.held(now))
            return
        ticks = self.tick.arrived
        if self._queued and (now == self.closes_at or (ticks and now < self.closes_at)):
            self._dream(self._richest())
        if ticks:
            length = ticks[-1].tag
            self.opened_at, self.closes_at = now, now + length
            wait = length if self._queued else int(self.random.random() * length)
            self.lock_at = self.alarm(wait) if wait else now
            if self._queued:
                self._line(self.turns % 2 == 0).keep(now)
        elif self._queued:
            return
        if now == self.lock_at:
            self._dream(self._line(self.random.random() < 0.5).holding)

    def _change_mode(self) -> None:
        was_awake, self.current = self.current.stage == "awake", mode_of(self.mode)
        awake = self.current.stage == "awake"
        if awake and was_awake:
            return
        self.closes_at = self.lock_at = -1
        for line in self.positive + self.negative:
            line.keep(None)
        self.out.send(self.senses.held(self.now) if awake else sim.SILENCE)
        self.valence.send(sim.SILENCE)
        self.replay.send(sim.SILENCE)

    def _line(self, negative: bool) -> sim.Line:
        return side(self.negative if negative else self.positive, self.current.pairing[negative])

    def _richest(self) -> sim.Entry | None:
        """Valences alternate. A pattern earns the time that it is shown; the richest pays one."""
        negative, self.turns = self.turns % 2 == 0, self.turns + 1
        spans = [span for span in self._line(negative).take() if span[0] is not sim.SILENCE]
        self._line(negative).keep(None)
        if not spans:
            return None
        account = self.current.pairing, negative
        credit = self.credit.get(account, _NO_CREDIT)
        needed = max(len(train.tag.patterns.slots) for train, _, _ in spans)
        if len(credit) < needed:
            credit = self.credit[account] = np.pad(credit, (0, needed - len(credit)))
        shown = sum(until - since for _, since, until in spans)
        earners = [
            train.at(_earn(credit, train.times, train.keys, since, until, shown))
            for train, since, until in spans
        ]
        richest = max(reversed(earners), key=lambda entry: (credit[entry.key], -entry.key))
        credit[richest.key] -= 1
        return richest

    def _dream(self, memory: sim.Entry | None) -> None:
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


@sim.compiled
def _earn(
    credit: sim.Floats, times: sim.Ints, keys: sim.Ints, since: int, until: int, cycle: int
) -> int:
    """Credit each pattern with its share of the cycle. Returns the place of the richest.

    Of equals it is the one of lowest id, at its last showing, however the entries come in trains.
    """
    best = -1
    for i in range(len(times)):
        end = min(times[i + 1], until) if i + 1 < len(times) else until
        if end > max(times[i], since):
            credit[keys[i]] += (end - max(times[i], since)) / cycle
            if best < 0 or (credit[keys[i]], -keys[i]) >= (credit[keys[best]], -keys[best]):
                best = i
    return best
