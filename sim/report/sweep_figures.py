"""Means over seeds as figures: along a key or through a run, as a heat map, or side by side.

Every figure shows each seed's value, their mean, and one standard deviation either side of it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sim.report.figure import Figure, stack
from sim.report.style import EXACT, PALETTE, time_unit
from sim.sweeps.means import Spread
from sim.sweeps.metric import Metric
from sim.sweeps.table import is_numeric, seconds

MOST_SERIES = 10
_MOST_INTERVALS, _MOST_NUMBERED_CELLS, _MOST_SEED_MARKS = 40, 120, 6_000
_MOST_PLACES, _MOST_BARS = 12, 40
"""Beyond these, bars give way to bands."""
SERIES = ""
"""Among a cell's keys: what tells several results of one run apart, such as a stimulus."""
_MEANS, _SEEDS = "!isValid(datum.seed)", "isValid(datum.seed)"

Cell = tuple[Mapping[str, Any], Spread | None]
"""The keys of one combination, and its result."""


@dataclass(frozen=True)
class Axis:
    """A key that has an order, and the number at which each of its values stands."""

    key: str
    unit: str
    places: Mapping[Any, float]
    note: str = ""

    @classmethod
    def of(cls, key: str, labels: Sequence[Any], note: str = "", timed: bool = False) -> "Axis":
        """Labels are numbers or durations. `timed` says that the numbers are seconds."""
        lengths = labels if timed else seconds(list(labels))
        unit, size = ("", 1) if lengths is None else time_unit(lengths)
        numbers = (float(f"{each / size:.12g}") for each in lengths or labels)
        return cls(key, unit, dict(zip(labels, numbers, strict=True)), note)

    @property
    def title(self) -> str:
        return self.key + (f" ({self.unit})" if self.unit else "") + self.note


def label(keys: Mapping[str, Any]) -> str:
    """Names speak for themselves; other values need their key."""
    return ", ".join(
        short(value) if key in ("case", "wiring", SERIES) else f"{key} = {short(value)}"
        for key, value in keys.items()
    )


def short(value: Any) -> str:
    """A key's value, without the noise in the last digits of a computed range."""
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def ordered_keys(axes: Mapping[str, list[Any]]) -> list[str]:
    """The varied keys that are numbers or durations, the longest first."""
    varied = [key for key, labels in axes.items() if len(labels) > 1 and key != SERIES]
    ordered = [key for key in varied if is_numeric(axes[key]) or seconds(axes[key])]
    return sorted(ordered, key=lambda key: -len(axes[key]))


def figures(
    metric: Metric,
    axes: Mapping[str, list[Any]],
    cells: Sequence[Cell],
    together: Mapping[str, list[str]] = {},
    psychometric: bool = False,
) -> Iterator[Figure]:
    """The longest ordered key runs along x. What does not fit gets further figures."""
    varied = [key for key, labels in axes.items() if len(labels) > 1 or key == SERIES]
    ordered = [
        Axis.of(key, axes[key], f", with {', '.join(together[key])}" if key in together else "")
        for key in ordered_keys(axes)
    ]
    if not ordered:
        named = [(label({k: keys[k] for k in varied or axes}), found) for keys, found in cells]
        for start in range(0, len(named), _MOST_INTERVALS):
            yield _side_by_side(metric, named[start : start + _MOST_INTERVALS])
        return
    x, maps = ordered[0], len(ordered) > 1 and not psychometric
    if maps:
        values = [found.mean for _, found in cells if found] or [0]
        rest = [key for key in varied if key not in (x.key, ordered[1].key)]
        for name, own in _split(cells, rest).items():
            yield _heat_map(metric, x, ordered[1], name, own, (min(values), max(values)))
    series = _split(cells, [key for key in varied if key != x.key])
    if not maps or len(series) <= MOST_SERIES:
        points = {name: {keys[x.key]: s for keys, s in own} for name, own in series.items()}
        yield from lines(metric, x, points, psychometric)


