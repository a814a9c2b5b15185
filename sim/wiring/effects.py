"""The boxes and wires that can have no effect on a run, as far as the graph shows."""

from collections.abc import Iterator
from typing import NamedTuple

import networkx as nx

from sim.engine.circuit import Circuit
from sim.wiring.paths import Paths


class Idle(NamedTuple):
    """Why a wire is without effect. One that feeds only observers is `meant` to be."""

    reason: str
    meant: bool = False


def unreachable(circuit: Circuit) -> list[str]:
    """The boxes that no chain of wires leads to from the director."""
    graph = nx.DiGraph([(wire.source, wire.target) for wire in circuit.wires.values()])
    graph.add_node(director := circuit.directors[0])
    reached = {director, *nx.descendants(graph, director)}
    return [name for name in circuit.boxes if name not in reached]


def unheard(circuit: Circuit) -> list[str]:
    """The boxes that have outputs, none of which is wired."""
    heard = {wire.source for wire in circuit.wires.values()}
    return [name for name, box in circuit.boxes.items() if box.cls.outputs() and name not in heard]


def idle_wires(circuit: Circuit) -> dict[str, Idle]:
    """The wires that never carry anything, or from which nothing can reach the director.

    Inside a box, an input leads to the outputs for which its `latency` is not None.
    """
    director, graph = circuit.directors[0], Paths(circuit).graph
    observers = [name for name, box in circuit.boxes.items() if not box.cls.outputs()]
    observed = _leading_to(graph, circuit, observers) - _leading_to(graph, circuit, [director])
    idle = {name: Idle(reason, name in observed) for name, reason in _mute(circuit)}
    graph.remove_nodes_from(idle)
    deciding = _leading_to(graph, circuit, [director])
    for name, wire in circuit.wires.items():
        if name in idle or name in deciding:
            continue
        if name in observed:
            idle[name] = Idle("it is only observed", meant=True)
        elif graph.out_degree(wire.settings.target):
            idle[name] = Idle(f"nothing leads from {wire.settings.target} to {director}")
        else:
            idle[name] = Idle(f"{wire.settings.target} acts on no output")
    return {name: idle[name] for name in circuit.wires if name in idle}


def _mute(circuit: Circuit) -> Iterator[tuple[str, str]]:
    """The wires that bring their receivers nothing, each with the reason."""
    undriven = {f"{name}.{port}" for name in circuit.boxes for port in _undriven(circuit, name)}
    first: dict[tuple[object, ...], str] = {}
    for name, wire in sorted(circuit.wires.items(), key=lambda each: each[1].settings.delay):
        ends = wire.settings.source, wire.settings.target, wire.settings.channel
        if wire.settings.loss == 1:
            yield name, "every entry is lost"
        elif wire.settings.source in undriven:
            yield name, f"{wire.source} never drives {wire.settings.source}"
        elif ends in first:
            yield name, f"it only repeats {first[ends]}"
        elif wire.input in circuit.boxes[wire.target].cls.merges and name not in circuit.faulty:
            first[ends] = name


def _undriven(circuit: Circuit, name: str) -> list[str]:
    """The outputs that no input acts on, of a box that does not act by itself."""
    cls, settings = circuit.boxes[name].cls, circuit.boxes[name].settings
    if not cls.inputs() or cls.is_generator or name in circuit.directors:
        return []
    return [
        output
        for output in cls.outputs()
        if all(cls.latency(settings, inlet, output) is None for inlet in cls.inputs())
    ]


def _leading_to(graph: nx.DiGraph, circuit: Circuit, boxes: list[str]) -> set[str]:
    ends = [wire.settings.target for wire in circuit.wires.values() if wire.target in boxes]
    return {node for layer in nx.bfs_layers(graph.reverse(False), ends) for node in layer}
