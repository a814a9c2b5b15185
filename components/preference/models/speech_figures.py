"""Figures of the auditory network: its clusters' activity, and Table 1."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

import sim

from ..boxes.roles import Classifier, ClusteredLayer
from ..networks.neurons import Spikes
from ..speech.cochlea import CHANNELS
from ..speech.layer import CLUSTER
from ..speech.scores import MARKS
from .corpus import Corpus
from .trials import the_box

_SHOWN = 3 * sim.SECOND
_BIN, _COLUMNS = 2 * sim.MS, 150


def makers(run: sim.Run, corpus: Corpus) -> dict[str, Callable[[], sim.Figure | None]]:
    last = cache(partial(_last_word, run, corpus))
    return {"clusters": lambda: clusters(*last()), "oscillation": lambda: oscillation(*last())}


def _last_word(run: sim.Run, corpus: Corpus) -> tuple[Spikes, int, str]:
    """The spikes that the run's last word gave, for how long they were followed, and its name."""
    box, layer, _ = the_box(run.plan().resolved.circuit, ClusteredLayer)
    word, began, spikes = layer.response_in(run.states()[box])
    if word is None:
        return spikes, 0, ""
    passed = round(run.summary["simulated_seconds"] * sim.SECOND) - began
    length = min(passed, _SHOWN, int(spikes.times.max(initial=0)) + _BIN)
    fired = spikes.times < length
    name = f'the last word, "{corpus.words[word.stimulus]}" ({word.duration // sim.MS} ms)'
    return Spikes(spikes.times[fired], spikes.cells[fired]), length, name


def _rates(spikes: Spikes, length: int, width: int) -> tuple[sim.Floats, sim.Floats]:
    """The bins' starts in milliseconds, and each cluster's spikes per millisecond in them."""
    counts = np.zeros((CHANNELS, -(-length // width)))
    np.add.at(counts, (spikes.cells // CLUSTER, spikes.times // width), 1)
    return np.arange(counts.shape[1], dtype=np.float64) * width / sim.MS, counts / (width / sim.MS)


def clusters(spikes: Spikes, length: int, word: str) -> sim.Figure | None:
    if not len(spikes.times):
        return None
    width = max(length // _COLUMNS // sim.MS, 10) * sim.MS
    starts, rates = _rates(spikes, length, width)
    columns = sim.stack(
        {"cluster": number, "time": starts, "until": starts + width / sim.MS, "rate": rate}
        for number, rate in enumerate(rates, 1)
    )
    caption = f"The firing of each cluster from the start of {word}."
    return sim.Figure("The twenty clusters", caption, columns, _draw_clusters, wide=True)


def oscillation(spikes: Spikes, length: int, word: str) -> sim.Figure | None:
    """It opens on a cluster of middling activity: a loud one stays at its refractory limit."""
    starts, rates = _rates(spikes, length, _BIN)
    order = [number for number in rates.sum(axis=1).argsort() if rates[number].any()]
    middle, parts = order[len(order) // 2 :][:1], []
    for number in dict.fromkeys([*middle, *sorted(order)]):
        shown = slice(np.flatnonzero(rates[number])[-1] + 2)
        view = f"cluster {number + 1}"
        parts.append({"view": view, "time": starts[shown], "rate": rates[number, shown]})
    if not parts:
        return None
    caption = f"One cluster's volleys, which slow down as its currents decay after {word}."
    title, columns = "A cluster's oscillation", sim.stack(parts)
    return sim.Figure(title, caption, columns, _draw_oscillation, wide=True, views="view")


def references(run: sim.Run) -> sim.Figure | None:
    box, classifier, _ = the_box(run.plan().resolved.circuit, Classifier)
    table = classifier.references_in(run.states()[box])
    channels = list(range(1, CHANNELS + 1))
    columns = sim.stack(
        {"word": word, "channel": channels, "reference": [MARKS[value] for value in reference]}
        for word, reference in table.items()
    )
    caption = "A word needs its clusters active at 1 and quiet at 0; those at ½ are not examined."
    title = "Table 1: partial next corner references"
    return sim.Figure(title, caption, columns, _draw_references, wide=True) if table else None


def _draw_clusters(chart: Any) -> Any:
    import altair as alt

    return chart.mark_rect(aria=False).encode(
        x=alt.X("time:Q", title="time (ms)").scale(nice=False).axis(tickCount=10),
        x2="until:Q",
        y=alt.Y("cluster:O", sort="descending").axis(ticks=False, labelOverlap=True),
        color=alt.Color("rate:Q", title="spikes per ms").scale(
            range=["white", sim.PALETTE[0]], interpolate="lab"
        ),
        tooltip=["cluster:O", "time:Q", "rate:Q"],
    )


def _draw_oscillation(chart: Any) -> Any:
    import altair as alt

    return (
        chart.mark_area(interpolate="step-after", clip=True, aria=False)
        .encode(
            x=alt.X("time:Q", title="time (ms)").axis(tickCount=10),
            y=alt.Y("rate:Q", title="spikes per ms").axis(tickCount=5),
        )
        .add_params(alt.selection_interval(name="zoom", bind="scales", encodings=["x"]))
    )


def _draw_references(chart: Any) -> Any:
    import altair as alt

    bare: dict[str, Any] = {"ticks": False, "domain": False, "labelPadding": 6}
    cells = chart.encode(
        x=alt.X("channel:O", title="frequency channel").axis(labelAngle=0, **bare),
        y=alt.Y("word:N", sort=None).axis(**bare),
    )
    marks = alt.Color("reference:N", legend=None)
    fills = marks.scale(domain=list(MARKS.values()), range=["#f6cdb0", "#f6f8fa", "#9fd0ee"])
    squares = cells.mark_rect(stroke="white").encode(color=fills)
    return squares + cells.mark_text().encode(text="reference:N")
