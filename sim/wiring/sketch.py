"""What a picture of a wiring shows: banks folded, and boxes in order by region."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf

import networkx as nx

from sim.engine.circuit import WireSettings
from sim.engine.time import format_duration, parse_duration
from sim.wiring.document import natural

MOST_BOXES, MOST_LINKS = 60, 400

_MEMBER = re.compile(r"\[\d+\]$")
_DISTANCE = {"driving": 1.0, "training": 1.4, "modulatory": 1.8}
"""Driving wires count as the shortest, so the boxes fall in the order of the main path."""


@dataclass
class Node:
    """A box, or a bank of boxes whose names differ only by a number in brackets."""

    name: str
    type: str
    region: str
    count: int = 0

    @property
    def label(self) -> str:
        return _counted(self.name, self.count)

    @property
    def kind(self) -> str:
        """The type, unless the name tells it."""
        return "" if self.name.startswith(self.type) else self.type


@dataclass
class Link:
    """A wire, or a bank of wires."""

    name: str
    source: str
    output: str
    target: str
    input: str
    kind: str
    delays: list[str] = field(default_factory=list)

    @property
    def label(self) -> str:
        return _counted(self.name, len(self.delays))

    @property
    def span(self) -> str:
        """The delay, or the least and the most of a bank's."""
        with suppress(ValueError):
            ends = sorted(map(parse_duration, self.delays))
            return "–".join(map(format_duration, dict.fromkeys([ends[0], ends[-1]])))
        return self.delay

    @property
    def delay(self) -> str:
        return ", ".join(dict.fromkeys(self.delays))


def fold(wiring: nx.MultiDiGraph) -> tuple[list[Node], list[Link]]:
    """The boxes by region, from the senses onward, and the wires in the order of their sources."""
    boxes = _banks(list(wiring))
    nodes: dict[str, Node] = {}
    for name, box in wiring.nodes(data=True):
        node = Node(boxes[name], str(box.get("type", "")), str(box.get("region", "")))
        nodes.setdefault(node.name, node).count += 1
    wires = _banks([name for *_, name in wiring.edges(keys=True)])
    usual = format_duration(WireSettings.model_fields["delay"].default)
    links: dict[tuple[str, ...], Link] = {}
    for source, target, name, wire in wiring.edges(keys=True, data=True):
        ends = boxes[source], str(wire.get("output", "")), boxes[target], str(wire.get("input", ""))
        link = Link(wires[name], *ends, str(wire.get("kind", "driving")))
        links.setdefault((link.name, *ends), link).delays.append(str(wire.get("delay", usual)))
    ordered = _order(list(nodes.values()), list(links.values()))
    place = {node.name: index for index, node in enumerate(ordered)}
    return ordered, sorted(
        links.values(), key=lambda link: (place[link.source], natural(link.name), link.target)
    )


def _banks(names: list[str]) -> dict[str, str]:
    """The name that each is shown under."""
    stems = {name: _MEMBER.sub("[]", str(name)) for name in names}
    sizes = Counter(stems.values())
    return {name: stem if sizes[stem] > 1 else str(name) for name, stem in stems.items()}


def _counted(name: str, count: int) -> str:
    return f"{name.removesuffix('[]')} ×{count}" if count > 1 else name


def _order(nodes: list[Node], links: list[Link]) -> list[Node]:
    nodes = sorted(nodes, key=lambda node: natural(node.name))
    graph, driving = nx.MultiDiGraph(), nx.DiGraph()
    for each in graph, driving:
        each.add_nodes_from(node.name for node in nodes)
    for link in links:
        graph.add_edge(link.source, link.target, weight=_DISTANCE.get(link.kind, 1.0))
        if link.kind == "driving":
            driving.add_edge(link.source, link.target)
    undriven = [name for name in driving if not driving.in_degree(name)] or list(driving)
    if not undriven:
        return []
    first = max(undriven[:MOST_BOXES], key=lambda name: len(nx.descendants(driving, name)))
    distance = nx.single_source_dijkstra_path_length(graph, first)
    nodes.sort(key=lambda node: distance.get(node.name, inf))
    regions = {region: i for i, region in enumerate(dict.fromkeys(n.region for n in nodes))}
    return sorted(nodes, key=lambda node: regions[node.region])
