"""Spike rasters, of whatever wires carry `sim.SPIKES`."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from sim.engine.ports import SPIKES
from sim.engine.time import MS
from sim.report.excerpt import Events, Excerpt
from sim.report.figure import Figure, stack
from sim.trace.recorder import carrying

_MOST_SPIKES, _MOST_CELLS, _MOST_VIEWS = 24_000, 100, 8


def raster(excerpts: Sequence[Excerpt]) -> Figure | None:
    """A view for each excerpt and each port that fired in it."""
    found = [view for excerpt in excerpts for view in _views(excerpt)][:_MOST_VIEWS]
    if not found:
        return None
    parts, sampled = [], False
    for name, start, spikes in found:
        kept = _some_cells(spikes, _MOST_SPIKES // len(found))
        sampled |= len(kept) < len(spikes)
        times = (kept.time - start) / MS
        parts.append({"view": name, "time": times, "cell": kept.key, "mode": kept.text})
    which = "an even sample of the cells" if sampled else "every cell"
    caption = f"A stroke for each spike of {which}."
    columns = stack(parts)
    draw = partial(_draw, modes=list(dict.fromkeys(columns["mode"])))
    return Figure("Spikes", caption, columns, draw, wide=True, views="view")


def _views(excerpt: Excerpt) -> Iterator[tuple[str, int, Events]]:
    wires = {name: excerpt.circuit.wires[name] for name in carrying(excerpt.circuit, SPIKES)}
    ports = {f"{wire.source}.{wire.output}": name for name, wire in wires.items()}
    for port, wire in ports.items():
        if len(spikes := excerpt.messages(wire)):
            yield f"{excerpt.name}: {port}", excerpt.start, spikes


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
        x=alt.X("time:Q", title="time from the start of the view (ms)").axis(tickCount=10),
        y=alt.Y("cell:Q").scale(zero=False, nice=False, padding=9).axis(format="d", tickMinStep=1),
        color=alt.Color("mode:N", legend={"title": None} if any(modes) else None).scale(
            domain=modes
        ),
    ).add_params(alt.selection_interval(name="zoom", bind="scales", encodings=["x"]))
