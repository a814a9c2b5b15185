"""Reading the stored trace."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sim.errors import InputError
from sim.trace.events import arrow_text, schema
from sim.trace.recorder import Selection


def read_part(path: Path, rows: int) -> Iterator[Any] | None:
    """The tables in a Parquet file that should have so many rows; None if it is lost or cut."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    if not rows:
        return iter(())
    try:
        part = pq.ParquetFile(pa.OSFile(os.fsencode(path)), page_checksum_verification=True)
    except (OSError, pa.ArrowException):
        return None
    if part.metadata.num_rows != rows or part.schema_arrow != schema():
        return None

    def tables() -> Iterator[Any]:
        try:
            with part:
                yield from map(part.read_row_group, range(part.num_row_groups))
        except (OSError, pa.ArrowException):
            problem = "this part of the trace is damaged. Delete it, and its events are replayed."
            raise InputError(problem, file=str(path)) from None

    return tables()


def select(table: Any, selection: Selection) -> Any:
    """The entries on the selected wires, and the notes and samples of the selected boxes."""
    import pyarrow.compute as pc

    def among(column: str, names: Any) -> Any:
        return pc.is_in(table[column], arrow_text(names))

    own = pc.and_(among("wire", [""]), among("box", selection.boxes))
    return table.filter(pc.or_(own, among("wire", selection.wires)))
