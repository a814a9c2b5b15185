"""Where the boxes and wires of a picture go.

The boxes stand on a diagonal, region by region. A wire leaves its box sideways and turns once:
down to a later box, or up to an earlier one. So no wire crosses a box, whatever the wiring.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby

from sim.wiring.sketch import Link, Node

MARGIN = 16
_LANE, _GAP, _HEADING = 15, 22, 20
_LONGEST_NAME = 100

Side = tuple[str, bool]
"""A box, and whether the wires in question run forward."""


@dataclass
class Frame:
    left: float
    top: float
    right: float
    bottom: float


class Layout:
    """Each wire has a lane of its own at both ends, and turns where the two meet."""

    def __init__(self, nodes: list[Node], links: list[Link], place: dict[str, int]) -> None:
        self.place = place
        self.leaving: dict[Side, list[Link]] = defaultdict(list)
        self.entering: dict[Side, list[Link]] = defaultdict(list)
        # The longest wires take the outer lanes, so that wires of one box do not cross.
        for link in sorted(links, key=lambda link: -place[link.target]):
            self.leaving[link.source, self.forward(link)].append(link)
        for link in sorted(links, key=lambda link: place[link.source])[::-1]:
            self.entering[link.target, self.forward(link)].append(link)
        self.frames: dict[str, Frame] = {}
        self.regions: list[tuple[str, Frame]] = []
        self.right = self.bottom = 0.0
        for region, members in groupby(nodes, lambda node: node.region):
            left, top = self.right + MARGIN, self.bottom + MARGIN
            self.right, self.bottom = left - 8, top
            for node in members:
                self._stand(node)
            self.right = max(self.right + 10, left + 6.2 * len(short(region)) + 16)
            self.bottom += _HEADING + 4
            self.regions.append((region, Frame(left, top, self.right, self.bottom)))
            self.right, self.bottom = self.right - 10, self.bottom - 10

    def forward(self, link: Link) -> bool:
        return self.place[link.source] < self.place[link.target]

    def _stand(self, node: Node) -> None:
        rows = max(len(self.leaving[node.name, way]) for way in (True, False))
        columns = max(len(self.entering[node.name, way]) for way in (True, False))
        text = max(7.8 * len(short(node.label)), 5.6 * len(short(node.type)))
        left, top = self.right + _GAP, self.bottom + 10
        self.right = left + round(max(text + 16, _LANE * (columns + 1)))
        self.bottom = top + max(36, _LANE * rows + 8)
        self.frames[node.name] = Frame(left, top, self.right, self.bottom)

    def corner(self, link: Link) -> tuple[float, float]:
        source, target, way = self.frames[link.source], self.frames[link.target], self.forward(link)
        rows, columns = self.leaving[link.source, way], self.entering[link.target, way]
        x = (target.left + target.right + _LANE * (2 * columns.index(link) - len(columns) + 1)) / 2
        y = (source.top + source.bottom + _LANE * (2 * rows.index(link) - len(rows) + 1)) / 2
        return x, y


def short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
