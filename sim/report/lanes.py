"""The rows of a timeline: an excerpt's events, laid out in a lane for each box."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.engine.time import MS, SECOND
from sim.engine.train import Ints
from sim.report.excerpt import Events, Excerpt, fair_share

OTHER = "other"
_MOST_BOXES, _OF_A_TYPE = 20, 3
_FEWEST_BINS = 20


@dataclass(frozen=True)
class Lanes:
    """`kinds` are first words of an event's text, or notes, that get a colour of their own.

    Those notes that are among `lasting` have their length in seconds as their value.
    """

    excerpt: Excerpt
    boxes: Sequence[str]
    kinds: Collection[str]
    lasting: Collection[str]

    def streams(self) -> dict[tuple[str, str], Events]:
        """The events of each wire between the boxes, and the notes of each box."""
        excerpt, shown = self.excerpt, set(self.boxes)
        wires = excerpt.circuit.wires.items()
        found = {
            ("wire", name): excerpt.messages(name)
            for name, wire in wires
            if wire.source in shown and wire.target in shown
        }
        found |= {("box", box): excerpt.notes(box) for box in self.boxes}
        return {key: events for key, events in found.items() if len(events)}

    def parts(self, cap: int) -> Iterator[dict[str, Any]]:
        """Columns for each stream, of which at most about `cap` events are kept."""
        streams, wires = self.streams(), self.excerpt.circuit.wires
        faulty = self.excerpt.circuit.faulty
        for box in self.boxes:
            leaving = [
                name for sort, name in streams if sort == "wire" and wires[name].source == box
            ]
            ports: set[str] = set()
            # What a port sent is drawn once, from the wire that changed it least.
            for name in sorted(leaving, key=lambda n: (wires[n].output, n in faulty)):
                yield self._messages(name, streams["wire", name], cap, wires[name].output in ports)
                ports.add(wires[name].output)
            if ("box", box) in streams:
                yield self._notes(box, streams["box", box], cap)

    def _messages(self, name: str, events: Events, cap: int, copy: bool) -> dict[str, Any]:
        wire, excerpt = self.excerpt.circuit.wires[name], self.excerpt
        delay = wire.settings.delay
        events = events[thinned(events.time - delay, cap, excerpt.end - excerpt.start)]
        until = np.append(events.time[1:], excerpt.end) if wire.level else events.time
        if wire.level:
            heard = events.key >= 0
            events, until = events[heard], until[heard]
        words = [text.partition(" ")[0].rstrip(",") for text in events.text]
        shape = "copy" if copy else np.where(until > events.time, "level", "event")
        return self._part(wire.source, wire.output, events, words, shape) | {
            "sent": self._ms(events.time - delay),
            "until": self._ms(until - delay),
            "wire": name,
            "to": wire.target,
            "arrives": self._ms(events.time),
        }

    def _notes(self, box: str, events: Events, cap: int) -> dict[str, Any]:
        excerpt = self.excerpt
        events = events[thinned(events.time, cap, excerpt.end - excerpt.start)]
        lasts = np.isin(events.event, list(self.lasting))
        lengths = np.rint(np.where(lasts, events.value, 0) * SECOND).astype(np.int64)
        # A lasting note begins when the one that was noted with it has ended.
        starts = events.time.copy()
        for row in np.flatnonzero(lasts[1:] & lasts[:-1] & (np.diff(events.time) == 0)) + 1:
            starts[row] = starts[row - 1] + lengths[row - 1]
        shapes = np.where(lasts, "level", "note")
        return self._part(box, "notes", events, list(events.event), shapes) | {
            "text": [
                f"{e}: {t}" if t else e for e, t in zip(events.event, events.text, strict=True)
            ],
            "sent": self._ms(starts),
            "until": self._ms(starts + lengths),
            "wire": "",
            "to": "",
            "arrives": None,
        }

    def _part(
        self, box: str, port: str, events: Events, words: list[str], shape: Any
    ) -> dict[str, Any]:
        return {
            "view": self.excerpt.name,
            "box": box,
            "port": port,
            "shape": shape,
            "kind": [word if word in self.kinds else OTHER for word in words],
            "key": events.key,
            "value": [float(f"{value:.6g}") for value in events.value.tolist()],
            "text": events.text,
        }

    def _ms(self, times: Ints) -> Any:
        return (times - self.excerpt.start) / MS


def shown_boxes(excerpt: Excerpt, order: Sequence[str]) -> list[str]:
    """Every box; of a large circuit, the busiest few of each type."""
    if len(order) <= _MOST_BOXES:
        return list(order)
    circuit, sent = excerpt.circuit, Counter[str]()
    for name, wire in circuit.wires.items():
        sent[wire.source] += len(excerpt.messages(name))
    # Boxes that work together are kept together: each pick favours the neighbours of the last.
    types, picked = Counter(box.type for box in circuit.boxes.values()), Counter[str]()
    kept = {box for box in order if types[circuit.boxes[box].type] <= _OF_A_TYPE}
    waiting = sorted(set(order) - kept, key=lambda box: (-sent[box], order.index(box)))
    while waiting:
        box = waiting.pop(0)
        if picked[circuit.boxes[box].type] < _OF_A_TYPE:
            picked[circuit.boxes[box].type] += 1
            kept.add(box)
            ends = [{wire.source, wire.target} for wire in circuit.wires.values()]
            near = {other for pair in ends if box in pair for other in pair}
            waiting.sort(key=lambda other: other not in near)
    return [box for box in order if box in kept][: 2 * _MOST_BOXES]


def cap_for(lanes: Sequence[Lanes], budget: int) -> tuple[int, bool]:
    """How many events each stream may keep, and whether any has more."""
    counts = [len(events) for each in lanes for events in each.streams().values()]
    cap = max(fair_share(counts, budget), 2 * _FEWEST_BINS)
    return cap, any(count > cap for count in counts)


def thinned(times: Ints, cap: int, length: int) -> Any:
    """All of a few events; of many, the first and the last in each of `cap / 2` bins of time."""
    if len(times) <= cap:
        return slice(None)
    edges = np.diff(times // -(-length // (cap // 2))) != 0
    return np.append(True, edges) | np.append(edges, True)
