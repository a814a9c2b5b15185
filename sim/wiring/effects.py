"""The boxes and wires that can have no effect on a run, as far as the graph shows."""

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
    undriven = {f"{name}.{port}" for name in circuit.boxes for port in _undriven(circuit, name)}
    idle = {}
    for name, wire in circuit.wires.items():
        if wire.settings.loss == 1:
            idle[name] = Idle("every entry is lost")
        elif wire.settings.source in undriven:
            idle[name] = Idle(f"{wire.source} never drives {wire.settings.source}")
    graph.remove_nodes_from(idle)
    observers = [name for name, box in circuit.boxes.items() if not box.cls.outputs()]
    deciding, observed = (_leading_to(graph, circuit, boxes) for boxes in ([director], observers))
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
