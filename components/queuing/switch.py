"""The Switch (2010, sections IV B and D): transparent for the senses, or locked on a memory."""

from typing import Literal

import numpy as np
from pydantic import Field

import sim
from components.queuing.windows import Window, Windows, side
from components.svm.patterns import Pairing
from components.world import signals
from components.world.signals import Mode, mode_of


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
        self.locks: dict[int, Window] = {}
        self.windows = Windows()
        self.turns = 0
        self.credit: dict[tuple[Pairing, int], sim.Floats] = {}

    def react(self) -> None:
        now = self.now
        if self.mode.horizon >= now and mode_of(self.mode) != self.current:
            self._change_mode()
        if self.current.stage == "awake":
            if self.senses.arrived:
                self.out.send(self.senses.held(now))
            return
        for tick in self.tick.arrived:
            offset, pairing = self.settings.offset, self.current.pairing
            if self.settings.replay == "queued":
                self.windows.add(self, offset, tick.tag, pairing)
                self.windows.keep(self.positive, self.negative)
            else:
                wait = offset + int(self.random.random() * tick.tag)
                window = Window(now + offset, now + offset + tick.tag, pairing)
                self.locks[self.alarm(wait) if wait else now] = window
        if now in self.locks:
            window = self.locks.pop(now)
            self._dream(self._line(self.random.random() < 0.5, window).held(now), window)
        while self.windows.pending and self.windows.pending[0].end <= now:
            ended = self.windows.pending.pop(0)
            self._dream(self._richest(ended), ended)
            self.windows.keep(self.positive, self.negative)

    def _change_mode(self) -> None:
        was_awake, self.current = self.current.stage == "awake", mode_of(self.mode)
        awake = self.current.stage == "awake"
        if awake and was_awake:
            return
        self.locks, self.windows.pending = {}, []
        self.windows.keep(self.positive, self.negative)
        self.out.send(self.senses.held(self.now) if awake else sim.SILENCE)
        self.valence.send(sim.SILENCE)
        self.replay.send(sim.SILENCE)

    def _line(self, negative: bool, window: Window) -> sim.Line:
        return side(self.negative if negative else self.positive, window.pairing[negative])

    def _richest(self, window: Window) -> sim.Train:
        """Valences alternate. A pattern earns the time that it is shown; the richest pays one."""
        self.turns += 1
        negative = bool(self.turns % 2)
        spans = self._line(negative, window).spans(window.start, window.end)
        spans = [span for span in spans if span[0] is not sim.SILENCE]
        if not spans:
            return sim.SILENCE
        credit = self.credit.get((window.pairing, negative), np.zeros(0))
        needed = max(len(train.tag.patterns.slots) for train, _, _ in spans)
        if len(credit) < needed:
            credit = np.pad(credit, (0, needed - len(credit)))
            self.credit[window.pairing, negative] = credit
        shown, richest = sum(until - since for _, since, until in spans), sim.SILENCE
        for train, since, until in spans:
            best = _earn(credit, train.times, train.keys, since, until, shown)
            if richest is sim.SILENCE or credit[train.keys[best]] > credit[richest.keys[0]]:
                richest = train.only(best)
        credit[richest.keys[0]] -= 1
        return richest

    def _dream(self, memory: sim.Train, window: Window) -> None:
        after = window.end + (window.end - window.start) // 2 - self.now
        if self.replay.wires:
            self.replay.send(memory, after)
        if memory is sim.SILENCE:
            self.out.send(memory, after)
            self.valence.send(memory, after)
            return
        dream = memory.tag.dream_of(memory.keys.item(0), self.now)
        self.note("lock", dream.stimulus, dream.dream)
        train = sim.Train.single(dream.stimulus, dream.dream, dream)
        self.out.send(train, after)
        self.valence.send(train, after)


@sim.compiled
def _earn(
    credit: sim.Floats, times: sim.Ints, keys: sim.Ints, since: int, until: int, cycle: int
) -> int:
    """Credit each pattern with its share of the cycle. Returns the place of the richest."""
    best = -1
    for i in range(len(times)):
        end = min(times[i + 1], until) if i + 1 < len(times) else until
        if end > max(times[i], since):
            credit[keys[i]] += (end - max(times[i], since)) / cycle
            if best < 0 or credit[keys[i]] > credit[keys[best]]:
                best = i
    return best
