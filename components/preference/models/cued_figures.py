"""Figures of cell assemblies and synfire chains."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import sim

from ..boxes.cued import IntervalReader
from .trials import the_box

_MOST_PHASES, _MOST_TRIALS, _MOST_CELLS = 12, 10, 24_000


def makers(run: sim.Run) -> dict[str, Callable[[], sim.Figure | None]]:
    return {"activity": partial(activity, run), "volleys": partial(volleys, run)}


def _phases(run: sim.Run, table: str) -> tuple[dict[str, list[dict[str, Any]]], str]:
    """The rows of the last phases, and a sentence if there are others."""
    by_phase = defaultdict(list)
    for row in run.table(table).to_pylist():
        by_phase[row["phase"]].append(row)
    left = f" These are the last {_MOST_PHASES} of {len(by_phase):,} phases."
    return dict(list(by_phase.items())[-_MOST_PHASES:]), left * (len(by_phase) > _MOST_PHASES)


def activity(run: sim.Run) -> sim.Figure | None:
    """It opens on the last phase. Where there are too many cells to draw, they are made wider."""
    planned, groups = {each.name: each for each in run.plan().phases}, run.summary["groups"]
    (by_phase, left), parts = _phases(run, "activity"), []
    for phase, rows in reversed(by_phase.items()):
        circuit, cue = planned[phase].circuit, planned[phase].settings
        interval = the_box(circuit, IntervalReader)[2].interval
        count, places = cue.length // interval, {group: n for n, group in enumerate(groups)}
        merged = -(-count * len(groups) // max(_MOST_CELLS // len(by_phase), len(groups)))
        edges, shares = (
            np.append(np.arange(0, count, merged), count),
            np.zeros((len(groups), count)),
        )
        for row in rows:
            at = min(round(row["time"] * sim.SECOND / interval), count) - 1
            shares[places[row["label"]], at] += row["share"] / cue.trials
        shares = np.add.reduceat(shares, edges[:-1], axis=1) / np.diff(edges)
        shown = shares > 0
        shown[0, -1] = True  # The axis spans the trial, however soon the activity dies.
        (group, at), ms = np.nonzero(shown), edges * interval / sim.MS
        means = [f"{cue.trials:,} trials"] * (cue.trials > 1) + [f"{merged} intervals"] * (
            merged > 1
        )
        of = f"{phase}: the mean of {' and of '.join(means)}" if means else phase
        about = {"view": phase, "of": of, "group": [groups[n] for n in group]}
        parts.append(about | {"time": ms[at], "until": ms[at + 1], "share": shares[shown]})
    if not parts:
        return None
    caption = f"The share of each assembly's or pool's neurons that fired in each interval.{left}"
    columns, draw = sim.stack(parts), partial(_draw_activity, groups=groups)
    return sim.Figure("Activity", caption, columns, draw, wide=True, views="view", label=("of",))


def volleys(run: sim.Run) -> sim.Figure | None:
    if "volleys" not in run.summary["tables"]:
        return None
    (by_phase, left), points = _phases(run, "volleys"), []
    cues = {each.name: each.settings for each in run.plan().phases if each.name in by_phase}
    for phase in (single := [name for name, cue in cues.items() if len(cue.stimuli) == 1]):
        rows = [row for row in by_phase[phase] if row["row"] < _MOST_TRIALS]
        for step, row in enumerate(sorted(rows, key=lambda row: row["time"])):
            about = {"phase": phase, "trial": row["row"], "step": step, "pool": row["label"]}
            points.append(about | {"size": row["size"], "spread": row["spread"] * 1000})
    caption = "A path for each trial: from pool to pool, a volley becomes full and sharp, or dies."
    if any(cues[phase].trials > _MOST_TRIALS for phase in single):
        caption += f" Only the first {_MOST_TRIALS} trials of a phase are drawn."
    caption += " Phases with several volleys are left out." * (len(single) < len(cues)) + left
    columns = sim.stack(points)
    return sim.Figure("The fate of volleys", caption, columns, _draw_volleys) if points else None


def _draw_activity(chart: Any, groups: list[str]) -> Any:
    import altair as alt

    shade = alt.Color("share:Q", title="share that fired").legend(format=".0%", values=[0, 0.5, 1])
    return (
        chart.mark_rect()
        .encode(
            x=alt.X("time:Q", title="time in the trial (ms)")
            .scale(zero=True, nice=False)
            .axis(tickCount=6),
            x2="until:Q",
            y=alt.Y("group:N", title=None).scale(domain=groups, paddingInner=0.1).axis(ticks=False),
            color=shade.scale(domain=[0, 1], range=["white", sim.PALETTE[0]], interpolate="lab"),
            tooltip=["group:N", "until:Q", alt.Tooltip("share:Q", format=".0%")],
        )
        .properties(height=max(120, 13 * len(groups)))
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
    return path.mark_line(strokeWidth=1).encode(order="step:Q", detail="trial:N") + named
