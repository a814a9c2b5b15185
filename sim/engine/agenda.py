"""The agenda: the instants to come, and a SimPy event for each box that is due in one."""

from collections.abc import Callable, Collection
from heapq import heappop, heappush
from typing import Any

from simpy import Environment, Event
from simpy.core import SimTime
from simpy.events import NORMAL, EventPriority

_schedule = Environment.schedule


class _Environment(Environment):
    """Lets an instant's first event carry the clock there, which spares SimPy a timeout."""

    ahead = 0
    """From SimPy's last event to the instant that is about to begin."""

    def schedule(self, event: Event, priority: EventPriority = NORMAL, delay: SimTime = 0) -> None:
        _schedule(self, event, priority, delay or self.ahead)
        self.ahead = 0


class Sleeper:
    """Holds the event that a box's process waits for."""

    __slots__ = ("alarms", "wakeup", "woken_by")
    wakeup: Event

    def __init__(self) -> None:
        self.alarms = [Cause(self)]
        self.woken_by: list[Cause] = []
        """The causes of the last instant in which it reacted."""


class Cause:
    """What can wake a box: its alarms, or one of its wires."""

    __slots__ = ("condition", "declined", "depends_on", "sleeper")

    def __init__(self, sleeper: Sleeper) -> None:
        self.sleeper = sleeper
        self.condition: Callable[[], object] | None = None
        self.depends_on: Any = None
        """The one input that can turn a no of `wakes_if` to a yes. Set it after `wakes_if`."""
        self.declined: int | None = None
        """The time of that input's last entry, when the answer was no."""

    @property
    def wakes_if(self) -> Callable[[], object] | None:
        """Set it in `prepare` to spare the box reactions in which it would do nothing."""
        return self.condition

    @wakes_if.setter
    def wakes_if(self, condition: Callable[[], object] | None) -> None:
        self.condition, self.depends_on, self.declined = condition, None, None

    def declines(self, now: int) -> bool:
        if self.condition is None or self.condition():
            return False
        if self.depends_on is not None and self.depends_on.horizon < now:
            self.declined = self.depends_on.horizon
        return True


class Agenda:
    """Who is due when, and why. If `stepped`, wires have SimPy events of their own.

    Boxes are woken once SimPy has no other event left at their time, so each finds all that the
    instant brings.
    """

    __slots__ = ("_stepped", "_times", "due", "env", "limit", "now")

    def __init__(self, now: int, stepped: bool) -> None:
        self.env, self._stepped = _Environment(now), stepped
        self.now = self.limit = now
        self.due: dict[int, list[Cause]] = {}
        self._times: list[int] = []

    def expect(self, time: int) -> None:
        """Make this time an instant, though no box is due yet."""
        if time not in self.due:
            self.due[time] = []
            heappush(self._times, time)

    def call(self, time: int, causes: list[Cause]) -> None:
        """Have boxes woken at this time."""
        due = self.due.get(time)
        if due is None:
            self.due[time] = [*causes]
            heappush(self._times, time)
        else:
            due += causes

    def call_off(self, time: int, causes: Collection[Cause]) -> None:
        """Withdraw these causes' calls."""
        if time in self.due:
            self.due[time] = [cause for cause in self.due[time] if cause not in causes]

    def run(self, until: int) -> None:
        """Simulate every instant before `until`, or before `limit` if a box lowers that."""
        self.limit = until
        if until > self.now:
            self._settle()
        env, times, due = self.env, self._times, self.due
        stepped = self._stepped
        process = self._settle if stepped else env.step
        while times and times[0] < self.limit:
            now = heappop(times)
            env.ahead += now - self.now
            self.now = now
            if stepped:
                env.timeout(0)
                process()
            causes = due.pop(now)
            for cause in causes:
                if cause.declined is not None and cause.declined == cause.depends_on.bundle.horizon:
                    continue
                sleeper = cause.sleeper
                try:
                    if sleeper.woken_by is causes or (cause.condition and cause.declines(now)):
                        continue
                    sleeper.wakeup.succeed(now)
                except Exception as error:  # The box is to blame.
                    sleeper.wakeup.fail(error)
                sleeper.woken_by = causes
                process()
        env.ahead = 0
        self._settle()
        if self.limit > env.now:
            env.run(self.limit)
        self.now = self.limit

    def _settle(self) -> None:
        while self.env.peek() <= self.now:
            self.env.step()
