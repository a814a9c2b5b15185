"""A waveform: the entries of one wire, elapsed and projected, as trains laid out in time."""

from typing import Any

from sim.engine.train import SILENCE, Train

Piece = tuple[int, int, int, Train, int]
"""A train's place: the times of its first and last entry, its origin, itself, its arrival."""

Span = tuple[Train, int, int]
"""A train, and the times `since` and `until` which it counts, measured from its origin."""

FOREVER = 2**62
_NOTHING: Piece = -FOREVER, -FOREVER, -FOREVER, SILENCE, -FOREVER


def place(arrival: int, origin: int, train: Train) -> Piece:
    return origin + train.first, origin + train.last, origin, train, arrival


class Waveform:
    """On a level, trains follow one another. On an event wire they may overlap in time."""

    __slots__ = ("horizon", "level", "pieces")

    def __init__(self, level: bool, pieces: list[Piece] | None = None) -> None:
        self.level = level
        self.pieces = pieces or []
        self.horizon = max((piece[1] for piece in self.pieces), default=-1)
        """No entry is later than this."""

    def truncate(self, time: int) -> None:
        """Remove the entries from `time` on."""
        kept = []
        for start, end, origin, train, arrived in self.pieces:
            if start < time:
                if end >= time:
                    train = train.between(train.first, time - origin)
                kept.append((start, origin + train.last, origin, train, arrived))
        self.pieces = kept
        self.horizon = min(self.horizon, time - 1)

    def forget(self, time: int) -> list[Piece]:
        """Take out the oldest trains that are over before `time`."""
        pieces = self.pieces
        if self.level:
            count = len(pieces) - 1
            # Of entries that tie at `time`, all but the last have no length, and still count.
            while count > 0 and (pieces[count][0] > time or pieces[count - 1][1] >= time):
                count -= 1
        elif self.horizon < time:
            count = len(pieces)
        else:
            count = 0
            while count < len(pieces) and pieces[count][1] < time:
                count += 1
        self.pieces = pieces[count:]
        return pieces[:count]

    def spans(self, since: int, until: int) -> list[Span]:
        """The trains that have entries, or on a level hold, from `since` to just before `until`."""
        spans = []
        if not self.level:
            for start, end, origin, train, _ in self.pieces:
                if end >= since and start < until:
                    spans.append((train, since - origin, until - origin))
            return spans
        pieces, place = self.pieces, len(self.pieces) if since < until else 0
        while place:
            place -= 1
            start, _, origin, train, _ = pieces[place]
            if start <= since:
                spans.append((train, since - origin, until - origin))
                break
            if start < until:
                spans.append((train, start - origin, until - origin))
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
        _, _, origin, train, _ = self.piece_at(time)
        return train if train.entry else train.only(train.index_at(time - origin))

    def piece_at(self, time: int) -> Piece:
        """The train of a level that holds at `time`. It is nearly always one of the last."""
        pieces, place = self.pieces, len(self.pieces)
        while place:
            place -= 1
            if pieces[place][0] <= time:
                return pieces[place]
        return _NOTHING

    def save(self) -> Any:
        """The pieces as plain data."""
        return [
            (arrival, origin, None if train is SILENCE else train)
            for _, _, origin, train, arrival in self.pieces
        ]

    def load(self, saved: Any) -> None:
        """Take over what `save` gave."""
        for arrival, origin, stored in saved:
            self.pieces.append(place(arrival, origin, stored or SILENCE))
            self.horizon = max(self.horizon, self.pieces[-1][1])
