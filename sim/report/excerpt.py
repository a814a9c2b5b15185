"""Short stretches of a run with every event in them, for figures that show single messages."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from sim.engine.circuit import Circuit
from sim.engine.time import MS, SECOND
from sim.engine.train import Ints
from sim.trace.events import Events, by_source
from sim.trace.traffic import Traffic

LONGEST = 60 * SECOND
LEAD = 500 * MS
"""How far an excerpt looks back, within its phase, for the levels that hold at its start."""
MOST_PHASES = 6


@dataclass(frozen=True, eq=False)
class Excerpt:
    """The events with `start <= time < end`, and the circuit in force at the start."""

    name: str
    start: int
    end: int
    circuit: Circuit
    table: Any
    """The events as an Arrow table, which may begin earlier."""

    def messages(self, wire: str) -> Events:
        """What a wire delivered, after the entry that it held at the start if it is a level."""
        found = self._events[self._rows.get(f"wire {wire}", slice(0))]
        first = int(found.time.searchsorted(self.start))
        return found[max(first - self.circuit.wires[wire].level, 0) :]

    def notes(self, box: str) -> Events:
        """What a box noted."""
        found = self._events[self._rows.get(f"box {box}", slice(0))]
        return found[found.time >= self.start]

    def traffic(self) -> Traffic:
        """As far as arrivals tell it: each entry is taken to have left one delay before."""
        circuit, traffic = self.circuit, Traffic(self.start, self.end, [(self.start, self.circuit)])
        traffic.notes = {box: self.notes(box) for box in circuit.boxes}
        for name in sorted(circuit.wires, key=lambda name: name not in circuit.faulty):
            wire, came = circuit.wires[name], self.messages(name)
            sent = replace(came, time=came.time - wire.settings.delay)
            traffic.events[wire.source, wire.output] = sent
        return traffic

    @cached_property
    def _events(self) -> Events:
        return Events.of(self.table)

    @cached_property
    def _rows(self) -> dict[str, Ints]:
        return by_source(self.table)


def some_phases(phases: Mapping[str, Mapping[str, Any]]) -> list[str]:
    """The phases worth showing, in order: the first and last of each kind, then the earliest."""
    last = {phase["do"]: name for name, phase in phases.items()}
    first = {phase["do"]: name for name, phase in reversed(list(phases.items()))}
    chosen = list(dict.fromkeys([*first.values(), *last.values(), *phases]))[:MOST_PHASES]
    return [name for name in phases if name in chosen]
