"""Streaming events to Parquet: one file from each checkpoint to the next."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from sim.trace.events import Rows, schema, tabulate


class TraceWriter:
    """A part is written under a name that Parquet readers skip, and renamed when it is whole."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._partial = folder / "_trace.partial"
        self._writer: Any = None

    def write(self, groups: Sequence[Rows], phase: str) -> int:
        """Returns the number of rows."""
        import pyarrow.parquet as pq

        if not groups:
            return 0
        if self._writer is None:
            self._writer = pq.ParquetWriter(
                self._partial, schema(), compression="zstd", write_page_checksum=True
            )
        table = tabulate(groups, phase)
        self._writer.write_table(table)
        return len(table)

    def abandon(self) -> None:
        """Give up the part that is being written, as when the disk is full."""
        if self._writer is not None:
            writer, self._writer = self._writer, None
            with suppress(OSError):
                writer.close()
            writer.is_open = False
        self._partial.unlink(missing_ok=True)

    def close_part(self, number: int) -> None:
        """End the part that began at the checkpoint of this number."""
        if self._writer is not None:
            self._writer.close()
            self._writer = None
            self._partial.replace(self._folder / f"{number:06}.parquet")
