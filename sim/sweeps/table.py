"""The tidy table of a sweep: a row for each point."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sim.engine.time import SECOND, parse_duration
from sim.files import write_atomically, write_csv
from sim.scenario.expect import metrics
from sim.sweeps.design import Design
from sim.sweeps.point import Outcome

_TEXT = ("wiring", "status", "error", "fingerprint")


def columns(design: Design, outcomes: Mapping[int, Outcome]) -> dict[str, list[Any]]:
    """Keys, status, verdicts, metrics, then each phase's metrics. None is a missing value."""
    rows = [_row(design, number, outcomes.get(number)) for number in design.numbers]
    names = dict.fromkeys(name for row in rows for name in row)
    table = {name: [row.get(name) for row in rows] for name in names}
    for key in design.conditions[0].labels:
        labels = [condition.labels[key] for condition in design.conditions]
        if not is_numeric(labels) and len({type(label) for label in labels}) > 1:
            table[key] = [None if label is None else str(label) for label in table[key]]
        if (lengths := seconds(labels)) is not None:
            by_label = dict(zip(labels, lengths, strict=True))
            table[f"{key}_seconds"] = [by_label[label] for label in table[key]]
    return table


def verdicts(summary: Mapping[str, Any]) -> dict[str, bool]:
    """By column, whether every expectation of that metric was met."""
    found: dict[str, bool] = {}
    for verdict in summary.get("expectations", ()):
        name = ".".join(filter(None, ["expect", verdict.get("phase"), verdict["metric"]]))
        found[name] = found.get(name, True) and verdict["passed"]
    return found


def is_numeric(labels: list[Any]) -> bool:
    return all(type(label) in (int, float) for label in labels)


def seconds(labels: list[Any]) -> list[float] | None:
    """The labels in seconds, if all of them are durations."""
    try:
        return [parse_duration(label) / SECOND for label in labels]
    except ValueError:
        return None


def arrow(table: Mapping[str, list[Any]]) -> Any:
    """A column has the same type whether or not any point has a value in it."""
    import pyarrow as pa

    arrays = {name: pa.array(column) for name, column in table.items()}
    empty = dict.fromkeys(_TEXT, pa.string()) | {"passed": pa.bool_()}
    for name, array in arrays.items():
        if pa.types.is_null(array.type):
            arrays[name] = array.cast(empty.get(name, pa.float64()))
    return pa.table(arrays)


def write_table(folder: Path, table: Mapping[str, list[Any]]) -> None:
    import pyarrow.parquet as pq

    stored = io.BytesIO()
    pq.write_table(arrow(table), stored)
    write_atomically(folder / "sweep.parquet", stored.getvalue())
    write_csv(folder / "sweep.csv", table)


def _row(design: Design, number: int, outcome: Outcome | None) -> dict[str, Any]:
    condition, seed = design.place(number)
    summary = outcome.summary if outcome else {}
    met = verdicts(summary)
    row = {"point": number, **condition.labels}
    row.setdefault("wiring", design.wirings[condition.wiring]["name"])
    row |= {
        "seed": seed,
        "status": "pending" if outcome is None else "failed" if outcome.error else "done",
        "error": outcome.error or None if outcome else None,
        "fingerprint": summary.get("fingerprint"),
        "passed": all(met.values()) if met else None,
        **met,
    }
    return row | {name: value for name, value in metrics(summary).items() if name not in row}
