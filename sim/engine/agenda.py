"""The agenda: the instants to come, and a SimPy event for each box that is due in one."""

from collections.abc import Hashable
from heapq import heappop, heappush

from simpy import Environment, Event
from simpy.core import SimTime
from simpy.events import NORMAL, EventPriority


class _Environment(Environment):
    """Lets an instant's first event carry the clock there, which spares SimPy a timeout."""

    ahead = 0
    """From SimPy's last event to the instant that is about to begin."""

    def schedule(self, event: Event, priority: EventPriority = NORMAL, delay: SimTime = 0) -> None:
        Environment.schedule(self, event, priority, delay or self.ahead)
        self.ahead = 0


class Sleeper:
    """Holds the event that a box's process waits for."""

    __slots__ = ("wakeup",)
    wakeup: Event


class Agenda:
    """Who is due when, and why. If `stepped`, wires have SimPy events of their own.

    Boxes are woken once SimPy has no other event left at their time, so each finds all that the
    instant brings.
    """

    __slots__ = ("_stepped", "_times", "due", "env", "limit", "now")

    def __init__(self, now: int, stepped: bool) -> None:
        self.env, self._stepped = _Environment(now), stepped
        self.now = self.limit = now
        self.due: dict[int, dict[Hashable, Sleeper]] = {}
        self._times: list[int] = []

    def expect(self, time: int) -> None:
        """Make this time an instant, though no box is due yet."""
        if time not in self.due:
            self.due[time] = {}
            heappush(self._times, time)

    def call(self, time: int, cause: Hashable, sleeper: Sleeper) -> None:
        """Have a box woken at this time."""
        if time in self.due:
            self.due[time][cause] = sleeper
        else:
            self.due[time] = {cause: sleeper}
            heappush(self._times, time)

    def call_off(self, time: int, cause: Hashable) -> None:
        """Withdraw one cause's call."""
        self.due.get(time, {}).pop(cause, None)

    def run(self, until: int) -> None:
        """Simulate every instant before `until`, or before `limit` if a box lowers that."""
        self.limit = until
        if until > self.now:
            self._settle()
        env, times, due = self.env, self._times, self.due
        process = self._settle if self._stepped else env.step
        while times and times[0] < self.limit:
            env.ahead += times[0] - self.now
            self.now = now = heappop(times)
            if self._stepped:
                env.timeout(0)
                process()
            woken = []
            for sleeper in due.pop(now).values():
                if sleeper not in woken:
                    woken.append(sleeper)
                    sleeper.wakeup.succeed(now)
                    process()
        env.ahead = 0
        self._settle()
        if self.limit > env.now:
            env.run(self.limit)
        self.now = self.limit

    def _settle(self) -> None:
        while self.env.peek() <= self.now:
            self.env.step()
