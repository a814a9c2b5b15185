"""The trace's one table: a row for each entry delivered, each note and each sample."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.engine.train import Train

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
        """A tag shows in the trace if it is text or has a `text`."""
        tag = self.train.tag
        return tag if isinstance(tag, str) else getattr(tag, "text", "")


def schema() -> Any:
    import pyarrow as pa

    return pa.schema([(name, pa.type_for_alias(kind)) for name, kind in COLUMNS.items()])


def tabulate(groups: Sequence[Rows], phase: str) -> Any:
    """An Arrow table in order of time. Rows of one instant keep the order of their groups."""
    import pyarrow as pa

    if not groups:
        return schema().empty_table()
    trains = [group.train for group in groups]
    owner = np.repeat(np.arange(len(groups)), [len(train.times) for train in trains])
    origins = np.array([group.origin for group in groups])
    times = np.concatenate([train.times for train in trains]) + origins[owner]
    order = times.argsort(kind="stable")
    columns = {
        "time": times[order],
        "phase": pa.repeat(phase, len(order)),
        "key": np.concatenate([train.keys for train in trains])[order],
        "value": np.concatenate([train.values for train in trains])[order],
    }
    owner = pa.array(owner[order])
    for name in COLUMNS.keys() - columns.keys():
        columns[name] = pa.array([getattr(group, name) for group in groups]).take(owner)
    return pa.table(columns, schema=schema())
