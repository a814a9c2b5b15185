"""The distributions of reaction times, for right and for wrong answers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import accumulate
from typing import Any

from sim.report.figure import Figure, stack
from sim.report.style import EXACT, time_unit
from sim.scenario.model import Trial

Tally = list[list[Any]]
"""Rows of a group of trials, whether the answer was right, its time, and how often it came."""
_MOST_GROUPS, _MOST_VIEWS = 8, 40


def tally(trials: Iterable[Trial]) -> Tally:
    """Times are kept to three digits, and the last groups come first."""
    counts = Counter(
        (trial.group, trial.right, trial.seconds and float(f"{trial.seconds:.3g}"))
        for trial in trials
    )
    groups = list(dict.fromkeys(group for group, *_ in counts))[::-1][:_MOST_GROUPS]
    return [[*key, n] for group in groups for key, n in counts.items() if key[0] == group]


def reaction_times(tallies: Sequence[tuple[str, Tally]], pooled: str = "") -> Figure | None:
    """A view for each condition and group. The tallies of one condition are pooled."""
    views = defaultdict[str, dict[bool, Counter[float]]](
        lambda: {True: Counter(), False: Counter()}
    )
    unanswered = Counter[str]()
    for condition, rows in tallies:
        for group, right, seconds, count in rows:
            view = ", ".join(filter(None, [condition, group]))
            if seconds is None:
                unanswered[view] += count
            else:
                views[view][right][seconds] += count
    if not views:
        return None
    unit, size = time_unit([t for own in views.values() for times in own.values() for t in times])
    parts = [
        {
            "view": view,
            "answer": "right" if right else "wrong",
            "unit": unit,
            "time": [float(f"{time / size:.6g}") for time in sorted(times)],
            "count": (counts := [times[time] for time in sorted(times)]),
            "cumulative_share": [count / times.total() for count in accumulate(counts)],
            "trials": f"{own[True].total():,} right, {own[False].total():,} wrong"
            + f", {unanswered[view]:,} unanswered" * bool(unanswered[view]),
        }
        for view, own in list(views.items())[:_MOST_VIEWS]
        for right, times in own.items()
        if times
    ]
    caption = (
        f"The share of the right, and of the wrong answers that had come by each time{pooled}."
    )
    if any(len({row[0] for row in rows}) == _MOST_GROUPS for _, rows in tallies):
        caption += f" Only the last {_MOST_GROUPS} groups of trials are kept."
    if len(views) > _MOST_VIEWS:
        caption += f" These are the first {_MOST_VIEWS} of {len(views):,} views."
    draw, label = partial(_draw, unit=unit), ("view", "trials")
    return Figure("Reaction times", caption, stack(parts), draw, views="view", label=label)


def _draw(chart: Any, unit: str) -> Any:
    import altair as alt

    x = alt.X("time:Q", title=f"reaction time ({unit})").scale(nice=False, zero=False, padding=12)
    y = alt.Y("share:Q", title="share of answers so far", scale={"domain": [0, 1]})
    answers = ["right", "wrong"]
    colour = alt.Color("answer:N", title=None, scale={"domain": answers})
    return (  # Each time gives the foot of its step, and its top.
        chart.transform_joinaggregate(total="sum(count)", groupby=["answer"])
        .transform_calculate(foot="datum.cumulative_share - datum.count / datum.total")
        .transform_fold(["foot", "cumulative_share"], as_=["end", "share"])
        .transform_calculate(order="datum.share + datum.time")
        .mark_line(opacity=0.8)
        .encode(
            x=x.axis(format=EXACT, tickCount=5),
            y=y.axis(format="%", tickCount=5),
            color=colour.legend(orient="bottom"),
            strokeDash=alt.StrokeDash("answer:N", title=None, scale={"domain": answers}),
            order="order:Q",
            tooltip=["answer:N", "time:Q", "count:Q"],
        )
    )
