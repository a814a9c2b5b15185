"""LIBSVM text: on each line a label, then `index:value` for each feature that is not zero."""

import io
import re
from bisect import bisect
from itertools import pairwise
from typing import Any

import numpy as np

from components.data.table import MAX_FEATURES, Column, Origin, Table

# Two entries after a label; or one, where it cannot be a time of day at the end of a CSV row.
_ROW = re.compile(rb"\s*(\S+(\s+\w+:[^\s:]+){2}(\s|$)|[\w+.;'\"-]+\s+\d+:[^\s:,;]+\s*(#|$))")
_COMMENT = re.compile(rb"(?m)^[ \t]*([#%@]|//).*")
_DRESSED = re.compile(rb"""(?m)^[ \t]*(?:["']([^\s;]+)["']|([^\s;]+);\S*)(?!\S)""")


def is_libsvm(text: bytes) -> bool:
    rows = [row for row in _COMMENT.sub(b"", text[:1_000_000]).split(b"\n")[:1000] if b":" in row]
    return 2 * sum(bool(_ROW.match(row)) for row in rows) > len(rows)


def read_libsvm(text: bytes, origin: Origin) -> Table:
    text = _COMMENT.sub(b"", text)
    compound = re.search(rb"(?m)^[ \t]*[^\s;]+;\S+", text)
    rows = _DRESSED.sub(rb"\1\2", text).split(b"\n")
    lines = [at for at, row in enumerate(rows, 1) if row.strip()]
    origin.check_size(len(lines), 0)
    if not (read := _loaded(rows)):
        # The library does not say where it stopped.
        at = bisect(range(len(rows)), False, key=lambda at: not _loaded(rows[: at + 1]))
        raise origin.error(f"row {at + 1}: {_fault(*rows[at].decode().partition('#')[0].split())}")
    x, y = read
    first = 0 if 0 in x.indices else 1
    origin.check_size(len(lines), x.shape[1] - first)
    dense = x.toarray(order="F")
    columns = [Column(str(index), dense[:, index]) for index in range(first, x.shape[1])]
    columns.append(Column("label", y))
    notes = (
        [f'In labels like "{compound[0].decode()}", the class is before the ";".']
        if compound
        else []
    )
    return Table(origin, columns, np.array(lines), notes, labelled=True, matrix=True, sparse=True)


def pad(*tables: Table) -> None:
    """Give sparse tables the same features: one that a file never lists is zero there."""
    indices = sorted({int(name) for table in tables for name in table.names[:-1]})
    for table in tables:
        known = dict(zip(table.names, table.columns, strict=True))
        zeros = np.zeros(len(table))
        table.columns[:-1] = [known.get(str(index), Column(str(index), zeros)) for index in indices]


def _loaded(rows: list[bytes]) -> Any:
    from sklearn.datasets import load_svmlight_file

    try:
        return load_svmlight_file(io.BytesIO(b"\n".join(rows)), zero_based=True)
    except (ValueError, OverflowError):
        return None


def _fault(label: str, *entries: str) -> str:
    if not _loaded([label.encode()]):
        return f'the label "{label:.40}" is not one number. Give each row one class, as a number.'
    if entry := next((entry for entry in entries if not _loaded([f"1 {entry}".encode()])), None):
        limit = f"with an index up to the limit of {MAX_FEATURES:,}"
        return f'"{entry:.40}" is not index:value. Write it like 3:0.25, {limit}.'
    indices = [int(index) for entry in entries if (index := entry.split(":")[0]).isdecimal()]
    turns = [
        f"feature {late} follows {early}" for early, late in pairwise(indices) if late <= early
    ]
    return f"{turns[0] if turns else 'it is not LIBSVM text'}. List each feature once, in order."
