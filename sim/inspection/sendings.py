"""A window's messages and notes, each with the time at which it was sent."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from sim.engine.time import SECOND, parse_duration
from sim.inspection.moments import Moments
from sim.inspection.window import LONGEST_REPLAY, Window, too_long
from sim.trace.events import SENDINGS, arrow, arrow_text, coded, no_events, numbers
from sim.trace.recorder import Selection
from sim.trace.traffic import LOST, Traffic

_SLICE = 10 * SECOND


def no_sendings() -> Any:
    return no_events().append_column("sent", arrow(np.zeros(0, np.int64)))


def sendings(window: Window) -> Iterator[Any]:
    """Tables in order of time. Only wires with faults need a replay for it."""
    history = window.history
    history.check_begun()
    if history.mutable_wires(window.until).isdisjoint(window.selection.wires):
        wires = history.wiring["wires"].items()
        delays = {name: parse_duration(wire["delay"]) for name, wire in wires} | {"": 0}
        return (_with_delays(table, delays) for table in window.tables() if len(table))
    if (length := sum(end - start for start, end in window.spans())) > LONGEST_REPLAY:
        raise too_long(length)
    return _replayed(window)


def _with_delays(table: Any, delays: dict[str, int]) -> Any:
    wires, codes = coded(table, "wire")
    sent = numbers(table, "time") - np.array([delays[name] for name in wires])[codes]
    kinds, codes = coded(table, "kind")
    kept = np.flatnonzero((kinds != "sample")[codes])
    return table.append_column("sent", arrow(sent)).take(arrow(kept))


def _replayed(window: Window) -> Iterator[Any]:
    history, moments = window.history, Moments(window.history)
    for start, end in window.spans():
        for stretch in history.stretches(start, end):
            stop = min(end, stretch.end)
            for since in range(max(start, stretch.start), stop, _SLICE):
                until = min(since + _SLICE, stop)
                traffic = moments.traffic(since, until)
                yield _table(traffic, since, until, window.selection, stretch.phase)


def _table(traffic: Traffic, since: int, until: int, selection: Selection, phase: str) -> Any:
    import pyarrow as pa

    parts = []
    for name in sorted(selection.wires):
        wire = traffic.circuit(since).wires[name]
        sent, arrivals = traffic.sent((wire.source, wire.output)), traffic.arrivals(name)
        kinds = np.where(arrivals == LOST, "lost", "message")
        times = np.where(arrivals == LOST, sent.time, arrivals)
        parts.append((sent, times, kinds, wire.source, name, wire.target))
    for box in sorted(selection.boxes):
        notes = traffic.notes[box]
        parts.append((notes, notes.time, np.full(len(notes), "note"), box, "", ""))
    tables = [no_sendings()]
    for events, times, kinds, box, name, target in parts:
        kept = (since <= times) & (times < until)
        columns = vars(events[kept]) | {"time": times[kept], "sent": events.time[kept]}
        same = {"phase": phase, "box": box, "wire": name, "target": target}
        columns |= {key: [text] * kept.sum() for key, text in same.items()} | {"kind": kinds[kept]}
        arrays = [
            (arrow_text if kind == "string" else arrow)(columns[key])
            for key, kind in SENDINGS.items()
        ]
        tables.append(pa.Table.from_arrays(arrays, schema=tables[0].schema))
    return pa.concat_tables(tables).sort_by("time")
