"""Faults on a wire: jitter, loss and lesions."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.engine.agenda import Agenda
from sim.engine.bundle import Bundle, Sink
from sim.engine.compiled import compiled
from sim.engine.train import SILENCE, Ints, Train
from sim.engine.waveform import Piece, place


class Faults:
    """Stands before a wire's receiver, knows what was sent, and passes on what gets through."""

    def __init__(self, agenda: Agenda, sink: Sink, level: bool, salt: int) -> None:
        self._agenda, self._sink, self._salt = agenda, sink, salt
        self._sent = Bundle(level, agenda)
        # When each late entry was meant to arrive, and when it will.
        self._meant = self._actual = np.zeros(0, np.int64)
        self.jitter, self.loss, self.silenced = 0, 0.0, False
        self.spill: dict[int, int] | None = None
        """While the trace listens: by the time that a late entry came, when it was meant to."""

    def receive(self, piece: Piece) -> None:
        self._sent.receive(piece)
        if self._disturbed():
            start, *_, arrival = piece
            self._project(arrival, start)
        elif not self.silenced:
            self._sink.receive(piece)

    def cut(self, arrival: int, time: int) -> None:
        if self._sent.horizon >= time:
            self._sent.cut(arrival, time)
            if not self.silenced:
                self._project(arrival, time)

    def configure(self, jitter: int, loss: float, silenced: bool) -> None:
        """Change the faults between two instants; all that is still to come is affected."""
        if (jitter, loss, silenced) == (self.jitter, self.loss, self.silenced):
            return
        now, restored = self._agenda.now, self.silenced and not silenced
        lesioned = silenced and not self.silenced
        self.jitter, self.loss, self.silenced = jitter, loss, silenced
        if lesioned:
            self.note_late()
            self._meant = self._actual = np.zeros(0, np.int64)
            self._sink.cut(now, now)
            if self._sent.level:
                self._sink.receive(place(now, now, SILENCE))
        elif not silenced:
            self._project(now, now, held=restored and self._sent.level)

    def retime(self, old: int, new: int) -> None:
        """Change the delay between two instants, for all that was projected and has not set out."""
        now = self._agenda.now
        waiting, known = self._sent.entries(now + old), now + min(old, new)
        self.cut(known, now + old)
        for origin, train in waiting:
            self.receive(place(known, origin + new - old, train))

    def note_late(self) -> None:
        """Add the late entries that have arrived to `spill`."""
        if self.spill is not None:
            come = self._actual < self._agenda.now
            self.spill.update(np.stack([self._actual, self._meant], 1)[come].tolist())

    def _disturbed(self) -> bool:
        late = len(self._actual) and self._actual[-1] >= self._agenda.now
        return bool(self.jitter or self.loss or late) and not self.silenced

    def _project(self, arrival: int, since: int, held: bool = False) -> None:
        """Take back what was meant to arrive from `since` on, and pass it on afresh."""
        self.note_late()
        kept = (self._meant < since) & (self._actual >= self._agenda.now)
        self._meant, self._actual = self._meant[kept], self._actual[kept]
        free = max(since, int(self._actual[-1]) + 1) if len(self._actual) else since
        self._sink.cut(arrival, free)
        parts = self._sent.entries(since + held)
        if held:
            parts.insert(0, (since, self._sent.held(since)))
        if not parts:
            return
        meant = np.concatenate([origin + train.times for origin, train in parts])
        order = meant.argsort(kind="stable")
        meant = meant[order]
        keys = np.concatenate([train.keys for _, train in parts])[order]
        values = np.concatenate([train.values for _, train in parts])[order]
        part = np.repeat(np.arange(len(parts)), [len(train.keys) for _, train in parts])[order]
        actual, lost = _disturb(meant, keys, self._salt, self.jitter, self.loss, free)
        late = actual > meant
        self._meant = np.append(self._meant, meant[late])
        self._actual = np.append(self._actual, actual[late])

        # A run of entries that all get through and have one tag is still one train.
        breaks = np.flatnonzero((part[1:] != part[:-1]) | lost[1:] | lost[:-1]) + 1
        for start, stop in pairwise([0, *breaks.tolist(), len(meant)]):
            train, run = parts[part[start]][1], slice(start, stop)
            if not lost[start] and train is not SILENCE:
                passed = Train(actual[run], keys[run], values[run], train.tag)
                self._sink.receive(place(arrival, 0, passed))
            elif self._sent.level:
                self._sink.receive(place(arrival, int(actual[start]), SILENCE))

    def save(self) -> Any:
        self._sent.tidy()
        return self._sent.save(), self._meant, self._actual

    def load(self, saved: Any) -> None:
        sent, self._meant, self._actual = saved
        self._sent.load(sent)


@compiled
def _disturb(
    meant: Ints, keys: Ints, salt: int, jitter: int, loss: float, free: int
) -> tuple[Ints, NDArray[np.bool_]]:
    """When each entry arrives and whether it is lost: a hash of the wire, its time and its key.

    Jitter adds between nothing and `jitter`. No entry arrives before `free` or overtakes another.
    """
    actual, lost = np.empty_like(meant), np.empty(len(meant), np.bool_)
    for i in range(len(meant)):
        bits = _mix(_mix(np.uint64(salt ^ meant[i])) ^ np.uint64(keys[i]))
        lost[i] = bits / 2.0**64 < loss
        actual[i] = max(free, meant[i] + np.int64(_mix(bits) % np.uint64(jitter + 1)))
        if actual[i] > meant[i] or jitter:
            free = actual[i] + 1
    return actual, lost


@compiled
def _mix(bits: np.uint64) -> np.uint64:
    """SplitMix64's step, which scatters neighbouring numbers."""
    bits += np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
