"""`detail = "event"`: each entry of a train is delivered by a SimPy event of its own."""

from typing import Any

import simpy
from simpy.events import NORMAL

from sim.engine.line import Line
from sim.engine.train import SILENCE, Train
from sim.engine.waveform import Piece, place


class Stepper:
    """Holds a wire's entries back until their time, so that its receiver never sees the future.

    It replaces and cancels by its own bookkeeping, which makes it an oracle for trains.
    """

    __slots__ = ("_callbacks", "_env", "_horizon", "_latest", "_line", "_pending")

    def __init__(self, env: simpy.Environment, line: Line) -> None:
        self._env, self._line = env, line
        self._callbacks: list[Any] = [self._deliver]
        self._pending: dict[simpy.Event, Piece] = {}
        self._horizon = -1
        self._latest: Piece = place(-1, -1, SILENCE)

    def receive(self, piece: Piece) -> None:
        start, end, origin, train, arrival = piece
        if start <= self._horizon and self._line.level:
            self.cut(arrival, start + (self._latest[4] == arrival and self._latest[0] <= start))
        self._latest = piece
        if end > self._horizon:
            self._horizon = end
        if train.last == 0 and len(train.times) == 1:
            self._schedule(origin, train)
        else:
            for offset, entry in train.singles():
                self._schedule(origin + offset, entry)

    def cut(self, arrival: int, time: int) -> None:
        if self._horizon < time:
            return
        self._pending = {event: due for event, due in self._pending.items() if due[0] < time}
        self._horizon = time - 1

    def _schedule(self, time: int, entry: Train) -> None:
        event = simpy.Event(self._env)
        event._ok, event.callbacks = True, self._callbacks
        self._env.schedule(event, NORMAL, time - self._env._now)
        self._pending[event] = time, time, time, entry, time

    def _deliver(self, event: simpy.Event) -> None:
        if piece := self._pending.pop(event, None):
            self._line.receive(piece)

    def save(self) -> Any:
        pending = self._pending.values()
        return [(time, None if one is SILENCE else one) for time, _, _, one, _ in pending]

    def load(self, saved: Any) -> None:
        for time, one in saved:
            self.receive(place(-1, time, one or SILENCE))
