"""Growing a wiring for two classes into a bank for many (2010, section V).

Each memory's wires to the boxes that all share carry its place in the bank as their `channel`.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

import networkx as nx

import sim
from components.world.memory import Memory
from components.world.roles import Part, boxes_of
from components.world.signals import PATTERN

Renaming = dict[str, str]


def expand(wiring: sim.Wiring, circuit: sim.Circuit, classes: int) -> None:
    """Copy the memories and their circuits, unless the wiring has as many as it needs."""
    kinds = boxes_of(circuit, Memory)
    kind = next(iter(kinds.values()))
    bank = kind.bank(classes)
    if len(kinds) not in (len(bank), len(kind.bank(2))):
        problem = f"it has {len(kinds)} memories, and {classes} classes need {len(bank)}."
        raise sim.InputError(f"{problem} Use a wiring for two classes.", "wiring")
    own = bank if len(kinds) == len(bank) else kind.bank(2)
    memories = _in_order(wiring, list(kinds), own)
    if classes == 2:
        return
    groups = [(_queue if kind.biased else _recogniser)(memory, circuit) for memory in memories]
    if own is bank:
        _number_wires(wiring, [set(group) for group in groups])
        return
    twins = _twins(wiring, circuit, groups, set(bank[0]))
    places = range(len(bank))
    _copy(wiring, [[{b: _member(twins[b], n) for b in group} for n in places] for group in groups])
    for place, settings in enumerate(bank):
        wiring.nodes[_member(memories[0], place)].update(settings)


def check_channels(circuit: sim.Circuit, classes: int) -> None:
    """Refuse channels that no memory has, and wires that converge where they cannot be merged."""
    count = len(next(iter(boxes_of(circuit, Memory).values())).bank(classes))
    into = defaultdict(list)
    for name, wire in circuit.wires.items():
        if (wire.settings.channel or 0) >= count:
            problem = f"there are {count} memories, counted from 0. Give one of their places."
            raise sim.InputError(problem, f"wires.{name}.channel")
        into[wire.target, wire.input].append(name)
    for box, part in boxes_of(circuit, Part).items():
        for port in part.unmixed:
            channels = Counter(circuit.wires[name].settings.channel for name in into[box, port])
            if channels not in (Counter([None]), Counter(range(count))):
                wires = ", ".join(f'"{name}"' for name in into[box, port][:6])
                problem = "it locks on one memory at a time, so it takes one wire, or one on each"
                problem += f" `channel` from 0 to {count - 1}. It has {wires}."
                raise sim.InputError(problem, f"boxes.{box}.{port}")


def _in_order(wiring: sim.Wiring, memories: list[str], bank: list[dict[str, Any]]) -> list[str]:
    """The memories by their places in the bank. If none says what it keeps, they are told."""
    if not any(key in wiring.nodes[name] for name in memories for key in bank[0]):
        for name, settings in zip(memories, bank, strict=True):
            wiring.nodes[name].update(settings)
    said = {repr({key: wiring.nodes[name].get(key) for key in bank[0]}): name for name in memories}
    for settings in bank:
        if repr(settings) not in said:
            wanted = ", ".join(f"{key} = {value}" for key, value in settings.items())
            raise sim.InputError(f"no memory has {wanted}. Give each its own.", "boxes")
    return [said[repr(settings)] for settings in bank]


def _member(box: str, number: int) -> str:
    return f"{box.rstrip('+-')}[{number}]"


def _queue(memory: str, circuit: sim.Circuit) -> dict[str, tuple[str, ...]]:
    """The memory of one class and all that can listen to it alone, with the ports on the way."""
    found: dict[str, tuple[str, ...]] = {memory: ()}
    waiting = [memory]
    for box in waiting:
        for wire in circuit.wires.values():
            if wire.source == box and wire.target not in found:
                inlet = circuit.boxes[wire.target].cls.inputs()[wire.input]
                if not isinstance(inlet, sim.Inputs):
                    found[wire.target] = (*found[box], wire.output, wire.input)
                    waiting.append(wire.target)
    return found


def _recogniser(memory: str, circuit: sim.Circuit) -> dict[str, tuple[str, ...]]:
    """All that is wired to a pairing's memory, short of the sensory path, HOBS and electrodes."""
    graph = nx.Graph([(wire.source, wire.target) for wire in circuit.wires.values()])
    for name, box in circuit.boxes.items():
        sent = {output.signal for output in box.cls.outputs().values()}
        sensory = sent & {PATTERN, sim.SPIKES}
        if name in graph and (sensory or not sent or name in circuit.directors):
            graph.remove_node(name)
    return dict.fromkeys(sorted(nx.node_connected_component(graph, memory)), ())


