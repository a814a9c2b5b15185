"""Reading a wiring from a bundled name, a file, a table or a graph."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import networkx as nx

from sim.errors import InputError
from sim.wiring.document import LONGEST_CHAIN, Document, Origin, extended, locate, read
from sim.wiring.graph import WiringFile
from sim.wiring.graphml import from_networkx, read_graphml
from sim.wiring.rules import Derived, offset_check

Tables = dict[str, dict[str, Any]]

SECTIONS = ("boxes", "wires", "checks")
"""The parts of a wiring that a scenario can change."""


def open_wiring(source: Any, bundled: Mapping[str, Path], named_in: Origin | None) -> Document:
    """A wiring's table, laid over those that it extends."""
    name, origin = "wiring", named_in or Origin("the wiring", Path())
    if isinstance(source, nx.Graph):
        origin = Origin("the wiring graph", origin.folder)
    elif not isinstance(source, Mapping):
        path = locate(source, origin.folder, bundled, "wiring")
        name, origin = path.stem, Origin(str(path), path.parent)
        is_graph = path.suffix.lower() == ".graphml"
        source = read_graphml(path, bundled) if is_graph else read(path).table
    if isinstance(source, nx.Graph):
        try:
            source = from_networkx(source).table()
        except InputError as error:
            raise InputError(error.problem, error.key, origin.name) from None
    document = Document.of(source, origin)
    if "wiring" in document.table:
        raise InputError("this is a scenario. Name a wiring here.", file=origin.name)
    document.table["name"] = document.table.get("name") or name
    return remembering(extended(document, bundled, "wiring"))


def is_wiring(source: Any, scenarios: Mapping[str, Path], wirings: Mapping[str, Path]) -> bool:
    """Whether something that may be a scenario or a wiring is a wiring, by what it extends."""
    folder, bundled = Path(), {**wirings, **scenarios}
    for _ in range(LONGEST_CHAIN):
        if isinstance(source, str | Path):
            path = locate(source, folder, bundled, "scenario or wiring")
            if path.suffix.lower() == ".graphml":
                return True
            source, folder = read(path).table, path.parent
        if not isinstance(source, Mapping):
            break
        if source.keys() - {*WiringFile.names(), "extends"} and not isinstance(
            source.get("model"), str
        ):
            return False
        if "extends" not in source or "model" in source or "wiring" in source:
            return isinstance(source.get("model"), str) and "wiring" not in source
        source = source["extends"]
        if isinstance(source, str) and source in wirings:
            return True
    return isinstance(source, nx.Graph)


def remembering(document: Document) -> Document:
    """A wiring's document, with what later messages need from the layers under it."""
    sections = [document.table.get(section, {}) for section in SECTIONS]
    if not all(_is_table_of_tables(section) for section in sections):
        return document
    boxes, wires, checks = sections
    table = document.table | {"checks": checks | dict(_rules_set_aside(document, boxes))}
    settings = {f"boxes.{name}.{key}" for name, box in boxes.items() for key in box}
    inputs = {key: origin for key, origin in _last_rewired(document, wires) if key not in settings}
    return Document(table, document.origins | inputs, document.displaced)


def _rules_set_aside(document: Document, boxes: Tables) -> Iterator[tuple[str, dict[str, Any]]]:
    """An offset that was set by hand leaves its rule as a check."""
    for keys, rule in document.displaced.items():
        match keys:
            case "boxes", box, key if Derived.describes(rule):
                table = boxes.get(box, {})
                if not table.get("remove") and isinstance(table.get(key), str):
                    yield f"{box} {key}", offset_check(f"{box}.{key}", rule)


def _last_rewired(document: Document, wires: Tables) -> Iterator[tuple[str, Origin]]:
    """An input with too few wires or too many is blamed on the file that last changed them."""
    fed: dict[str, list[Any]] = {}
    for wire in wires.values():
        fed.setdefault(str(wire.get("from")).partition(".")[0], []).append(wire.get("to"))
    for key, origin in document.origins.items():
        match key.split("."):
            case "wires", name, "to" | "remove" if name in wires:
                ports = [wires[name].get("to"), document.displaced.get(("wires", name, "to"))]
            case "boxes", name, "remove":
                ports = fed.get(name, [])
            case _:
                continue
        yield from ((f"boxes.{port}", origin) for port in ports if port)


def _is_table_of_tables(section: Any) -> bool:
    return isinstance(section, dict) and all(isinstance(each, dict) for each in section.values())
