"""A wiring as an SVG picture."""

import re
from itertools import cycle
from xml.etree.ElementTree import Element, SubElement, tostring

import networkx as nx

from sim.wiring.layout import MARGIN, Frame, Layout, short
from sim.wiring.sketch import MOST_BOXES, MOST_LINKS, Link, Node, fold

STYLES = {
    "driving": {"stroke": "#1f2933", "stroke-width": "2"},
    "training": {"stroke": "#b4540a", "stroke-width": "1.2", "stroke-dasharray": "5 3"},
    "modulatory": {"stroke": "#8496ab", "stroke-width": "0.8"},
}
TINTS = ("#e7f0fa", "#eaf5e9", "#fbf2df", "#f3ebf8", "#fbebeb", "#e4f5f4")

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def draw(wiring: nx.MultiDiGraph) -> str:
    """A self-contained SVG. A wire has its name and delay, and pointing at it shows its ports."""
    all_nodes, all_links = fold(wiring)
    nodes = all_nodes[:MOST_BOXES]
    place = {node.name: index for index, node in enumerate(nodes)}
    links = [link for link in all_links if link.source in place and link.target in place]
    links = links[:MOST_LINKS]
    layout = Layout(nodes, links, place)
    height = layout.bottom + 70

    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
    svg.attrib |= {"style": "max-width:100%;height:auto", "font-family": "sans-serif"}
    _add(svg, "title", f"The wiring {wiring.name}")
    ground = _add(svg, "rect", height=height, fill="white")
    for (_, frame), tint in zip(layout.regions, cycle(TINTS)):
        _rectangle(svg, frame, rx=8, fill=tint)
    for link in sorted(links, key=lambda link: link.kind == "driving"):
        _wire(svg, link, layout)
    for (region, frame), tint in zip(layout.regions, cycle(TINTS)):
        where = {"x": frame.left + 8, "y": frame.bottom - 6}
        _lettering(svg, region, tint, font_size=11, font_style="italic", fill="#52606d", **where)
    reach = [0, 440, layout.right + 2 * MARGIN, *(_label(svg, link, layout) for link in links)]
    across = {"x": f"{min(reach):g}", "width": f"{max(reach) - min(reach):g}"}
    ground.attrib |= across
    svg.attrib |= {
        "viewBox": f"{across['x']} 0 {across['width']} {height:g}",
        "width": across["width"],
    }
    for node in nodes:
        _box(svg, node, layout.frames[node.name])
    _legend(svg, height - 34)
    if (len(nodes), len(links)) != (len(all_nodes), len(all_links)):
        note = f"Showing {len(nodes)} of {len(all_nodes)} boxes, {len(links)} of {len(all_links)}"
        _add(svg, "text", f"{note} wires.", x=MARGIN, y=height - 10, font_size=11)
    return tostring(svg, encoding="unicode")


def _wire(svg: Element, link: Link, layout: Layout) -> None:
    source, target = layout.frames[link.source], layout.frames[link.target]
    style, (x, y) = STYLES.get(link.kind, STYLES["driving"]), layout.corner(link)
    way = 1 if layout.forward(link) else -1
    start, end = (source.right, target.top) if way > 0 else (source.left, target.bottom)
    if link.source == link.target:
        path = f"M{start:g} {y:g}h-8V{end + 14:g}H{x:g}V{end + 6:g}"
    else:
        path = f"M{start:g} {y:g}H{x - 6 * way:g}q{6 * way} 0 {6 * way} {6 * way}V{end - 6 * way:g}"
    group = _add(svg, "g")
    ends = f"{link.source}.{link.output} → {link.target}.{link.input}"
    _add(group, "title", f"{link.label}: {ends}, {link.delay}, {link.kind}")
    _add(group, "path", d=path, fill="none", stroke="white", stroke_opacity=0, stroke_width=9)
    _add(group, "path", d=path, fill="none", **style)
    _add(group, "path", d=f"M{x:g} {end:g}l-3.5 {-8 * way}h7z", fill=style["stroke"])


def _label(svg: Element, link: Link, layout: Layout) -> float:
    """On the wire's own lane, just before its corner if there is room, and else just past it.

    Returns how far out it reaches.
    """
    (x, y), source = layout.corner(link), layout.frames[link.source]
    strong = link.kind == "driving"
    way = 1 if layout.forward(link) else -1
    room = x - source.right if way > 0 else source.left - x
    if link.source == link.target:
        x = source.left - 8
    look: dict[str, object] = {"font_size": 11, "font_weight": "bold"} if strong else {}
    length = (7 if strong else 5.6) * len(short(link.label)) + 5.4 * len(link.span) + 10
    if room > length + 10:
        look |= {"x": x - 7 * way, "y": y - 3, "text_anchor": "end" if way > 0 else "start"}
    else:
        look |= {"x": x + 4 * way, "y": y - 3, "text_anchor": "start" if way > 0 else "end"}
    colour = STYLES.get(link.kind, STYLES["driving"])["stroke"]
    name = _lettering(svg, link.label, "white", **{"font_size": 10, "fill": colour} | look)
    _add(
        name,
        "tspan",
        f"\N{NO-BREAK SPACE}({link.span})",
        font_size=9,
        font_weight="normal",
        font_style="italic",
    )
    return x if room > length + 10 else x + way * (length + 8)


def _lettering(svg: Element, text: str, ground: str, **look: object) -> Element:
    """Text with a rim of its ground's colour, which keeps it legible where wires pass behind."""
    return _add(
        svg, "text", short(text), stroke=ground, stroke_width=3, paint_order="stroke", **look
    )


def _box(svg: Element, node: Node, frame: Frame) -> None:
    group = _add(svg, "g", text_anchor="middle")
    _add(group, "title", f"{node.label}: {node.type}, in {node.region or 'no region'}")
    width = 3 if node.count > 1 else 1.2
    _rectangle(group, frame, rx=4, fill="white", stroke="#1f2933", stroke_width=width)
    x, y = (frame.left + frame.right) / 2, (frame.top + frame.bottom) / 2
    typed = not node.name.startswith(node.type)
    name = {"y": y + (0 if typed else 4), "font_size": 13, "font_weight": "bold"}
    _add(group, "text", short(node.label), x=x, fill="#1f2933", **name)
    if typed:
        _add(group, "text", short(node.type), x=x, y=y + 12, font_size=9.5, fill="#52606d")


def _legend(svg: Element, y: float) -> None:
    for index, (kind, style) in enumerate(STYLES.items()):
        x = MARGIN + 120 * index
        _add(svg, "path", d=f"M{x} {y:g}h30", **style)
        _add(svg, "text", kind, x=x + 36, y=y + 4, font_size=11, fill="#52606d")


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
