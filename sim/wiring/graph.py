"""The wiring as a networkx graph, to and from the tables of a wiring file."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

import networkx as nx
from pydantic import Field

from sim.errors import InputError, suggest
from sim.settings import Settings
from sim.wiring.document import copied
from sim.wiring.document import natural as natural
from sim.wiring.rules import Check

MOST_BOXES, MOST_WIRES = 5_000, 50_000


class WiringFile(Settings):
    """The top level of a wiring file, apart from `extends`."""

    name: str = Field("", description="The wiring's name; by default its file's.")
    description: str = Field("", description="One line for `neurosvm list`.")
    model: str = Field(description="The model family that reads the scenario and judges the run.")
    boxes: dict[str, dict[str, Any]] = Field(description="The boxes, by name.")
    wires: dict[str, dict[str, Any]] = Field({}, description="The wires, by name.")
    checks: dict[str, dict[str, Any]] = Field({}, description="What `neurosvm check` works out.")


class Wiring(nx.MultiDiGraph):  # type: ignore[misc]
    """Boxes are nodes and wires are edges, keyed by name. Attributes are as files write them.

    An edge names its two ports in `output` and `input`; the graph holds `name`, `model` and
    `checks`.
    """

    @classmethod
    def from_table(cls, table: Mapping[str, Any]) -> "Wiring":
        file = WiringFile.parse(copied(table))
        if len(file.boxes) > MOST_BOXES or len(file.wires) > MOST_WIRES:
            raise InputError(f"the limit is {MOST_BOXES} boxes and {MOST_WIRES} wires.", "boxes")
        wiring = cls(name=file.name, description=file.description, model=file.model)
        wiring.graph["checks"] = dict(_kept(file.checks, "checks", "time"))
        for name, check in wiring.graph["checks"].items():
            Check.parse(check, f"checks.{name}")
        for name, box in _kept(file.boxes, "boxes", "type"):
            wiring.add_nodes_from([(name, box)])
        removed = file.boxes.keys() - set(wiring)
        for name, wire in _kept(file.wires, "wires", "from"):
            for key in sorted(wire.keys() & {"output", "input"}):
                problem = 'unknown key. Name the port in `from` or `to`, as "Box.port".'
                raise InputError(problem, f"wires.{name}.{key}")
            source, wire["output"] = _end(wire.pop("from", None), f"wires.{name}.from", file.boxes)
            target, wire["input"] = _end(wire.pop("to", None), f"wires.{name}.to", file.boxes)
            if removed.isdisjoint((source, target)):
                wiring.add_edges_from([(source, target, name, wire)])
        return wiring

    def table(self) -> dict[str, Any]:
        """The wiring file that gives this graph."""
        wires = {}
        for source, target, name, attributes in self.edges(keys=True, data=True):
            wire = dict(attributes)
            if not isinstance(name, str) or name in wires or not {"output", "input"} <= set(wire):
                raise InputError(
                    f"the edge from {source} to {target} needs a name of its own and two ports. "
                    'Add it with add_edge(source, target, key="NAME", output=..., input=...).',
                    f"wires.{name}",
                )
            ends = {"from": f"{source}.{wire.pop('output')}", "to": f"{target}.{wire.pop('input')}"}
            wires[name] = ends | wire
        table = {key: self.graph[key] for key in WiringFile.names() if key in self.graph}
        table |= {"boxes": dict(self.nodes(data=True)), "wires": wires}
        table["checks"] = table.pop("checks", {})
        return copied(table)  # type: ignore[no-any-return]

    def wire(self, name: str) -> dict[str, Any]:
        """The attributes of the wire of this name, to read or change."""
        wires = {key: attributes for *_, key, attributes in self.edges(keys=True, data=True)}
        if name not in wires:
            raise InputError(f"there is no such wire. {suggest(name, wires)}", f"wires.{name}")
        return wires[name]  # type: ignore[no-any-return]

    def _repr_svg_(self) -> str:
        from sim.wiring.drawing import draw

        return draw(self)


def members(name: str, known: Collection[str]) -> list[str]:
    """The box or wire of this name, or else those of its bank: "K[0]", "K[1]" and so on."""
    if name in known:
        return [name]
    return [each for each in known if re.fullmatch(rf"{re.escape(name)}\[\d+\]", each)]


def _kept(
    tables: dict[str, dict[str, Any]], section: str, needed: str
) -> Iterator[tuple[str, dict[str, Any]]]:
    """The tables that are not removed, in an order that owes nothing to the file's."""
    known = [name for name, table in tables.items() if needed in table]
    for name in sorted(tables, key=natural):
        table, key = dict(tables[name]), f"{section}.{name}"
        if "." in name or not name:
            raise InputError("a name cannot be empty or have a dot in it. Rename it.", key)
        if needed not in table:
            problem = f"there is none of this name to change, and a new one needs `{needed}`."
            raise InputError(f"{problem} {suggest(name, known)}", key)
        remove = table.pop("remove", False)
        if not isinstance(remove, bool):
            raise InputError("write true or false, without quotes.", f"{key}.remove")
        if not remove:
            yield name, table


def _end(written: object, key: str, boxes: Mapping[str, Any]) -> tuple[str, str]:
    if not isinstance(written, str) or "." not in written:
        raise InputError('it must name a box and its port. Write it as "Box.port".', key)
    box, _, port = written.partition(".")
    if box not in boxes:
        raise InputError(f'there is no box "{box}". {suggest(box, boxes)}', key)
    return box, port
