"""The two ends of a wire, as a box sees them: a `Line` to read and an `Outlet` to send on."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, Protocol

import simpy

from sim.engine.agenda import Agenda
from sim.engine.train import SILENCE, Entry, Train
from sim.engine.waveform import FOREVER, Piece, Span, Waveform

Wakes = Literal["entry", "train", "never"]
_SLACK_OF_LEVELS, _SLACK_OF_EVENTS = 8, 2


class Sink(Protocol):
    """Whatever takes a wire's messages. All times are those at the far end."""

    def receive(self, piece: Piece) -> None: ...

    def cut(self, arrival: int, time: int) -> None: ...


class Link(Protocol):
    delay: int
    sink: Sink


class Line(Waveform):
    """What has reached one input of a box over one wire."""

    __slots__ = (
        "_agenda",
        "_room",
        "_sleeper",
        "_wakes",
        "channel",
        "getter",
        "lag",
        "mark",
        "spill",
    )

    def __init__(
        self, level: bool, agenda: Agenda, wakes: Wakes = "never", sleeper: Any = None
    ) -> None:
        super().__init__(level)
        self._agenda, self._sleeper = agenda, sleeper
        self._wakes = None if wakes == "never" else wakes
        self._room = 0
        self.channel: int | None = None
        """The wire's `channel`, if the wiring gives it one."""
        self.getter: Callable[[Line], simpy.Event] | None = None
        self.lag = 0
        """Set it in `prepare` to have entries wake the box, and count as `arrived`, this late."""
        self.mark = FOREVER
        """The past is kept from this time on."""
        self.spill: list[Piece] | None = None
        """Where what is no longer kept goes, while the trace listens."""

    @property
    def holding(self) -> Entry | None:
        """The entry that a level holds now, or None if it is silent."""
        now = self._agenda.now
        for start, _, origin, train, _ in reversed(self.pieces):
            if start <= now:
                if train is SILENCE:
                    return None
                return train.entry or train.at(train.index_at(now - origin))
        return None

    @property
    def changed(self) -> bool:
        """Whether a level has an entry in this instant."""
        now = self._agenda.now
        for start, end, origin, train, _ in reversed(self.pieces):
            if start <= now:
                if start == now or end <= now:
                    return start == now or end == now
                return train.times.item(train.index_at(now - origin)) == now - origin
        return False

    @property
    def arrived(self) -> Sequence[Entry]:
        """The entries of this instant. On a level, one may be a fall to silence."""
        now = self._agenda.now - self.lag if self.lag else self._agenda.now
        if self.horizon < now:
            return ()
        entries = []
        for start, end, origin, train, _ in self.pieces:
            if end >= now >= start:
                if train.entry:
                    entries.append(train.entry)
                else:
                    entries += (train.instants or train.by_time()).get(now - origin, ())
        return entries

    def get(self) -> simpy.Event:
        """In a generator: an event that gives the oldest entry not yet taken, once there is one."""
        if self.getter is None:
            raise TypeError('`get` is for a generator `run`, on an input with wakes="entry"')
        return self.getter(self)

    def ahead(self, held: bool = False) -> list[tuple[int, Train]]:
        """The entries known from now on, as `(after, train)` ready for `Outlet.send`.

        With `held`, a level's entry that began earlier and still holds is repeated first.
        """
        now = self._agenda.now
        parts = []
        if self.horizon >= now:
            for start, end, origin, train, arrival in reversed(self.pieces):
                if end >= now >= arrival:
                    part = train if start >= now else train.between(now - origin, FOREVER)
                    parts.append((origin - now, part))
                if start < now and self.level:
                    break
            parts.reverse()
        if held and not (parts and parts[0][0] + parts[0][1].first == 0):
            parts.insert(0, (0, self.held(now)))
        return parts

    def keep(self, since: int | None) -> None:
        """Keep the past from this time on, for `take` and `spans`. None keeps nothing."""
        self.mark = FOREVER if since is None else since

    def take(self) -> list[Span]:
        """What has elapsed since `keep` or the last `take`, up to but not including now."""
        since = self.mark
        self.mark = now = self._agenda.now
        return self.spans(since, now)

    def receive(self, piece: Piece) -> None:
        """Lay down a train. On a level it replaces all that was projected from its start on.

        Entries that come for one time in one instant all stand: all but the last have no length.
        """
        start, end, origin, train, arrival = piece
        if start > self.horizon:
            self.horizon = end
        else:
            if self.level:
                tied = self.pieces and self.pieces[-1][4] == arrival and self.pieces[-1][0] <= start
                self.cut(arrival, start + 1 if tied else start)
            self.horizon = max(self.horizon, end)
        self.pieces.append(piece)
        if len(self.pieces) > self._room:
            self.tidy()
        if self._wakes is None:
            return
        if self._wakes == "train":
            self._agenda.call(arrival, self, self._sleeper)
        elif start == end:
            self._agenda.call(start + self.lag, self, self._sleeper)
        else:
            self.tidy()
            self._wake_at_each(origin, train)

    def cut(self, arrival: int, time: int) -> None:
        """Remove the entries from `time` on, by a cancellation that comes at `arrival`."""
        if self.horizon < time:
            return
        if self._wakes == "entry":
            for origin, train in self.entries(time):
                for offset in train.times.tolist():
                    self._agenda.call_off(origin + offset + self.lag, self)
        elif self._wakes == "train":
            self._agenda.call(arrival, self, self._sleeper)
        self.truncate(time)

    def remind(self) -> None:
        """Wake the box again for what lies ahead, since its settings have changed."""
        now = self._agenda.now
        if self._wakes == "train":
            self._agenda.call(now, self, self._sleeper)
        elif self._wakes == "entry":
            for origin, train in self.entries(now):
                self._wake_at_each(origin, train)

    def _wake_at_each(self, origin: int, train: Train) -> None:
        for time in (train.times + (origin + self.lag)).tolist():
            self._agenda.call(time, self, self._sleeper)

    def tidy(self) -> None:
        """Drop what the box can no longer ask for. Short lists are quicker for it to read."""
        now = self._agenda.now - self.lag
        past = self.forget(self.mark if self.mark < now else now)
        if self.spill is not None:
            self.spill += past
        self._room = 2 * len(self.pieces) + (_SLACK_OF_LEVELS if self.level else _SLACK_OF_EVENTS)


