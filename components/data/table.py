"""What every reader gives: columns of numbers and words, within the stated limits."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

import sim

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]
Words = NDArray[np.object_]

MAX_BYTES = 1_000_000_000
MAX_ROWS = 1_000_000
MAX_FEATURES = 10_000
MAX_CELLS = 100_000_000
MAX_CLASSES = 50
MAX_CATEGORIES = 100
MAX_VALUE = 1e100


@dataclass(frozen=True)
class Known:
    """What training has taught about a table of new rows, which may be too short to judge."""

    names: tuple[str, ...]  # of the columns that it must have
    words: frozenset[str]  # the categories in them
    widths: tuple[int, ...]  # how many columns it may have without a header


@dataclass(frozen=True)
class Origin:
    """A source as the user wrote it, and the key of `[data]` that names it."""

    name: str
    key: str
    legacy: bool = False  # a copy that version 0.1.0 stored, to be read as that version read it
    known: Known | None = None

    def error(self, problem: str, key: str = "") -> sim.InputError:
        return sim.InputError(f"{self.name}: {problem}", self.key and f"data.{key or self.key}")

    def check_size(self, rows: int, features: int) -> None:
        """Refuse a table that is past a limit."""
        for count, limit, what in (
            (rows, MAX_ROWS, "rows"),
            (features, MAX_FEATURES, "features"),
            (rows * features, MAX_CELLS, "cells (rows times features)"),
        ):
            if count > limit:
                raise self.error(f"it has {count:,} {what}; the limit is {limit:,}. Use a part.")


@dataclass(frozen=True)
class Column:
    """Each cell is a number, a word or missing."""

    name: str  # empty without a header
    numbers: Floats  # NaN where the cell is not a number
    words: Words | None = None  # empty where the cell is not a word; None if no cell is one

    def texts(self) -> Words:
        """Every cell as text, empty where it is missing. Equal numbers are spelt alike."""
        values, places = np.unique(self.numbers, return_inverse=True)
        texts = np.array([spell(value) for value in values.tolist()], dtype=object)[places]
        return texts if self.words is None else np.where(self.words == "", texts, self.words)

    def filled(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.numbers) | (False if self.words is None else self.words != "")

    def is_whole(self) -> bool:
        """Whether no number has a fractional part."""
        return not np.any(np.floor(self.numbers) < self.numbers)


@dataclass
class Table:
    """The data rows of one source."""

    origin: Origin
    columns: list[Column]
    lines: Indices  # each row's number from 1, as an editor or a spreadsheet shows it
    notes: list[str] = field(default_factory=list)
    labelled: bool = False  # the format itself says that the last column is the label
    matrix: bool = False  # the format itself says that all other columns are features
    sparse: bool = False  # a feature that is not listed is zero
    positive: str | None = None  # the label that the source itself takes for positive

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def title(self, place: int) -> str:
        """A column as messages call it."""
        name = self.columns[place].name
        return f'column "{name}"' if name else f"column {place + 1}"

    def bad_cell(self, row: int, place: int, problem: str) -> sim.InputError:
        return self.origin.error(f"row {self.lines[row]}, {self.title(place)}: {problem}")


def spell(number: float) -> str:
    """The one spelling of a number: +1, 1 and 1.0 are all "1"."""
    if number != number:
        return ""
    return str(int(number)) if number.is_integer() and abs(number) < 1e16 else repr(number)


def places_in(known: Sequence[str], texts: Words) -> Indices:
    """Each text's place among the known ones, or -1."""
    places = {text: place for place, text in enumerate(known)}
    return np.fromiter(map(places.get, texts, repeat(-1)), np.int64, len(texts))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(items: list[str], most: int = 6) -> str:
    """The first few items, for a message."""
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest


def quoted(words: list[str]) -> str:
    return listing([f'"{word:.60}"' for word in words])
