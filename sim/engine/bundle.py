"""What wires have brought. Those of one delay from one output share it, and so one delivery."""

from typing import Protocol

from sim.engine.agenda import Agenda, Cause
from sim.engine.train import Train
from sim.engine.waveform import Piece, Waveform

_SLACK_OF_LEVELS, _SLACK_OF_EVENTS = 16, 2


class Sink(Protocol):
    """Whatever takes a wire's messages. All times are those at the far end."""

    def receive(self, piece: Piece) -> None: ...

    def cut(self, arrival: int, time: int) -> None: ...


class Reader(Protocol):
    mark: int


class Bundle(Waveform):
    """Wakes its readers' boxes, and drops what none of them needs."""

    __slots__ = ("_agenda", "_room", "at_entries", "at_trains", "lag", "readers", "spill")

    def __init__(self, level: bool, agenda: Agenda) -> None:
        super().__init__(level)
        self._agenda, self._room = agenda, 0
        self.readers: list[Reader] = []
        self.lag = 0
        """The longest of its readers'."""
        self.at_trains: list[Cause] = []
        """Who is woken when a train arrives."""
        self.at_entries: list[tuple[int, list[Cause]]] = []
        """Who is woken by each entry, and how much later."""
        self.spill: list[Piece] | None = None
        """Where what is no longer kept goes, while the trace listens."""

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
        if self.at_trains:
            self._agenda.call(arrival, self.at_trains)
        if not self.at_entries:
            return
        for lag, causes in self.at_entries:
            if start == end:
                self._agenda.call(start + lag if lag else start, causes)
            else:
                self.tidy()
                self.wake_at_each(origin + lag, train, causes)

    def cut(self, arrival: int, time: int) -> None:
        """Remove the entries from `time` on, by a cancellation that comes at `arrival`."""
        if self.horizon < time:
            return
        for lag, causes in self.at_entries:
            for origin, train in self.entries(time):
                for offset in set(train.times.tolist()):
                    self._agenda.call_off(origin + offset + lag, set(causes))
        if self.at_trains:
            self._agenda.call(arrival, self.at_trains)
        self.truncate(time)

    def wake_at_each(self, origin: int, train: Train, causes: list[Cause]) -> None:
        for time in (train.times + origin).tolist():
            self._agenda.call(time, causes)

    def tidy(self) -> None:
        """Short lists are quicker for boxes to read."""
        since = self._agenda.now - self.lag
        for reader in self.readers:
            if reader.mark < since:
                since = reader.mark
        past = self.forget(since)
        if self.spill is not None:
            self.spill += past
        self._room = 2 * len(self.pieces) + (_SLACK_OF_LEVELS if self.level else _SLACK_OF_EVENTS)