class Outlet:
    """One output of a box, with the wires that leave it."""

    __slots__ = ("_agenda", "_wires", "heard")

    def __init__(self, agenda: Agenda) -> None:
        self._agenda = agenda
        self._wires: list[Link] = []
        self.heard = False
        """Whether any wire leaves it. Use it only to skip work that nobody would hear."""

    def connect(self, wire: Link) -> None:
        self._wires.append(wire)
        self.heard = True

    def disconnect(self, wire: Link) -> None:
        self._wires.remove(wire)
        self.heard = bool(self._wires)

    def send(self, train: Train, after: int = 0) -> None:
        """Send a train whose origin lies `after` nanoseconds from now."""
        first, last, now, delay = after + train.first, after + train.last, self._agenda.now, -1
        if last < first:
            return
        if first < 0 or type(after) is not int:
            raise ValueError("an entry must be sent now or a whole number of nanoseconds later")
        for wire in self._wires:
            if wire.delay != delay:
                delay = wire.delay
                arrival = now + delay
                piece = arrival + first, arrival + last, arrival + after, train, arrival
            wire.sink.receive(piece)

    def put(self, key: int = 0, value: float = 0.0, tag: Any = None, after: int = 0) -> None:
        """Send one entry."""
        self.send(Train.single(key, value, tag), after)

    def forward(self, entry: Entry | None, after: int = 0) -> None:
        """Send on what a level holds, be it an entry or silence."""
        self.send(Train.single(entry.key, entry.value, entry.tag) if entry else SILENCE, after)

    def cancel(self, after: int = 0) -> None:
        """Take back the entries that were sent for `after` nanoseconds from now, or later."""
        for wire in self._wires:
            arrival = self._agenda.now + wire.delay
            wire.sink.cut(arrival, arrival + after)
