"""How long a signal takes along a path of wires, and the offsets derived from that."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import networkx as nx
from pydantic import Field

from sim.engine.circuit import Circuit
from sim.engine.time import Duration
from sim.errors import InputError, suggest
from sim.settings import Settings


class Derived(Settings):
    """A duration that the wiring decides: `setting` plus `path` less `minus`."""

    setting: str = Field("", description='Another duration to start from, as "Box.key".')
    path: list[str] = Field([], description="Wires along a path whose delay is added.")
    minus: list[str] = Field([], description="Wires along a path whose delay is taken off.")
    at_least: Duration = Field(0, description="The least that it may come to.")

    def __str__(self) -> str:
        added = " + ".join(filter(None, [self.setting, " → ".join(self.path)]))
        return f"{added} less {' → '.join(self.minus)}" if self.minus else added


class Paths:
    """The wires of a circuit as a graph, in which one leads to the next through a box."""

    def __init__(self, circuit: Circuit) -> None:
        self.circuit = circuit

    @cached_property
    def graph(self) -> nx.DiGraph:
        """An edge's `delay` is the box's latency plus the next wire's delay."""
        graph, wires = nx.DiGraph(), self.circuit.wires
        graph.add_nodes_from(wires)
        leaving: dict[str, list[str]] = {name: [] for name in self.circuit.boxes}
        for name, wire in wires.items():
            leaving[wire.source].append(name)
        for name, wire in wires.items():
            box = self.circuit.boxes[wire.target]
            for onward in leaving[wire.target]:
                latency = box.cls.latency(box.settings, wire.input, wires[onward].output)
                if latency is not None:
                    graph.add_edge(name, onward, delay=latency + wires[onward].settings.delay)
        return graph

    def route(self, named: Sequence[str]) -> list[str]:
        """The named wires, with the quickest way from each to the next filled in."""
        for name in named:
            if name not in self.circuit.wires:
                hint = suggest(name, self.circuit.wires)
                raise InputError(f'its path names "{name}", which is not a wire. {hint}')
        route = list(named[:1])
        for first, second in pairwise(named):
            try:
                route += nx.shortest_path(self.graph, first, second, weight="delay")[1:]
            except nx.NetworkXNoPath:
                problem = f'nothing leads from wire "{first}" to wire "{second}".'
                raise InputError(f"{problem} Mend the path, or give a duration.") from None
        return route

    def delay(self, named: Sequence[str], instead: Mapping[str, Any] = {}) -> int:
        """The time from entering the first wire to leaving the last.

        `instead` gives some boxes on the way other settings.
        """
        wires = [self.circuit.wires[name] for name in self.route(named)]
        total = sum(wire.settings.delay for wire in wires)
        for before, after in pairwise(wires):
            box = self.circuit.boxes[before.target]
            settings = instead.get(before.target, box.settings)
            total += box.cls.latency(settings, before.input, after.output) or 0
        return total

    def derive(self, derived: Derived, box: str = "", key: str = "") -> int:
        """The duration. If it is for a box's key, that key counts as zero on the paths."""
        instead = {box: self.circuit.boxes[box].settings.model_copy(update={key: 0})} if box else {}
        difference = self.delay(derived.path, instead) - self.delay(derived.minus, instead)
        return max(derived.at_least, self._setting(derived.setting) + difference)

    def _setting(self, name: str) -> int:
        box, _, key = name.partition(".")
        plan = self.circuit.boxes.get(box)
        value = getattr(plan.settings, key, None) if plan else None
        if name and type(value) is not int:
            raise InputError(f'"{name}" is not the duration of a box. Write it as "Box.key".')
        return value or 0
