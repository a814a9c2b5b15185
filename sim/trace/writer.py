"""Streaming events to Parquet: one file from each checkpoint to the next."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from sim.trace.events import COLUMNS, Rows, schema, tabulate

_BATCH = 20_000
"""Rows that are gathered before they are written."""


class TraceWriter:
    """A part is written under a name that Parquet readers skip, and renamed when it is whole."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._partial = folder / "_trace.partial"
        self._writer: Any = None
        self._file: Any = None
        self._groups: list[Rows] = []
        self._rows, self._phase = 0, ""

    def write(self, groups: Sequence[Rows], phase: str) -> int:
        """Returns the number of rows. A part lies within one phase."""
        rows = sum(len(group.train.times) for group in groups)
        self._groups += groups
        self._rows, self._phase = self._rows + rows, phase
        if self._rows >= _BATCH:
            self._flush()
        return rows

    def abandon(self) -> None:
        """Give up the part that is being written, as when the disk is full."""
        if self._writer is not None:
            writer, self._writer = self._writer, None
            with suppress(OSError), self._file:
                writer.close()
            writer.is_open = False
        self._partial.unlink(missing_ok=True)

    def close_part(self, number: int) -> None:
        """End the part that began at the checkpoint of this number."""
        self._flush()
        if self._writer is not None:
            self._writer.close()
            self._file.close()
            self._writer = None
            self._partial.replace(self._folder / f"{number:06}.parquet")

    def write_table(self, table: Any) -> int:
        """Returns the number of rows."""
        import pyarrow as pa
        import pyarrow.parquet as pq

        if self._writer is None:
            # Arrow takes a path only if its bytes are UTF-8, and a file whatever they are.
            self._file = pa.OSFile(os.fsencode(self._partial), "wb")
            self._writer = pq.ParquetWriter(
                self._file,
                schema(coded=True),
                compression="zstd",
                write_page_checksum=True,
                use_dictionary=[name for name in COLUMNS if name != "value"],
                write_statistics=["time"],
                store_schema=False,  # So that readers get plain text.
            )
        coded = self._writer.schema
        self._writer.write_table(table if table.schema == coded else table.cast(coded))
        return len(table)

    def _flush(self) -> None:
        if self._groups:
            self.write_table(tabulate(self._groups, self._phase, coded=True))
        self._groups, self._rows = [], 0
