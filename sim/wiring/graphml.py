"""Wirings as GraphML, also after yEd, Gephi, Cytoscape or igraph has saved the file again.

Those programs add attributes of their own, renumber nodes or edges, and may drop the graph's
attributes. So names and the graph's attributes are written a second time, where they survive.
"""

import io
import json
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import networkx as nx

from sim.errors import InputError
from sim.wiring.document import content, extended, read
from sim.wiring.graph import Wiring, WiringFile

_TEXTS = ("name", "description", "model", "type", "region", "output", "input")
"""Attributes that are text whatever they look like."""
_NAMES = ("label", "Edge Label", "name", "shared name", "id")
_NUMBERED = re.compile(r"(n\d+::)*[ne]?\d+|.* \(.*\) .*")  # or, by Cytoscape, "A (kind) B"
_DRAWN = {*_NAMES, "description", "url", "shape_type", "x", "y", "z", "r", "g", "b", "size"}
_DRAWN |= {"weight", "color", "SUID", "selected", "interaction", "shared interaction", "Edge Id"}
_OWN = "setting:"  # before a box's own key that an editor would take for its drawing
_SPARE = "neurosvm:wiring"  # on one box: the graph's attributes
_AGAIN = "Start from `neurosvm wiring export`, whose files keep this through an editor."


def to_graphml(wiring: Wiring) -> str:
    """GraphML holds only plain values, so tables, lists and truth values are JSON text."""

    def written(table: Mapping[str, Any], name: str) -> dict[str, Any]:
        own = {_OWN * (key in _DRAWN) + key: _flat(value) for key, value in table.items()}
        return own | {"label": name, "name": name}

    graph = nx.MultiDiGraph()
    graph.graph |= {key: _flat(value) for key, value in wiring.graph.items()}
    graph.add_nodes_from((name, written(box, name)) for name, box in wiring.nodes(data=True))
    wires = wiring.edges(keys=True, data=True)
    graph.add_edges_from((*ends, name, written(wire, name)) for *ends, name, wire in wires)
    for box in list(graph)[:1]:
        graph.nodes[box][_SPARE] = _flat(wiring.graph)
    file = io.BytesIO()
    nx.write_graphml_xml(graph, file)
    return file.getvalue().decode()


def read_graphml(path: Path, bundled: Mapping[str, Path]) -> nx.Graph:
    """What the file has lost is taken from the bundled wiring that it was exported from."""
    text = content(path)
    try:
        text = ElementTree.tostring(_with_defaults(ElementTree.fromstring(text)))
        graph = nx.read_graphml(io.BytesIO(text), edge_key_type=str, force_multigraph=True)
    except (SyntaxError, LookupError, TypeError, ValueError, nx.NetworkXError) as error:
        problem = f"it is not valid GraphML: {error}. Start from `neurosvm wiring export`."
        raise InputError(problem, file=str(path)) from None
    try:
        return _restored(from_networkx(graph), bundled)
    except InputError as error:
        raise InputError(error.problem, error.key, str(path)) from None


def from_networkx(graph: nx.Graph) -> Wiring:
    """A graph as made in Python, or as networkx reads it from GraphML."""
    if not graph.is_directed():
        raise InputError("the graph's edges have no direction. Make it a directed graph.")
    spares = [spare for _, spare in graph.nodes(data=_SPARE) if spare]
    edited = "node_default" in graph.graph  # which networkx sets when it reads GraphML
    clean: Callable[..., dict[str, Any]] = _settings if edited else lambda table, _: _read(table)
    wiring = Wiring()
    own = {key: value for key, value in graph.graph.items() if key in WiringFile.names() and value}
    spare = _nested(spares[0]) if spares else {}
    wiring.graph |= (spare if isinstance(spare, dict) else {}) | _read(own)
    names = {}
    for node, box in graph.nodes(data=True):
        if edited and not box.get("type") and not graph.degree(node):
            continue  # a group's frame, or a caption
        names[node] = name = _name(node, box) if edited else node
        if name in wiring:
            raise InputError("two boxes have this name. Give each its own label.", f"boxes.{name}")
        wiring.add_nodes_from([(name, clean(box, graph.graph.get("node_default", {})))])
    for source, target, key, wire in nx.MultiDiGraph(graph).edges(keys=True, data=True):
        # Where no two wires run side by side, networkx reads their names into `id`.
        # In any other graph that attribute is igraph's, which fills it with the names of boxes.
        name = key if graph.is_multigraph() else wire.get("id", key)
        name = _name(name, wire | {"id": ""}) if edited else name
        if wiring.has_edge(names[source], names[target], name):
            raise InputError("two wires have this name. Give each its own label.", f"wires.{name}")
        wire = clean(wire, graph.graph.get("edge_default", {}))
        wire.pop("id", None)
        wiring.add_edges_from([(names[source], names[target], name, wire)])
    return wiring


