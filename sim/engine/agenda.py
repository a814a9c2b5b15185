"""The agenda: one SimPy event per instant, which resumes each box that is due, once."""

from collections.abc import Hashable
from typing import Any

import simpy
from simpy.events import NORMAL, EventPriority

_AFTER_DELIVERIES = EventPriority(NORMAL + 1)
"""An instant comes after every other event of its time."""


class Agenda:
    """Who is due when, and why.

    A box's process waits on a wakeup of its own. An instant hands itself to the processes that
    wait on its wakeups, which spares SimPy's queue an event for each of them.
    """

    __slots__ = ("_callbacks", "_instant", "due", "env", "limit", "now")

    def __init__(self, now: int) -> None:
        self.env: Any = simpy.Environment(now)
        self.now = self.limit = now
        self.due: dict[int, dict[Hashable, simpy.Event]] = {}
        # One event serves as every instant: making a new one would cost as much as its delivery.
        self._instant = self.env.event()
        self._instant._ok = True
        self._callbacks: list[Any] = [self._strike]
        self._instant.callbacks = self._callbacks

    def call(self, time: int, cause: Hashable, wakeup: simpy.Event) -> None:
        """Have a box woken at this time."""
        if time in self.due:
            self.due[time][cause] = wakeup
        else:
            self.due[time] = {cause: wakeup}
            self.env.schedule(self._instant, _AFTER_DELIVERIES, time - self.env._now)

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
        instant.callbacks = self._callbacks
        self.now = instant._value = now = self.env._now
        woken = []
        for wakeup in self.due.pop(now).values():
            # A process that has failed waits no more; SimPy raises its error next.
            if wakeup not in woken and wakeup.callbacks:
                woken.append(wakeup)
                wakeup.callbacks.pop()(instant)
