"""A wiring as an SVG picture.

The boxes stand on a diagonal, region by region. A wire leaves its box sideways and turns once:
down to a later box, or up to an earlier one. So no wire crosses a box, whatever the wiring.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import cycle, groupby
from xml.etree.ElementTree import Element, SubElement, tostring

from sim.wiring.graph import Wiring
from sim.wiring.sketch import MOST_BOXES, MOST_LINKS, Link, Node, fold

STYLES = {
    "driving": {"stroke": "#1f2933", "stroke-width": "2"},
    "training": {"stroke": "#b4540a", "stroke-width": "1.2", "stroke-dasharray": "5 3"},
    "modulatory": {"stroke": "#8496ab", "stroke-width": "0.8"},
}
TINTS = ("#e7f0fa", "#eaf5e9", "#fbf2df", "#f3ebf8", "#fbebeb", "#e4f5f4")

_LANE, _GAP, _MARGIN, _HEADING = 14, 18, 16, 18
_LONGEST_NAME = 28
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

Side = tuple[str, bool]
"""A box, and whether the wires in question run forward."""


@dataclass
class _Frame:
    left: float
    top: float
    right: float
    bottom: float


def draw(wiring: Wiring) -> str:
    """A self-contained SVG. Pointing at a wire shows its ports and its delay."""
    all_nodes, all_links = fold(wiring)
    nodes = all_nodes[:MOST_BOXES]
    place = {node.name: index for index, node in enumerate(nodes)}
    links = [link for link in all_links if link.source in place and link.target in place]
    links = links[:MOST_LINKS]
    layout = _Layout(nodes, links, place)
    width, height = max(layout.right + 2 * _MARGIN, 440), layout.bottom + 70

    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
    svg.attrib |= {"viewBox": f"0 0 {width:g} {height:g}", "width": f"{width:g}"}
    svg.attrib |= {"style": "max-width:100%;height:auto", "font-family": "sans-serif"}
    _add(svg, "title", f"The wiring {wiring.name}")
    _add(svg, "rect", width=width, height=height, fill="white")
    for (region, frame), tint in zip(layout.regions, cycle(TINTS)):
        _rectangle(svg, frame, rx=8, fill=tint)
        heading = {"x": frame.left + 8, "y": frame.bottom - 6, "fill": "#52606d"}
        _add(svg, "text", _short(region), font_size=11, font_style="italic", **heading)
    for link in sorted(links, key=lambda link: link.kind == "driving"):
        _wire(svg, link, layout)
    for link in links:
        _label(svg, link, layout)
    for node in nodes:
        _box(svg, node, layout.frames[node.name])
    _legend(svg, height - 34)
    if (len(nodes), len(links)) != (len(all_nodes), len(all_links)):
        note = f"Showing {len(nodes)} of {len(all_nodes)} boxes, {len(links)} of {len(all_links)}"
        _add(svg, "text", f"{note} wires.", x=_MARGIN, y=height - 10, font_size=11)
    return tostring(svg, encoding="unicode")


class _Layout:
    """Each wire has a lane of its own at both ends, and turns where the two meet."""

    def __init__(self, nodes: list[Node], links: list[Link], place: dict[str, int]) -> None:
        self.place = place
        self.leaving: dict[Side, list[Link]] = defaultdict(list)
        self.entering: dict[Side, list[Link]] = defaultdict(list)
        # The longest wires take the outer lanes, so that wires of one box do not cross.
        for link in sorted(links, key=lambda link: -place[link.target]):
            self.leaving[link.source, self.forward(link)].append(link)
        for link in sorted(reversed(links), key=lambda link: -place[link.source]):
            self.entering[link.target, self.forward(link)].append(link)
        self.frames: dict[str, _Frame] = {}
        self.regions: list[tuple[str, _Frame]] = []
        self.right = self.bottom = 0.0
        for region, members in groupby(nodes, lambda node: node.region):
            left, top = self.right + _MARGIN, self.bottom + _MARGIN
            self.right, self.bottom = left - 8, top
            for node in members:
                self._stand(node)
            self.right = max(self.right + 10, left + 6.2 * len(_short(region)) + 16)
            self.bottom += _HEADING + 4
            self.regions.append((region, _Frame(left, top, self.right, self.bottom)))
            self.right, self.bottom = self.right - 10, self.bottom - 10

    def forward(self, link: Link) -> bool:
        return self.place[link.source] < self.place[link.target]

    def _stand(self, node: Node) -> None:
        rows = max(len(self.leaving[node.name, way]) for way in (True, False))
        columns = max(len(self.entering[node.name, way]) for way in (True, False))
        text = max(7.8 * len(_short(node.label)), 5.6 * len(_short(node.type)))
        left, top = self.right + _GAP, self.bottom + 10
        self.right = left + round(max(text + 16, _LANE * (columns + 1)))
        self.bottom = top + max(36, _LANE * rows + 8)
        self.frames[node.name] = _Frame(left, top, self.right, self.bottom)

    def corner(self, link: Link) -> tuple[float, float]:
        source, target, way = self.frames[link.source], self.frames[link.target], self.forward(link)
        rows, columns = self.leaving[link.source, way], self.entering[link.target, way]
        x = (target.left + target.right + _LANE * (2 * columns.index(link) - len(columns) + 1)) / 2
        y = (source.top + source.bottom + _LANE * (2 * rows.index(link) - len(rows) + 1)) / 2
        return x, y


def _wire(svg: Element, link: Link, layout: _Layout) -> None:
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


def _label(svg: Element, link: Link, layout: _Layout) -> None:
    """Beside the corner, on the side where the wire's lane is free."""
    (x, y), forward = layout.corner(link), layout.forward(link)
    if link.source == link.target:
        x = layout.frames[link.source].left - 8
    colour = STYLES.get(link.kind, STYLES["driving"])["stroke"]
    strong = {"font_size": 12, "font_weight": "bold"} if link.kind == "driving" else {}
    look = {"font_size": 10, "fill": colour, "stroke": "white", "stroke_width": 3, **strong}
    where = {"x": x + (4 if forward else -4), "y": y + 4, "paint_order": "stroke"}
    anchor = "start" if forward else "end"
    _add(svg, "text", _short(link.label), text_anchor=anchor, **where, **look)


def _box(svg: Element, node: Node, frame: _Frame) -> None:
    group = _add(svg, "g", text_anchor="middle")
    _add(group, "title", f"{node.label}: {node.type}, in {node.region or 'no region'}")
    width = 3 if node.count > 1 else 1.2
    _rectangle(group, frame, rx=4, fill="white", stroke="#1f2933", stroke_width=width)
    x, y = (frame.left + frame.right) / 2, (frame.top + frame.bottom) / 2
    typed = not node.name.startswith(node.type)
    name = {"y": y + (0 if typed else 4), "font_size": 13, "font_weight": "bold"}
    _add(group, "text", _short(node.label), x=x, fill="#1f2933", **name)
    if typed:
        _add(group, "text", _short(node.type), x=x, y=y + 12, font_size=9.5, fill="#52606d")


def _legend(svg: Element, y: float) -> None:
    for index, (kind, style) in enumerate(STYLES.items()):
        x = _MARGIN + 120 * index
        _add(svg, "path", d=f"M{x} {y:g}h30", **style)
        _add(svg, "text", kind, x=x + 36, y=y + 4, font_size=11, fill="#52606d")


def _rectangle(parent: Element, frame: _Frame, **look: object) -> None:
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


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