def lines(
    metric: Metric, x: Axis, series: Mapping[str, Mapping[Any, Spread | None]], whole: bool = False
) -> Iterator[Figure]:
    """A line for each series, ten to a figure. With `whole`, a share's axis runs from 0 to 100%."""
    every = list(series.items())
    for start in range(0, len(every), MOST_SERIES):
        yield _lines(metric, x, dict(every[start : start + MOST_SERIES]), whole)


def _lines(
    metric: Metric, x: Axis, series: Mapping[str, Mapping[Any, Spread | None]], whole: bool
) -> Figure:
    table = _Table(
        metric,
        (
            ({"series": name, "key": x.key, "key_unit": x.unit, "x": x.places[at]}, found)
            for name, own in series.items()
            for at, found in own.items()
        ),
    )
    places = sorted(set(x.places.values()))
    scale, ticks = _scale_and_ticks(places)
    few = len(places) <= _MOST_PLACES and len(places) * len(series) <= _MOST_BARS
    apart = few and len(series) > 1 and any(s and s.sd for _, s in table.cells)

    def chart(base: Any) -> Any:
        import altair as alt

        axis = {
            "format": EXACT,
            "labelFlush": False,
            "labelOverlap": "greedy",
            "labelSeparation": 5,
        }
        base = base.encode(x=alt.X("x:Q", title=x.title, scale=scale, axis=axis | ticks))
        if any(series):
            base = base.encode(color=alt.Color("series:N", title=None, scale={"domain": [*series]}))
        y = table.channel(whole)
        seeds = base.transform_filter(_SEEDS).encode(y=alt.Y("value:Q", **y), detail="seed:N")
        means = base.transform_filter(_MEANS)
        spread = means.encode(y=alt.Y("bar_from:Q", **y), y2="bar_to:Q")
        mean = means.encode(
            y=alt.Y("mean:Q", **y), tooltip=["series:N", "x:Q", "text:N", "seeds:Q"]
        )
        if not few:
            seeds = seeds.mark_line(strokeWidth=0.5, opacity=0.4)
            return spread.mark_area(opacity=0.18) + seeds + mean.mark_line()
        place = f"indexof(domain('color'), datum.series) - {(len(series) - 1) / 2}"
        aside = {"xOffset": {"expr": f"({place}) * {min(3, 16 / len(series))}"}} if apart else {}
        return alt.layer(
            seeds.mark_point(**_SEED_MARK, **aside),
            spread.mark_rule(color=PALETTE[0], strokeWidth=1.5, **aside),
            mean.mark_line(**aside),
            mean.mark_circle(size=28, opacity=1, **aside),
        )

    marks = ("bars", "rings") if few else ("bands", "thin lines")
    figure = table.figure(f"{metric.title} against {x.key}", chart, *marks)
    return replace(figure, caption=figure.caption + " Series are set slightly apart." * apart)


_SEED_MARK: dict[str, Any] = {"size": 22, "strokeWidth": 0.8, "opacity": 0.55}


