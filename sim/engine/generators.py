"""The SimPy environment of a box that is written as a generator."""

from collections import deque
from typing import Any
from weakref import WeakKeyDictionary

import simpy
from simpy.core import SimTime
from simpy.events import NORMAL, URGENT, Condition, EventPriority, ProcessGenerator

from sim.engine.line import Line
from sim.engine.train import Entry

_FIRST = EventPriority(URGENT - 2)
"""Before all of SimPy's own events, so that nothing comes between a get and its entry."""


class Get(simpy.Event):
    """An input's next entry. It takes one only while a process is waiting for it."""


class BoxEnvironment(simpy.Environment):
    """Holds one box's processes and resources, and is moved on whenever the box is due.

    So they run after all that an instant brings has arrived, and can touch no other box's.
    """

    def __init__(self, now: int) -> None:
        super().__init__(now)
        self._unread: dict[Line, deque[Entry]] = {}
        # A get that lost a condition counts for as long as a living process could yield it again.
        self._gets: dict[Line, WeakKeyDictionary[Get, None]] = {}
        self._living: set[simpy.Event] = set()
        self._closing: Condition | None = None
        self._failed: list[simpy.Event] = []

    def attach(self, line: Line) -> None:
        """Queue a line's entries for `Line.get`."""
        self._unread[line], self._gets[line] = deque(), WeakKeyDictionary()
        line.getter = self._get

    def process(self, generator: ProcessGenerator) -> simpy.Process:
        self._living.add(process := simpy.Process(self, generator))
        return process

    def schedule(
        self, event: simpy.Event, priority: EventPriority = NORMAL, delay: SimTime = 0
    ) -> None:
        if delay % 1 != 0:
            raise ValueError(f"a timeout needs a whole number of nanoseconds, not {delay}")
        self._living.discard(event)
        if isinstance(event, Condition):
            self._closing = event
        if not event.ok:
            self._failed.append(event)
        super().schedule(event, _FIRST if isinstance(event, Get) else priority, int(delay))

    def play(self, now: int) -> None:
        """Take in the entries of this instant, and run all that happens in it."""
        if now > self.now:
            self.run(now)
        for line, unread in self._unread.items():
            unread += line.arrived
        try:
            while self._serve() or self.peek() == self.now:
                self.step()
        except Exception as error:
            # SimPy raises a copy, which has lost the line at fault.
            unheeded: list[Any] = [e.value for e in self._failed if e.processed and not e.defused]
            original = unheeded[0] if unheeded else error
            raise original from original.__cause__
        self._failed.clear()

    def _get(self, line: Line) -> Get:
        get = Get(self)
        self._gets[line][get] = None
        return get

    def _serve(self) -> bool:
        """Hand over one entry, once it is settled which waits the last one has ended."""
        if self._closing and not self._closing.processed:
            return False
        for line, unread in self._unread.items():
            if unread and (get := next(filter(_is_awaited, self._gets[line]), None)):
                del self._gets[line][get]
                get.succeed(unread.popleft())
                return True
        return False


def _is_awaited(event: simpy.Event) -> bool:
    """Whether a process waits for it, itself or through conditions that are still open."""
    waiters = (getattr(callback, "__self__", None) for callback in event.callbacks or ())
    return any(
        not isinstance(waiter, Condition) or (waiter is not event and _is_awaited(waiter))
        for waiter in waiters
    )
