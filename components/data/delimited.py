"""Tables as text, with commas, semicolons, tabs, bars or spaces between the cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from components.data import cells
from components.data.cells import is_number
from components.data.layout import Layout, Row, find_layout, is_comment, is_remark, usual_width
from components.data.margins import trimmed
from components.data.table import Origin, Table, count

_RUNAWAY = "\0"  # stands for a cell that never ends
HEAD = 200
_SIGNED = re.compile(rb"(?m)^[ \t]*([#%@]|//).*")  # a line that may be a comment
_REMARKED = re.compile(r"[-+.\d]+(?= +#)|.+?(?= # +\D)")  # a last cell, before a comment


def read_delimited(text: bytes, origin: Origin) -> Table:
    """Read UTF-8 text whose lines end in a line feed."""
    text = re.sub(rb'\A"?sep=.*', b"", text)  # Excel's hint
    bare = re.sub(_SIGNED.pattern + b"\n", b"", text[:2_000_000])
    bare = bare if bare.count(b"\n") > 2 and not origin.legacy else text
    heads = {sign: _head(bare, sign) for sign in "\t;|, "}
    delimiter = max(heads, key=lambda sign: _regularity(heads[sign], sign))
    if origin.legacy or not re.search(rb"[#%@]|//", text):
        return read_grid(text, delimiter, origin)
    width, _ = usual_width(heads[delimiter])
    columns = list(zip(*[row for row in heads[delimiter] if len(row) == width], strict=True))
    rows, remarks, quotes = text.split(b"\n"), [], 0
    for at, row in enumerate(rows):
        if _SIGNED.match(row) and quotes % 2 == 0:
            rows[at] = re.sub(rb"^\s*[%@/]+(?= |$)", b"#", row)
            remark = is_remark(next(_rows(rows[at], delimiter), ["#"]), columns, delimiter)
            if remark is None:
                problem = f"row {at + 1} could be a comment, or a header that names an id."
                raise origin.error(f"{problem} Remove the row, or its comment sign.")
            if remark:
                rows[at] = b""
                remarks.append(at + 1)
        quotes += rows[at].count(b'"')
    return read_grid(b"\n".join(rows), delimiter, origin, remarks)


def read_grid(text: bytes, delimiter: str, origin: Origin, remarks: Iterable[int] = ()) -> Table:
    """Read text whose delimiter is known. `remarks` are the rows that have been blanked."""
    if b"'" in text and not origin.legacy:
        # A cell in single quotes, or as Python prints bytes, is the same as one in double quotes.
        edge = rf"[^{delimiter}\n]"
        cell = rf"""(?<!{edge}) *(?:("?)b?'([^'"\n]*)'\1 *(?!{edge})|"[^"]*")""".encode()
        text = re.sub(cell, lambda it: it[0] if it[2] is None else b'"%b"' % it[2], text)
    head = _head(text, delimiter)
    width, _ = usual_width(head)
    if width < (1 if origin.known else 2):
        raise origin.error(
            "it has only one column, and a table needs a label and a feature. "
            "Separate the cells with commas, semicolons, tabs or spaces."
        )
    origin.check_size(0, width - 1)
    layout = find_layout(head, origin)
    layout.skipped.extend(remarks)
    above = layout.start + sum(cell.count("\n") for row in head[: layout.start] for cell in row)
    parts = text.split(b"\n", above)
    body = b"".join(parts[above:]) or b"\n"
    lines = body.count(b"\n") + (not body.endswith(b"\n"))
    origin.check_size(lines, width - 1)
    mark = _decimal_mark(head[layout.start :], body, delimiter, origin)
    again = any(b"\n%b\n" % line in body for line in parts[:above][-3:] if line)  # the header
    arrays = None if again else _parse_quickly(body, delimiter, width, lines)
    arrays = arrays or _parse(as_csv(_evened(body, delimiter, layout, origin)), ",", width)
    columns = [cells.column(*pair, mark) for pair in zip(layout.names, arrays, strict=True)]
    return trimmed(columns, layout, origin)


