"""LIBSVM text: on each line a label, then `index:value` for each feature that is not zero."""

import io
import re

import numpy as np

from components.data.table import MAX_FEATURES, Column, Origin, Table

# Two entries after a label; or one, where it cannot be a time of day at the end of a CSV row.
_ROW = re.compile(rb"\s*([^\s:]+(\s+\w+:[^\s:]+){2}(\s|$)|[\w+.-]+\s+\d+:[^\s:,;]+\s*(#|$))")


def is_libsvm(text: bytes) -> bool:
    lines = [line for line in text[:1_000_000].split(b"\n", 200)[:200] if b":" in line]
    rows = [line for line in lines if not line.lstrip().startswith(b"#")]
    return 2 * sum(bool(_ROW.match(row)) for row in rows) > len(rows)


def read_libsvm(text: bytes, origin: Origin) -> Table:
    from sklearn.datasets import load_svmlight_file

    lines = [at for at, line in enumerate(io.BytesIO(text), 1) if line.lstrip()[:1] not in b"#"]
    origin.check_size(len(lines), 0)
    try:
        x, y = load_svmlight_file(io.BytesIO(text), zero_based=True)
    except (ValueError, OverflowError) as error:
        raise origin.error(_fault(text) or f"it is not LIBSVM text ({error}).") from None
    first = 0 if 0 in x.indices else 1
    origin.check_size(len(lines), x.shape[1] - first)
    dense = x.toarray(order="F")
    columns = [Column(str(index), dense[:, index]) for index in range(first, x.shape[1])]
    columns.append(Column("label", y))
    return Table(origin, columns, np.array(lines), labelled=True, matrix=True, sparse=True)


def pad(*tables: Table) -> None:
    """Give sparse tables the same features: one that a file never lists is zero there."""
    indices = sorted({int(name) for table in tables for name in table.names[:-1]})
    for table in tables:
        known = dict(zip(table.names, table.columns, strict=True))
        zeros = np.zeros(len(table))
        table.columns[:-1] = [known.get(str(index), Column(str(index), zeros)) for index in indices]


def _fault(text: bytes) -> str | None:
    """Find the entry that the reader refused, since it does not say where."""
    for at, line in enumerate(text.decode().split("\n"), 1):
        label, *entries = line.partition("#")[0].split() or ["0"]
        if not _is_float(label):
            return f'row {at}: the label "{label:.40}" is not a number, as LIBSVM text requires.'
        previous = -1
        for entry in entries:
            index, _, value = entry.partition(":")
            if index == "qid":
                continue
            if not index.isdecimal() or not _is_float(value):
                return f'row {at}: "{entry:.40}" is not index:value. Write it like 3:0.25.'
            if len(index) > 9:
                return f"row {at}: feature {index:.40} is past the limit of {MAX_FEATURES:,}."
            if int(index) <= previous:
                return f"row {at}: feature {index} follows {previous}. List each once, in order."
            previous = int(index)
    return None


def _is_float(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True
