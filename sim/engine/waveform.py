"""A waveform: the entries of one wire, elapsed and projected, as trains laid out in time."""

from typing import Any

from sim.engine.train import SILENCE, Train

Piece = tuple[int, int, int, Train, int]
"""A train's place: the times of its first and last entry, its origin, itself, its arrival."""

Span = tuple[Train, int, int]
"""A train, and the times `since` and `until` which it counts, measured from its origin."""

FOREVER = 2**62


class Waveform:
    """On a level, a train replaces all that was projected from its first entry on.

    On an event wire trains only accumulate, and may overlap in time.
    """

    __slots__ = ("horizon", "level", "pieces")

    def __init__(self, level: bool) -> None:
        self.level = level
        self.pieces: list[Piece] = []
        self.horizon = -1
        """No entry is later than this."""

    def receive(self, arrival: int, origin: int, train: Train) -> None:
        """Lay down a train that becomes known at `arrival`."""
        start, end = origin + train.first, origin + train.last
        if start <= self.horizon and self.level:
            self.cut(arrival, start)
        self.pieces.append((start, end, origin, train, arrival))
        if end > self.horizon:
            self.horizon = end

    def cut(self, arrival: int, time: int) -> None:
        """Remove the entries from `time` on, by a cancellation that becomes known at `arrival`."""
        kept = []
        for start, end, origin, train, arrived in self.pieces:
            if start < time:
                if end >= time:
                    train = train.between(train.first, time - origin)
                kept.append((start, origin + train.last, origin, train, arrived))
        self.pieces = kept
        self.horizon = min(self.horizon, time - 1)

    def forget(self, time: int) -> None:
        """Drop the trains that are over before `time`."""
        pieces = self.pieces
        if self.level:
            holding = len(pieces) - 1
            while holding > 0 and pieces[holding][0] > time:
                holding -= 1
            del pieces[: max(holding, 0)]
        else:
            self.pieces = [piece for piece in pieces if piece[1] >= time]

    def spans(self, since: int, until: int) -> list[Span]:
        """The trains that have entries, or on a level hold, from `since` to just before `until`."""
        if not self.level:
            return [
                (train, since - origin, until - origin)
                for start, end, origin, train, _ in self.pieces
                if start < until and end >= since
            ]
        spans = []
        for start, _, origin, train, _ in reversed(self.pieces):
            if until <= since:
                break
            if start < until:
                spans.append((train, (start if start > since else since) - origin, until - origin))
                until = start
        spans.reverse()
        return spans

    def entries(self, since: int, until: int = FOREVER) -> list[tuple[int, Train]]:
        """The entries from `since` to just before `until`, as trains with their origins."""
        parts = [
            (origin, train.between(since - origin, until - origin))
            for start, end, origin, train, _ in self.pieces
            if start < until and end >= since
        ]
        return [(origin, train) for origin, train in parts if len(train.times)]

    def held(self, time: int) -> Train:
        """The entry of a level that holds at `time`, as a train of one."""
        for start, _, origin, train, _ in reversed(self.pieces):
            if start <= time:
                return train.only(train.index_at(time - origin))
        return SILENCE

    def save(self) -> Any:
        """The pieces as plain data."""
        return [
            (arrival, origin, None if train is SILENCE else train)
            for _, _, origin, train, arrival in self.pieces
        ]

    def load(self, saved: Any) -> None:
        """Take over what `save` gave, waking nobody."""
        for arrival, origin, train in saved:
            Waveform.receive(self, arrival, origin, train or SILENCE)