def as_csv(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def _head(text: bytes, delimiter: str) -> list[Row]:
    """The rows from which the layout is judged: fewer if they are very long."""
    rows = max(HEAD // 10, min(HEAD, text.count(b"\n", 0, 200_000) + 1))
    blank = len(text) - len(text.lstrip(b"\n"))
    return list(islice(_rows(text, delimiter), blank + rows))


def _rows(text: bytes, delimiter: str) -> Iterator[Row]:
    lines: Iterable[str] = io.TextIOWrapper(io.BytesIO(text), encoding="utf-8")
    if delimiter == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            yield [cell.strip() for cell in row]
    except csv.Error:  # a cell too long to be one: the wrong delimiter, or an open quote
        yield [_RUNAWAY]


def _regularity(head: list[Row], delimiter: str) -> float:
    """How well a delimiter cuts the rows to one width. Spaces also occur within cells."""
    width, share = usual_width(head)
    if width < 2:
        return 0
    whole = sum(is_number(cell) for row in head[-5:] for cell in row[:50])
    return share + (whole > 0) - (delimiter == " ") / 4 - (delimiter == ",") / 100


def _decimal_mark(rows: list[Row], body: bytes, delimiter: str, origin: Origin) -> str:
    marked = [cell for row in rows for cell in row if "," in cell or "." in cell]
    if delimiter != "," and not any(map(is_number, marked)) and b"," in body:
        # The first rows hold only whole numbers, so ask the first fractions further down.
        marked = [found[0].decode() for found in islice(re.finditer(rb"\d+[.,]\d+", body), HEAD)]
    doubtful = next((cell for cell in marked if "," in cell and is_number(cell)), None)
    if doubtful is None:
        return "."
    if mark := cells.decimal_mark(marked) or {",": ".", ";": ","}.get(delimiter):
        return mark
    raise origin.error(
        f'"{doubtful}" could have a decimal comma or a thousands separator. '
        "Save the numbers with decimal points and no separators."
    )


def _parse_quickly(body: bytes, delimiter: str, width: int, lines: int) -> list[Any] | None:
    """Arrow alone reads a body in which each line is one full row."""
    import pyarrow as pa

    if b"#" in body or (b'"' in body and (delimiter == " " or f'{delimiter} "'.encode() in body)):
        return None
    if delimiter == " ":
        body = b"\n".join(b" ".join(line.split()) for line in body.split(b"\n"))
    try:
        arrays = _parse(body, delimiter, width)
    except pa.ArrowInvalid:
        return None
    return arrays if len(arrays[0]) == lines else None


def _parse(body: bytes, delimiter: str, width: int) -> list[Any]:
    import pyarrow as pa
    from pyarrow import csv as arrow

    names = [str(place) for place in range(width)]
    table = arrow.read_csv(
        pa.BufferReader(body),
        arrow.ReadOptions(column_names=names, use_threads=False, block_size=1 << 24),
        arrow.ParseOptions(delimiter=delimiter, newlines_in_values=True, ignore_empty_lines=False),
        arrow.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()),
            null_values=cells.MISSING,
            strings_can_be_null=True,
        ),
    )
    return [column.combine_chunks() for column in table.columns]


def _evened(body: bytes, delimiter: str, layout: Layout, origin: Origin) -> Iterator[Row]:
    """The rows at one width. Comments become blank rows, so that rows keep their numbers."""
    width = len(layout.names)
    header = None if all(is_number(name or "0") for name in layout.names) else layout.names
    for line, row in enumerate(_rows(body, delimiter), layout.start + 1):
        rest = delimiter.join(row[width - 1 :])
        if not origin.legacy and (last := _REMARKED.match(rest)) and delimiter not in last[0]:
            row[width - 1 :] = [last[0].strip()]
        if is_comment(row) or (row == header and not origin.legacy):
            layout.skipped.append(line)
            row = []
        swallowed = "".join(row).partition("\n")[2]
        if row == [_RUNAWAY] or (swallowed and swallowed.count(delimiter) >= max(width - 1, 2)):
            raise origin.error(f"row {line} opens a quote that it does not close. Close it.")
        remark = len(row) == 1 and not is_number(row[0])
        if any(row[width:]) or (len(row) < width and any(row) and not remark):
            raise origin.error(
                f"row {line} has {count(len(row), 'cell')} where the other rows have {width}. "
                "Look there for a missing or extra separator."
            )
        yield [*row, *[""] * (width - len(row))][:width]
