"""Which column of a sheet holds each pattern, and when it is shown."""

from dataclasses import dataclass, field

import numpy as np

import sim
from components.svm.patterns import Patterns

_GOLDEN = (5**0.5 - 1) / 2
_MOST_ROUNDS = 100


@sim.plain
@dataclass(frozen=True, eq=False)
class Seats:
    """`table` has a row for each column, with the pattern in each slot or else -1."""

    table: sim.Ints = field(default_factory=lambda: np.zeros((0, 1), np.int64))
    lesioned: tuple[int, ...] = ()
    """The columns that are silent, in the order in which they fell."""

    def seat(
        self, ids: sim.Ints, slots: int, most: int | None, random: np.random.Generator
    ) -> "Seats":
        """With just these patterns. Each keeps its seat, and new ones take free seats at random.

        A column is recruited when all are full. Past the `most`, all take more slots instead.
        """
        slots = max(slots, -(-len(ids) // most)) if most else slots
        kept = self.table[:most, :slots]
        table = np.full((max(len(kept), -(-len(ids) // slots)), slots), -1)
        table[: len(kept), : kept.shape[1]] = np.where(np.isin(kept, ids), kept, -1)
        new = random.permutation(np.setdiff1d(ids, table))
        table.flat[np.flatnonzero(table < 0)[: len(new)]] = new
        return Seats(table, tuple(column for column in self.lesioned if column < len(table)))

    def lesion(self, share: float, random: np.random.Generator) -> "Seats":
        """With this share of the columns lesioned. The last to fall are the first to recover."""
        count = int(share * len(self.table) + 0.5)
        lesioned = list(self.lesioned[:count])
        if len(lesioned) < count:
            living = np.setdiff1d(np.arange(len(self.table)), lesioned)
            lesioned += random.permutation(living)[: count - len(lesioned)].tolist()
        return Seats(self.table, tuple(lesioned))


class Timetable:
    """When the `living` patterns of a sheet are shown. The columns are up to a slot out of step."""

    def __init__(self, seats: Seats, patterns: Patterns, slot: int, stint: int) -> None:
        table, slots = seats.table.copy(), seats.table.shape[1]
        table[list(seats.lesioned)] = -1
        self.places = np.flatnonzero(np.isin(patterns.ids, table))
        """Where the living patterns are among all."""
        self.living = living = patterns.select(self.places)
        seated = living.slots[table]
        columns, turns = np.nonzero(seated >= 0)
        columns, turns = np.array([columns, turns])[:, seated[columns, turns].argsort()]
        onsets = turns * slot + (columns * _GOLDEN % 1 * slot).astype(np.int64)
        self.lookup = living.slots, columns.copy(), turns.copy(), onsets, seated, slot
        """For each id its place; for each place its column, turn and onset; and the way back."""

        self.period = slots * slot
        rounds = min(max(1, stint // self.period), _MOST_ROUNDS)
        self.length = rounds * self.period
        """Of the whole rounds in a stint, which go out as one train."""
        order = onsets.argsort(kind="stable")
        self.shown = np.tile(order, rounds)
        self.onsets = (onsets[order] + self.period * np.arange(rounds)[:, None]).ravel()
        self.keys, self.beats = living.ids[self.shown], np.arange(0, self.length, slot)
