"""Where a table starts in a text file or a sheet: titles, then a header or none, then data."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from components.data.cells import MISSING_NUMBER, is_label_name, is_number, number, tidy, word
from components.data.ids import is_id_name
from components.data.table import Known, Origin

Row = list[str]
_PROSE = re.compile(r"(and|or) |(\S+ ){5}|(is|are|of|the|for|from|with|and|by)$")


@dataclass(frozen=True)
class Layout:
    names: list[str]  # one per column; all empty without a header
    start: int  # how many rows stand above the data
    skipped: list[int]  # the titles and further header rows among them, from 1
    notes: list[str]


def is_comment(row: Row) -> bool:
    """A full row that begins "#12" or "#N/A" is no comment."""
    return bool(row) and row[0].startswith("#") and (len(row) == 1 or row[0][1:2] in "# ")


def is_remark(row: Row, columns: list[tuple[str, ...]], delimiter: str) -> bool | None:
    """Whether a line with a comment sign is neither a row nor the header. None if it may be either.

    As a header it must have a short name for each column, and its ids must look like ids.
    """
    if (width := len(columns)) < 2 or re.fullmatch(
        r"#(N/A|[A-Z/0]+[!?])", row[0]
    ):  # a sheet's error cell
        return False
    if any(map(is_number, row)) and not is_comment(row):
        return is_number(columns[0][-1]) or (len(row) != width and not row[0][1:2].isdigit())
    names = _uncommented(row, width) if is_comment(row) else row
    if len(names) != width or any(map(_PROSE.match, names)):
        return True
    for name, column in zip(names, columns, strict=True):
        if not is_id_name(name.lstrip("#%@/") or "#"):
            continue
        values = [number(cell) for cell in column if is_number(cell)]
        if name == "#" and delimiter == " ":
            return any(high - low != 1 or low % 1 for low, high in pairwise(values))
        if name != "#":
            if 2 * sum(value % 1 > 0 for value in values) > len(values):
                return True
            if values != sorted(values) and len(set(values)) < 0.9 * len(values):
                return None if is_number(column[0]) else True  # a header stands below it
    return False


def usual_width(rows: list[Row]) -> tuple[int, float]:
    """The commonest number of cells in a row, and the share of rows that have it."""
    widths = Counter(len(row) for row in rows if any(row) and not is_comment(row))
    width = max(widths, key=lambda width: (widths[width], width), default=0)
    return width, widths[width] / max(widths.total(), 1)


def find_layout(head: list[Row], origin: Origin) -> Layout:
    """Judge the first rows by how well they fit the columns below them."""
    width, _ = usual_width(head)
    if origin.known and (layout := _as_known(head, width, origin.known)):
        return layout
    full = [row for row in head if len(row) == width and any(row) and not is_comment(row)]
    columns = [_Sample([row[place] for row in full]) for place in range(width)]
    used = sum(bool(column.seen) for column in columns)

    header: Row = []
    header_at, start = -1, None
    for place, row in enumerate(head):
        row = _uncommented(row, width) if is_comment(row) else row
        wide = 2 * _filled(row) > used
        if not wide and (len(row) < width or not any(row)):
            continue
        # A fuller row outranks the header so far, as any row outranks a comment.
        outranks = _filled(row) + is_comment(head[header_at]) > _filled(header)
        heads = start is None and not origin.legacy and _is_heading(row, columns)
        if heads is None and not header:
            raise origin.error(
                f"row {place + 1} could number the columns or be data. "
                "Give the columns names in its place, or write its numbers with decimals."
            )
        if not heads and _is_data(row, columns, below_header=not outranks):
            start = place if start is None else start
            if header or (wide and _filled(row) >= min(used, 3)):
                break
        elif wide and outranks:
            header, header_at, start = row, place, None
        elif header:
            start = None
    if start is None:
        start = header_at + 1

    notes = []
    doubtful = not any(column.numeric for column in columns) or any(map(is_number, header))
    if header and (doubtful or is_comment(head[header_at])):
        notes.append(f"Row {header_at + 1} is read as the header.")
    if len(header) == width - 1 and any(row[-1] for row in full) and _are_row_names(full):
        header = ["", *header]  # R's write.table gives the row names no heading
    names = [tidy(name) for name in [*header, *[""] * width][:width]]
    skipped = [at + 1 for at in range(start) if any(head[at]) and at != header_at]
    return Layout(names, start, skipped, notes)


def _as_known(head: list[Row], width: int, known: Known) -> Layout | None:
    """The first full row, if it plainly has the names or the values that training had."""

    def fits(cell: str) -> bool:
        return is_number(cell) or cell.lower() in MISSING_NUMBER or word(cell) in known.words

    full = [at for at, row in enumerate(head) if len(row) == width and any(row)]
    if not full or any(map(any, head[: full[0]])):
        return None
    first, names = full[0], [tidy(cell) for cell in head[full[0]]]
    if all(known.names) and {*map(str.casefold, known.names)} <= {*map(str.casefold, names)}:
        units = len(full) > 2 and not any(map(fits, filter(None, head[full[1]])))
        return None if units and not known.words else Layout(names, first + 1, [], [])
    numbered = len(full) > 2 and names[-2:] == [str(width - 2), str(width - 1)]
    if not numbered and sum(map(fits, filter(None, names))) >= len(known.names) - names.count(""):
        return Layout([""] * width, first, [], [])
    return None


class _Sample:
    """The first cells of a column."""

    def __init__(self, cells: Row) -> None:
        self.seen = Counter(cell for cell in cells if cell.lower() not in MISSING_NUMBER)
        last = [cell for cell in cells[-9:] if cell in self.seen] or list(self.seen)[1:]
        self.numeric = bool(last) and 2 * sum(map(is_number, last)) >= len(last)
        self.repeats = max(2, 2 * (len(self.seen) - 1)) <= self.seen.total()

    def fit(self, cell: str) -> int:
        """1 if the cell is like the others, -1 if it is unlike them, 0 if there is no telling."""
        if cell.lower() in MISSING_NUMBER:
            return 0
        if self.numeric:
            return 1 if is_number(cell) else -1
        if self.repeats:
            return 1 if self.seen[cell] > 1 else -1
        return 0

    def is_alone(self, cell: str) -> bool:
        """Whether the column has classes that recur, and the cell is in none of them."""
        others = [times for other, times in self.seen.items() if other != cell]
        return self.seen[cell] <= 1 and len(others) > 1 and median(others) > 2

    def is_foreign(self, cell: str) -> bool:
        """Whether a number is whole among decimals, or far from all the others."""
        if not self.numeric or self.seen[cell] > 1 or not is_number(cell):
            return False
        others = [other for other in self.seen if other != cell and is_number(other)]
        if len(others) < 3:
            return False
        low, high = min(map(number, others)), max(map(number, others))
        decimals = sum(not other.lstrip("+-").isdecimal() for other in others)
        far = abs(number(cell) - (low + high) / 2) > 3 * (high - low)
        return far or (cell.isdecimal() and decimals >= 0.7 * len(others))


def _is_heading(row: Row, columns: list[_Sample]) -> bool | None:
    """Whether a row that might pass for data heads the columns. None if it may be either."""
    pairs = [it for it in zip(columns, row, strict=False) if it[1].lower() not in MISSING_NUMBER]
    words = [(column, cell) for column, cell in pairs if not is_number(cell)]
    if any(column.seen[cell] > 2 for column, cell in words):
        return False
    numbers = [number(cell) for _, cell in pairs if is_number(cell)]
    alone = sum(column.is_alone(cell) for column, cell in pairs)
    if not numbers:
        return alone == len(pairs) > 1
    if not (alone or words or numbers[0] in (0, 1)):
        return False
    foreign = sum(column.is_foreign(cell) for column, cell in pairs)
    misfits = sum(column.numeric for column, _ in words)
    if misfits >= len(numbers) and (alone or misfits > len(numbers)):  # units, such as "mm,1,text"
        return foreign > 0 or misfits > 1 or numbers == [0]
    counted = sum(
        value == numbers[0] + at for at, value in enumerate(numbers) if numbers[0] in (0, 1)
    )
    strange = foreign >= max(len(numbers) - 1, 2)
    if alone:  # as data, it would be a class of its own
        return strange or counted == len(numbers) > 1 or (foreign > 0 and numbers == [0])
    if strange and counted == 2 and len(row) == 3 and numbers[0] == 0:
        return None
    return strange and counted >= max(len(numbers) - 1, 3)


def _is_data(row: Row, columns: list[_Sample], *, below_header: bool) -> bool:
    fits = [column.fit(cell) for column, cell in zip(columns, row, strict=False)]
    numbers = [number(cell) for cell in row if is_number(cell)]
    if below_header:
        # A second header row, of units say, has words where the numbers are.
        odd = any(fit < 0 and column.numeric for fit, column in zip(fits, columns, strict=False))
        return bool(numbers) or 1 in fits or not odd
    if _are_headings(numbers, odd=-1 in fits or not row[0], named=any(map(is_label_name, row))):
        return False
    return sum(fits) > 0 or (sum(fits) == 0 and (bool(numbers) or 1 in fits))


def _are_headings(numbers: list[float], *, odd: bool, named: bool) -> bool:
    """Columns may be named 0, 1, 2, or by rising wavelengths or times beside a word."""
    if odd and named:
        return True
    if numbers == list(range(len(numbers))) and len(numbers) >= (3 if odd else 4):
        return True
    return odd and len(numbers) >= 5 and all(low < high for low, high in pairwise(numbers))


def _are_row_names(rows: list[Row]) -> bool:
    """Whether the first cells all differ, and are not measurements."""
    firsts = [row[0] for row in rows]
    fractions = sum(is_number(cell) and not cell.isdecimal() for cell in firsts)
    return len(set(firsts)) == len(firsts) >= 2 * fractions


def _uncommented(row: Row, width: int) -> Row:
    """A comment may be the header, as NumPy writes it, or begin with a column named #."""
    bare = row[1:] if row[0] == "#" and len(row) > width else [row[0].lstrip("# ") or "#", *row[1:]]
    return bare if len(bare) == width and not any(map(is_number, bare)) else []


def _filled(row: Row) -> int:
    return sum(map(bool, row))
