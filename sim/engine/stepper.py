"""`detail = "event"`: each entry of a train is delivered by a SimPy event of its own."""

from typing import Any

import simpy

from sim.engine.agenda import Agenda
from sim.engine.bundle import Sink
from sim.engine.train import SILENCE
from sim.engine.waveform import Piece, place


class Stepper:
    """Holds a wire's entries back until their time, so that its receiver never sees the future.

    It replaces and cancels by its own bookkeeping, which makes it an oracle for trains.
    """

    __slots__ = ("_agenda", "_horizon", "_latest", "_level", "_pending", "_sink")

    def __init__(self, agenda: Agenda, sink: Sink, level: bool) -> None:
        self._agenda, self._sink, self._level = agenda, sink, level
        self._pending: dict[simpy.Event, Piece] = {}
        self._horizon = -1
        self._latest: Piece = place(-1, -1, SILENCE)

    def receive(self, piece: Piece) -> None:
        start, end, origin, train, arrival = piece
        if start <= self._horizon and self._level:
            self.cut(arrival, start + (self._latest[4] == arrival and self._latest[0] <= start))
        self._latest = piece
        if end > self._horizon:
            self._horizon = end
        agenda = self._agenda
        for offset, entry in train.singles():
            time = origin + offset
            agenda.expect(time)
            timeout = simpy.Timeout(agenda.env, time - agenda.now)
            timeout.callbacks.append(self._deliver)
            self._pending[timeout] = time, time, time, entry, time

    def cut(self, arrival: int, time: int) -> None:
        if self._horizon < time:
            return
        self._pending = {event: due for event, due in self._pending.items() if due[0] < time}
        self._horizon = time - 1

    def _deliver(self, timeout: simpy.Event) -> None:
        if piece := self._pending.pop(timeout, None):
            self._sink.receive(piece)

    def save(self) -> Any:
        pending = self._pending.values()
        return [(time, None if one is SILENCE else one) for time, _, _, one, _ in pending]

    def load(self, saved: Any) -> None:
        for time, one in saved:
            self.receive(place(-1, time, one or SILENCE))
