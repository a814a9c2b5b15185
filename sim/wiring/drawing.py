"""A wiring as an SVG picture."""

import re
from itertools import cycle
from xml.etree.ElementTree import Element, SubElement, tostring

import networkx as nx

from sim.wiring.layout import LABEL, MARGIN, NAME, Frame, Layout, Route, length, short
from sim.wiring.sketch import MOST_BOXES, MOST_LINKS, Link, Node, fold

STYLES = {
    "driving": {"stroke": "#1f2933", "stroke-width": "1.7"},
    "training": {"stroke": "#b4540a", "stroke-width": "1.1", "stroke-dasharray": "4 2"},
    "modulatory": {"stroke": "#8496ab", "stroke-width": "0.8"},
}
TINTS = ("#e7f0fa", "#eaf5e9", "#fbf2df", "#f3ebf8", "#fbebeb", "#e4f5f4")
_INK, _MUTED = "#1f2933", "#52606d"
_FONT = "Helvetica, Arial, Liberation Sans, sans-serif"

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def draw(wiring: nx.MultiDiGraph, width: float = 640) -> str:
    """A self-contained SVG, laid out for this many pixels. Pointing at a wire shows its ports."""
    all_nodes, all_links = fold(wiring)
    nodes = all_nodes[:MOST_BOXES]
    shown = {node.name for node in nodes}
    links = [link for link in all_links if {link.source, link.target} <= shown][:MOST_LINKS]
    layout = Layout(nodes, links, width)
    notes = [f"Delays are {layout.usual} unless given."] if layout.usual else []
    if any(node.count > 1 for node in nodes):
        notes.append("×n marks n boxes or wires, drawn as one.")
    if (len(nodes), len(links)) != (len(all_nodes), len(all_links)):
        note = f"Showing {len(nodes)} of {len(all_nodes)} boxes, {len(links)} of {len(all_links)}"
        notes.append(f"{note} wires.")
    width, height = max(width, layout.right - layout.left), layout.bottom + 26 + 14 * len(notes)
    left = (layout.left + layout.right - width) / 2

    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img", width=f"{width:g}")
    svg.attrib |= {"viewBox": f"{left:g} 0 {width:g} {height:g}", "font-size": str(LABEL)}
    svg.attrib |= {"style": "max-width:100%;height:auto", "font-family": _FONT}
    _add(svg, "title", f"The wiring {wiring.name}")
    _rectangle(svg, Frame(left, 0, left + width, height), fill="white")
    for (region, frame), tint in zip(layout.regions, cycle(TINTS)):
        _rectangle(svg, frame, rx=6, fill=tint)
        where = {"x": frame.left + 5, "y": frame.top + 11}
        _add(svg, "text", short(region), font_style="italic", fill=_MUTED, **where)
    routed = zip(links, layout.routes, strict=True)
    for link, route in sorted(routed, key=lambda pair: pair[0].kind == "driving"):
        _wire(svg, link, route, layout.delay(link))
    for node in nodes:
        _box(svg, node, layout.frames[node.name])
    _key(svg, max(left + MARGIN, min(layout.left + MARGIN, -130)), layout.bottom + 18, notes)
    return tostring(svg, encoding="unicode")


def _wire(svg: Element, link: Link, route: Route, delay: str) -> None:
    style, (x, y) = STYLES.get(link.kind, STYLES["driving"]), route.points[-1]
    if len(route.points) == 2:
        path, head = f"M{x:g} {route.points[0][1]:g}V{y - 5:g}", "l-3 -7h6z"
    else:
        (_, start), (track, _), *_ = route.points
        out, down = 4 * route.side, 4 if y > start else -4
        path = f"M{x:g} {start:g}H{track - out:g}q{out} 0 {out} {down}V{y - down:g}"
        path += f"q0 {down} {-out} {down}H{x + out:g}"
        head = f"l{7 * route.side} -3v6z"
    group = _add(svg, "g")
    ends = f"{link.source}.{link.output} → {link.target}.{link.input}"
    _add(group, "title", f"{link.label}: {ends}, {link.delay}, {link.kind}")
    _add(group, "path", d=path, fill="none", stroke="white", stroke_opacity=0, stroke_width=7)
    _add(group, "path", d=path, fill="none", **style)
    _add(group, "path", d=f"M{x:g} {y:g}{head}", fill=style["stroke"])
    look = {"x": route.label[0], "y": route.label[1]}
    name = _add(group, "text", short(link.label), **look)
    name.set("text-anchor", "start" if route.side > 0 else "end")
    name.set("font-weight", "bold" if link.kind == "driving" else "normal")
    name.set("fill", _MUTED if link.kind == "modulatory" else style["stroke"])
    _add(name, "tspan", short(delay), font_weight="normal")


def _box(svg: Element, node: Node, frame: Frame) -> None:
    group = _add(svg, "g", text_anchor="middle")
    _add(group, "title", f"{node.label}: {node.type}, in {node.region or 'no region'}")
    width = 2.4 if node.count > 1 else 1
    _rectangle(group, frame, rx=3, fill="white", stroke=_INK, stroke_width=width)
    y = (frame.top + frame.bottom) / 2 + (-2 if node.kind else 4)
    _add(group, "text", short(node.label), y=y, fill=_INK, font_size=NAME, font_weight="bold")
    if node.kind:
        _add(group, "text", short(node.kind), y=y + 12, fill=_MUTED)


def _key(svg: Element, x: float, y: float, notes: list[str]) -> None:
    for line, note in enumerate(notes, 1):
        _add(svg, "text", note, x=x, y=y + 14 * line, fill=_MUTED)
    for kind, style in STYLES.items():
        _add(svg, "path", d=f"M{x:g} {y - 3:g}h22", **style)
        _add(svg, "text", kind, x=x + 27, y=y, fill=_MUTED)
        x += length(kind, LABEL) + 42


def _rectangle(parent: Element, frame: Frame, **look: object) -> None:
    size = {"width": frame.right - frame.left, "height": frame.bottom - frame.top}
    _add(parent, "rect", "", x=frame.left, y=frame.top, **size, **look)


def _add(parent: Element, tag: str, text: str = "", /, **attributes: object) -> Element:
    written = {
        key.replace("_", "-"): f"{value:g}" if isinstance(value, float) else str(value)
        for key, value in attributes.items()
    }
    element = SubElement(parent, tag, written)
    element.text = _NOT_XML.sub("\ufffd", text)
    return element
