"""Figures of what the machine answered: by class, by day, and by the bursts that it spent."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import sim

_MOST_TESTS, _MOST_NUMBERED = 8, 12
_UNDECIDED = "(no decision)"
_EMPTY = "#f6f9fc"


def confusion(run: sim.Run, classes: Sequence[str], names: Mapping[str, str]) -> sim.Figure | None:
    """`names` gives the class of each label that has one."""
    tests = [name for name, phase in run.summary["phases"].items() if phase["do"] == "test"]
    answers = run.table("predictions").select(["phase", "label", "predicted"]).to_pydict()
    counts: dict[str, Counter[tuple[str, str]]] = {n: Counter() for n in tests[::-1][:_MOST_TESTS]}
    for phase, label, predicted in zip(*answers.values(), strict=True):
        if phase in counts and label in names:
            counts[phase][names[label], predicted or _UNDECIDED] += 1
    cells = []
    for phase, counted in counts.items():
        right = sum(count for (true, said), count in counted.items() if true == said)
        of = f"{phase}: {right:,} of {counted.total():,} right"
        totals = Counter(true for true, _ in counted.elements())
        for (true, predicted), count in sorted(counted.items()):
            cell = {"view": phase, "of": of, "class": true, "predicted": predicted, "count": count}
            cells.append(cell | {"share": count / totals[true]})
    if not cells:
        return None
    columns = sim.stack(cells)
    caption = "Test decisions by true and predicted class, shaded by their share of the true class."
    if len(tests) > _MOST_TESTS:
        caption += f" These are the last {_MOST_TESTS} of {len(tests):,} tests."
    if len(classes) > _MOST_NUMBERED:
        caption += " With so many classes, the counts are only in the figure's table."
    draw = partial(_draw_confusion, classes=classes, undecided=_UNDECIDED in columns["predicted"])
    return sim.Figure("Confusion matrix", caption, columns, draw, views="view", label=("of",))


def days(run: sim.Run) -> sim.Figure | None:
    series = {"day_accuracy": "through the day", "morning_accuracy": "quiz after the night"}
    columns = _by_day(run, series, "accuracy")
    caption = "Accuracy on the rows met each day, and on test rows the morning after."
    draw = partial(_draw_days, series=series, field="accuracy", form=".0%")
    return sim.Figure("Learning day by day", caption, columns, draw) if columns else None


def memories(run: sim.Run) -> sim.Figure | None:
    series = {"stored": "stored after the night", "surprises": "surprises in the day"}
    series["forgotten"] = "forgotten in the night"
    columns = _by_day(run, series, "patterns")
    caption = (
        "The patterns imprinted and forgotten each day, and all those stored the morning after."
    )
    draw = partial(_draw_days, series=series, field="patterns", form=",~f")
    return sim.Figure("Memories day by day", caption, columns, draw) if columns else None


def bursts(run: sim.Run) -> sim.Figure | None:
    series = {"accuracy": "accuracy", "agreement": "agreement with the exact SVM"}
    points, curve, most = [], 0, 0
    for name, phase in run.summary["phases"].items():
        if phase["do"] == "test" and phase.get("bursts"):
            # A test with no more bursts than the last differs in another way, and begins a curve.
            curve, most = curve + (phase["bursts"] <= most), phase["bursts"]
            points += [
                {"phase": name, "curve": curve, "bursts": most, "series": title, "share": share}
                for key, title in series.items()
                if (share := phase.get(key)) is not None
            ]
    if len({point["bursts"] for point in points}) < 2:
        return None
    caption = "Each test's result against the mean number of bursts that a decision added up."
    draw = partial(_draw_bursts, series=series)
    return sim.Figure("Accuracy against bursts", caption, sim.stack(points), draw)


def _by_day(run: sim.Run, series: Mapping[str, str], field: str) -> dict[str, list[Any]]:
    """Days count on from one `live` phase to the next."""
    points, before = [], 0
    for name, phase in run.summary["phases"].items():
        if phase["do"] == "live":
            curve = phase["days"]
            points += [
                {"phase": name, "day": before + day, "series": title, field: value}
                for key, title in series.items()
                for day, value in zip(curve["day"], curve.get(key, ()), strict=False)
                if value is not None
            ]
            before += len(curve["day"])
    return sim.stack(points)


def _draw_confusion(chart: Any, classes: Sequence[str], undecided: bool) -> Any:
    import altair as alt

    answers, few = [*classes, *[_UNDECIDED] * undecided], len(classes) <= _MOST_NUMBERED
    longest = max(map(len, answers))
    axis: dict[str, Any] = {"ticks": False, "domain": False, "labelPadding": 6, "maxExtent": 400}
    across: dict[str, Any] = axis | {"labelAngle": 0 if len(answers) * longest < 28 else -90}
    if len(classes) > 16:  # At a column's width, no more names fit side by side.
        across |= {"labelFontSize": alt.expr("min(11, bandwidth('x'))")}
    cells = chart.encode(
        x=alt.X("predicted:N").scale(domain=answers).axis(**across),
        y=alt.Y("class:N", title="true class").scale(domain=list(classes)).axis(**axis),
        tooltip=["class:N", "predicted:N", "count:Q", alt.Tooltip("share:Q", format=".1%")],
    )
    shade = alt.Color("share:Q", legend=None)
    shade = shade.scale(
        type="sqrt", domain=[0, 1], range=[_EMPTY, sim.PALETTE[0]], interpolate="lab"
    )
    ink = alt.when("datum.share > 0.5").then(alt.value("white")).otherwise(alt.value("black"))
    squares = cells.mark_rect(stroke="white", strokeWidth=1 if few else 0).encode(color=shade)
    numbers = [cells.mark_text().encode(text="count:Q", color=ink)] if few else []
    return alt.layer(squares, *numbers, view={"fill": _EMPTY}, height=max(220, 12 * len(classes)))


def _curves(chart: Any, series: Mapping[str, str]) -> Any:
    import altair as alt

    same: dict[str, Any] = {"title": None, "scale": {"domain": list(series.values())}}
    coloured = chart.encode(color=alt.Color("series:N", **same))
    points = coloured.mark_point(filled=True, opacity=1).encode(alt.Shape("series:N", **same))
    return coloured.mark_line() + points


def _draw_days(chart: Any, series: Mapping[str, str], field: str, form: str) -> Any:
    import altair as alt

    x = alt.X("day:Q").scale(zero=False, nice=False, padding=8).axis(tickMinStep=1, format="d")
    y = alt.Y(f"{field}:Q").scale(zero=field == "patterns").axis(format=form, tickCount=5)
    tip = ["phase:N", "day:Q", "series:N", alt.Tooltip(f"{field}:Q", format=form)]
    return _curves(chart.encode(x, y, tooltip=tip), series)


def _draw_bursts(chart: Any, series: Mapping[str, str]) -> Any:
    import altair as alt

    ticks = [step * 10**power for power in range(6) for step in (1, 2, 5)]
    x = alt.X("bursts:Q", title="bursts to a decision").axis(values=ticks, format=",d")
    y = alt.Y("share:Q", title="share of decisions").axis(format=".1~%", tickCount=5)
    tip = ["phase:N", "bursts:Q", "series:N", alt.Tooltip("share:Q", format=".1%")]
    x, y = x.scale(type="log", nice=False, padding=8), y.scale(zero=False)
    placed = chart.encode(x, y, detail="curve:N", tooltip=tip)
    others = placed.transform_filter("datum.curve > 0 && datum.series == 'accuracy'")
    return _curves(placed, series) + others.mark_text(align="right", dx=-8).encode(text="phase:N")
