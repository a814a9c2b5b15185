"""Events as text: a table for people, CSV, or JSON lines."""

import csv
import io
import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from sim.engine.time import SECOND
from sim.trace.events import COLUMNS, SENDINGS

_BATCH = 2_000


def as_csv(tables: Iterable[Any], cell: Callable[[Any], Any], sent: bool = False) -> Iterator[str]:
    """`cell` makes text safe for a spreadsheet."""
    kinds = SENDINGS if sent else COLUMNS
    yield ",".join(kinds) + "\n"
    for batch in _batches(tables):
        columns = [batch[name].to_pylist() for name in kinds]
        for column, kind in zip(columns, kinds.values(), strict=True):
            if kind == "string":
                safe = {text: cell(text) for text in set(column)}
                column[:] = map(safe.get, column)
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(zip(*columns, strict=True))
        yield text.getvalue()


def as_json(tables: Iterable[Any]) -> Iterator[str]:
    """JSON has no NaN or infinity, so such a value is null."""
    for batch in _batches(tables):
        rows = batch.to_pylist()
        for row in rows:
            if not math.isfinite(row["value"]):
                row["value"] = None
        yield "".join(json.dumps(row) + "\n" for row in rows)


def as_table(tables: Iterable[Any], name_width: int, sent: bool = False) -> Iterator[str]:
    """A line for each event. The widths are fixed beforehand, so that it can stream."""
    width = max(name_width, 10)

    def line(time: str, phase: str, box: str, what: str, target: str, *rest: str) -> str:
        key, value, text = rest
        cells = f"{time:>21}  {phase:10} {box:{width}} {what:{width + 7}} {target:{width}}"
        return printable(f"{cells} {key:>6} {value:>13}  {text}".rstrip()) + "\n"

    def leaving(text: str) -> str:
        return f"{text:>21} " * sent

    yield leaving("sent") + line("time", "phase", "box", "event", "target", "key", "value", "text")
    for batch in _batches(tables):
        yield "".join(
            leaving(clock(row.get("sent", 0)))
            + line(
                "lost" if row["kind"] == "lost" else clock(row["time"]),
                *(row["phase"], row["box"], happening(row), row["target"]),
                *(str(row["key"]), f"{row['value']:.7g}", row["text"]),
            )
            for row in batch.to_pylist()
        )


def happening(row: Mapping[str, Any]) -> str:
    if row["wire"]:
        return f"wire {row['wire']}"
    return f"{row.get('kind', 'note')} {row['event']}"


def clock(time: int) -> str:
    """A time with all nine decimals, which `parse_duration` reads back."""
    minutes, rest = divmod(time, 60 * SECOND)
    hours, minutes = divmod(minutes, 60)
    seconds, fraction = divmod(rest, SECOND)
    if hours:
        return f"{hours}h{minutes:02}min{seconds:02}.{fraction:09}s"
    return f"{minutes}min{seconds:02}.{fraction:09}s" if minutes else f"{seconds}.{fraction:09}s"


def printable(text: str) -> str:
    """Line breaks and terminal codes in users' text are spelt out."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def _batches(tables: Iterable[Any]) -> Iterator[Any]:
    for table in tables:
        yield from table.to_batches(_BATCH)
