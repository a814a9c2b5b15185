"""The agenda: one SimPy event per instant, which resumes each box that is due, once."""

from collections.abc import Callable, Hashable
from typing import Any

import simpy
from simpy.events import NORMAL, EventPriority

_AFTER_DELIVERIES = EventPriority(NORMAL + 1)


class Instant(simpy.Event):
    """A timeout that comes after every other event of its time."""

    def __init__(self, env: simpy.Environment, time: int, strike: Callable[[Any], None]) -> None:
        self.env = env
        self.callbacks = [strike]
        self._ok = True
        self._value = time
        env.schedule(self, _AFTER_DELIVERIES, time - env.now)


class Agenda:
    """Who is due when, and why.

    A box's process waits on a doorbell of its own. An instant hands itself to the processes that
    wait on its doorbells, which spares SimPy's queue an event for each of them.
    """

    __slots__ = ("due", "env", "limit", "now")

    def __init__(self, now: int) -> None:
        self.env = simpy.Environment(now)
        self.now = self.limit = now
        self.due: dict[int, dict[Hashable, simpy.Event]] = {}

    def call(self, time: int, cause: Hashable, doorbell: simpy.Event) -> None:
        """Have a box woken at this time."""
        if time in self.due:
            self.due[time][cause] = doorbell
        else:
            self.due[time] = {cause: doorbell}
            Instant(self.env, time, self._strike)

    def call_off(self, time: int, cause: Hashable) -> None:
        """Withdraw one cause's call."""
        self.due.get(time, {}).pop(cause, None)

    def run(self, until: int) -> None:
        """Simulate every instant before `until`, or before `limit` if a box lowers that."""
        self.limit = until
        peek, step = self.env.peek, self.env.step
        while peek() < self.limit:
            step()
        self.now = self.limit

    def _strike(self, instant: simpy.Event) -> None:
        self.now = now = instant._value
        woken = []
        for doorbell in self.due.pop(now).values():
            # A process that has failed waits no more; SimPy raises its error next.
            if doorbell not in woken and doorbell.callbacks:
                woken.append(doorbell)
                doorbell.callbacks.pop()(instant)
