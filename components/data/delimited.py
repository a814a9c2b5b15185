"""Tables as text, with commas, semicolons, tabs, bars or spaces between the cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from components.data import cells
from components.data.cells import is_number
from components.data.layout import Layout, Row, find_layout, is_comment, usual_width
from components.data.table import Column, Origin, Table, listing

HEAD = 200  # rows from which the layout is judged


def read_delimited(text: bytes, origin: Origin) -> Table:
    """Read UTF-8 text whose lines end in a line feed."""
    text = re.sub(rb'\A"?sep=.*', b"", text)  # Excel's hint
    heads = {mark: list(islice(_rows(text, mark, origin), HEAD)) for mark in "\t;|, "}
    delimiter = max(heads, key=lambda mark: _regularity(heads[mark], mark))
    head = heads[delimiter]
    if usual_width(head)[0] < 2:
        raise origin.error(
            "it has only one column, and a table needs a label and a feature. "
            "Separate the cells with commas, semicolons, tabs or spaces."
        )
    return read_grid(text, delimiter, origin)


def read_grid(text: bytes, delimiter: str, origin: Origin, mark: str | None = None) -> Table:
    """Read text whose delimiter is known. `mark` is the decimal mark, if that is known too."""
    import pyarrow as pa

    head = list(islice(_rows(text, delimiter, origin), HEAD))
    origin.check_size(0, usual_width(head)[0] - 1)
    layout = find_layout(head)
    origin.check_size(text.count(b"\n") - layout.start - HEAD, len(layout.names) - 1)
    mark = mark or _decimal_mark(head[layout.start :], delimiter, origin)
    try:
        arrays = _parse(text, delimiter, layout, head)
    except pa.ArrowInvalid:
        rows = _evened(_rows(text, delimiter, origin), layout, origin)
        arrays = _parse_even(as_csv(rows), ",", len(layout.names))
    columns = [
        cells.column(name, array, mark) for name, array in zip(layout.names, arrays, strict=True)
    ]
    return _trimmed(columns, layout, origin)


def as_csv(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def _rows(text: bytes, delimiter: str, origin: Origin) -> Iterator[Row]:
    lines: Iterable[str] = io.TextIOWrapper(io.BytesIO(text), encoding="utf-8")
    if delimiter == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            yield [cell.strip() for cell in row]
    except csv.Error:  # a cell too long to be one: the wrong delimiter, or an open quote
        yield ["\n" * 2]


def _regularity(head: list[Row], delimiter: str) -> float:
    """How well a delimiter cuts the rows to one width. Spaces also occur within cells."""
    width, share = usual_width(head)
    if width < 2:
        return 0
    whole = sum(is_number(cell) for row in head[-5:] for cell in row[:50])
    return share + (whole > 0) - (delimiter == " ") / 4 - (delimiter == ",") / 100


def _decimal_mark(rows: list[Row], delimiter: str, origin: Origin) -> str:
    marked = [cell for row in rows for cell in row if "," in cell or "." in cell]
    doubtful = next((cell for cell in marked if "," in cell and is_number(cell)), None)
    if doubtful is None:
        return "."
    if mark := cells.decimal_mark(marked) or {",": ".", ";": ","}.get(delimiter):
        return mark
    raise origin.error(
        f'"{doubtful}" could have a decimal comma or a thousands separator. '
        "Save the numbers with decimal points and no separators."
    )


def _parse(text: bytes, delimiter: str, layout: Layout, head: list[Row]) -> list[Any]:
    """The quick way, for a body in which every row has all its cells."""
    import pyarrow as pa

    above = layout.start + sum(cell.count("\n") for row in head[: layout.start] for cell in row)
    body = text.split(b"\n", above)[-1]
    if delimiter == " " or b"#" in body or b' "' in body or body.count(b'"') % 2:
        raise pa.ArrowInvalid("spaces, comments and stray quotes need the csv module")
    return _parse_even(body, delimiter, len(layout.names))


def _parse_even(body: bytes, delimiter: str, width: int) -> list[Any]:
    import pyarrow as pa
    from pyarrow import csv as arrow

    names = [str(place) for place in range(width)]
    table = arrow.read_csv(
        pa.BufferReader(body or b"\n"),
        arrow.ReadOptions(column_names=names, use_threads=False, block_size=1 << 24),
        arrow.ParseOptions(delimiter=delimiter, newlines_in_values=True, ignore_empty_lines=False),
        arrow.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()),
            null_values=cells.MISSING,
            strings_can_be_null=True,
        ),
    )
    return [column.combine_chunks() for column in table.columns]


def _evened(rows: Iterator[Row], layout: Layout, origin: Origin) -> Iterator[Row]:
    """The body at one width. Comments become blank rows, so that rows keep their numbers."""
    width = len(layout.names)
    for line, row in islice(enumerate(rows, 1), layout.start, None):
        if is_comment(row):
            row = []
        remark = len(row) == 1 and not is_number(row[0]) and "\n" not in row[0]
        if any(row[width:]) or (len(row) < width and any(row) and not remark):
            raise origin.error(
                f"row {line} has {len(row)} cells where the other rows have {width}. "
                "Look there for a missing or extra separator, or a quote that is not closed."
            )
        yield [*row, *[""] * (width - len(row))][:width]


def _trimmed(columns: list[Column], layout: Layout, origin: Origin) -> Table:
    """The table without blank rows, empty margins and remarks below the data."""
    filled = [~np.isnan(c.numbers) | (c.words is not None and c.words != "") for c in columns]
    used = [place for place, column in enumerate(columns) if column.name or filled[place].any()]
    if not used:
        raise origin.error("it has no data rows.")
    columns = columns[used[0] : used[-1] + 1]
    counts = np.sum(filled, axis=0)
    rows = np.flatnonzero(counts)
    skipped = list(layout.skipped)
    first = columns[0].words
    remarks = (counts == 1) & (first is not None and first != "")
    last = np.flatnonzero((counts > 0) & ~remarks).max(initial=-1)
    skipped += (rows[rows > last] + layout.start + 1).tolist()
    rows = rows[rows <= last]
    if len(rows) < len(counts):
        columns = [_taken(column, rows) for column in columns]
    table = Table(origin, columns, rows + layout.start + 1)
    if skipped:
        lines = listing([str(line) for line in skipped])
        table.notes.append(f"Skipped as titles, further headings or remarks: row {lines}.")
    return table


def _taken(column: Column, rows: Any) -> Column:
    words = None if column.words is None or not any(column.words[rows]) else column.words[rows]
    return Column(column.name, column.numbers[rows], words)
