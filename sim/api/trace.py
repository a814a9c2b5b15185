"""The events of a run."""

from typing import Any

from sim.study.catalogue import Catalogue
from sim.study.folder import RunFolder
from sim.trace.events import schema


class Trace:
    def __init__(self, folder: RunFolder, catalogue: Catalogue) -> None:
        self._folder, self._catalogue = folder, catalogue

    def stored(self) -> Any:
        """The events that the run stored, as an Arrow table."""
        import pyarrow as pa
        import pyarrow.parquet as pq

        parts = [pq.read_table(part) for part in sorted(self._folder.trace.glob("*.parquet"))]
        return pa.concat_tables([schema().empty_table(), *parts])
