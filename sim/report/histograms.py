"""Spikes summed up: around stimuli, by their intervals, and as the population's spectrum."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.engine.time import MS, SECOND, format_duration
from sim.engine.train import Ints
from sim.report.excerpt import Excerpt
from sim.report.figure import Figure, stack
from sim.report.raster import firing_ports
from sim.report.style import EXACT
from sim.scenario.model import Presentation

LONGEST, MOST_PHASES = 10 * SECOND, 3
_MOST_VIEWS, _BINS, _BEFORE, _PER_DECADE = 8, 100, 50 * MS, 12


@dataclass(frozen=True, eq=False)
class Firing:
    """Every spike of one port with `start <= time < end`."""

    name: str
    start: int
    end: int
    times: Ints
    cells: Ints
    presented: Sequence[Presentation]

    @property
    def population(self) -> int:
        return len(np.unique(self.cells))

    @property
    def extent(self) -> str:
        length = format_duration(round(self.end - self.start, -6))
        return f"{self.population:,} cells that fired in {length}"


def firings(excerpt: Excerpt, presented: Sequence[Presentation]) -> list[Firing]:
    heard = {port: excerpt.messages(wire) for port, wire in firing_ports(excerpt).items()}
    return [
        Firing(f"{excerpt.name}: {port}", excerpt.start, excerpt.end, own.time, own.key, presented)
        for port, own in heard.items()
    ]


def psth(firings: Iterable[Firing]) -> Figure | None:
    parts = []
    for firing in firings:
        named = defaultdict(list)
        for each in firing.presented:
            if firing.start <= each.start < firing.end:
                named[each.stimulus].append(each)
        parts += [_around(firing, name, own) for name, own in named.items()]
    caption = (
        "The mean rate of a cell around a stimulus's onset, over the trials that reach each bin."
    )
    return _figure("Peri-stimulus histogram", caption, parts, _draw_psth)


def _around(firing: Firing, name: str, presented: list[Presentation]) -> dict[str, Any]:
    onsets = np.array([each.start for each in presented])
    later = [p.start for p in firing.presented if p.stimulus == name and p.start > onsets[0]]
    length = int(np.median(np.diff([onsets[0], *later])) if later else firing.end - onsets[0])
    length = min(length, firing.end - int(onsets[0]))
    width = next(w * MS for w in (1, 2, 5, 10, 25, 50, 100, 1000) if w * MS * _BINS >= length)
    edges = np.arange(-max(_BEFORE, width), length + 1, width)
    moments = onsets[:, None] + edges
    whole = (moments[:, :-1] >= firing.start) & (moments[:, 1:] <= firing.end)
    counts, trials = (np.diff(firing.times.searchsorted(moments)) * whole).sum(0), whole.sum(0)
    kept = trials > 0
    return {
        "view": ", ".join(filter(None, [firing.name, name])),
        "of": f"{len(onsets):,} trial{'s' * (len(onsets) > 1)}; {firing.extent}",
        "time_ms": edges[:-1][kept] / MS,
        "until_ms": edges[1:][kept] / MS,
        "trials": trials[kept],
        "rate_hz": counts[kept] / trials[kept] / firing.population / (width / SECOND),
    }


def intervals(firings: Iterable[Firing]) -> Figure | None:
    parts = []
    for firing in firings:
        order = firing.cells.argsort(kind="stable")
        gaps = np.diff(firing.times[order])[np.diff(firing.cells[order]) == 0] / MS
        if len(gaps := gaps[gaps > 0]):
            steps = np.floor(np.log10(gaps) * _PER_DECADE + 1e-9)
            bins, counts = np.unique(steps, return_counts=True)
            low, high = (10 ** ((bins + end) / _PER_DECADE) for end in (0, 1))
            about = {"view": firing.name, "of": firing.extent}
            parts.append(about | {"interval_ms": low, "until_ms": high, "count": counts})
    caption = "The times from each spike to the next of the same cell, in logarithmic bins."
    return _figure("Intervals between spikes", caption, parts, _draw_intervals)


def spectrum(firings: Iterable[Firing]) -> Figure | None:
    parts = []
    for firing in firings:
        from scipy.signal import welch

        bins = (firing.end - firing.start) // MS
        counts = np.bincount((firing.times - firing.start) // MS, minlength=bins)[:bins]
        if bins >= 32:
            rate = counts * (SECOND / MS) / firing.population
            hertz, power = welch(rate, SECOND / MS, nperseg=min(bins, 2000))
            about = {"view": firing.name, "of": firing.extent}
            parts.append(about | {"frequency_hz": hertz[1:], "power": power[1:]})
    caption = "The power density of the mean rate of a cell, in 1 ms bins, by Welch's method."
    return _figure("The population's spectrum", caption, parts, _draw_spectrum)


def _figure(
    title: str, caption: str, parts: list[dict[str, Any]], draw: Callable[[Any], Any]
) -> Figure | None:
    if len(parts) > _MOST_VIEWS:
        caption += f" These are {_MOST_VIEWS} of {len(parts):,} views."
    if not (columns := stack(parts[:_MOST_VIEWS])).get("view"):
        return None
    return Figure(title, caption, columns, draw, views="view", label=("view", "of"))


def _draw_psth(chart: Any) -> Any:
    import altair as alt

    bars = chart.mark_rect(aria=False).encode(
        x=alt.X("time_ms:Q", title="time from onset (ms)").scale(nice=False).axis(tickCount=6),
        x2="until_ms:Q",
        y=alt.Y("rate_hz:Q", title="spikes per second and cell").axis(tickCount=5),
        y2=alt.datum(0),
        tooltip=["time_ms:Q", "rate_hz:Q", "trials:Q"],
    )
    onset = chart.transform_aggregate(n="count()").mark_rule(color="#22272e", strokeDash=[3, 3])
    return bars + onset.encode(x=alt.datum(0))


def _decades(channel: Any, steps: Sequence[int] = (1, 3)) -> Any:
    ticks = [step * 10.0**power for power in range(-12, 12) for step in steps]
    return channel.axis(values=ticks, labelExpr=f"format(datum.value, '{EXACT}')")


def _draw_intervals(chart: Any) -> Any:
    import altair as alt

    return chart.mark_rect(aria=False).encode(
        x=_decades(alt.X("interval_ms:Q", title="interval (ms)").scale(type="log")),
        x2="until_ms:Q",
        y=alt.Y("count:Q", title="intervals").axis(tickCount=5, tickMinStep=1),
        y2=alt.datum(0),
        tooltip=["interval_ms:Q", "count:Q"],
    )


def _draw_spectrum(chart: Any) -> Any:
    import altair as alt

    # What lies below a millionth of the peak is rounding.
    peak = chart.transform_joinaggregate(peak="max(power)")
    floored = peak.transform_calculate(shown="max(datum.power, datum.peak / 1e6)")
    y = alt.Y("shown:Q", title="power ((spikes/s)² per Hz)").scale(type="log")
    return floored.mark_line(strokeWidth=1, aria=False).encode(
        x=_decades(alt.X("frequency_hz:Q", title="frequency (Hz)").scale(type="log", nice=False)),
        y=_decades(y, (1,)),
    )
