"""How long a signal takes along a path of wires, and the offsets derived from that."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import networkx as nx
from pydantic import Field

from sim.engine.circuit import Circuit
from sim.errors import InputError, suggest
from sim.settings import Settings


class Derived(Settings):
    """A duration that the wiring decides: `setting` plus `path` less `minus`, but not below zero."""

    setting: str = Field("", description='Another duration to start from, as "Box.key".')
    path: list[str] = Field([], description="Wires along a path whose delay is added.")
    minus: list[str] = Field([], description="Wires along a path whose delay is taken off.")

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

    def delay(self, named: Sequence[str]) -> int:
        """The time from entering the first wire to leaving the last."""
        route = self.route(named)
        if not route:
            return 0
        onward: int = nx.path_weight(self.graph, route, "delay")
        return self.circuit.wires[route[0]].settings.delay + onward

    def derive(self, derived: Derived) -> int:
        start: object = 0
        if derived.setting:
            box, _, key = derived.setting.partition(".")
            if box in self.circuit.boxes:
                start = getattr(self.circuit.boxes[box].settings, key, None)
            if box not in self.circuit.boxes or type(start) is not int:
                problem = f'"{derived.setting}" is not the duration of a box.'
                raise InputError(f'{problem} Write it as "Box.key".')
        assert isinstance(start, int)
        return max(0, start + self.delay(derived.path) - self.delay(derived.minus))
