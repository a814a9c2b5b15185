"""What surrounds the data in a sheet: blank rows, empty columns, totals and remarks."""

import re

import numpy as np

from components.data.layout import Layout
from components.data.table import Column, Indices, Origin, Table, listing

_TOTAL = re.compile(r"(?i)((grand |sub)?totals?|sum|mean|average|median|sd|std|stdev|sem)\W*")


def trimmed(columns: list[Column], layout: Layout, origin: Origin) -> Table:
    """The table within the margins. A note names each row that is skipped and is not blank."""
    filled = [column.filled() for column in columns]
    used = [place for place, column in enumerate(columns) if column.name or filled[place].any()]
    counts = np.sum(filled, axis=0)
    rows = np.flatnonzero(counts)
    if not len(rows):
        raise origin.error("it has no data rows.")
    if any(layout.names) or not origin.known or len(columns) not in origin.known.widths:
        columns = columns[used[0] : used[-1] + 1]
    end = len(rows)
    alone = (counts == 1) & (not origin.known)  # A new row may have one cell, and needs its answer.
    while end and _is_footer(columns[0], rows[end - 1], alone=alone[rows[end - 1]]):
        end -= 1
    lines = rows + layout.start + 1
    if end < len(counts):
        columns = [_taken(column, rows[:end]) for column in columns]
    table = Table(origin, columns, lines[:end], layout.notes)
    if skipped := sorted([*layout.skipped, *lines[end:].tolist()]):
        where = listing([str(line) for line in skipped])
        table.notes.append(f"Skipped as titles, further headings, remarks or totals: row {where}.")
    return table


def _is_footer(first: Column, row: int, *, alone: bool) -> bool:
    if first.words is None or not (word := first.words[row]):
        return False
    return alone or (bool(_TOTAL.fullmatch(word)) and np.sum(first.words == word) == 1)


def _taken(column: Column, rows: Indices) -> Column:
    numbers = column.numbers[rows]
    if column.words is None or not any(column.words[rows]):
        return Column(column.name, numbers)
    return Column(column.name, numbers, column.words[rows])
