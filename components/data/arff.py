"""ARFF, as Weka, OpenML and KEEL write it: declared columns, then dense or sparse rows."""

import re

import numpy as np

from components.data import cells
from components.data.table import Column, Origin, Table

# Numbers, dates and strings are all handed over as text, to be read like any other cell.
_DECLARED = (
    r"""(?im)^[ \t]*@attribute\s+('.+?'|".+?"|[^\s{]++)\s*(?:(\{.*\})|(?!relational\b)\b.+)"""
)
_UNUSED = r"(?im)^[ \t]*(%|@(relation|input|output)).*|[ \t]+%[^'\"\n]*$"
_CAUSES = {
    "BadDataFormat": "does not have one value for each attribute",
    "BadNominalValue": "has a value that its attribute does not list",
    "BadAttributeName": "repeats a name",
    "BadAttributeType": "is of a type that cannot be read",
}


def is_arff(text: bytes) -> bool:
    return b"@" in text and bool(re.search(rb"(?im)^[ \t]*@attribute\s", text))


def read_arff(content: bytes, origin: Origin) -> Table:
    import arff
    import pyarrow as pa

    text = re.sub(_UNUSED, "", content.decode())
    text = re.sub(_DECLARED, lambda it: f"@attribute {it[1]} {it[2] or 'string'}", text)
    if not re.search(r"(?im)^[ \t]*@data", text):
        raise origin.error("this ARFF file has no @data line. Add one above the rows.")
    rows = text.split("\n")
    lines = [at for at, row in enumerate(rows, 1) if row.lstrip()[:1] not in "@"]
    origin.check_size(len(lines), text.count("@attribute ") - 1)
    try:
        file = arff.load(["@relation data", *rows])
    except arff.ArffException as error:
        row = f"row {error.line - 1}, `{['', '', *rows][error.line]:.60}`,"
        cause = _CAUSES.get(
            type(error).__name__, "is out of place, weighted, or wrongly separated or quoted"
        )
        raise origin.error(f"in this ARFF file, {row} {cause}. Correct it.") from None
    table = Table(origin, [], np.array(lines[len(lines) - len(file["data"]) :]))
    for place, (name, kind) in enumerate(file["attributes"]):
        values = pa.array([row[place] for row in file["data"]], pa.string())
        column = cells.column(cells.tidy(name), values)
        if isinstance(kind, list) and len(kind) > 2:  # categories, even if they are numbered
            column = Column(column.name, np.full(len(values), np.nan), column.texts())
        table.columns.append(column)
    return table
