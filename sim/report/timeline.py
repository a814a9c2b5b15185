"""The timeline as a figure: lanes for a page to draw, and the same as columns for a paper."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from sim.engine.time import MS, format_duration
from sim.errors import InputError
from sim.inspection.moments import traffic_of
from sim.report.excerpt import Excerpt
from sim.report.figure import Figure, stack
from sim.report.lanes import OTHER, Lanes
from sim.report.timeline_chart import draw_timeline

if TYPE_CHECKING:
    from sim.api.run import Run

_MOST_MARKS, _MOST_CHANGES = 24_000, 3
_BEFORE, _AFTER = 200 * MS, 300 * MS
_BLANK = {"kind": OTHER, "key": None, "value": None, "name": "", "text": "", "count": None}
_BLANK |= {"sent": None, "until": None, "wire": "", "to": "", "arrives": None, "to_row": None}


@dataclass(frozen=True, eq=False)
class Timeline(Figure):
    lanes: Sequence[dict[str, Any]] = ()
    """For each view, with its `name`."""


def timeline(run: "Run", excerpts: Sequence[Excerpt] | None = None) -> Figure | None:
    """A view for each excerpt, by default the run's, and for the first few changes."""
    history, maker = run.trace.history, Lanes(run.plan().wiring, run.legend, run.changes)
    excerpts = list(excerpts or run.excerpts)
    later = [] if run.window else [each for each in run.changes if each[0]]
    windows: list[tuple[str, int, int, Excerpt | None]] = [
        *((each.name, each.start, each.end, each) for each in excerpts),
        *(
            (f"{text}, at {format_duration(time)}", max(time - _BEFORE, 0), time + _AFTER, None)
            for time, text in later[:_MOST_CHANGES]
        ),
    ]
    views: list[dict[str, Any]] = []
    refused = False
    for name, start, end, stored in windows:
        try:
            traffic = traffic_of(history, start, end, run.legend.lead(history.circuit(start)))
        except InputError:
            # If the code or the machine has changed, what was stored can still be shown.
            if stored is None:
                continue
            traffic, refused = stored.traffic(), True
        lanes = maker.of(traffic, start, traffic.until, _MOST_MARKS // len(windows))
        if any(box["rows"] for box in lanes["boxes"]):
            views.append(lanes | {"name": name})
    if not views:
        return None
    caption = "What each box sent: a bar is a level that holds, a stroke an event, a diamond a note"
    if any(each["hidden"] for each in views):
        caption += "; only the busiest boxes of each type are shown"
    if any(row["density"] for each in views for box in each["boxes"] for row in box["rows"]):
        caption += "; dense rows are counted, so take a shorter window to see every entry"
    if refused:
        caption += "; the replay differs, so sending is inferred from the stored arrivals"
    columns = stack(part for each in views for part in _parts(each))
    draw = partial(
        draw_timeline,
        colours={k: colour for k, colour in views[0]["colours"].items() if k in columns["kind"]},
        rows=max(columns["row"]) + 1,
        letters=[max(map(len, set(columns[name]))) for name in ("box", "label")],
    )
    return Timeline("Timeline", f"{caption}.", columns, draw, wide=True, views="view", lanes=views)


def _parts(lanes: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Times become ms. An entry is a "copy" on every wire but its first."""
    placed = [(box, row) for box in lanes["boxes"] for row in box["rows"] or [None]]
    tops = {box["name"]: place for place, (box, _) in reversed(list(enumerate(placed)))}
    length = (lanes["end"] - lanes["start"]) / MS
    for place, (box, row) in enumerate(placed):
        label = row["name"] if row else ""
        at = {"view": lanes["name"], "box": box["name"], "row": place, "label": label} | _BLANK
        at["port"] = "notes" if row and row["note"] else label
        heading = {"key": [*tops].index(box["name"]), "sent": 0.0, "until": length}
        yield at | heading | {"shape": "lane", "text": box["name"] * (tops[box["name"]] == place)}
        for since, until in (row or box)["silenced"]:
            yield at | {"shape": "lesion", "sent": since / MS, "until": until / MS}
        for time, text in lanes["changes"] if place == 0 else ():
            yield at | {"shape": "change", "sent": time / MS, "text": text}
        if row:
            yield from (at | part for part in _entries(row, lanes["words"], tops))


def _entries(row: dict[str, Any], words: list[str], tops: dict[str, int]) -> Iterator[Any]:
    marks, wires = row["marks"], row["wires"]
    texts = {key: [words[place] for place in marks[key]] for key in ("kind", "name", "text")}
    brief = "note" if row["note"] else "event"
    shape: Any = [
        brief if a == b else "level" for a, b in zip(marks["sent"], marks["until"], strict=True)
    ]
    common = texts | {key: _ms(marks[key]) for key in ("sent", "until")}
    common |= {"key": marks["key"], "value": marks["value"]}
    if not wires:
        yield common | {"shape": shape}
    for wire in [wire for wire in wires if wire["to"] in tops] or wires[:1]:
        arrives = wire.get("arrives") or [time + wire["delay"] for time in marks["sent"]]
        way = {"wire": wire["name"], "to": wire["to"], "to_row": tops.get(wire["to"])}
        yield common | way | {"shape": shape, "arrives": _ms(arrives)}
        shape = "copy"
    if density := row["density"]:
        until = [time + density["width"] for time in density["sent"]]
        bins = {"sent": _ms(density["sent"]), "until": _ms(until), "count": density["count"]}
        yield bins | {"shape": "density", "kind": [words[place] for place in density["kind"]]}


def _ms(times: list[Any]) -> list[Any]:
    return [None if time is None else time / MS for time in times]
