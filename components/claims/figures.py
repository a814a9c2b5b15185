"""The figures of the claims: means over seeds with their 95% intervals, and the map."""

import altair as alt
import pandas as pd

import sim
from sim.report.style import CONFIG, MUTED, PALETTE
from sim.sweeps.means import Spread
from tests.claims.verdicts import keys_of, select

_CELL_WIDTH, _CELL_HEIGHT = 30, 24


def save(claim, rows, path):
    chart = _plot(claim.figure, rows) if claim.figure else _heat_map(claim, rows)
    chart.configure(**CONFIG, aria=False).save(path)


def _means(rows, series):
    """For each condition and series: its keys and mean metrics, and the series's spread."""
    keys = keys_of(rows)
    for labels, runs in rows.groupby(keys, sort=False):
        about = runs.mean(numeric_only=True).to_dict() | dict(zip(keys, labels, strict=True))
        for name, metric in series.items():
            yield about | {"series": name}, Spread.of(runs[metric].tolist())


def _plot(asked, rows):
    marks = pd.DataFrame(
        {
            "x": (float if asked.x_title else str)(asked.x.format_map(about)),
            "colour": asked.colour.format_map(about),
            "mean": spread.mean,
            "low": max(spread.mean - spread.half, 0),
            "high": min(spread.mean + spread.half, 1),
        }
        for about, spread in _means(select(rows, asked.of, asked.but), asked.series)
    )
    legend = alt.Legend(title=None) if marks.colour.nunique() > 1 else None
    chart = alt.Chart(marks, width=460, height=160)
    chart = chart.encode(color=alt.Color("colour:N", sort=None, legend=legend))
    if asked.x_title:
        x = alt.X("x:Q", title=asked.x_title).axis(values=sorted(set(marks.x)), format=".3~g")
        x = x.scale(type="log" if asked.log else "linear", zero=False, nice=False, padding=10)
        chart = chart.encode(x=x)
        means = chart.mark_line(point=True)
    else:
        x = alt.X("x:N", title=None, sort=None).scale(paddingInner=0.5, paddingOuter=0.25)
        x = x.axis(labelAngle=0, labelExpr="split(datum.label, ', ')")
        chart = chart.encode(x=x, xOffset=alt.XOffset("colour:N", sort=None))
        means = chart.mark_point(filled=True, size=40, opacity=1)
    y = alt.Y("mean:Q", title=asked.y_title).scale(zero=False, nice=False, padding=8)
    y = y.axis(format=".0%", grid=True, gridColor="#eee", tickCount=4)
    return means.encode(y=y) + chart.mark_rule().encode(y="low:Q", y2="high:Q")


def _heat_map(claim, rows):
    """A panel for each delay and size of memory. The plausible region is outlined."""
    asked, supports = claim.map, rows.groupby("rows").exact_support_vectors.mean()
    cells = pd.DataFrame(
        {
            "delay": about["case"],
            "size": f"{supports[about['rows']]:.0f} support vectors",
            "hz": round(sim.SECOND / sim.parse_duration(about["dwell"])),
            "burst": int(about["series"]),
            "percent": int(100 * spread.mean),
        }
        for about, spread in _means(rows, asked.series)
    )
    bursts, rates = set(cells.burst), set(cells.hz)
    chart = alt.Chart(width=_CELL_WIDTH * len(bursts), height=_CELL_HEIGHT * len(rates))
    grid = chart.encode(
        x=alt.X("burst:O", title="burst, ms").axis(labelAngle=0),
        y=alt.Y("hz:O", title="OM, Hz", sort="descending"),
    )
    colour = alt.Color("percent:Q", legend=None)
    colour = colour.scale(
        domain=[60, 100], range=["white", PALETTE[5]], interpolate="rgb", clamp=True
    )
    text, works = grid.encode(text="percent:Q"), 100 * claim.printed[0].at_least
    printed = (alt.datum.hz == asked.printed[0]) & (alt.datum.burst == asked.printed[1])
    outline = chart.transform_aggregate(cells="count()").encode(
        x=alt.value(0),
        x2=alt.value(_CELL_WIDTH * sum(burst <= asked.longest for burst in bursts)),
        y=alt.value(_CELL_HEIGHT * sum(rate > asked.fastest for rate in rates)),
        y2=alt.value(chart.height),
    )
    layers = (
        grid.mark_rect().encode(color=colour),
        text.transform_filter(alt.datum.percent < works).mark_text(color=MUTED),
        text.transform_filter(alt.datum.percent >= works).mark_text(fontWeight="bold"),
        grid.transform_filter(printed).mark_point(size=420, color=MUTED, strokeWidth=1),
        outline.mark_rect(filled=False, stroke=PALETTE[1], strokeWidth=2),
    )
    delays, sizes = (list(cells[key].unique()) for key in ("delay", "size"))
    return alt.layer(*layers, data=cells).facet(
        column=alt.Column("delay:N", title="corticothalamic delay", sort=delays),
        row=alt.Row("size:N", title=None, sort=sizes),
    )
