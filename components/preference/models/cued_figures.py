"""Figures of cell assemblies and synfire chains: the first trial of each phase."""

from collections.abc import Callable
from functools import partial
from typing import Any

import sim

from ..boxes.cued import IntervalReader
from .trials import the_box

_MOST_PHASES, _MOST_CELLS = 12, 2_000


def makers(run: sim.Run) -> dict[str, Callable[[], sim.Figure | None]]:
    return {"activity": partial(activity, run), "volleys": partial(volleys, run)}


def _first_trials(run: sim.Run, table: str) -> dict[str, list[dict[str, Any]]]:
    by_phase: dict[str, list[dict[str, Any]]] = {}
    for row in run.table(table).to_pylist():
        if row["row"] == 0:
            by_phase.setdefault(row["phase"], []).append(row)
    return dict(list(by_phase.items())[-_MOST_PHASES:])


def activity(run: sim.Run) -> sim.Figure | None:
    """It opens on the last phase."""
    planned, cells = {each.name: each for each in run.plan().phases}, []
    for phase, rows in reversed(_first_trials(run, "activity").items()):
        circuit, length = planned[phase].circuit, planned[phase].settings.length / sim.MS
        interval = the_box(circuit, IntervalReader)[2].interval / sim.MS
        # A cell of no length makes the axis span the trial, however soon the activity dies.
        spans = [(row["label"], row["time"] * 1000, interval, row["share"]) for row in rows]
        spans = [*spans[:_MOST_CELLS], (rows[0]["label"], length, 0, 0.0)]
        cells += [
            {"view": phase, "group": group, "time": end - width, "until": end, "share": fired}
            for group, end, width, fired in spans
        ]
    if not cells:
        return None
    caption = "The share of each assembly's or pool's neurons that fired in each interval."
    draw = partial(_draw_activity, groups=run.summary["groups"])
    return sim.Figure("Activity", caption, sim.stack(cells), draw, wide=True, views="view")


def volleys(run: sim.Run) -> sim.Figure | None:
    if "volleys" not in run.summary["tables"]:
        return None
    points = []
    for phase, rows in _first_trials(run, "volleys").items():
        if len(next(s for s in run.plan().phases if s.name == phase).settings.stimuli) == 1:
            for step, row in enumerate(sorted(rows, key=lambda row: row["time"])):
                shape = {"size": row["size"], "spread": row["spread"] * 1000}
                points.append({"phase": phase, "step": step, "pool": row["label"], **shape})
    caption = "From pool to pool, a volley becomes full and sharp; a path that ends lower has died."
    columns = sim.stack(points)
    return sim.Figure("The fate of volleys", caption, columns, _draw_volleys) if points else None


def _draw_activity(chart: Any, groups: list[str]) -> Any:
    import altair as alt

    shade = alt.Color("share:Q", title="share that fired").legend(format=".0%", values=[0, 0.5, 1])
    return chart.mark_rect().encode(
        x=alt.X("time:Q", title="time in the trial (ms)").scale(zero=True).axis(tickCount=10),
        x2="until:Q",
        y=alt.Y("group:N", title=None).scale(domain=groups, paddingInner=0.1).axis(ticks=False),
        color=shade.scale(domain=[0, 1], range=["white", sim.PALETTE[0]], interpolate="lab"),
        tooltip=["group:N", "until:Q", alt.Tooltip("share:Q", format=".0%")],
    )


def _draw_volleys(chart: Any) -> Any:
    import altair as alt

    path = chart.encode(
        x=alt.X("spread:Q", title="spread (ms)").scale(padding=8).axis(tickCount=6),
        y=alt.Y("size:Q", title="neurons that fired").axis(tickCount=5),
        color=alt.Color("phase:N", title=None, sort=None),
    )
    points = path.mark_point(filled=True, opacity=1)
    named = points.encode(tooltip=["pool:N", "size:Q", alt.Tooltip("spread:Q", format=".2f")])
    return path.mark_line().encode(order="step:Q") + named