def _scale_and_ticks(places: list[float]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Few values are the ticks themselves. Those that crowd the low end get a logarithmic axis."""
    first, last, positive = places[0], places[-1], [place for place in places if place > 0]
    scale: dict[str, Any] = {"zero": False, "nice": False, "padding": 12, "domain": [first, last]}
    ticks: dict[str, Any] = {"values": places} if len(places) <= _MOST_PLACES else {"tickCount": 6}
    crowded = len(positive) > 2 and positive[len(positive) // 2] < last / 3
    if first >= 0 and crowded and last >= 30 * positive[0]:
        scale |= {"type": "log"} if first else {"type": "symlog", "constant": positive[0]}
        powers = [10.0**power for power in range(-12, 13) if positive[0] <= 10.0**power <= last]
        if "values" not in ticks:
            ticks = {"values": [first, *powers] if not first or len(powers) < 2 else powers}
    if all(place == int(place) for place in places):
        ticks["tickMinStep"] = 1
    return scale, ticks


def _heat_map(
    metric: Metric, x: Axis, y: Axis, rest: str, cells: list[Cell], ends: tuple[float, float]
) -> Figure:
    """The maps of one metric share their colours, which run between `ends`."""
    about = {"series": rest, "key": x.key, "key_unit": x.unit, "y_key": y.key, "y_unit": y.unit}
    table = _Table(
        metric,
        (
            (about | {"x": x.places[keys[x.key]], "y": y.places[keys[y.key]]}, found)
            for keys, found in cells
        ),
        ends,
    )

    def chart(base: Any) -> Any:
        import altair as alt

        axis = {"labelAngle": 0, "labelOverlap": True, "labelSeparation": 4, "format": EXACT}
        across, up = (sorted(set(each.places.values())) for each in (x, y))
        base = base.transform_filter("isValid(datum.mean)").encode(
            x=alt.X("x:O", title=x.title, scale={"domain": across}, axis=axis),
            y=alt.Y("y:O", title=y.title, scale={"domain": up[::-1]}, axis=axis),
            tooltip=["x:N", "y:N", "text:N", "seeds:Q"],
        )
        low, high = (end / table.size for end in ends)
        legend = table.guide() | {"titleOrient": "top", "values": [low, high]}
        legend["format"] = ".4~p" if metric.is_share else ".4~g"
        shades = {"scheme": "viridis", "domain": [low, high]}
        squares = base.mark_rect().encode(color=alt.Color("mean:Q", scale=shades, legend=legend))
        if len(across) > 10 or len(up) > 16 or len(cells) > _MOST_NUMBERED_CELLS:
            return squares.properties(title=rest)
        dark = alt.datum.mean <= (low + high) / 2
        ink = alt.when(dark).then(alt.value("white")).otherwise(alt.value("black"))
        numbers = base.transform_calculate(number="split(datum.text, ' ± ')[0]")
        size = {"expr": f"min(11, width / {4.2 * len(across)})"}
        numbers = numbers.mark_text(fontSize=size).encode(text="number:N", color=ink)
        return (squares + numbers).properties(title=rest)

    title = f"{metric.title} over {x.key} and {y.key}" + (f": {rest}" if rest else "")
    return table.figure(title, chart)


def _side_by_side(metric: Metric, named: list[tuple[str, Spread | None]]) -> Figure:
    names = [name or "all seeds" for name, _ in named]
    table = _Table(metric, (({"series": n}, s) for n, (_, s) in zip(names, named, strict=True)))

    def chart(base: Any) -> Any:
        import altair as alt

        base = base.encode(y=alt.Y("series:N", title=None, scale={"domain": names}))
        x = table.channel()
        x["axis"] |= {"tickCount": 4, "labelFlush": False, "labelSeparation": 5}
        seeds = base.transform_filter(_SEEDS).mark_point(yOffset=-6, **_SEED_MARK)
        means = base.transform_filter(_MEANS)
        bars = means.mark_rule(color=PALETTE[0], strokeWidth=1.5).encode(
            x=alt.X("bar_from:Q", **x), x2="bar_to:Q"
        )
        dots = means.mark_circle(size=50, opacity=1)
        dots = dots.encode(x=alt.X("mean:Q", **x), tooltip=["series:N", "text:N", "seeds:Q"])
        layers = seeds.encode(x=alt.X("value:Q", **x)) + bars + dots
        return layers.properties(height=28 * len(names) + 8)

    return table.figure(metric.title, chart, "bars", "rings")


class _Table:
    """A figure's numbers: a row for each mean, and below it a row for each of its seeds."""

    def __init__(
        self, metric: Metric, cells: Iterable[Cell], range_: Sequence[float] | None = None
    ) -> None:
        self.metric, self.cells = metric, list(cells)
        self.values = [v for _, found in self.cells if found for v in found.values.values()] or [0]
        timed = metric.form == "time"
        self.unit, self.size = time_unit(range_ or self.values) if timed else ("", 1.0)
        self.limits = metric.possible(self.values)

    def guide(self) -> dict[str, Any]:
        title = self.metric.title + (f" ({self.unit})" if self.unit else "")
        return {"title": title, "format": ".10~p" if self.metric.is_share else EXACT}

    def channel(self, whole: bool = False) -> dict[str, Any]:
        """An axis that ends where the values must, and has a length even if they are all alike."""
        ends = [*self.values, *(end for _, s in self.cells if s for end in self._bar(s))]
        low, high = (0, 1) if whole and self.limits == (0, 1) else (min(ends), max(ends))
        room = 0.0 if high - low > 1e-9 * abs(high) else abs(high) / 10 or 0.1
        low, high = max(low - room, self.limits[0]), min(high + room, self.limits[1])
        margin = (high - low) / 30
        domain = [(low - margin) / self.size, (high + margin) / self.size]
        axis = self.guide() | {"tickCount": 5}
        if self.limits[1] < high + margin or self.limits[0] > low - margin:
            least, most = (max(min(limit / self.size, 1e300), -1e300) for limit in self.limits)
            possible = f"datum.value >= {least} && datum.value <= {most}"
            axis["labelExpr"] = f"{possible} ? datum.label : ''"
        if all(type(value) is int for value in self.values) and not self.metric.is_share:
            axis["tickMinStep"] = 1
        return {"axis": axis, "scale": {"domain": domain, "zero": False, "nice": False}}

    def figure(
        self, title: str, chart: Callable[[Any], Any], bars: str = "", seeds: str = ""
    ) -> Figure:
        found = [spread for _, spread in self.cells if spread]
        few = len(self.values) <= _MOST_SEED_MARKS
        fewest, most = min((s.n for s in found), default=0), max((s.n for s in found), default=0)
        count = str(most) if fewest == most else f"{fewest} to {most}"
        caption = "One seed." if most == 1 else f"Means of {count} seeds."
        if most > 1 and bars:
            cut = any(self._bar(s) != (s.mean - s.sd, s.mean + s.sd) for s in found if s.sd)
            caption += (
                f" The {bars} are ± one standard deviation{', cut to what is possible' * cut}"
            )
            caption += (
                f", and the {seeds} single seeds." if few else "; the seeds are too many to draw."
            )
        if len(found) < len(self.cells):
            caption += f" {len(self.cells) - len(found)} of {len(self.cells)} have no result."
        rows = (row for cell in self.cells for row in self._rows(*cell, few))
        return Figure(title, f"{self.metric.meaning} {caption}".strip(), stack(rows), chart)

    def _scaled(self, value: float) -> float:
        return float(f"{value / self.size:.12g}") if self.unit else value

    def _bar(self, spread: Spread) -> tuple[float, float]:
        sd, (least, most) = spread.sd or 0, self.limits
        return max(spread.mean - sd, least), min(spread.mean + sd, most)

    def _rows(
        self, about: Mapping[str, Any], spread: Spread | None, with_seeds: bool
    ) -> Iterator[dict[str, Any]]:
        unit = "fraction" if self.metric.is_share else self.unit
        numbers = "seed", "value", "mean", "sd", "bar_from", "bar_to", "seeds", "text"
        empty = {"metric": self.metric.name, "unit": unit, **about, **dict.fromkeys(numbers)}
        if spread is None:
            yield empty | {"seeds": 0}
            return
        own = {"mean": spread.mean}
        if spread.sd is not None:
            own |= zip(("sd", "bar_from", "bar_to"), (spread.sd, *self._bar(spread)), strict=True)
        own = {name: self._scaled(value) for name, value in own.items()}
        yield empty | own | {"seeds": spread.n, "text": self.metric.text(spread.mean, spread.sd)}
        for seed, value in spread.values.items() if with_seeds else ():
            yield empty | {"seed": seed, "value": self._scaled(value)}


def _split(cells: Sequence[Cell], keys: list[str]) -> dict[str, list[Cell]]:
    groups = defaultdict(list)
    for cell in cells:
        groups[label({key: cell[0][key] for key in keys})].append(cell)
    return groups
