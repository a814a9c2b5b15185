"""The answers of `trace why` and `trace diff`, as lines for the terminal."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sim.engine.time import format_duration
from sim.inspection.causes import Cause
from sim.inspection.comparison import Divergence
from sim.inspection.diff import Difference
from sim.inspection.past import Explanation
from sim.trace.text import clock, printable


def explanation(found: Explanation, top: int) -> Iterator[str]:
    lines = list(found.text)
    for name, rows in found.tables.items():
        if rows:
            lines += ["", name.capitalize(), *_table(rows[: top or None])]
        if 0 < top < len(rows):
            lines.append(f"and {len(rows) - top:,} more; --top 0 shows all.")
    if found.causes:
        lines += [*([""] if lines else []), "Causes", *_tree(found.causes)]
    return (printable(line) + "\n" for line in lines)


def difference(found: Difference) -> Iterator[str]:
    span = f"from {format_duration(found.since)} to {format_duration(found.until)}"
    lines = [*_parting("Timing", found.timing, span), *_parting("Values", found.values, span)]
    if found.same:
        lines = [f"The runs have the same events {span}."]
    if found.ends[0] != found.ends[1]:
        lines.append("A ends at {}, and B at {}.".format(*map(format_duration, found.ends)))
    for run, alone in ("A", found.only_a), ("B", found.only_b):
        if alone:
            lines.append(f"Only in {run}, and not compared: {', '.join(alone)}.")
    return (printable(line) + "\n" for line in [*lines, found.stopped] if line)


def _parting(kind: str, parting: Divergence | None, span: str) -> list[str]:
    if parting is None:
        return [f"{kind}: no difference {span}."]
    lines = [f"{kind}: they first part at {format_duration(parting.time)}, on {parting.source}."]
    for run, row in ("A", parting.a), ("B", parting.b):
        lines.append(f"  {run}: {_event(row, 12) if row else 'no such event by then'}")
    return lines


def _event(row: Mapping[str, Any], digits: int = 6, silent: bool = False) -> str:
    what = f"{row['box']} notes {row['event']}"
    if row["wire"]:
        what = f"{row['wire']} ({row['box']} -> {row['target']})"
    content = "silence" if silent else f"key {row['key']}, value {row['value']:.{digits}g}"
    return f"{clock(row['time'])}  {what}: {content}" + (f", {row['text']}" if row["text"] else "")


def _tree(cause: Cause, depth: int = 0) -> Iterator[str]:
    yield "  " * depth + _event(cause.event.row(), silent=cause.event.silent)
    for each in cause.causes:
        yield from _tree(each, depth + 1)


def _table(rows: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    cells = [list(rows[0]), *([_cell(value) for value in row.values()] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for line in cells:
        yield "  ".join(cell.rjust(width) for cell, width in zip(line, widths, strict=True))


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    return "" if value is None else printable(str(value))
