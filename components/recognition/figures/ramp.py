"""The ramp of one temporal sum, as the summing unit accounts for it."""

from contextlib import suppress
from typing import Any

import numpy as np

import sim
from components.recognition.explain.terms import parts_of, running_sum
from components.world.roles import boxes_of
from components.world.summation import SummingUnit

_MOST_POINTS, _MOST_VIEWS = 400, 3
_SERIES = ["excitation", "inhibition", "sum", "sent"]


def ramp(run: sim.Run) -> sim.Figure | None:
    """A view of the first sum in each of some excerpts, those of decisions first."""
    found = [(each, *first) for each in run.excerpts if (first := _first_sum(each))]
    kinds = {name: phase["do"] for name, phase in run.summary["phases"].items()}
    found.sort(key=lambda view: kinds.get(view[0].name) not in ("test", "present"))
    parts: list[dict[str, Any]] = []
    # If the code has changed and the replay differs, the other figures can still be shown.
    with suppress(sim.InputError):
        for excerpt, time, wire in found[:_MOST_VIEWS]:
            parts += _curves(run, excerpt, time, wire)
    if not parts:
        return None
    caption = "The running sum of kernel values over one window, and the c·h(x) that was then sent."
    caption += f" These are {_MOST_VIEWS} of {len(found)} phases." * (len(found) > _MOST_VIEWS)
    columns = sim.stack(parts)
    return sim.Figure(
        "One cycle's sum", caption, columns, _draw, views="view", label=("of", "sent")
    )


def _first_sum(excerpt: sim.Excerpt) -> tuple[int, str] | None:
    """When it arrived, and over which wire."""
    units = boxes_of(excerpt.circuit, SummingUnit)
    wires = [n for n, w in excerpt.circuit.wires.items() if w.source in units and w.output == "out"]
    firsts = [(int(time), wire) for wire in wires for time in excerpt.messages(wire).time[:1]]
    return min(firsts, default=None)


def _curves(run: sim.Run, excerpt: sim.Excerpt, time: int, wire: str) -> list[dict[str, Any]]:
    box = excerpt.circuit.wires[wire].source
    cycle = excerpt.circuit.boxes[excerpt.circuit.directors[0]].settings.cycle
    outputs, lead = [(box, "out"), (box, "account")], 2 * cycle + sim.SECOND
    past = run.trace.past().recall(time, time + 1, [wire], outputs, lead=lead)
    heard = next(past.events(wire, time, time + 1))
    terms, (end, _) = parts_of(heard, past).terms, past.departure(heard)
    if not terms:
        return []
    times = np.unique(np.concatenate([[terms[0].opened_at], *(each.onsets for each in terms)]))
    times = np.append(times[:: -(-len(times) // _MOST_POINTS)], end)
    up, down = (running_sum(terms, times, sign) for sign in (1, -1))
    about = {"view": excerpt.name, "box": box, "input": heard.tag.percept.text, "key": heard.key}
    about["of"] = f"{excerpt.name}: the first sum of {box}"
    about["sent"] = f"sent: {1000 * heard.value:.3g} ms, so h = {heard.value / heard.tag.c:.3g}"
    ms = (times - times[0]) / sim.MS
    areas: list[Any] = [up, down, up + down, heard.value]
    curves = zip(_SERIES, [ms, ms, ms, ms[-1]], areas, strict=True)
    return [
        about | {"series": series, "time": at, "sum_ms": 1000 * area, "h": area / heard.tag.c}
        for series, at, area in curves
    ]


def _draw(chart: Any) -> Any:
    import altair as alt

    colours = [*sim.PALETTE[:2], "#22272e", sim.PALETTE[2]]
    numbers = [alt.Tooltip(f"{name}:Q", format=".6~g") for name in ("time", "sum_ms", "h")]
    placed = chart.encode(
        x=alt.X("time:Q", title="time in the window (ms)").scale(nice=False).axis(tickCount=6),
        y=alt.Y("sum_ms:Q", title="running sum c·h (ms)").scale(padding=14).axis(tickCount=5),
        color=alt.Color("series:N", title=None).scale(domain=_SERIES, range=colours),
        tooltip=["box:N", "input:N", "key:Q", "series:N", *numbers],
    )
    zero = chart.transform_aggregate(n="count()").mark_rule(color="#d8dee4").encode(y=alt.datum(0))
    sent = placed.transform_filter("datum.series == 'sent'")
    lines = placed.transform_filter("datum.series != 'sent'").mark_line()
    return zero + lines + sent.mark_circle(size=60, opacity=1)
