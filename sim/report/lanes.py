"""From a window of traffic to the lanes of a timeline, which a page or a figure then draws.

Each box has a row for each output that sent anything, and one for each name of its notes. A row
has `marks`, in columns, with times in nanoseconds from the window's start and with texts as places
in `words`. What is too dense to be sent singly is counted in `density`, and never stretched.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

import numpy as np

from sim.engine.circuit import Circuit
from sim.engine.ports import ANY, Signal
from sim.engine.time import SECOND
from sim.engine.train import Ints
from sim.engine.waveform import FOREVER
from sim.report.changes import Changes
from sim.report.legend import Legend
from sim.trace.events import Events
from sim.trace.traffic import LOST, Traffic
from sim.wiring.graph import Wiring, natural
from sim.wiring.sketch import fold

OTHER = "other"
_GREY = "#7d8b9b"
_MOST_BOXES, _OF_A_TYPE = 20, 3
_FEWEST_BINS, _MOST_BINS = 50, 1_000


@dataclass(frozen=True)
class Stream:
    """The entries of one row that touch a window."""

    box: str
    name: str
    about: Signal | str
    events: Events
    until: Ints
    """When each ends; `FOREVER` for a level that still holds when the traffic ends."""
    arrivals: dict[str, Ints] = field(default_factory=dict)

    def __getitem__(self, rows: Any) -> "Stream":
        arrivals = {name: times[rows] for name, times in self.arrivals.items()}
        return Stream(
            self.box, self.name, self.about, self.events[rows], self.until[rows], arrivals
        )

    def within(self, start: int, end: int) -> "Stream":
        """Also what began earlier and goes on, and what was sent earlier and arrives."""
        sent = self.events.time
        last = np.max([sent, self.until - 1, *self.arrivals.values()], axis=0)
        return self[(sent < end) & (last >= start)]


class Lanes:
    """Makes the lanes of any window of one run."""

    def __init__(self, wiring: Wiring, legend: Legend, changes: Changes) -> None:
        self.legend, self.changes = legend, changes
        self.colours = {**legend.colours, OTHER: _GREY}
        places = {node.name: place for place, node in enumerate(fold(wiring)[0])}
        # As the wiring's picture has the boxes, with the members of a bank side by side.
        self._order = sorted(
            sorted(wiring, key=natural),
            key=lambda box: places[box if box in places else f"{box.rpartition('[')[0]}[]"],
        )

    def of(
        self, traffic: Traffic, start: int, end: int, budget: int, also: Collection[str] = ()
    ) -> dict[str, Any]:
        """Plain data of about `budget` marks at most. The boxes in `also` are sure of a lane."""
        busy = _busiest(traffic, self._order)
        boxes = [box for box in self._order if box in busy or box in also]
        streams = [each.within(start, end) for box in boxes for each in self.streams(traffic, box)]
        streams = [each for each in streams if len(each.until)]
        cap = max(fair_share([len(each.until) for each in streams], budget), _FEWEST_BINS)
        words: dict[str, int] = {}
        rows = [self._row(traffic, each, start, end, cap, words) for each in streams]
        return {
            "start": start,
            "end": end,
            "known": traffic.until - start,
            "boxes": [
                {
                    "name": box,
                    "rows": [row for row in rows if row["box"] == box],
                    "silenced": _silenced(traffic, _wires(traffic, box), start, end),
                }
                for box in boxes
            ],
            "hidden": len(self._order) - len(boxes),
            "words": list(words),
            "colours": self.colours,
            "changes": [[at - start, text] for at, text in self.changes if start <= at < end],
        }

    def streams(self, traffic: Traffic, box: str) -> Iterator[Stream]:
        circuit = traffic.circuit(traffic.since)
        for output in circuit.boxes[box].cls.outputs():
            if wires := _wires(traffic, box, output):
                sent = traffic.sent((box, output))
                arrivals = {name: traffic.arrivals(name) for name in wires}
                level = circuit.wires[wires[0]].level
                until = np.append(sent.time, FOREVER)[1:] if level else sent.time
                about = signal_of(circuit, wires[0])
                stream = Stream(box, output, about, sent, until, arrivals)
                yield stream[sent.key >= 0] if level else stream
        notes = traffic.notes[box]
        lasts = np.isin(notes.event, list(self.legend.lasting))
        lengths = np.rint(np.where(lasts, notes.value, 0) * SECOND).astype(np.int64)
        starts = notes.time.copy()
        for row in np.flatnonzero(lasts[1:] & lasts[:-1] & (np.diff(notes.time) == 0)) + 1:
            starts[row] = starts[row - 1] + lengths[row - 1]
        notes = replace(notes, time=starts)
        for name in sorted(set(notes.event)):
            yield Stream(box, name, name, notes, starts + lengths)[notes.event == name]

    def kind(self, stream: Stream, text: str) -> str:
        """What decides an entry's colour."""
        word = text.partition(" ")[0].rstrip(",") if stream.arrivals else stream.name
        return word if word in self.legend.colours else OTHER

    def names(self, stream: Stream) -> dict[int, str]:
        """By key. Keys that the model does not name are numbers, unless all are 0."""
        keys = np.unique(stream.events.key).tolist()
        named = {key: self.legend.name(stream.about, key) for key in keys}
        return {k: f"key {k}" * any(keys) if name is None else name for k, name in named.items()}

    def _row(
        self,
        traffic: Traffic,
        stream: Stream,
        start: int,
        end: int,
        cap: int,
        words: dict[str, int],
    ) -> dict[str, Any]:
        def places(texts: Any) -> list[int]:
            return [words.setdefault(text, len(words)) for text in texts]

        density = None
        if len(stream.until) > cap:
            width = -(-(end - start) // min(cap, _MOST_BINS))
            stream, dense = _split(stream, start, width)
            bins, first, counts = np.unique(
                (dense.events.time - start) // width, return_index=True, return_counts=True
            )
            lost = np.any(
                [np.zeros(len(dense.until)), *(a == LOST for a in dense.arrivals.values())], 0
            )
            density = {
                "width": width,
                "sent": (bins * width).tolist(),
                "count": counts.tolist(),
                "lost": np.add.reduceat(lost.astype(int), first).tolist() if len(first) else [],
                "kind": places(self.kind(dense, text) for text in dense.events.text[first]),
            }
        events, names = stream.events, self.names(stream)
        kinds = {text: self.kind(stream, text) for text in set(events.text)}
        quantity, unit = self.legend.quantity(stream.about)
        return {
            "box": stream.box,
            "name": stream.name,
            "note": not stream.arrivals,
            "quantity": quantity,
            "unit": unit,
            "marks": {
                "sent": (events.time - start).tolist(),
                "until": _but(stream.until, FOREVER, start),
                "key": events.key.tolist(),
                "value": [float(f"{v:.6g}") if np.isfinite(v) else None for v in events.value],
                "text": places(events.text),
                "name": places(map(names.get, events.key.tolist())),
                "kind": places(map(kinds.get, events.text)),
            },
            "wires": [
                {"name": name, "to": traffic.circuit(start).wires[name].target}
                | _delays(events.time, arrivals, start)
                for name, arrivals in stream.arrivals.items()
            ],
            "silenced": _silenced(traffic, stream.arrivals, start, end),
            "density": density,
        }


def fair_share(counts: Sequence[int], budget: int) -> int:
    """The largest cap on each count that keeps their sum within the budget."""
    for place, count in enumerate(sorted(counts)):
        if count > (share := budget // (len(counts) - place)):
            return share
        budget -= count
    return max(counts, default=0)


def _split(stream: Stream, start: int, width: int) -> tuple[Stream, Stream]:
    """The entries that fill a bin or have one to themselves, and the rest."""
    bins = (stream.events.time - start) // width
    _, inverse, counts = np.unique(bins, return_inverse=True, return_counts=True)
    single = (counts[inverse] == 1) | (stream.until - stream.events.time >= width) | (bins < 0)
    return stream[single], stream[~single]


def _delays(sent: Ints, arrivals: Ints, start: int) -> dict[str, Any]:
    """One delay if it holds for all, and else each arrival."""
    if len(delays := np.unique(arrivals - sent)) == 1 and LOST not in arrivals:
        return {"delay": int(delays[0])}
    return {"arrives": _but(arrivals, LOST, start)}


def _but(times: Ints, none: int, start: int) -> list[int | None]:
    return [None if time == none else time - start for time in times.tolist()]


def _wires(traffic: Traffic, box: str, output: str | None = None) -> list[str]:
    """Those that leave an output, or else all that touch the box."""
    wires = traffic.circuit(traffic.since).wires.items()
    if output is None:
        return [name for name, wire in wires if box in (wire.source, wire.target)]
    return [name for name, wire in wires if (wire.source, wire.output) == (box, output)]


def signal_of(circuit: Circuit, wire: str) -> Signal:
    """A box that passes anything on sends what its receiver takes."""
    plan = circuit.wires[wire]
    signal = circuit.boxes[plan.source].cls.outputs()[plan.output].signal
    return circuit.boxes[plan.target].cls.inputs()[plan.input].signal if signal == ANY else signal


def _silenced(traffic: Traffic, wires: Collection[str], start: int, end: int) -> list[list[int]]:
    """From when until when lesions had silenced all of these wires."""
    spans = pairwise([start, *(time for time, _ in traffic.circuits[1:]), end])
    return [
        [max(since, start) - start, min(until, end) - start]
        for (since, until), (_, circuit) in zip(spans, traffic.circuits, strict=True)
        if wires and circuit.silenced.issuperset(wires) and max(since, start) < min(until, end)
    ]


def _busiest(traffic: Traffic, order: Sequence[str]) -> set[str]:
    """Every box; of a large circuit, the busiest few of each type."""
    if len(order) <= _MOST_BOXES:
        return set(order)
    circuit, sent = traffic.circuit(traffic.since), Counter[str]()
    for port in {(wire.source, wire.output) for wire in circuit.wires.values()}:
        sent[port[0]] += int((traffic.sent(port).time >= traffic.since).sum())
    # Boxes that work together are kept together: each pick favours the neighbours of the last.
    types, picked = Counter(box.type for box in circuit.boxes.values()), Counter[str]()
    kept = {box for box in order if types[circuit.boxes[box].type] <= _OF_A_TYPE}
    waiting = sorted(set(order) - kept, key=lambda box: (-sent[box], order.index(box)))
    ends = [{wire.source, wire.target} for wire in circuit.wires.values()]
    while waiting:
        box = waiting.pop(0)
        if picked[circuit.boxes[box].type] < _OF_A_TYPE:
            picked[circuit.boxes[box].type] += 1
            kept.add(box)
            near = {other for pair in ends if box in pair for other in pair}
            waiting.sort(key=lambda other: other not in near)
    return set([box for box in order if box in kept][: 2 * _MOST_BOXES])
