"""Wirings for other tools: GraphML, DOT and plain TOML."""

from collections.abc import Callable
from itertools import groupby

from sim.wiring.graph import Wiring
from sim.wiring.graphml import to_graphml

_DOT_STYLES = {
    "driving": "penwidth=2",
    "training": 'style=dashed, color="#b4540a", fontcolor="#b4540a"',
    "modulatory": 'color="#8496ab", fontcolor="#8496ab"',
}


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


def _label(text: object) -> str:
    """Graphviz reads backslash escapes and HTML entities in a quoted label."""
    escapes = {"\\": "\\\\", '"': '\\"', "&": "&amp;", "\n": "\\n", "\0": ""}
    return f'"{str(text).translate(str.maketrans(escapes))}"'