def _with_defaults(root: ElementTree.Element) -> ElementTree.Element:
    """Write each key's default where it applies, since networkx knows only some kinds."""
    for key in root.findall("{*}key"):
        for default in key.findall("{*}default"):
            key.remove(default)
            kinds = ["node", "edge"] if key.get("for", "all") == "all" else [key.get("for")]
            tag, given = default.tag.replace("}default", "}data"), {"key": key.get("id", "")}
            for each in (each for kind in kinds for each in root.iterfind(f".//{{*}}{kind}")):
                stated = any(data.get("key") == key.get("id") for data in each.findall(tag))
                if (default.text or "").strip() and not stated:
                    ElementTree.SubElement(each, tag, given).text = default.text
    return root


def _name(key: Any, table: Mapping[str, Any]) -> Any:
    """The id, unless an editor made it up."""
    names = (str(name or "").strip() for name in (key, *map(table.get, _NAMES)))
    return next((name for name in names if name and not _NUMBERED.fullmatch(name)), key)


def _settings(table: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
    """igraph gives every box every attribute, empty or NaN, and makes all numbers floats."""
    return _read(
        {
            key.removeprefix(_OWN): int(value)
            if isinstance(value, float) and value.is_integer()
            else value
            for key, value in {**defaults, **table}.items()
            if key not in {*_DRAWN, _SPARE} and value == value and value not in ("", None)
        }
    )


def _restored(wiring: Wiring, bundled: Mapping[str, Path]) -> Wiring:
    """Give back the model, the checks and the names of wires, if an editor has dropped them."""
    wires = list(wiring.edges(keys=True, data=True))
    numbered = [wire for wire in wires if _NUMBERED.fullmatch(str(wire[2]))]
    if "model" in wiring.graph and not numbered:
        return wiring
    known = (extended(read(path), bundled, "wiring").table for path in bundled.values())
    ours = set(_routes(wiring))
    likeness = {
        each: len(ours & set(_routes(each))) / len(ours | set(_routes(each)) or [0])
        for each in map(Wiring.from_table, known)
    }
    source = max(likeness, key=lambda each: (likeness[each], each.name == wiring.name))
    routes = _routes(source) if likeness[source] > 0.5 else {}
    taken = {name for _, _, name, _ in wires}
    for start, end, number, wire in numbered:
        name = routes.get((start, wire.get("output"), end, wire.get("input")))
        wiring.remove_edge(start, end, number)
        if name is None or name in taken:
            name = number if isinstance(number, str) else f"{start}-{end}-{number}"
        taken.add(name)
        wiring.add_edges_from([(start, end, name, wire)])
    if "model" not in wiring.graph:
        if not routes:
            raise InputError(f"the graph has no `model`; some editors drop it. {_AGAIN}")
        wiring.graph["model"] = source.graph["model"]
        if set(routes.values()) <= taken:
            wiring.graph["checks"] = source.graph["checks"]
    paths = re.findall(
        r'"(?:path|minus)": (\[(?:"[^"\\]*"(?:, )?)*\])',
        _flat([wiring.graph, *wiring.nodes.values()]),
    )
    if numbered and (
        lost := {step for path in paths for step in json.loads(path) if "." not in str(step)}
        - taken
    ):
        problem = f'the wires have been renumbered, so there is none named "{min(lost)}" any more.'
        raise InputError(f"{problem} {_AGAIN}")
    return wiring


def _routes(wiring: Wiring) -> dict[tuple[Any, ...], Any]:
    wires = wiring.edges(keys=True, data=True)
    return {(a, wire.get("output"), b, wire.get("input")): name for a, b, name, wire in wires}


def _read(table: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value if key in _TEXTS else _nested(value) for key, value in table.items()}


def _flat(value: Any) -> Any:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list | bool) else value


def _nested(value: Any) -> Any:
    try:
        return json.loads(value) if re.match(r"[{[]|(true|false)$", value) else value
    except (TypeError, ValueError, RecursionError):
        return value
