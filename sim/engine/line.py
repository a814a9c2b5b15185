"""The two ends of a wire, as a box sees them: a `Line` to read and an `Outlet` to send on."""

from collections.abc import Sequence
from typing import Any, Literal, Protocol

import simpy

from sim.engine.agenda import Agenda
from sim.engine.train import SILENCE, Entry, Train
from sim.engine.waveform import FOREVER, Span, Waveform

Wakes = Literal["entry", "train", "never"]


class Sink(Protocol):
    """Whatever takes a wire's messages. All times are those at the far end."""

    def receive(self, arrival: int, origin: int, train: Train) -> None: ...

    def cut(self, arrival: int, time: int) -> None: ...


class Link(Protocol):
    delay: int
    sink: Sink


class Line(Waveform):
    """What has reached one input of a box over one wire."""

    __slots__ = ("_agenda", "_doorbell", "_room", "_wakes", "mark", "tap")

    def __init__(self, level: bool, wakes: Wakes, agenda: Agenda, doorbell: simpy.Event) -> None:
        super().__init__(level)
        self._wakes, self._agenda, self._doorbell = wakes, agenda, doorbell
        self._room = 0
        self.mark = FOREVER
        """The past is kept from this time on."""
        self.tap: Waveform | None = None
        """The trace's copy, while it listens."""

    @property
    def holding(self) -> Entry | None:
        """The entry that a level holds now, or None if it is silent."""
        time = self._agenda.now
        for start, end, origin, train, _ in reversed(self.pieces):
            if start <= time:
                if train is SILENCE:
                    return None
                i = -1 if end <= time else train.index_at(time - origin)
                return Entry(train.keys.item(i), train.values.item(i), train.tag)
        return None

    @property
    def changed(self) -> bool:
        """Whether a level has an entry in this instant."""
        now = self._agenda.now
        for start, end, origin, train, _ in reversed(self.pieces):
            if start <= now:
                if start == now or end <= now:
                    return now in (start, end)
                return train.times.item(train.index_at(now - origin)) == now - origin
        return False

    @property
    def arrived(self) -> Sequence[Entry]:
        """The entries of this instant. On a level that is one, which may be a fall to silence."""
        now = self._agenda.now
        if self.horizon < now:
            return ()
        entries = []
        for start, end, origin, train, _ in self.pieces:
            if start <= now <= end:
                if start != end:
                    train = train.between(now - origin, now - origin + 1)
                for i in range(len(train.keys)):
                    entries.append(Entry(train.keys.item(i), train.values.item(i), train.tag))
        return entries

    def ahead(self, held: bool = False) -> list[tuple[int, Train]]:
        """The entries known from now on, as `(after, train)` ready for `Outlet.send`.

        With `held`, a level's entry that began earlier and still holds is repeated first.
        """
        now = self._agenda.now
        parts = []
        for start, end, origin, train, arrival in self.pieces:
            if end >= now >= arrival:
                if start < now:
                    train = train.between(now - origin, FOREVER)
                parts.append((origin - now, train))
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

    def receive(self, arrival: int, origin: int, train: Train) -> None:
        if len(self.pieces) > self._room:
            self.tidy()
        Waveform.receive(self, arrival, origin, train)
        if self.tap is not None:
            self.tap.receive(arrival, origin, train)
        if self._wakes == "never":
            return
        if self._wakes == "train":
            self._agenda.call(arrival, self, self._doorbell)
        elif train.first == train.last:
            self._agenda.call(origin + train.first, self, self._doorbell)
        else:
            for time in train.times.tolist():
                self._agenda.call(origin + time, self, self._doorbell)

    def cut(self, arrival: int, time: int) -> None:
        if self._wakes == "entry":
            for origin, train in self.entries(time):
                for offset in train.times.tolist():
                    self._agenda.call_off(origin + offset, self)
        elif self._wakes == "train" and self.horizon >= time:
            self._agenda.call(arrival, self, self._doorbell)
        Waveform.cut(self, arrival, time)
        if self.tap is not None:
            self.tap.cut(arrival, time)

    def tidy(self) -> None:
        """Drop what the box can no longer ask for."""
        self.forget(min(self.mark, self._agenda.now))
        self._room = 2 * len(self.pieces) + 2


class Outlet:
    """One output of a box, with the wires that leave it."""

    __slots__ = ("_agenda", "horizon", "wires")

    def __init__(self, agenda: Agenda) -> None:
        self._agenda = agenda
        self.wires: list[Link] = []
        self.horizon = -1
        """No entry that has been sent is later than this."""

    def send(self, train: Train, after: int = 0) -> None:
        """Send a train whose origin lies `after` nanoseconds from now."""
        if train.last < train.first:
            return
        if type(after) is not int or after + train.first < 0:
            raise ValueError("an entry must be sent now or a whole number of nanoseconds later")
        now = self._agenda.now
        origin = now + after
        if origin + train.last > self.horizon:
            self.horizon = origin + train.last
        for wire in self.wires:
            wire.sink.receive(now + wire.delay, origin + wire.delay, train)

    def put(self, key: int = 0, value: float = 0.0, tag: Any = None, after: int = 0) -> None:
        """Send one entry."""
        self.send(Train.single(key, value, tag), after)

    def forward(self, entry: Entry | None, after: int = 0) -> None:
        """Send on what a level holds, be it an entry or silence."""
        self.send(Train.single(entry.key, entry.value, entry.tag) if entry else SILENCE, after)

    def cancel(self, after: int = 0) -> None:
        """Take back the entries that were sent for `after` nanoseconds from now, or later."""
        now = self._agenda.now
        if self.horizon >= now + after:
            self.horizon = now + after - 1
            for wire in self.wires:
                wire.sink.cut(now + wire.delay, now + after + wire.delay)
