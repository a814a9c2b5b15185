"""`detail = "event"`: each entry of a train is delivered by a SimPy event of its own."""

from typing import Any

import simpy

from sim.engine.line import Line
from sim.engine.train import SILENCE, Train


class Stepper:
    """Holds a wire's entries back until their time, so that its receiver never sees the future.

    It replaces and cancels by its own bookkeeping, which makes it an oracle for trains.
    """

    __slots__ = ("_env", "_horizon", "_latest", "_line", "_pending")

    def __init__(self, env: simpy.Environment, line: Line) -> None:
        self._env, self._line = env, line
        self._pending: dict[simpy.Event, tuple[int, Train]] = {}
        self._horizon = -1
        self._latest = -1, -1
        """When the last train arrived, and when it starts."""

    def receive(self, arrival: int, origin: int, train: Train) -> None:
        start = origin + train.first
        if self._line.level and start <= self._horizon:
            self.cut(arrival, start + (self._latest[0] == arrival and self._latest[1] <= start))
        self._latest = arrival, start
        self._horizon = max(self._horizon, origin + train.last)
        env = self._env
        for index, offset in enumerate(train.times.tolist()):
            timeout = simpy.Timeout(env, origin + offset - env.now)
            timeout.callbacks.append(self._deliver)
            self._pending[timeout] = origin + offset, train.only(index)

    def cut(self, arrival: int, time: int) -> None:
        if self._horizon < time:
            return
        self._pending = {event: due for event, due in self._pending.items() if due[0] < time}
        self._horizon = min(self._horizon, time - 1)

    def _deliver(self, timeout: simpy.Event) -> None:
        if due := self._pending.pop(timeout, None):
            self._line.receive(due[0], due[0], due[1])

    def save(self) -> Any:
        return [(time, None if one is SILENCE else one) for time, one in self._pending.values()]

    def load(self, saved: Any) -> None:
        for time, one in saved:
            self.receive(-1, time, one or SILENCE)
