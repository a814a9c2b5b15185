"""A receipt: what a run noted of its trace between two checkpoints."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from sim.engine.time import MS
from sim.trace.events import Rows
from sim.trace.recorder import Selection

OPENING = 500 * MS
"""Every event this soon after a checkpoint is hashed, for a replay to be held against."""


@dataclass
class TraceCoverage:
    stored: list[tuple[int, int, list[str], list[str]]] = field(default_factory=list)
    """From when until when the events of which boxes and wires were stored."""
    samples: list[int] = field(default_factory=list)
    """When the boxes' state was sampled."""
    opening: dict[str, str] = field(default_factory=dict)
    """The `digests` of the stretch's opening."""
    rows: int = 0
    """In the stretch's Parquet file."""

    def add(self, since: int, until: int, selection: Selection) -> None:
        names = sorted(selection.boxes), sorted(selection.wires)
        if self.stored and self.stored[-1][1:] == (since, *names):
            since = self.stored.pop()[0]
        if any(names):
            self.stored.append((since, until, *names))

    def before(self, time: int) -> "TraceCoverage":
        """Its spans and samples, as they stood at this time."""
        stored = [(start, min(end, time), b, w) for start, end, b, w in self.stored if start < time]
        return TraceCoverage(stored, [sample for sample in self.samples if sample < time])

    def spans(self, selection: Selection) -> list[tuple[int, int]]:
        """From when until when all the selected events were stored."""
        return [
            (start, end)
            for start, end, boxes, wires in self.stored
            if selection <= Selection(frozenset(boxes), frozenset(wires))
        ]

    def covers(self, since: int, until: int, selection: Selection) -> bool:
        for start, end in self.spans(selection):
            if start <= since < end:
                since = end
        return since >= until


def digests(groups: Iterable[Rows]) -> dict[str, str]:
    """A hash of each wire's entries and each box's notes, however they were cut into trains."""
    sources: dict[str, list[Rows]] = defaultdict(list)
    for group in groups:
        sources[f"wire {group.wire}" if group.wire else f"box {group.box}"].append(group)
    return {source: _digest(own) for source, own in sources.items()}


def _digest(groups: list[Rows]) -> str:
    times = np.concatenate([group.origin + group.train.times for group in groups])
    order = times.argsort(kind="stable")
    hasher = hashlib.sha256(times[order].data)
    hasher.update(np.concatenate([group.train.keys for group in groups])[order].data)
    hasher.update(np.concatenate([group.train.values for group in groups])[order].data)
    hasher.update(repr(sorted({(group.event, group.text) for group in groups})).encode())
    return hasher.hexdigest()[:12]
