"""The figures of the claims: means over seeds with their 95% intervals, and the map."""

import altair as alt
import pandas as pd

import sim
from sim.study.sweep.means import Spread
from tests.claims.verdicts import keys_of, select

_FORMATS = {"%": ".0%", "ms": "~g", "": "~g"}


def _means(rows, series):
    """For each condition and series: its keys, the means of its metrics, and the series's spread."""
    keys = keys_of(rows)
    for labels, runs in rows.groupby(keys, sort=False):
        about = runs.mean(numeric_only=True).to_dict() | dict(zip(keys, labels, strict=True))
        for name, metric in series.items():
            yield about | {"series": name}, Spread.of(runs[metric].tolist())


def plot(claim, rows):
    asked, marks = claim.figure, []
    for about, spread in _means(select(rows, asked.of, asked.but), asked.series):
        x, colour = (t.format_map(about).replace("builtin:", "") for t in (asked.x, asked.colour))
        low, high = (spread.mean if end is None else end for end in (spread.low, spread.high))
        if asked.unit == "%":
            low, high = max(low, 0), min(high, max(1, spread.mean))
        x = float(x) if asked.x_title else x
        marks.append({"x": x, "colour": colour, "mean": spread.mean, "low": low, "high": high})

    def draw(chart):
        x_scale, y_scale = (
            alt.Scale(type="log" if axis in asked.log else "linear", zero=False, nice=False)
            for axis in "xy"
        )
        alone = len({mark["colour"] for mark in marks}) == 1
        legend = None if alone else alt.Legend(title=None)
        chart = chart.encode(color=alt.Color("colour:N", sort=None, legend=legend))
        if asked.x_title:
            chart = chart.encode(x=alt.X("x:Q", title=asked.x_title, scale=x_scale))
            means = chart.mark_line(point=True)
        else:
            x = alt.X("x:N", title=None, sort=None, axis=alt.Axis(labelAngle=0))
            x = x.scale(paddingInner=0.6, paddingOuter=0.3)
            chart = chart.encode(x=x, xOffset=alt.XOffset("colour:N", sort=None))
            means = chart.mark_point(filled=True, size=50, opacity=1)
        axis = alt.Axis(format=_FORMATS[asked.unit], grid=True, gridColor="#eee", tickCount=5)
        y = alt.Y("mean:Q", title=asked.y_title, scale={**y_scale.to_dict(), "padding": 8}, axis=axis)
        return means.encode(y=y) + chart.mark_rule().encode(y="low:Q", y2="high:Q")

    return sim.Figure(claim.words, "", sim.stack(marks), draw)


def heat_map(claim, rows):
    """A panel for each delay and size of memory. The plausible region is outlined."""
    supports = rows.groupby("rows").exact_support_vectors.mean()
    cells = pd.DataFrame(
        {
            "delay": about["case"],
            "size": f"{supports[about['rows']]:.0f} support vectors",
            "hz": round(sim.SECOND / sim.parse_duration(about["dwell"])),
            "burst": int(about["series"]),
            "agreement": spread.mean,
        }
        for about, spread in _means(rows, claim.map.series)
    )
    bursts, rates = sorted(set(cells.burst)), sorted(set(cells.hz))
    side, works = 30, claim.printed[0].at_least
    across = side * sum(burst <= claim.map.longest for burst in bursts)
    top = side * 0.8 * sum(rate > claim.map.fastest for rate in rates)

    def draw(chart):
        chart = chart.properties(width=side * len(bursts), height=side * 0.8 * len(rates))
        grid = chart.encode(
            x=alt.X("burst:O", title="burst, ms", axis=alt.Axis(labelAngle=0)),
            y=alt.Y("hz:O", title="OM, Hz", sort="descending"),
        )
        scale = alt.Scale(domain=[0.5, 1], range=["#ffffff", sim.PALETTE[5]], clamp=True)
        shade = grid.mark_rect().encode(color=alt.Color("agreement:Q", scale=scale, legend=None))
        text = grid.transform_calculate(percent="floor(100 * datum.agreement)")
        text = text.encode(text="percent:Q")
        failing = text.transform_filter(alt.datum.agreement < works).mark_text(color="#59636e")
        working = text.transform_filter(alt.datum.agreement >= works).mark_text(fontWeight="bold")
        outline = chart.transform_aggregate(cells="count()")
        outline = outline.mark_rect(filled=False, stroke=sim.PALETTE[1], strokeWidth=2).encode(
            x=alt.value(0), x2=alt.value(across), y=alt.value(top), y2=alt.value("height")
        )
        return alt.layer(shade, failing, working, outline, data=chart.data).facet(
            column=alt.Column("delay:N", title="delay of D4 and D5", sort=None),
            row=alt.Row("size:N", title=None, sort=None),
        )

    return sim.Figure(claim.words, "", cells.to_dict("list"), draw)
