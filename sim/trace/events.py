"""The trace's one table: a row for each entry delivered, each note and each sample."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.engine.train import SILENCE, Floats, Ints, Train

COLUMNS = {
    "time": "int64",
    "phase": "string",
    "kind": "string",
    "box": "string",
    "event": "string",
    "wire": "string",
    "target": "string",
    "key": "int64",
    "value": "float64",
    "text": "string",
}
SENDINGS = COLUMNS | {"sent": "int64"}
"""The same with the time of sending, which is worked out and not stored."""


@dataclass(slots=True)
class Rows:
    """The rows that one train gives. `kind` is "message", "note" or "sample"."""

    origin: int
    train: Train
    kind: str
    box: str
    event: str
    wire: str = ""
    target: str = ""

    @property
    def text(self) -> str:
        return text_of(self.train.tag)


@dataclass(frozen=True, eq=False)
class Events:
    """Some rows of the trace, in order of time."""

    time: Ints
    key: Ints
    value: Floats
    event: NDArray[np.object_]
    text: NDArray[np.object_]

    @classmethod
    def of(cls, table: Any) -> "Events":
        """From an Arrow table of the trace's schema."""
        plain = [numbers(table, name) for name in ("time", "key", "value")]
        texts = (coded(table, name) for name in ("event", "text"))
        return cls(*plain, *(words[codes] for words, codes in texts))

    @classmethod
    def gather(cls, groups: Sequence[Rows]) -> "Events":
        """From trains. Rows of one instant keep the order of their groups."""
        trains = [SILENCE.between(0, 0), *(group.train for group in groups)]
        owner = np.repeat(np.arange(len(groups)), [len(train.times) for train in trains[1:]])
        origins = np.array([group.origin for group in groups], np.int64)
        return cls(
            np.concatenate([train.times for train in trains]) + origins[owner],
            np.concatenate([train.keys for train in trains], dtype=np.int64),
            np.concatenate([train.values for train in trains], dtype=float),
            np.array([group.event for group in groups], object)[owner],
            np.array([group.text for group in groups], object)[owner],
        ).in_order()

    def in_order(self) -> "Events":
        return self[self.time.argsort(kind="stable")]

    def __len__(self) -> int:
        return len(self.time)

    def __getitem__(self, rows: Any) -> "Events":
        return Events(*(getattr(self, column.name)[rows] for column in fields(self)))


def text_of(tag: Any) -> str:
    """A tag shows in the trace if it is text or has a `text`."""
    return tag if isinstance(tag, str) else str(getattr(tag, "text", ""))


def schema(coded: bool = False) -> Any:
    """If `coded`, each text is a number in a dictionary, as Parquet stores it."""
    import pyarrow as pa

    kinds = {"string": pa.dictionary(pa.int32(), pa.string())} if coded else {}
    return pa.schema([(name, kinds.get(kind, kind)) for name, kind in COLUMNS.items()])


def tabulate(groups: Sequence[Rows], phase: str, coded: bool = False) -> Any:
    """An Arrow table in order of time. Rows of one instant keep the order of their groups."""
    import pyarrow as pa

    if not groups:
        return no_events()
    trains = [group.train for group in groups]
    owner = np.repeat(np.arange(len(groups)), [len(train.times) for train in trains])
    origins = np.array([group.origin for group in groups])
    times = np.concatenate([train.times for train in trains]) + origins[owner]
    order = times.argsort(kind="stable")
    columns = {
        "time": arrow(times[order]),
        "key": arrow(np.concatenate([train.keys for train in trains], dtype=np.int64)[order]),
        "value": arrow(np.concatenate([train.values for train in trains], dtype=float)[order]),
    }
    owner = owner[order]
    for name in COLUMNS.keys() - columns.keys():
        words: dict[str, int] = {}
        texts = (phase if name == "phase" else getattr(group, name) for group in groups)
        codes = arrow(np.array([words.setdefault(t, len(words)) for t in texts], np.int32)[owner])
        column = pa.DictionaryArray.from_arrays(codes, arrow_text(words), safe=False)
        columns[name] = column if coded else column.dictionary_decode()
    return pa.Table.from_arrays([columns[name] for name in COLUMNS], schema=schema(coded))


def arrow(numbers: NDArray[Any]) -> Any:
    """As `pyarrow.array`, which would spend half a second on importing pandas."""
    import pyarrow as pa

    kind = pa.from_numpy_dtype(numbers.dtype)
    return pa.Array.from_buffers(kind, len(numbers), [None, pa.py_buffer(numbers)])


def arrow_text(texts: Iterable[str]) -> Any:
    """As `arrow`, for text."""
    import pyarrow as pa

    encoded = [text.encode() for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.string(), len(encoded), buffers)


def numbers(table: Any, column: str) -> NDArray[Any]:
    """A numeric column as an array."""
    return np.from_dlpack(table[column].combine_chunks()) if len(table) else np.zeros(0, np.int64)


def coded(table: Any, column: str) -> tuple[NDArray[np.object_], NDArray[Any]]:
    """The distinct texts of a column, and the place of each row's among them."""
    found = table[column].combine_chunks().dictionary_encode()
    codes: Any = np.from_dlpack(found.indices) if len(found) else np.zeros(0, np.int64)
    return np.array(found.dictionary.to_pylist(), object), codes


def by_source(table: Any) -> dict[str, NDArray[Any]]:
    """The numbers of the rows of each "wire NAME", and of the notes of each "box NAME"."""
    kinds, of_row = coded(table, "kind")
    found: dict[str, NDArray[Any]] = {}
    for kind, column in ("message", "wire"), ("note", "box"):
        rows = np.flatnonzero((kinds == kind)[of_row])
        names, codes = coded(table, column)
        ends = np.bincount(codes[rows], minlength=len(names)).cumsum()
        groups = np.split(rows[codes[rows].argsort(kind="stable")], ends[:-1])
        found |= {f"{column} {name}": own for name, own in zip(names, groups, strict=False)}
    return found


def between(table: Any, since: int, until: int) -> Any:
    """The rows with `since <= time < until`."""
    first, last = numbers(table, "time").searchsorted([since, until])
    return table.slice(first, last - first)


def no_events() -> Any:
    import pyarrow as pa

    return pa.Table.from_batches([], schema())
