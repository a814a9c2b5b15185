"""Any moment of a run, and the traffic round it, with the last few kept at hand."""

from collections import deque
from collections.abc import Collection

from sim.engine.circuit import Circuit
from sim.engine.time import SECOND, format_duration
from sim.errors import InputError
from sim.running.history import History
from sim.running.replay import Replay
from sim.trace.traffic import Port, Tap, Traffic

_STRETCHES, _WINDOWS = 3, 4


class Moments:
    """Its memory is bounded: a few verified stretches, and a few windows."""

    def __init__(self, history: History) -> None:
        self.history = history
        self._replays: dict[int, Replay] = {}
        self._windows: deque[tuple[int, Traffic]] = deque(maxlen=_WINDOWS)

    def at(self, time: int) -> Replay:
        """A replay at this time. It is lent only until the next question."""
        stretch = self.history.stretch_at(time)
        replay = self._replays.pop(stretch.start, None) or Replay(self.history, stretch)
        replay.jump(time)
        self._replays = dict([*self._replays.items(), (stretch.start, replay)][-_STRETCHES:])
        return replay

    def after(self, time: int) -> Replay:
        """The same, once this instant has happened."""
        return self.at(min(time + 1, self.history.position.now))

    def next_instant(self, now: int) -> int:
        """The next at which a box acts, or else the end."""
        replay = self.at(now)
        replay.step()
        return replay.now

    def last_instant(self, now: int) -> int:
        """The last before this time at which a box acted, or else the start."""
        while now:
            # So that each stretch is asked of the replay that has verified it.
            start = self.history.stretch_at(now - 1).start
            if now - start > SECOND or self.at(start).simulation.next_instant < now:
                replay = self.at(now - 1)
                replay.skip(now)
                replay.back()
                return replay.now
            now = start
        return 0

    def traffic(
        self, since: int, until: int, lead: int = 0, more: Collection[Port] = ()
    ) -> Traffic:
        """It covers at least this window, and has notes from `lead` before it.

        `more` names outputs to hear that may have no wire.
        """
        end = self.history.position.now
        since, until = max(since, 0), min(until, end)
        for led, kept in self._windows:
            fits = kept.since <= since and until <= kept.until and lead <= led
            if fits and all(port in kept.trains for port in more):
                return kept
        since, until = since - since % SECOND, min(until + -until % SECOND, end)
        first, last = _heard(self.history, since, until, lead)
        self.at(max(last - 1, 0))
        traffic = _listen(self.history, self.at(first), since, until, last, more)
        self._windows.append((lead, traffic))
        return traffic


def traffic_of(history: History, since: int, until: int, lead: int = 0) -> Traffic:
    """The same for one window alone, with no more replayed than is needed to verify it."""
    until = min(until, history.position.now)
    first, last = _heard(history, since, until, lead)
    replay = Replay(history, history.stretch_at(first))
    replay.skip(first)
    traffic = _listen(history, replay, since, until, last)
    replay.verify_events()
    return traffic


def reach(circuit: Circuit) -> int:
    """No entry is on its way for longer."""
    wires = circuit.wires.values()
    return max((wire.settings.delay + 2 * wire.settings.jitter for wire in wires), default=0)


def _heard(history: History, since: int, until: int, lead: int) -> tuple[int, int]:
    """The time to listen for. Faults act at a wire's far end, so their wires need a margin."""
    margin = max(reach(history.circuit(time)) for time in (since, until))
    start = history.stretch_at(since).start
    if history.mutable_wires(until + margin):
        margin = max(margin, reach(history.circuit(start - 1)))
    else:
        margin = 0
    first = min(since - lead - margin, max(start, since - SECOND))
    return max(first, 0), min(until + margin, history.position.now)


def _listen(
    history: History, replay: Replay, since: int, until: int, last: int, more: Collection[Port] = ()
) -> Traffic:
    simulation = replay.simulation
    tap = Tap(simulation, history.mutable_wires(last), history.circuit, more)
    for groups in replay.listen(last, tap.selection):
        if replay.simulation is not simulation and replay.now < last:
            resumed = format_duration(replay.now)
            raise InputError(f"a later version resumed the run at {resumed}. Look further from it.")
        tap.take(groups)
    return tap.close(since, until)
