"""One metric over a sweep's grid: lines with bands, a heat map, or intervals side by side."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from sim.engine.time import MS, SECOND
from sim.report.figure import Figure
from sim.report.metric import Metric
from sim.sweeps.means import Means
from sim.sweeps.table import is_numeric, seconds

MOST_SERIES = 10
_MOST_INTERVALS = 40
_MOST_NUMBERED_CELLS = 120
_UNITS = {"h": 3600.0, "min": 60.0, "s": 1.0, "ms": MS / SECOND}
_SPREAD = "Means over seeds, with 95% confidence intervals."


def label(keys: Mapping[str, Any]) -> str:
    """Names speak for themselves; other values need their key."""
    return ", ".join(
        short(value) if key in ("case", "wiring") else f"{key} = {short(value)}"
        for key, value in keys.items()
    )


def short(value: Any) -> str:
    """A key's value, without the noise in the last digits of a computed range."""
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def figures(
    metric: Metric, axes: Mapping[str, list[Any]], means: Sequence[Means]
) -> Iterator[Figure]:
    """The longest numeric or duration key runs along x. What does not fit gets further figures."""
    varied = [key for key, labels in axes.items() if len(labels) > 1]
    ordered = [key for key in varied if is_numeric(axes[key]) or seconds(axes[key])]
    ordered.sort(key=lambda key: -len(axes[key]))
    if not ordered:
        named = [(label({key: m.keys[key] for key in varied or axes}), m) for m in means]
        for start in range(0, len(named), _MOST_INTERVALS):
            yield _intervals(metric, named[start : start + _MOST_INTERVALS])
        return
    if len(ordered) > 1:
        values = [m.metrics[metric.name].mean for m in means if metric.name in m.metrics] or [0]
        ends = min(values), max(values)  # The maps of one metric share their colours.
        for rest, own in _split(means, [key for key in varied if key not in ordered[:2]]).items():
            yield _heat_map(metric, {key: axes[key] for key in ordered[:2]}, rest, own, ends)
    series = list(_split(means, [key for key in varied if key != ordered[0]]).items())
    if len(ordered) == 1 or len(series) <= MOST_SERIES:
        for start in range(0, len(series), MOST_SERIES):
            shown = dict(series[start : start + MOST_SERIES])
            yield _lines(metric, ordered[0], axes[ordered[0]], shown)


