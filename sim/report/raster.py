"""Spike rasters, of whatever wires carry `sim.SPIKES`."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from sim.engine.ports import SPIKES
from sim.engine.time import MS, format_duration
from sim.report.excerpt import Excerpt
from sim.report.figure import Figure, stack
from sim.trace.events import Events
from sim.trace.recorder import carrying

_MOST_SPIKES, _MOST_CELLS, _MOST_VIEWS = 24_000, 100, 10


def raster(excerpts: Sequence[Excerpt]) -> Figure | None:
    """A view for each excerpt and each port that fired in it."""
    every = [(each, *port) for each in excerpts for port in firing_ports(each).items()]
    if not (found := every[:_MOST_VIEWS]):
        return None
    parts = []
    for excerpt, port, wire in found:
        spikes = excerpt.messages(wire)
        kept = _some_cells(spikes, _MOST_SPIKES // len(found))
        shown, cells = (len(np.unique(each.key)) for each in (kept, spikes))
        of = f"{shown} of the {cells:,}" if shown < cells else f"all {cells}"
        of += " cells that fired" + (
            f", first {len(kept):,} spikes"
            if shown == 1 and len(kept) < np.sum(spikes.key == kept.key[0])
            else ""
        )
        about = {
            "view": f"{excerpt.name}: {port}",
            "of": f"{of} in {format_duration(round(excerpt.end - excerpt.start, -6))}",
        }
        times = (kept.time - excerpt.start) / MS
        parts.append(about | {"time": times, "cell": kept.key, "mode": kept.text})
    caption = "A stroke for each spike. Of many cells an even sample is drawn, as the heading says."
    if len(every) > len(found):
        caption += f" These are {len(found)} of {len(every)} views."
    columns = stack(parts)
    draw = partial(_draw, modes=list(dict.fromkeys(columns["mode"])))
    return Figure("Spikes", caption, columns, draw, wide=True, views="view", label=("view", "of"))


def firing_ports(excerpt: Excerpt) -> dict[str, str]:
    """Each port that fired, as "Box.port", and a wire that carried its spikes."""
    wires = {name: excerpt.circuit.wires[name] for name in carrying(excerpt.circuit, SPIKES)}
    return {
        f"{w.source}.{w.output}": name for name, w in wires.items() if len(excerpt.messages(name))
    }


def _some_cells(spikes: Events, budget: int) -> Events:
    """All the spikes of as many cells as fit."""
    cells, counts = np.unique(spikes.key, return_counts=True)
    for number in range(min(len(cells), _MOST_CELLS), 0, -1):
        places = np.linspace(0, len(cells) - 1, number).round().astype(int)
        if counts[places].sum() <= budget:
            break
    return spikes[np.isin(spikes.key, cells[places])][:budget]


def _draw(chart: Any, modes: list[str]) -> Any:
    import altair as alt

    # A stroke fills most of its cell's row.
    size = alt.expr("clamp(0.7 * abs(scale('y', 1) - scale('y', 0)), 3, 14)")
    marks = chart.mark_tick(
        thickness=1.2, size=size, opacity=1, orient="vertical", clip=True, aria=False
    )
    return marks.encode(
        x=alt.X("time:Q", title="time from the start of the view (ms)").axis(tickCount=6),
        y=alt.Y("cell:Q").scale(zero=False, nice=False, padding=9).axis(format="d", tickMinStep=1),
        color=alt.Color("mode:N", legend={"title": None} if any(modes) else None).scale(
            domain=modes
        ),
    ).add_params(alt.selection_interval(name="zoom", bind="scales", encodings=["x"]))
