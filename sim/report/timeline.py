"""The timeline: what each box sent and noted, and where each message went."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Any

from sim.engine.time import MS
from sim.report.excerpt import Excerpt
from sim.report.figure import Figure, stack
from sim.report.lanes import OTHER, Lanes, cap_for, shown_boxes
from sim.report.style import PALETTE
from sim.report.timeline_chart import draw_timeline
from sim.wiring.graph import Wiring, natural
from sim.wiring.sketch import fold

_MOST_ROWS = 24_000


def timeline(
    excerpts: Sequence[Excerpt],
    wiring: Wiring,
    colours: Mapping[str, str] = {},
    lasting: Collection[str] = (),
) -> Figure | None:
    """A view for each excerpt, with a lane for each box.

    `colours` is by the name of a note or the first word of a message's text. The notes that are
    named in `lasting` have their length in seconds as their value, and are drawn as bars.
    """
    order = _in_order(wiring)
    lanes = [Lanes(each, shown_boxes(each, order), colours, lasting) for each in excerpts]
    cap, thinned = cap_for(lanes, _MOST_ROWS)
    parts = []
    for each in lanes:
        own = [part for part in each.parts(cap) if len(part["key"])]
        parts += _placed(own, each.boxes, (each.excerpt.end - each.excerpt.start) / MS)
    if not parts:
        return None
    columns = stack(parts)
    caption = "A bar is a level that holds, a stroke an event and a diamond a note"
    if any(len(each.boxes) < len(order) for each in lanes):
        caption += f"; of {len(order)} boxes only the busiest of each type are shown"
    if thinned:
        caption += "; dense wires are thinned, so take a shorter window to see every event"
    used = {kind: colour for kind, colour in colours.items() if kind in set(columns["kind"])}
    draw = partial(
        draw_timeline,
        colours=used | {OTHER: "#7d8b9b" if used else PALETTE[0]},
        rows=max(columns["row"]) + 1,
        letters=[max(map(len, set(columns[name]))) for name in ("box", "port")],
    )
    return Figure("Timeline", f"{caption}.", columns, draw, wide=True, views="view")


def _in_order(wiring: Wiring) -> list[str]:
    """The boxes as the wiring's picture has them, with the members of a bank side by side."""
    places = {node.name: place for place, node in enumerate(fold(wiring)[0])}

    def place(box: str) -> int:
        return places[box if box in places else f"{box.rpartition('[')[0]}[]"]

    return sorted(sorted(wiring, key=natural), key=place)


def _placed(parts: list[dict[str, Any]], boxes: Sequence[str], end: float) -> list[dict[str, Any]]:
    """Give each port a row in its box's lane, and add the rows themselves, which span the view."""
    if not parts:
        return []
    ports = {box: list(dict.fromkeys(p["port"] for p in parts if p["box"] == box)) for box in boxes}
    pairs = [(box, port) for box in boxes for port in ports[box] or [""]]
    rows = {pair: row for row, pair in enumerate(pairs)}
    tops = {box: row for (box, _), row in reversed(rows.items())}
    for part in parts:
        part |= {"row": rows[part["box"], part["port"]], "to_row": tops.get(part["to"])}
    frame: dict[str, Any] = {"view": parts[0]["view"], "box": [box for box, _ in pairs]}
    frame |= {"port": [port for _, port in pairs], "shape": "lane", "kind": OTHER}
    frame |= {"key": [boxes.index(box) for box, _ in pairs], "value": None}
    frame |= {"text": [box if tops[box] == row else "" for (box, _), row in rows.items()]}
    frame |= {"sent": 0.0, "until": end, "wire": "", "to": "", "arrives": None}
    return [frame | {"row": list(rows.values()), "to_row": None}, *parts]
