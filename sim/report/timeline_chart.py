"""How the rows of a timeline are drawn, zoomed and followed."""

from collections.abc import Mapping
from typing import Any

from sim.report.style import INK, MUTED

_ROW = 19
"""Pixels."""
_MOST_ARROWS = 120
"""Every message in view gets its arrow once there are no more than this."""


def draw_timeline(chart: Any, colours: Mapping[str, str], rows: int, letters: list[int]) -> Any:
    """`letters` has the lengths of the longest names of a box and of a port."""
    import altair as alt

    x = alt.X("sent:Q", title="time from the start of the view (ms)")
    x = x.scale(nice=False, zero=False).axis(tickCount=10)
    y = alt.Y("row:O", axis=None).scale(type="band", paddingInner=0, paddingOuter=0)
    colour = alt.Color("kind:N", title=None).scale(domain=[*colours], range=[*colours.values()])
    if len(colours) == 1:
        colour = colour.legend(None)
    box, port = (min(7 * count + 4, 120) for count in letters)
    zoom = alt.selection_interval(name="zoom", bind="scales", encodings=["x"])

    lanes = chart.transform_filter("datum.shape == 'lane'").encode(y=y)
    frame = [
        lanes.transform_filter("datum.key % 2 == 0").mark_rect(color="#f1f3f6"),
        lanes.mark_text(
            x=-(box + port + 10), clip=False, align="left", limit=box + 4, fontWeight="bold"
        ).encode(text="text:N"),
        lanes.mark_text(x=-6, clip=False, align="right", limit=port, color=MUTED).encode(
            text="port:N"
        ),
        lanes.mark_rule(opacity=0, clip=True).encode(x=x, x2="until:Q").add_params(zoom),
    ]
    # What lies outside the view is dropped, which keeps zooming quick and labels in sight.
    in_view = (
        chart.transform_window(place="row_number()")
        .transform_joinaggregate(end="max(until)")
        .transform_calculate(range="zoom.sent ? zoom.sent : [-datum.end, datum.end]")
        .transform_filter("datum.shape != 'lane' && datum.sent <= datum.range[1]")
        .transform_filter("max(datum.until, datum.arrives) >= datum.range[0]")
        .transform_calculate(left="max(datum.sent, datum.range[0], 0)")
        .transform_calculate(span="zoom.sent ? span(zoom.sent) : datum.end")
        .transform_calculate(share="(min(datum.until, datum.range[1]) - datum.left) / datum.span")
        .encode(x=x, y=y)
    )
    layers = alt.layer(*frame, *_marks(in_view, colour), *_arrows(in_view))
    return layers.properties(height=rows * _ROW)


def _marks(in_view: Any, colour: Any) -> list[Any]:
    import altair as alt

    same: dict[str, Any] = {"fields": ["row", "sent", "key"]}
    over = alt.selection_point(name="over", on="pointerover", clear="pointerout", **same)
    picked = alt.selection_point(name="picked", **same)
    tip = [alt.Tooltip(field) for field in ("box:N", "port:N", "text:N", "key:Q", "value:Q")]
    tip += [alt.Tooltip(f"{n}:Q", title=f"{n} (ms)", format=".6~f") for n in ("sent", "until")]
    # Levels and events are one mark, so that either can be picked. Neighbours differ in shade.
    bars = (
        in_view.transform_filter("datum.shape == 'level' || datum.shape == 'event'")
        .transform_calculate(right="max(datum.until, datum.sent + datum.span / 600)")
        .transform_calculate(right="datum.shape == 'event' ? datum.right : datum.until")
        .transform_filter("datum.right >= datum.left")
        .transform_calculate(shade="datum.shape == 'event' ? 1 : datum.place % 2 ? 0.75 : 0.45")
        .mark_bar(clip=True, height={"band": 0.7}, minBandSize=0, cursor="pointer", aria=False)
        .encode(
            x="left:Q",
            x2="right:Q",
            color=colour,
            opacity=alt.Opacity("shade:Q", scale=None),
            tooltip=tip,
        )
        .add_params(over, picked)
    )
    notes = in_view.transform_filter("datum.shape == 'note'").encode(tooltip=tip)
    labels = (
        in_view.transform_filter("datum.shape == 'level' && datum.share > 0.035")
        .transform_calculate(
            label="test(/ /, datum.text) ? datum.text : datum.text + ' ' + datum.key"
        )
        .transform_calculate(
            label="5 * length(datum.label) < datum.share * width ? datum.label : datum.key"
        )
        .mark_text(
            align="left", dx=3, fontSize=10, clip=True, limit=alt.expr("datum.share * width - 5")
        )
        .encode(x="left:Q", text="label:N")
    )
    return [
        bars,
        labels,
        notes.mark_point(shape="diamond", filled=True, color=INK, opacity=1, size=70, clip=True),
    ]


def _arrows(in_view: Any) -> list[Any]:
    import altair as alt

    messages = in_view.transform_filter("datum.to != '' && datum.arrives >= 0")
    few = messages.transform_joinaggregate(count="count()")
    few = few.transform_filter(f"datum.count <= {_MOST_ARROWS} && datum.span < datum.end")
    chosen = [{"param": name, "empty": False} for name in ("over", "picked")]
    followed = messages.transform_filter({"or": chosen})
    line = {"x2": "arrives:Q", "y2": "to_row:O"}
    end = {"x": "arrives:Q", "y": alt.Y("to_row:O", axis=None)}
    named = followed.transform_calculate(label="datum.wire + ' → ' + datum.to").encode(
        **end, text="label:N"
    )
    label = {"align": "left", "dx": 7, "fontWeight": "bold", "clip": True}
    return [
        few.mark_rule(color=INK, opacity=0.35, strokeWidth=0.8, clip=True).encode(**line),
        few.mark_circle(color=INK, opacity=0.6, size=14, clip=True).encode(**end),
        followed.mark_rule(color=INK, strokeWidth=1.6, clip=True).encode(**line),
        followed.mark_circle(color=INK, opacity=1, size=40, clip=True).encode(**end),
        named.mark_text(stroke="white", strokeWidth=4, strokeJoin="round", **label),
        named.mark_text(**label),
    ]
