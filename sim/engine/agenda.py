"""The agenda: a SimPy timeout for each instant, and an event for each box that is due in it."""

from collections.abc import Hashable
from typing import Protocol

import simpy


class Sleeper(Protocol):
    wakeup: simpy.Event
    """The event that its process waits for."""


class Agenda:
    """Who is due when, and why.

    Boxes are woken once SimPy has no other event left at their time, so each finds all that the
    instant brings.
    """

    __slots__ = ("due", "env", "limit", "now")

    def __init__(self, now: int) -> None:
        self.env = simpy.Environment(now)
        self.now = self.limit = now
        self.due: dict[int, dict[Hashable, Sleeper]] = {}

    def call(self, time: int, cause: Hashable, box: Sleeper) -> None:
        """Have a box woken at this time."""
        if time in self.due:
            self.due[time][cause] = box
        else:
            self.due[time] = {cause: box}
            simpy.Timeout(self.env, time - self.now)

    def call_off(self, time: int, cause: Hashable) -> None:
        """Withdraw one cause's call."""
        self.due.get(time, {}).pop(cause, None)

    def run(self, until: int) -> None:
        """Simulate every instant before `until`, or before `limit` if a box lowers that."""
        self.limit = until
        peek, step, due = self.env.peek, self.env.step, self.due
        now: int = peek()  # type: ignore[assignment]
        while now < self.limit:
            self.now = now
            step()
            if (upcoming := peek()) != now and now in due:
                woken = []
                for box in due.pop(now).values():
                    if box not in woken:
                        woken.append(box)
                        box.wakeup.succeed(now)
                for _ in woken:
                    step()
                upcoming = peek()
            now = upcoming  # type: ignore[assignment]
        if self.limit > self.env.now:
            self.env.run(self.limit)
        self.now = self.limit
