"""Where a table starts in a text file or a sheet: titles, then a header or none, then data."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from components.data.cells import MISSING_NUMBER, is_number, number

Row = list[str]


@dataclass(frozen=True)
class Layout:
    names: list[str]  # one per column; all empty without a header
    start: int  # how many rows stand above the data
    skipped: list[int]  # the titles and further header rows among them, from 1


def is_comment(row: Row) -> bool:
    return bool(row) and bool(re.match(r"#(?!N/A|[A-Z/0]+[!?]|[0-9a-fA-F]{6}$|\d+$)", row[0]))


def usual_width(rows: list[Row]) -> tuple[int, float]:
    """The commonest number of cells in a row, and the share of rows that have it."""
    widths = Counter(len(row) for row in rows if any(row) and not is_comment(row))
    width = max(widths, key=lambda width: (widths[width], width), default=0)
    return width, widths[width] / max(widths.total(), 1)


def find_layout(head: list[Row]) -> Layout:
    """Judge the first rows by how well they fit the columns below them."""
    width, _ = usual_width(head)
    full = [row for row in head if len(row) == width and any(row) and not is_comment(row)]
    columns = [_Sample([row[place] for row in full]) for place in range(width)]
    used = sum(bool(column.seen) for column in columns)

    header: Row = []
    header_at = start = -1
    for place, row in enumerate(head):
        if not any(row):
            continue
        wide = 2 * _filled(row) > used
        if is_comment(row):
            row = _uncommented(row, width)
        elif len(row) >= width - 1 and _is_data(row, columns, below_header=bool(header)):
            start = place if start < 0 else start
            if wide or header:
                break
            continue
        if wide and _filled(row) >= _filled(header) + (not is_comment(head[header_at])):
            header, header_at, start = row, place, -1
    start = start if start >= 0 else header_at + 1

    if len(header) == width - 1 and all(row[-1] for row in full[-3:]):
        header = ["", *header]  # R's write.table gives the row names no heading
    names = [" ".join(name.split()) for name in [*header, *[""] * width][:width]]
    skipped = [at + 1 for at in range(start) if any(head[at]) and at != header_at]
    return Layout(names, start, skipped)


class _Sample:
    """The first cells of a column."""

    def __init__(self, cells: Row) -> None:
        self.seen = Counter(cell for cell in cells if cell.lower() not in MISSING_NUMBER)
        last = [cell for cell in cells[-9:] if cell in self.seen] or list(self.seen)[1:]
        self.numeric = bool(last) and 2 * sum(map(is_number, last)) >= len(last)
        self.repeats = 2 * (len(self.seen) - 1) <= self.seen.total()

    def fit(self, cell: str) -> int:
        """1 if the cell is like the others, -1 if it is unlike them, 0 if there is no telling."""
        if cell.lower() in MISSING_NUMBER:
            return 0
        if self.numeric:
            return 1 if is_number(cell) else -1
        if self.repeats:
            return 1 if self.seen[cell] > 1 else -1
        return 0


def _is_data(row: Row, columns: list[_Sample], *, below_header: bool) -> bool:
    if len(row) < len(columns) and not below_header:
        row = ["", *row]
    fits = [column.fit(cell) for column, cell in zip(columns, row, strict=False)]
    numbers = [cell for cell in row if is_number(cell)]
    if below_header:
        # A second header row, of units say, has words where the numbers are.
        odd = any(fit < 0 and column.numeric for fit, column in zip(fits, columns, strict=False))
        return bool(numbers) or not odd
    if _is_numbered_header(numbers, odd=-1 in fits):
        return False
    return sum(fits) > 0 or (sum(fits) == 0 and bool(numbers))


def _is_numbered_header(cells: Row, *, odd: bool) -> bool:
    """Columns may be named 0, 1, 2, or by wavelengths or times beside a word such as "class"."""
    if cells == [str(place) for place in range(len(cells))] and len(cells) >= 3 - odd:
        return True
    rising = all(low < high for low, high in pairwise(map(number, cells)))
    return odd and len(cells) > 1 and rising


def _uncommented(row: Row, width: int) -> Row:
    """A comment may be the header, as NumPy writes it, or begin with a column named #."""
    bare = row[1:] if row[0] == "#" and len(row) > width else [row[0].lstrip("# ") or "#", *row[1:]]
    return bare if len(bare) == width and not any(map(is_number, bare)) else []


def _filled(row: Row) -> int:
    return sum(map(bool, row))
