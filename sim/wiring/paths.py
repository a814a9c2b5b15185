"""How long a signal takes along a path of wires, and the offsets derived from that."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise, product
from typing import Any, Literal, NamedTuple

import networkx as nx

from sim.engine.circuit import Circuit
from sim.engine.ports import ANY
from sim.errors import InputError, suggest
from sim.wiring.graph import members
from sim.wiring.rules import Derived


class Leg(NamedTuple):
    """One wire or box on a path, and the time that a signal spends in it."""

    kind: Literal["wire", "box"]
    name: str
    delay: int


class Paths:
    """A circuit as a graph of wires and ports, in which each leads to those that it can affect."""

    def __init__(self, circuit: Circuit) -> None:
        self.circuit = circuit
        self._routes: dict[tuple[str, ...], list[str]] = {}

    @cached_property
    def graph(self) -> nx.DiGraph:
        """A port is named "Box.port". No wire's name has a dot."""
        graph = nx.DiGraph()
        for name, box in self.circuit.boxes.items():
            for source, target in product(box.cls.inputs(), box.cls.outputs()):
                latency = box.cls.latency(box.settings, source, target)
                if latency is not None:
                    graph.add_edge(f"{name}.{source}", f"{name}.{target}", delay=latency)
        for name, wire in self.circuit.wires.items():
            graph.add_edge(wire.settings.source, name, delay=wire.settings.delay)
            graph.add_edge(name, wire.settings.target, delay=0)
        return graph

    def route(self, named: Sequence[str]) -> list[str]:
        """The wires along a path, with the quickest way from each name to the next filled in."""
        if tuple(named) not in self._routes:
            self._routes[tuple(named)] = self._find(named)
        return self._routes[tuple(named)]

    def legs(self, named: Sequence[str], instead: Mapping[str, Any] = {}) -> list[Leg]:
        """The wires of a path and the boxes between them. `instead` gives boxes other settings."""
        legs, before = [], None
        for name in self.route(named):
            wire = self.circuit.wires[name]
            if before:
                box = self.circuit.boxes[wire.source]
                settings = instead.get(wire.source, box.settings)
                latency = box.cls.latency(settings, before.input, wire.output)
                legs.append(Leg("box", wire.source, latency or 0))
            legs.append(Leg("wire", name, wire.settings.delay))
            before = wire
        return legs

    def zeroed(self, box: str, key: str) -> dict[str, Any]:
        """The `instead` by which a box's key counts as zero."""
        return {box: self.circuit.boxes[box].settings.model_copy(update={key: 0})} if box else {}

    def branches(self, rule: Derived) -> list[Derived]:
        """The rule, and its counterpart by each other wire of an input that waits for them all."""
        route, found = self.route(rule.path), [rule]
        for place, name in enumerate(route):
            wire = self.circuit.wires[name]
            if wire.input in self.circuit.boxes[wire.target].cls.gathers:
                for other in self.graph.predecessors(wire.settings.target):
                    if other != name and (way := self._alike(route[: place + 1], other)):
                        path = [*way, *route[place + 1 :]]
                        self._routes[tuple(path)] = path
                        setting = self._counterpart(rule.setting, route, path)
                        found.append(rule.model_copy(update={"path": path, "setting": setting}))
        return found

    def straggle(self, rule: Derived, box: str) -> int:
        """How much longer than by its own path a rule takes by the slowest branch into a box."""
        if all(self.circuit.wires[name].target != box for name in self.route(rule.path)):
            return 0
        return max(map(self.span, self.branches(rule))) - self.span(rule)

    def span(self, rule: Derived, box: str = "", key: str = "") -> int:
        """What a rule comes to before any floor. A box's own key counts as zero on the paths."""
        instead = self.zeroed(box, key)
        added = sum(leg.delay for leg in self.legs(rule.path, instead))
        taken_off = sum(leg.delay for leg in self.legs(rule.minus, instead))
        return self.start(rule) + added + rule.jitter * self.jitter(rule) - taken_off

    def derive(self, rule: Derived, box: str = "", key: str = "") -> int:
        """The duration that a rule gives, for a box's key if one is named."""
        span = self.span(rule, box, key)
        return span if rule.at_least is None and not box else max(span, rule.at_least or 0)

    def start(self, rule: Derived) -> int:
        """The part of a rule that comes from its `setting`."""
        value = self.setting(rule.setting) if rule.setting else 0
        if type(value) is not int:
            raise InputError(f'"{rule.setting}" is not a duration. Name one, as "Box.key".')
        return value if rule.share == 1 else int(value * rule.share)

    def jitter(self, rule: Derived) -> int:
        """The most by which an entry can be late along a rule's path."""
        return sum(self.circuit.wires[name].settings.jitter for name in self.route(rule.path))

    def setting(self, name: str) -> Any:
        box, _, key = name.partition(".")
        boxes = self.circuit.boxes
        if box not in boxes:
            raise InputError(f'it names "{name}", but there is no such box. {suggest(box, boxes)}')
        if not hasattr(boxes[box].settings, key):
            hint = suggest(key, boxes[box].settings.names())
            raise InputError(f'it names "{name}", but {box} has no such setting. {hint}')
        return getattr(boxes[box].settings, key)

    def _crossings(self, route: Sequence[str]) -> dict[str, tuple[str, str]]:
        """The input and output by which a route crosses each box."""
        wires = [self.circuit.wires[name] for name in route]
        return {first.target: (first.input, then.output) for first, then in pairwise(wires)}

    def _alike(self, route: list[str], last: str) -> list[str]:
        """A way to the wire `last` that leaves `route` as late as it can.

        If possible it crosses boxes only by the ports that the route uses, or by relays.
        """
        wires, boxes = self.circuit.wires, self.circuit.boxes
        used = {(wires[first].input, wires[then].output) for first, then in pairwise(route)}

        def like(output: str, inlet: str, edge: dict[str, int]) -> int | None:
            if "." in output and "." in inlet:
                box, _, port = inlet.partition(".")
                relays = boxes[box].cls.inputs()[port].signal is ANY
                if not relays and (port, output.partition(".")[2]) not in used:
                    return None
            return edge["delay"]

        for weight in like, "delay":
            ways = nx.single_source_dijkstra_path(self.graph.reverse(False), last, weight=weight)
            for place, name in reversed(list(enumerate(route))):
                if way := ways.get(wires[name].settings.source):
                    return [*route[:place], *(node for node in reversed(way) if node in wires)]
        return []

    def _counterpart(self, setting: str, route: list[str], other: list[str]) -> str:
        """The same setting of the box that another route crosses in place of the one named."""
        box, _, key = setting.partition(".")
        old, new = self._crossings(route), self._crossings(other)
        for name in new if box in old and box not in new else ():
            if new[name] == old[box] and hasattr(self.circuit.boxes[name].settings, key):
                return f"{name}.{key}"
        return setting

    def _find(self, named: Sequence[str]) -> list[str]:
        nodes = [self._node(name) for name in named]
        passed = nodes[:1]
        for first, second in pairwise(nodes):
            try:
                passed += nx.shortest_path(self.graph, first, second, weight="delay")[1:]
            except nx.NetworkXNoPath:
                raise InputError(
                    f'nothing leads from "{first}" to "{second}". Mend the path.'
                ) from None
        route = [node for node in passed if node in self.circuit.wires]
        if named and not route:
            raise InputError(f'its path from "{named[0]}" has no wire in it. Name one.')
        return route

    def _node(self, name: str) -> str:
        """A port of a bank of boxes stands for that of the first."""
        if name in self.graph:
            return name
        box, _, port = name.partition(".")
        for member in members(box, self.circuit.boxes)[:1]:
            if f"{member}.{port}" in self.graph:
                return f"{member}.{port}"
        hint = suggest(name, [node for node in self.graph if ("." in node) == bool(port)])
        raise InputError(f'its path names "{name}", which is not a wire or a port. {hint}')
