"""What the page asks about one run, answered as plain data."""

from collections import defaultdict
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from sim.engine.time import SECOND, format_duration
from sim.engine.train import Train
from sim.engine.waveform import FOREVER
from sim.errors import InputError
from sim.inspection.moments import Moments
from sim.report.changes import overrides
from sim.report.lanes import Lanes, Stream
from sim.sweeps.metric import Metric
from sim.trace.events import Events, Rows
from sim.trace.traffic import LOST, Traffic

if TYPE_CHECKING:
    from sim.api.run import Run

LONGEST_DETAIL = 30 * SECOND
"""A longer window shows what boxes recorded, and no messages."""
LONGEST_RUN = 2**53
"""A page counts nanoseconds exactly up to this, which is 104 days."""
_MOST_MARKS, _MOST_IN_FLIGHT = 12_000, 5


class Viewer:
    """The run may be unfinished. `refresh` takes in how far it has come since."""

    def __init__(self, run: "Run") -> None:
        self.run, self.moments = run, Moments(run.trace.history)
        self.history = self.moments.history
        self.history.check_begun()
        self.history.check_plugins()
        if max(self.history.position.now, run.plan().duration) > LONGEST_RUN:
            raise InputError("the live page shows runs of up to 104 days. Use `neurosvm report`.")
        self.lanes = Lanes(run.plan().wiring, run.legend, run.changes)
        self._lead = max(run.legend.lead(each.circuit) for each in run.plan().phases)
        self._streams = lru_cache(1)(self._all_streams)
        self._outline: dict[str, Any] = {}

    def refresh(self) -> None:
        self.history.position = self.run.trace.history.position
        vars(self.run).pop("changes", None)
        self.lanes.changes = self.run.changes

    def outline(self) -> dict[str, Any]:
        """The whole run, for its strip."""
        run, position = self.run, self.history.position
        if (self._outline.get("end"), bool(self._outline.get("results"))) != (
            position.now,
            run.has_results,
        ):
            kinds = {phase.name: phase.settings.do for phase in run.plan().phases}
            self._outline = {
                "end": position.now,
                "planned": position.now if position.finished else run.plan().duration,
                "phases": [[p["start"], p["name"], kinds[p["name"]]] for p in position.phases],
                "changes": run.changes,
                "overrides": overrides(run.folder.manifest()),
                "progress": run.legend.progress(),
                "results": self._results(),
            }
        return self._outline

    def moment(self, now: int) -> dict[str, Any]:
        """What each box and wire holds, once the instant `now` has happened."""
        traffic = self.traffic(now, now + 1)
        circuit, boxes, wires = traffic.circuit(now), defaultdict(list), {}
        for stream in self._streams(traffic):
            sent = stream.events.time
            last = int(sent.searchsorted(now, "right")) - 1
            if last >= 0 and (stream.until[last] > now or stream.until[last] == sent[last]):
                boxes[stream.box].append(self._latest(stream, last, now))
            for name, arrivals in stream.arrivals.items():
                wires[name] = self._on_wire(
                    stream, arrivals, circuit.wires[name].settings.delay, now
                )
        for name, wire in circuit.wires.items():
            wires[name] |= {"delay": wire.settings.delay, "silenced": name in circuit.silenced}
        return {
            "now": now,
            "phase": self.history.stretch_at(now).phase,
            "boxes": boxes,
            "wires": wires,
            "colours": self.lanes.colours,
        }

    def step(self, now: int, way: int) -> int:
        """The next instant at which a box acts, or with a negative `way` the last."""
        return self.moments.next_instant(now) if way > 0 else self.moments.last_instant(now)

    def window(self, since: int, until: int, also: list[str]) -> dict[str, Any]:
        if until - since <= LONGEST_DETAIL:
            return self.lanes.of(self.traffic(since, until), since, until, _MOST_MARKS, also)
        times = [since, *(time for time, _ in self.run.changes if since < time < until)]
        traffic = Traffic(since, until, [(time, self.history.circuit(time)) for time in times])
        recorded = defaultdict(list)
        for stretch in self.history.stretches(since, until):
            for table, row in stretch.last.records():
                note = Rows(row["time"], Train.single(0, np.nan), "note", row["box"], table)
                recorded[row["box"]].append(note)
        traffic.notes = {box: Events.gather(recorded[box]) for box in traffic.circuit(0).boxes}
        return self.lanes.of(traffic, since, until, _MOST_MARKS, also) | {"coarse": True}

    def traffic(self, since: int, until: int) -> Traffic:
        return self.moments.traffic(min(since, self.history.position.now - 1), until, self._lead)

    def _all_streams(self, traffic: Traffic) -> list[Stream]:
        boxes = traffic.circuit(traffic.since).boxes
        return [stream for box in boxes for stream in self.lanes.streams(traffic, box)]

    def _latest(self, stream: Stream, index: int, now: int) -> dict[str, Any]:
        entry = stream[index : index + 1]
        text, key = entry.events.text[0], entry.events.key.item(0)
        return {
            "row": stream.name,
            "note": not stream.arrivals,
            "holds": bool(entry.until[0] > now),
            "age": now - entry.events.time.item(0),
            "name": self.lanes.names(entry)[key],
            "text": text,
            "value": entry.events.value.item(0),
            "kind": self.lanes.kind(stream, text),
        }

    def _on_wire(self, stream: Stream, arrivals: Any, delay: int, now: int) -> dict[str, Any]:
        """The level at its far end, and how far along each entry in flight has come."""
        sent, texts, lost = stream.events.time, stream.events.text, arrivals == LOST
        due = np.where(lost, sent + delay, arrivals)
        flying = np.flatnonzero((sent <= now) & (now < due))
        flights = [
            [(now - sent[i]) / (due[i] - sent[i]), self.lanes.kind(stream, texts[i]), bool(lost[i])]
            for i in flying[:: -(-len(flying) // _MOST_IN_FLIGHT) or 1]
        ]
        holds = None
        for last in np.flatnonzero(due <= now)[-1:]:
            if not lost[last] and min(stream.until[last], FOREVER // 2) + delay > now:
                level = stream.until[last] > sent[last]
                holds = self.lanes.kind(stream, texts[last]) if level else None
        return {"holds": holds, "flights": flights}

    def _results(self) -> dict[str, str]:
        if not self.run.has_results:
            return {}
        model, summary = type(self.run.plan().parsed.model), self.run.summary
        names = next(iter(model.compared.values()), {})
        found = {name: summary[name] for name in names if summary.get(name) is not None}
        return {k.replace("_", " "): Metric.of(k, [model]).text(v) for k, v in found.items()} | {
            "simulated": format_duration(self.history.position.now)
        }
