"""Growing a wiring for two classes into a bank for many (2010, section V)."""

from collections.abc import Mapping

import networkx as nx

import sim
from components.queuing.cqm import CQM
from components.svm.patterns import Pairing
from components.thalamus.rm import RM
from components.world import signals
from components.world.hobs import HOBS
from components.world.memory import Memory
from components.world.sensors import Sensors

Renaming = dict[str, str]


def expand(wiring: sim.Wiring, circuit: sim.Circuit, classes: int, pairings: list[Pairing]) -> None:
    """Copy the memories and their circuits, unless the wiring has as many as it needs.

    There is a CQM with its Kernel for each class, or an OM with its CL for each pairing.
    """
    memories = [name for name, box in circuit.boxes.items() if issubclass(box.cls, Memory)]
    queues = all(issubclass(circuit.boxes[name].cls, CQM) for name in memories)
    needed = classes if queues else len(pairings)
    if len(memories) == needed:
        return
    if len(memories) != (2 if queues else 1):
        problem = f"it has {len(memories)} memories, and {classes} classes need {needed}."
        raise sim.InputError(f"{problem} Use a wiring for two classes.", "wiring")
    copies: list[Renaming] = []
    for memory in memories:
        group = _queue_circuit(memory, circuit) if queues else _recogniser(memory, circuit)
        copies += [{box: _member(box, n) for box in sorted(group)} for n in range(needed)]
    _copy(wiring, copies, needed)
    for label in range(needed if queues else 0):
        wiring.nodes[_member(memories[0], label)]["holds"] = label


def _member(box: str, number: int) -> str:
    return f"{box.rstrip('+-')}[{number}]"


def _queue_circuit(memory: str, circuit: sim.Circuit) -> set[str]:
    """A CQM, its Kernel, and any relays on the loop between them."""
    loop = nx.DiGraph()
    for wire in circuit.wires.values():
        signal = circuit.boxes[wire.source].cls.outputs()[wire.output].signal
        if signal in (signals.PROGRAMME, signals.FEEDBACK, sim.ANY):
            loop.add_edge(wire.source, wire.target)
    return {memory} | (nx.descendants(loop, memory) & nx.ancestors(loop, memory))  # type: ignore[no-any-return]


def _recogniser(memory: str, circuit: sim.Circuit) -> set[str]:
    """All that is wired to an OM other than through the senses, the relay matrix or HOBS."""
    graph = nx.Graph([(wire.source, wire.target) for wire in circuit.wires.values()])
    shared = [n for n, box in circuit.boxes.items() if issubclass(box.cls, Sensors | RM | HOBS)]
    graph.remove_nodes_from(shared)
    return set(nx.node_connected_component(graph, memory))


def _copy(wiring: sim.Wiring, copies: list[Renaming], each: int) -> None:
    """Two wires that come to join the same ports are one. Paths follow the first copy."""
    edges = list(wiring.edges(keys=True, data=True))
    joined: dict[tuple[str, ...], str] = {}
    renamed: Renaming = {}
    for place, copy in enumerate(copies):
        for old, new in copy.items():
            if new not in wiring:
                wiring.add_nodes_from([(new, dict(wiring.nodes[old]))])
        for source, target, name, wire in edges:
            if source in copy or target in copy:
                ends = copy.get(source, source), copy.get(target, target)
                ports = (*ends, wire["output"], wire["input"])
                if ports not in joined:
                    joined[ports] = f"{name}[{place % each}]"
                    wiring.add_edges_from([(*ends, joined[ports], dict(wire))])
                renamed.setdefault(name, joined[ports])
    boxes = {old: new for copy in reversed(copies) for old, new in copy.items()}
    wiring.remove_nodes_from(boxes)
    for _, box in wiring.nodes(data=True):
        box |= {
            key: _follow(rule, renamed, boxes)
            for key, rule in box.items()
            if isinstance(rule, dict)
        }
    if checks := wiring.graph.get("checks"):
        wiring.graph["checks"] = {
            name: _follow(rule, renamed, boxes) for name, rule in checks.items()
        }


def _follow(rule: Mapping[str, object], wires: Renaming, boxes: Renaming) -> dict[str, object]:
    """A derived duration, with the new names of its wires and boxes."""
    followed = dict(rule)
    for key, value in rule.items():
        if isinstance(value, dict):
            followed[key] = _follow(value, wires, boxes)
        elif isinstance(value, list):
            followed[key] = [wires.get(name, name) for name in value]
        elif key == "setting":
            box, _, setting = str(value).partition(".")
            followed[key] = f"{boxes.get(box, box)}.{setting}"
    return followed
