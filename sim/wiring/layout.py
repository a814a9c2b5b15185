"""Where the boxes and wires of a picture go.

The boxes stand in a column, region by region. A driving wire to the next box goes straight down.
Any other leaves sideways on a row of its own, passes its label, and only then turns into a track:
down on the right, or up on the left. So nothing crosses a box or a label, whatever the wiring.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import count, groupby, pairwise

from sim.wiring.sketch import Link, Node

MARGIN = 4
NAME, LABEL = 11, 10
"""The sizes of lettering."""
_LEAVING, _ENTERING, _GAP = 14, 8, 20
_LONGEST_NAME = 100
_EMS = dict.fromkeys("ijlI.,:;'|!ft[] \N{NO-BREAK SPACE}", 0.28) | dict.fromkeys("r()-", 0.34)
_EMS |= dict.fromkeys("mwMW@%…", 0.95) | dict.fromkeys("×–µ+", 0.6)

Point = tuple[float, float]


@dataclass
class Frame:
    left: float
    top: float
    right: float
    bottom: float


@dataclass
class Route:
    points: list[Point]
    label: Point
    side: int
    """1 if the label runs to the right of its point, and -1 if to the left."""


class Layout:
    """The column's middle is at x = 0. It spreads to fill `width`, and may need more."""

    def __init__(self, nodes: list[Node], links: list[Link], width: float) -> None:
        self._links, self._place = links, {node.name: at for at, node in enumerate(nodes)}
        self.usual = _usual_delay(links)
        ends = [(self._place[link.source], self._place[link.target]) for link in links]
        driving = {ends[n]: n for n, link in enumerate(links) if link.kind == "driving"}
        straight = {driving[pair] for pair in pairwise(range(len(nodes))) if pair in driving}
        self._sides = {n: 1 if a < b else -1 for n, (a, b) in enumerate(ends) if n not in straight}
        self._tracks = self._share_tracks(ends)

        names = (max(length(n.label, NAME, True), length(n.kind, LABEL)) for n in nodes)
        half = max(names, default=0) / 2 + 4
        # How far the lettering reaches on each side, and the tracks beyond it.
        reach = {-1: max([half, *(length(node.region, LABEL) + 12 for node in nodes)]), 1: half}
        tracks = {-1: 0, 1: 0}
        for n, link in enumerate(links):
            side, words = self._sides.get(n, 1), link.label + self.delay(link)
            out = half * (n in self._sides) + length(words, LABEL, link.kind == "driving") + 9
            reach[side] = max(reach[side], out)
            tracks[side] = max(tracks[side], self._tracks.get(n, -1) + 1)
        spare = width - 2 * MARGIN - sum(reach.values())
        pitch = min(max(spare / (sum(tracks.values()) or 1), 4), 14)
        slack = min(max(spare - pitch * sum(tracks.values()), 0) / 4, 40)
        reach = {side: out + 2 * slack for side, out in reach.items()}
        self.left, self.right = (s * (reach[s] + pitch * tracks[s] + MARGIN) for s in (-1, 1))

        self.frames: dict[str, Frame] = {}
        self.regions: list[tuple[str, Frame]] = []
        self._rows: dict[tuple[int, bool], float] = {}
        self.bottom = 0.0
        for region, members in groupby(nodes, lambda node: node.region):
            top = self.bottom + MARGIN
            for node in members:
                self._stand(node, half + slack)
            self.bottom += 5
            self.regions.append((region, Frame(-reach[-1], top, reach[1], self.bottom)))

        self.routes: list[Route] = []
        for n, link in enumerate(links):
            source, target = self.frames[link.source], self.frames[link.target]
            if n in straight:
                points = [(0.0, source.bottom), (0.0, target.top)]
                self.routes.append(Route(points, (7, target.top - 6), 1))
                continue
            side, start, end = self._sides[n], self._rows[n, True], self._rows[n, False]
            edge, track = side * source.right, side * (reach[side] + pitch * (self._tracks[n] + 1))
            points = [(edge, start), (track, start), (track, end), (edge, end)]
            self.routes.append(Route(points, (edge + side * 8, start - 3.5), side))

    def delay(self, link: Link) -> str:
        """What follows a wire's name."""
        return "" if link.span == self.usual else f"\N{NO-BREAK SPACE}({link.span})"

    def _share_tracks(self, ends: list[tuple[int, int]]) -> dict[int, int]:
        """Short wires take the inner tracks, and wires that do not pass each other share one."""
        spans, tracks = {n: sorted(ends[n]) for n in self._sides}, dict[int, int]()
        for n, (top, bottom) in sorted(spans.items(), key=lambda item: item[1][1] - item[1][0]):
            beside = (m for m in tracks if self._sides[m] == self._sides[n])
            taken = {tracks[m] for m in beside if spans[m][0] < bottom and top < spans[m][1]}
            tracks[n] = next(track for track in count() if track not in taken)
        return tracks

    def _stand(self, node: Node, half: float) -> None:
        """Wires to boxes above take the upper rows, nested so that they do not cross."""
        top, here = self.bottom + _GAP, self._place[node.name]
        rows: dict[int, list[tuple[int, int, int, bool]]] = {-1: [], 1: []}
        for n, side in self._sides.items():
            ends = self._links[n].source, self._links[n].target
            for leaving, (near, far) in (True, ends), (False, ends[::-1]):
                if near == node.name:
                    down = (self._place[far] > here) - (self._place[far] < here)
                    rows[side].append((down, -down * self._tracks[n], n, leaving))
        steps = {
            side: [_LEAVING if leaving else _ENTERING for *_, leaving in sorted(own)]
            for side, own in rows.items()
        }
        height = max(30 if node.kind else 20, *(sum(own) + 6 for own in steps.values()))
        for side, own in rows.items():
            y = top + (height - sum(steps[side]) - 6) / 2
            for (*_, n, leaving), step in zip(sorted(own), steps[side], strict=True):
                y = self._rows[n, leaving] = y + step
        self.bottom = top + height
        self.frames[node.name] = Frame(-half, top, half, self.bottom)


def _usual_delay(links: list[Link]) -> str | None:
    """One that most of many wires have is said once, and not on each."""
    for span, wires in Counter(link.span for link in links).most_common(1):
        if wires > max(len(links) / 2, 3):
            return span
    return None


def length(text: str, size: float, bold: bool = False) -> float:
    """A little over the width of a text in Helvetica."""
    ems = (_EMS.get(c, 1 if c > "\u2000" else 0.74 if c.isupper() else 0.56) for c in short(text))
    return sum(ems) * size * (1.1 if bold else 1)


def short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