def _number_wires(wiring: sim.Wiring, groups: list[set[str]]) -> None:
    owners = Counter(box for group in groups for box in group)
    for place, group in enumerate(groups):
        for _, target, wire in wiring.out_edges([b for b in group if owners[b] == 1], data=True):
            if owners[target] != 1:
                wire.setdefault("channel", place)


def _twins(
    wiring: sim.Wiring,
    circuit: sim.Circuit,
    groups: list[dict[str, tuple[str, ...]]],
    own: set[str],
) -> Renaming:
    """A class is on either side by turns, so a negative box becomes one with its positive twin."""
    positive, negative = groups[0], groups[1] if len(groups) > 1 else {}
    twins, free = {box: box for group in groups for box in group}, dict(positive)
    for name, wire in circuit.wires.items():
        ends = {wire.source, wire.target}
        if ends & positive.keys() and ends & negative.keys():
            problem = "it joins the two sides, which a bank for many classes does not have."
            raise sim.InputError(f"{problem} Remove it, or write the bank out.", f"wires.{name}")
    for box, way in negative.items():
        alike = [each for each in free if free[each] == way]
        if twin := min(alike, key=lambda each: _member(each, 0) != _member(box, 0), default=None):
            _check_alike("boxes", twin, box, wiring.nodes[twin], wiring.nodes[box], own)
            twins[box] = twin
            del free[twin]
    return twins


def _check_alike(
    kind: str, first: str, second: str, one: Mapping[str, Any], other: Mapping[str, Any], own: Any
) -> None:
    """What only the positive side sets holds for every class. Nothing that is set is dropped."""
    for key in sorted(other.keys() - {"region", "kind", *own}):
        if one.get(key) != other[key]:
            problem = f"it differs from that of {first}, but in a bank for many classes the two are"
            problem += " one. Make them alike, or write the bank out."
            raise sim.InputError(problem, f"{kind}.{second}.{key}")


def _copy(wiring: sim.Wiring, sides: list[list[Renaming]]) -> None:
    """Wires of both sides that come to join the same ports are one. Paths follow the first copy."""
    edges = list(wiring.edges(keys=True, data=True))
    joined: dict[tuple[Any, ...], tuple[str, str, dict[str, Any]]] = {}
    renamed: Renaming = {}
    for copies in sides:
        for place, copy in enumerate(copies):
            for old, new in copy.items():
                if new not in wiring:
                    wiring.add_nodes_from([(new, dict(wiring.nodes[old]))])
            parallel: Counter[tuple[str, ...]] = Counter()
            for source, target, name, wire in edges:
                if source in copy or target in copy:
                    ends = copy.get(source, source), copy.get(target, target)
                    parallel[ports := (*ends, wire["output"], wire["input"])] += 1
                    if (slot := (ports, parallel[ports])) not in joined:
                        joined[slot] = name, f"{name}[{place}]", wire
                        channel = {} if target in copy else {"channel": place}
                        wiring.add_edges_from([(*ends, joined[slot][1], wire | channel)])
                    first, new, its = joined[slot]
                    _check_alike("wires", first, name, _timing(its), _timing(wire), ())
                    renamed.setdefault(name, new)
    boxes = {old: new for copies in sides for old, new in copies[0].items()}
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


def _timing(wire: Mapping[str, Any]) -> dict[str, Any]:
    times = {key: sim.parse_duration(wire[key]) for key in ("delay", "jitter") if key in wire}
    return times | {key: wire[key] for key in wire.keys() & {"loss"}}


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
