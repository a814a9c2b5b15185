"""The events of a run."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from sim.errors import InputError
from sim.study.catalogue import Catalogue
from sim.study.folder import RunFolder
from sim.study.history import History
from sim.study.window import Time, Window
from sim.trace.events import no_events

MOST_ROWS = 20_000_000


class Trace:
    """Times are text such as "5h1s", or nanoseconds, and count from the start of the run."""

    def __init__(self, folder: RunFolder, catalogue: Catalogue) -> None:
        self.history = History(folder, catalogue)

    def stored(self) -> Any:
        """The events that the run stored, as an Arrow table."""
        import pyarrow as pa

        return pa.concat_tables([no_events(), *Window.of(self.history).stored()])

    def events(
        self,
        since: Time | None = None,
        until: Time | None = None,
        boxes: Collection[str] = (),
        wires: Collection[str] = (),
        phase: str | None = None,
    ) -> Any:
        """Every event with `since <= time < until` as an Arrow table, stored or replayed.

        A box brings its notes, its samples and the wires that touch it.
        """
        return _gather(self.stream(since, until, boxes, wires, phase))

    def stream(
        self,
        since: Time | None = None,
        until: Time | None = None,
        boxes: Collection[str] = (),
        wires: Collection[str] = (),
        phase: str | None = None,
    ) -> Iterator[Any]:
        """The same as `events`, as one small table after another."""
        window = Window.of(self.history, since, until, boxes, wires, phase)
        window.check_length()
        return window.tables()


def _gather(tables: Iterable[Any]) -> Any:
    import pyarrow as pa

    gathered, rows = [no_events()], 0
    for table in tables:
        gathered.append(table)
        rows += len(table)
        if rows > MOST_ROWS:
            raise InputError(
                f"the window has over {MOST_ROWS:,} events, the limit for one table. "
                "Narrow it, or go through it with `trace.stream`."
            )
    return pa.concat_tables(gathered)
