"""How the rows of a timeline are drawn for a paper."""

from collections.abc import Mapping
from typing import Any

from sim.report.style import INK, MUTED

_ROW = 19
"""Pixels."""
_RED = "#c62828"


def draw_timeline(chart: Any, colours: Mapping[str, str], rows: int, letters: list[int]) -> Any:
    """`letters` has the lengths of the longest names of a box and of a row."""
    import altair as alt

    x = alt.X("left:Q", title="time from the start of the view (ms)")
    x = x.scale(nice=False, zero=False).axis(tickCount=alt.expr("ceil(width / 60)"))
    y = alt.Y("row:O", axis=None).scale(type="band", paddingInner=0, paddingOuter=0)
    colour = alt.Color("kind:N", title=None).scale(domain=[*colours], range=[*colours.values()])
    colour = colour.legend(None) if len(colours) == 1 else colour.legend(orient="bottom")
    box, port = (min(7 * count + 4, 120) for count in letters)
    placed = (
        chart.transform_calculate(length="datum.shape == 'lane' ? datum.until : 0")
        .transform_window(place="row_number()")
        .transform_joinaggregate(end="max(length)")
        .transform_joinaggregate(most="max(count)", groupby=["row"])
        .transform_calculate(stop="isValid(datum.until) ? datum.until : 2 * datum.end")
        .transform_calculate(left="max(datum.sent, 0)", right="min(datum.stop, datum.end)")
        .transform_calculate(room="(datum.right - datum.left) / datum.end * width")
    )

    def only(*shapes: str, test: str = "datum.stop >= 0") -> Any:
        return placed.transform_filter(f"indexof({list(shapes)}, datum.shape) >= 0 && {test}")

    lanes, band = only("lane").encode(y=y), {"height": {"band": 0.7}, "minBandSize": 0}
    span = {"x": x, "x2": "right:Q", "y": y}
    shade = "datum.count ? 0.25 + 0.6 * datum.count / datum.most : datum.place % 2 ? 0.75 : 0.45"
    edge = {"filled": True, "color": INK, "opacity": 0.7, "size": 24}

    def lettered(shape: str, words: str) -> Any:
        """Those with room before the next in their row for all their words, or for the gist."""
        stop = "datum.end" if shape == "note" else "datum.right"
        stop = f"isValid(datum.next) ? min(datum.next, {stop}) : {stop}"
        return (
            only(shape)
            .transform_window(next="lead(left)", groupby=["row"])
            .transform_calculate(words=words, room=f"(({stop}) - datum.left) / datum.end * width")
            .transform_filter("datum.room > min(5.2 * length(datum.words) + 7, 56)")
            .encode(x=x, y=y, text="words:N")
        )

    # Each change has a line of its own, and starts at its time if it then ends within the figure.
    gutter = box + port + 10
    start = f"max({-gutter}, min(scale('x', datum.left) + 3, width - 5.8 * length(datum.text)))"
    heading = {"x": start, "y": "7 - 13 * datum.line", "limit": f"width + {gutter}"}
    return alt.layer(
        lanes.transform_filter("datum.key % 2 == 0").mark_rect(color="#f1f3f6"),
        lanes.mark_text(x=-gutter, align="left", limit=box + 4, fontWeight="bold").encode(
            text="text:N"
        ),
        lanes.mark_text(x=-6, align="right", limit=port, color=MUTED).encode(text="label:N"),
        lanes.mark_rule(opacity=0).encode(x=x, x2="right:Q"),
        only("lesion").mark_rect(color=_RED, opacity=0.13).encode(**span),
        only("level", "density")
        .transform_calculate(shade=shade)
        .mark_bar(**band)
        .encode(**span, color=colour, opacity=alt.Opacity("shade:Q", scale=None)),
        only("event")
        .mark_tick(thickness=1.2, size=0.7 * _ROW, opacity=1, orient="vertical")
        .encode(x=x, y=y, color=colour),
        only("level", test="datum.sent < 0 && datum.stop > 0")
        .mark_point(shape="triangle-left", **edge)
        .encode(x=x, y=y),
        only("level", test="datum.stop > datum.end")
        .mark_point(shape="triangle-right", **edge)
        .encode(x="right:Q", y=y),
        lettered("level", "datum.name ? split(datum.name, ' (')[0] : datum.text").mark_text(
            align="left", dx=4, fontSize=10, limit=alt.expr("datum.room - 4")
        ),
        only("note").mark_point(shape="diamond", **edge | {"size": 70}).encode(x=x, y=y),
        only(
            "level",
            "event",
            "copy",
            test="datum.wire && !isValid(datum.arrives) && datum.sent >= 0",
        )
        .mark_point(shape="cross", angle=45, **edge | {"color": _RED})
        .encode(x=x, y=y),
        lettered(
            "note", "datum.name + (datum.name && datum.text ? ': ' : '') + datum.text"
        ).mark_text(align="left", dx=7, fontSize=10, limit=alt.expr("datum.room - 12")),
        only("change").mark_rule(color=_RED, strokeDash=[3, 2]).encode(x=x),
        only("change")
        .transform_window(line="row_number()")
        .mark_text(color=_RED, align="left", **{k: alt.expr(v) for k, v in heading.items()})
        .encode(text="text:N"),
    ).properties(height=rows * _ROW)
