"""Membrane potentials, of whatever wires carry them."""

from typing import Any

import sim
from components.world.signals import VOLTAGES

_MOST_POINTS = 24_000


def voltages(run: sim.Run) -> sim.Figure | None:
    """A view for each excerpt that has any."""
    found = [
        (excerpt, excerpt.circuit.wires[wire].source, samples)
        for excerpt in run.excerpts
        for wire in sim.carrying(excerpt.circuit, VOLTAGES)
        if len(samples := excerpt.messages(wire))
    ]
    if not found:
        return None
    parts = []
    for excerpt, box, samples in found:
        kept = samples[: _MOST_POINTS // len(found)]
        cells = [f"{box} {cell}" for cell in kept.key.tolist()]
        ms = (kept.time - excerpt.start) / sim.MS
        parts.append({"view": excerpt.name, "time": ms, "cell": cells, "mV": kept.value.round(2)})
    caption = "A spike shows as a fall from -35 to -50 mV. Below -60 mV the T-current recovers."
    return sim.Figure("Voltages", caption, sim.stack(parts), _draw, wide=True, views="view")


def _draw(chart: Any) -> Any:
    import altair as alt

    return chart.mark_line(strokeWidth=1.2, aria=False).encode(
        x=alt.X("time:Q", title="time from the start of the view (ms)").axis(tickCount=6),
        y=alt.Y("mV:Q", title="membrane potential (mV)").scale(zero=False),
        color=alt.Color("cell:N", legend={"title": None}),
    )
