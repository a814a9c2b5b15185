"""Wirings to and from other tools: GraphML, networkx graphs, DOT and plain TOML."""

import io
import json
from collections.abc import Callable, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

import networkx as nx

from sim.errors import InputError
from sim.wiring.document import content
from sim.wiring.graph import Wiring

_DOT_STYLES = {
    "driving": "penwidth=2",
    "training": 'style=dashed, color="#b4540a", fontcolor="#b4540a"',
    "modulatory": 'color="#8496ab", fontcolor="#8496ab"',
}
_NAMES = ("name", "description", "model", "type", "region", "output", "input")
"""Attributes that are text whatever they look like."""


def to_graphml(wiring: Wiring) -> str:
    """GraphML holds only plain values, so tables and lists are written as JSON text."""
    file = io.BytesIO()
    nx.write_graphml_xml(_converted(wiring, _flat), file)
    return file.getvalue().decode()


def read_graphml(path: Path) -> nx.MultiDiGraph:
    file = io.BytesIO(content(path))
    try:
        return nx.read_graphml(file, edge_key_type=str, force_multigraph=True)
    except (SyntaxError, LookupError, TypeError, ValueError, nx.NetworkXError) as error:
        problem = f"it is not valid GraphML: {error}. Start from `neurosvm wiring export`."
        raise InputError(problem, file=str(path)) from None


def from_networkx(graph: nx.Graph) -> Wiring:
    """A graph as edited in Python, or as networkx reads it from GraphML."""
    if not graph.is_directed():
        raise InputError("the graph's edges have no direction. Use a networkx.MultiDiGraph.")
    return _converted(graph, _nested)


def to_dot(wiring: Wiring) -> str:
    """Boxes go by number, and every name is a label, so no name can be read as DOT."""
    ids = {name: f"box{place}" for place, name in enumerate(wiring)}
    regions = {name: str(region) for name, region in wiring.nodes(data="region", default="")}
    lines = ["digraph wiring {", f"  label={_label(wiring.name)};", "  node [shape=box];"]
    grouped = groupby(sorted(wiring, key=regions.__getitem__), regions.__getitem__)
    for place, (region, names) in enumerate(grouped):
        lines.append(f"  subgraph cluster{place} {{ label={_label(region)};")
        lines += [f"    {ids[name]} [label={_label(name)}];" for name in names]
        lines.append("  }")
    for source, target, name, wire in wiring.edges(keys=True, data=True):
        style = _DOT_STYLES.get(wire.get("kind"), _DOT_STYLES["driving"])
        label = _label(f"{name} {wire.get('delay', '')}".strip())
        lines.append(f"  {ids[source]} -> {ids[target]} [label={label}, {style}];")
    return "\n".join([*lines, "}\n"])


def to_toml(wiring: Wiring) -> str:
    """One wiring file that extends nothing."""
    import tomli_w

    return tomli_w.dumps(wiring.table())


FORMATS: dict[str, Callable[[Wiring], str]] = {
    "graphml": to_graphml,
    "dot": to_dot,
    "toml": to_toml,
}


def _converted(graph: nx.DiGraph, convert: Callable[[Any], Any]) -> Wiring:
    def attributes(table: Mapping[str, Any]) -> dict[str, Any]:
        return {key: value if key in _NAMES else convert(value) for key, value in table.items()}

    wiring = Wiring()
    wiring.graph |= attributes(graph.graph)
    wiring.add_nodes_from((name, attributes(box)) for name, box in graph.nodes(data=True))
    for source, target, key, wire in nx.MultiDiGraph(graph).edges(keys=True, data=True):
        wire = attributes(wire)
        # Where no two wires run side by side, networkx reads their names into `id`.
        name = wire.pop("id", key)
        wiring.add_edges_from([(source, target, key if isinstance(key, str) else name, wire)])
    return wiring


def _flat(value: Any) -> Any:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else value


def _nested(value: Any) -> Any:
    try:
        return json.loads(value) if isinstance(value, str) and value[:1] in "{[" else value
    except (ValueError, RecursionError):
        return value


def _label(text: object) -> str:
    """Graphviz reads backslash escapes and HTML entities in a quoted label."""
    escapes = {"\\": "\\\\", '"': '\\"', "&": "&amp;", "\n": "\\n", "\0": ""}
    return f'"{str(text).translate(str.maketrans(escapes))}"'
