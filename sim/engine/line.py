"""The two ends of a wire, as a box sees them: a `Line` to read and an `Outlet` to send on."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, Protocol

import simpy

from sim.engine.agenda import Agenda, Cause, Sleeper
from sim.engine.bundle import Bundle, Sink
from sim.engine.train import SILENCE, Entry, Train
from sim.engine.waveform import FOREVER, Span, Waveform

Wakes = Literal["entry", "train", "never"]


class Link(Protocol):
    delay: int
    sink: Sink


class Line(Cause):
    """What has reached one input of a box over one wire."""

    __slots__ = (
        "_agenda",
        "_lag",
        "_wakes",
        "bundle",
        "channel",
        "entries",
        "getter",
        "held",
        "level",
        "mark",
        "spans",
    )

    def __init__(self, bundle: Bundle, agenda: Agenda, wakes: Wakes, sleeper: Sleeper) -> None:
        super().__init__(sleeper)
        self._agenda, self._wakes, self._lag = agenda, wakes, 0
        self.channel: int | None = None
        """The wire's `channel`, if the wiring gives it one."""
        self.getter: Callable[[Line], simpy.Event] | None = None
        self.mark = FOREVER
        """The past is kept from this time on."""
        self._join(bundle)

    @property
    def lag(self) -> int:
        """Set it in `prepare` to have entries wake the box, and count as `arrived`, this late."""
        return self._lag

    @lag.setter
    def lag(self, lag: int) -> None:
        self._leave()
        self._lag = lag
        self._join(self.bundle)

    @property
    def horizon(self) -> int:
        """No entry that is known is later than this."""
        return self.bundle.horizon

    @property
    def holding(self) -> Entry | None:
        """The entry that a level holds now, or None if it is silent."""
        now = self._agenda.now
        _, _, origin, train, _ = self.bundle.piece_at(now)
        if train is SILENCE:
            return None
        return train.entry or train.at(train.index_at(now - origin))

    @property
    def quiet(self) -> bool:
        """Whether a level fell silent before this instant, and has nothing on its way."""
        pieces = self.bundle.pieces
        return not pieces or (pieces[-1][3] is SILENCE and pieces[-1][0] < self._agenda.now)

    @property
    def changed(self) -> bool:
        """Whether a level has an entry in this instant."""
        now = self._agenda.now
        start, end, origin, train, _ = self.bundle.piece_at(now)
        if start == now or end <= now:
            return start == now or end == now
        return train.times.item(train.index_at(now - origin)) == now - origin

    @property
    def arrived(self) -> Sequence[Entry]:
        """The entries of this instant. On a level, one may be a fall to silence."""
        now, bundle = self._agenda.now, self.bundle
        if self._lag:
            now -= self._lag
        if bundle.horizon < now:
            return ()
        entries: tuple[Entry, ...] = ()
        for start, end, origin, train, _ in bundle.pieces:
            if end >= now >= start:
                if train.entry:
                    entries += (train.entry,)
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
        parts: list[tuple[int, Train]] = []
        pieces, place = self.bundle.pieces, len(self.bundle.pieces)
        while place:
            place -= 1
            start, end, origin, train, arrival = pieces[place]
            if end >= now >= arrival:
                part = train if start >= now else train.between(now - origin, FOREVER)
                parts.insert(0, (origin - now, part))
            elif self.level and end < now:
                break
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

    # For the engine.

    def save(self) -> Any:
        """What the box can still ask for, as plain data."""
        own = Waveform(self.level, self.bundle.pieces)
        own.forget(min(self.mark, self._agenda.now - self._lag))
        return own.save()

    def part(self) -> None:
        """Go on with a bundle of its own."""
        own = Bundle(self.level, self._agenda)
        own.load(self.save())
        self._leave()
        self._join(own)

    def remind(self) -> None:
        """Wake the box again for what lies ahead, since its settings have changed."""
        now = self._agenda.now
        if self._wakes == "train":
            self._agenda.call(now, [self])
        elif self._wakes == "entry":
            for origin, train in self.entries(now):
                self.bundle.wake_at_each(origin + self._lag, train, [self])

    def _join(self, bundle: Bundle) -> None:
        self.bundle, self.level = bundle, bundle.level
        self.held, self.spans, self.entries = bundle.held, bundle.spans, bundle.entries
        bundle.readers.append(self)
        bundle.lag = max(bundle.lag, self._lag)
        self._peers().append(self)

    def _leave(self) -> None:
        self.bundle.readers.remove(self)
        if self in (peers := self._peers()):
            peers.remove(self)
        self.bundle.at_entries = [each for each in self.bundle.at_entries if each[1]]

    def _peers(self) -> list[Cause]:
        """Those of its bundle that are woken at the same times."""
        if self._wakes != "entry":
            return self.bundle.at_trains if self._wakes == "train" else []
        if self._lag not in dict(self.bundle.at_entries):
            self.bundle.at_entries.append((self._lag, []))
        return dict(self.bundle.at_entries)[self._lag]


class Outlet:
    """One output of a box, with the wires that leave it."""

    __slots__ = ("_agenda", "_leading", "_wires", "heard")

    def __init__(self, agenda: Agenda) -> None:
        self._agenda = agenda
        self._wires: list[Link] = []
        self._leading: list[Link] = []
        self.heard = False
        """Whether any wire leaves it. Use it only to skip work that nobody would hear."""

    def connect(self, wire: Link) -> None:
        self._wires.append(wire)
        self.regroup()

    def disconnect(self, wire: Link) -> None:
        self._wires.remove(wire)
        self.regroup()

    def regroup(self) -> None:
        """Wires that end in one sink need one delivery."""
        self._leading = list({wire.sink: wire for wire in self._wires}.values())
        self.heard = bool(self._wires)

    def send(self, train: Train, after: int = 0) -> None:
        """Send a train whose origin lies `after` nanoseconds from now."""
        first, last = train.first, train.last
        if last < first:
            return
        if type(after) is not int or after < -first:
            raise ValueError("an entry must be sent now or a whole number of nanoseconds later")
        for wire in self._leading:
            # Times are long integers, to which even adding 0 is slow.
            arrival = self._agenda.now + wire.delay
            origin = arrival + after if after else arrival
            start = origin + first if first else origin
            end = origin + last if last else origin
            wire.sink.receive((start, end, origin, train, arrival))

    def put(self, key: int = 0, value: float = 0.0, tag: Any = None, after: int = 0) -> None:
        """Send one entry."""
        self.send(Train.single(key, value, tag), after)

    def forward(self, entry: Entry | None, after: int = 0) -> None:
        """Send on what a level holds, be it an entry or silence."""
        self.send(Train.single(entry.key, entry.value, entry.tag) if entry else SILENCE, after)

    def cancel(self, after: int = 0) -> None:
        """Take back the entries that were sent for `after` nanoseconds from now, or later."""
        for wire in self._leading:
            arrival = self._agenda.now + wire.delay
            wire.sink.cut(arrival, arrival + after if after else arrival)
