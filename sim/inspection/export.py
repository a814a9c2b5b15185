"""Writing a window of a run in another tool's format."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np

from sim.engine.ports import SPIKES
from sim.engine.time import SECOND
from sim.errors import InputError
from sim.files import atomic_path, write_atomically
from sim.inspection.sendings import sendings
from sim.inspection.window import Window
from sim.running.results import presentations
from sim.trace import nwb
from sim.trace.events import by_source, numbers
from sim.trace.perfetto import Tracks
from sim.trace.recorder import Selection, carrying

MOST_FOR_PERFETTO = 2_000_000
MOST_SPIKES = 50_000_000


def to_perfetto(window: Window, path: Path) -> int:
    """Returns the number of events."""
    history = window.history
    tables = list(_limited(sendings(window), MOST_FOR_PERFETTO))
    tracks = Tracks({name: box["region"] for name, box in history.wiring["boxes"].items()})
    with atomic_path(path) as partial, partial.open("wb") as file:
        file.writelines(tracks.heading(_phases(window)))
        for table in tables:
            file.writelines(tracks.events(table))
    return sum(map(len, tables))


def to_nwb(window: Window, path: Path) -> int:
    """Returns the number of spikes."""
    nwb.check_installed()
    history, circuit = window.history, window.history.circuit()
    wires = [name for name in carrying(circuit, SPIKES) if name in window.selection.wires]
    if not wires:
        raise InputError("no wire here carries spikes. Choose a wiring, or wires, with some.")
    window = replace(window, selection=Selection(wires=frozenset(wires)))
    heard = defaultdict(list)
    for table in _limited(window.tables(), MOST_SPIKES):
        entries = np.stack([numbers(table, "time"), numbers(table, "key")])
        for source, rows in by_source(table).items():
            if len(rows):
                heard[source.removeprefix("wire ")].append(entries[:, rows])
    spikes = {(circuit.wires[n].source, n): np.hstack(heard[n]) for n in wires if n in heard}
    if not spikes:
        # A setting that is named after a wire or its output switches it on.
        ends = [
            (w.source, key) for n, w in circuit.wires.items() if n in wires for key in (n, w.output)
        ]
        keys = [key for box, key in ends if key in circuit.boxes[box].settings.shared_names()]
        remedy = f"Run it with --set model.{keys[0]}=true, or choose" if keys else "Try"
        raise InputError(f"there are no spikes in the window. {remedy} another window.")
    manifest, folder = history.folder.manifest(), history.folder.path
    about = f"neurosvm: {manifest['scenario']} on {manifest['wiring']}"
    about += f", fingerprint {history.position.fingerprint}"
    began = datetime.fromtimestamp((folder / "run.json").stat().st_mtime, UTC)
    content = nwb.nwb_file(spikes, window.spans(), _phases(window), _trials(window), about, began)
    write_atomically(path, bytes(content))
    return sum(len(times) for times, _ in spikes.values())


def _trials(window: Window) -> dict[str, list[Any]]:
    """Those that begin while spikes are observed. The rest would pass for silent."""
    history, spans, columns = window.history, window.spans(), defaultdict(list)
    folder, edges = history.folder, np.ravel(spans)
    for phase, each in presentations(folder.plan(), folder, history.position, edges[0], edges[-1]):
        if edges.searchsorted(each.start, "right") % 2:
            row = vars(each) | {"phase": phase, "row": -1 if each.row is None else each.row}
            row |= {"start_time": each.start / SECOND, "stop_time": each.stop / SECOND}
            row["decision_time"] = np.nan if each.decided is None else each.decided / SECOND
            for name, value in row.items():
                columns[name].append(value)
    return columns


def _limited(tables: Iterable[Any], most: int) -> Iterator[Any]:
    rows = 0
    for table in tables:
        rows += len(table)
        if rows > most:
            raise InputError(
                f"the window has over {most:,} events, the limit for this format. "
                "Narrow it by time, box or wire."
            )
        yield table


def _phases(window: Window) -> list[tuple[str, int, int]]:
    """Each phase's part of the window."""
    history, parts = window.history, []
    for phase in history.position.phases:
        start, stop = history.phase(phase["name"])
        start, stop = max(start, window.since), min(stop, window.until, history.position.now)
        if start < stop:
            parts.append((phase["name"], start, stop))
    return parts


EXPORTS = {"perfetto": to_perfetto, "nwb": to_nwb}