def _lines(metric: Metric, key: str, labels: list[Any], series: dict[str, list[Means]]) -> Figure:
    title, places = _places(key, labels)
    rows = [(name, found) for name, own in series.items() for found in own]
    columns: dict[str, list[Any]] = {"series": [name for name, _ in rows]}
    columns["x"] = [places[found.keys[key]] for _, found in rows]
    ends = sorted(places.values())
    logarithmic = ends[0] > 0 and ends[-1] >= 30 * ends[0] and ends[len(ends) // 2] < ends[-1] / 3
    scale = {"type": "log" if logarithmic else "linear", "zero": False, "nice": False}

    def chart(base: Any) -> Any:
        import altair as alt

        ticks = {"values": ends, "format": "~g"} if len(ends) <= 8 else {}
        base = base.encode(x=alt.X("x:Q", title=title, scale=scale | {"padding": 12}, axis=ticks))
        if len(series) > 1:
            legend = {"title": None, "labelLimit": 300, "columns": 2}
            base = base.encode(color=alt.Color("series:N", sort=list(series), legend=legend))
        y: dict[str, Any] = {"axis": metric.guide(), "scale": {"zero": False}}
        band = base.mark_area(opacity=0.18).encode(y=alt.Y("low:Q", **y), y2="high:Q")
        line = base.mark_line(point=len(ends) <= 30).encode(y=alt.Y("mean:Q", **y))
        return band + line.encode(tooltip=["series:N", "x:Q", "text:N", "seeds:Q"])

    return _figure(f"{metric.name} against {key}", metric, columns, [m for _, m in rows], chart)


def _heat_map(
    metric: Metric,
    axes: dict[str, list[Any]],
    rest: str,
    means: list[Means],
    ends: tuple[float, float],
) -> Figure:
    x, y = axes
    order = {
        key: [short(value) for value in sorted(labels, key=_places(key, labels)[1].__getitem__)]
        for key, labels in axes.items()
    }
    columns = {"x": [short(m.keys[x]) for m in means], "y": [short(m.keys[y]) for m in means]}

    def chart(base: Any) -> Any:
        import altair as alt

        across = {"labelAngle": 0, "labelOverlap": True}
        base = base.encode(
            x=alt.X("x:O", title=x, scale={"domain": order[x]}, axis=across),
            y=alt.Y("y:O", title=y, scale={"domain": order[y][::-1]}, axis={"labelOverlap": True}),
            tooltip=["x:N", "y:N", "text:N", "low:Q", "high:Q", "seeds:Q"],
        )
        colour = alt.Color(
            "mean:Q", scale={"scheme": "viridis", "domain": list(ends)}, legend=metric.guide()
        )
        cells = base.mark_rect().encode(color=colour)
        if len(order[x]) > 10 or len(means) > _MOST_NUMBERED_CELLS:
            return cells
        dark = alt.datum.mean <= sum(ends) / 2
        ink = alt.when(dark).then(alt.value("white")).otherwise(alt.value("black"))
        return cells + base.mark_text().encode(text="text:N", color=ink)

    title = f"{metric.name} over {x} and {y}" + (f": {rest}" if rest else "")
    return _figure(title, metric, columns, means, chart, "Means over seeds; blank is no result.")


def _intervals(metric: Metric, named: list[tuple[str, Means]]) -> Figure:
    names = [name or "all seeds" for name, _ in named]

    def chart(base: Any) -> Any:
        import altair as alt

        y = alt.Y("name:N", title=None, scale={"domain": names}, axis={"labelLimit": 300})
        base = base.encode(y=y)
        x: dict[str, Any] = {
            "axis": metric.guide() | {"tickCount": 5},
            "scale": {"zero": False, "padding": 8},
        }
        bars = base.mark_rule(strokeWidth=2).encode(x=alt.X("low:Q", **x), x2="high:Q")
        dots = base.mark_circle(size=70, opacity=1).encode(x=alt.X("mean:Q", **x))
        dots = dots.encode(tooltip=["name:N", "text:N", "seeds:Q"])
        return (bars + dots).properties(height=24 * len(names) + 16)

    return _figure(metric.name, metric, {"name": names}, [m for _, m in named], chart)


def _figure(
    title: str,
    metric: Metric,
    columns: Mapping[str, list[Any]],
    means: list[Means],
    chart: Callable[[Any], Any],
    caption: str = _SPREAD,
) -> Figure:
    spreads = [found.metrics.get(metric.name) for found in means]
    numbers: dict[str, list[Any]] = {
        part: [s and getattr(s, part) for s in spreads] for part in ("mean", "low", "high")
    }
    numbers["seeds"] = [spread.n if spread else 0 for spread in spreads]
    numbers["text"] = [metric.text(spread.mean) if spread else "" for spread in spreads]
    if max(numbers["seeds"]) < 2:
        caption = "One seed, so no confidence interval."
    return Figure(title, f"{metric.meaning} {caption}".strip(), {**columns, **numbers}, chart)


def _split(means: Sequence[Means], keys: list[str]) -> dict[str, list[Means]]:
    groups = defaultdict(list)
    for found in means:
        groups[label({key: found.keys[key] for key in keys})].append(found)
    return groups


def _places(key: str, labels: list[Any]) -> tuple[str, dict[Any, float]]:
    """An axis's title, and the number at which each label stands on it."""
    if (lengths := seconds(labels)) is None:
        return key, {value: value for value in labels}
    unit = next((unit for unit, size in _UNITS.items() if max(lengths) >= 2 * size), "ms")
    return f"{key} ({unit})", {v: s / _UNITS[unit] for v, s in zip(labels, lengths, strict=True)}
