"""Figures of the auditory network: named words from sound to symbol, and Table 1."""

from collections.abc import Callable
from dataclasses import astuple, dataclass
from functools import cache
from typing import Any

import numpy as np

import sim
from components.world.spikes import Spikes

from ..arrays import Floats
from ..boxes.roles import Classifier, ClusteredLayer, ClusterReader, EventDetector, FilterBank
from ..boxes.signals import ASSEMBLY, EPISODE
from ..speech.cochlea import CHANNELS, EVENTS, HOP, channel_power, detect_events, word_span
from ..speech.layer import CLUSTER
from ..speech.scores import MARKS
from .corpus import Corpus
from .trials import the_box

_MOST_WORDS, _SEARCHED = 10, 600 * sim.SECOND
_BIN, _COLUMNS, _MOST_SPIKES = 2 * sim.MS, 75, 1_500


@dataclass(frozen=True, eq=False)
class Word:
    """One utterance's way through the network. Times count from the start of the word."""

    about: dict[str, str]
    sound: Floats
    duration: int
    heard: sim.Excerpt
    """From when the layer began on it."""
    spikes: Spikes

    @property
    def length(self) -> int:
        return self.heard.end - self.heard.start


def makers(run: sim.Run, corpus: Corpus) -> dict[str, Callable[[], sim.Figure | None]]:
    @cache
    def words() -> tuple[list[Word], str]:
        try:
            return _words(run, corpus)
        except sim.InputError:  # If the replay differs, what was stored can still be shown.
            return [], ""

    return {
        "word": lambda: word(*words()),
        "spikes": lambda: sim.raster([each.heard for each in words()[0]] or run.excerpts),
        "clusters": lambda: clusters(*words()),
        "oscillation": lambda: oscillation(*words()),
    }


def _words(run: sim.Run, corpus: Corpus) -> tuple[list[Word], str]:
    """Those of the chosen window, or else each word's first take in the last phase that has any."""
    history, chosen = run.trace.history, dict[Any, tuple[sim.Presentation, int]]()
    every = run.presentations()
    ends = [*(each.start for _, each in every[1:]), history.position.now]
    for (phase, each), end in zip(every, ends, strict=False):
        if run.window and each.start < run.window[1] and end > run.window[0]:
            chosen[each] = each, end
        elif not run.window and phase == every[-1][0]:
            chosen.setdefault(each.label, (each, end))
    spans = list(chosen.values())[:_MOST_WORDS]
    if not (spans := [span for span in spans if span[0].start < spans[0][0].start + _SEARCHED]):
        return [], ""
    circuit = history.circuit(spans[0][0].start)
    layer = the_box(circuit, ClusteredLayer)[0]
    wires = {signal: sim.carrying(circuit, signal) for signal in (EPISODE, sim.SPIKES)}
    own = [
        name for names in wires.values() for name in names if circuit.wires[name].source == layer
    ]
    begins, fires = own[0], own[-1]
    others = sim.carrying(circuit, ASSEMBLY)[:1]
    phases, found = {each: phase for phase, each in every}, []
    for (each, end), table in zip(spans, _cut(run, spans, [begins, fires, *others]), strict=True):
        whole = sim.Excerpt("", each.start, end, circuit, table)
        if not len(episode := whole.messages(begins)):
            continue
        began, duration = int(episode.time[0]), round(episode.value[0] * sim.SECOND)
        last = int(whole.messages(fires).time.max(initial=began + duration)) + _BIN
        name = f'"{each.label}", row {each.row} in {phases[each]}'
        heard = sim.Excerpt(name, began, last, circuit, table)
        fired = heard.messages(fires)
        answer = f'answered "{each.predicted}"' if each.predicted else "no answer"
        about = {"view": name, "answer": f"{duration // sim.MS} ms long, {answer}"}
        sound = corpus.recordings[episode.key[0]].sound
        found.append(Word(about, sound, duration, heard, Spikes(fired.time - began, fired.key)))
    left = f" These are {len(found)} of {len(chosen)} words." if len(found) < len(chosen) else ""
    return found, left


def _cut(run: sim.Run, spans: list[tuple[sim.Presentation, int]], wires: list[str]) -> list[Any]:
    """The events of each span, from one pass over them all."""
    import pyarrow as pa

    parts: list[list[Any]] = [[] for _ in spans]
    for table in run.trace.stream(spans[0][0].start, spans[-1][1], wires=wires):
        times = sim.Events.of(table).time
        for own, (each, end) in zip(parts, spans, strict=True):
            first, stop = times.searchsorted([each.start, end])
            own.append(table.take(pa.array(range(first, stop), pa.int64())))
    none = run.trace.events(0, 1, wires=wires)[:0]
    return [pa.concat_tables([none, *own]) for own in parts]


def word(words: list[Word], left: str) -> sim.Figure | None:
    parts = [each.about | part for each in words for part in _stages(each)]
    caption = (
        "One word: its sound, each channel's power with its onset, peak and offset, the spikes of "
        "a sample of neurons while they are counted, and the c-preference, in which a cluster "
        f"is active above ½.{left}"
    )
    if not any(part["stage"] == "c-preference" for part in parts):
        caption += " This wiring sends no c-preference of the clusters."
    return _figure("From sound to symbol", caption, parts, _draw_word)


def _stages(each: Word) -> list[dict[str, Any]]:
    """`place` is a channel or a cluster, from 1. The sound's `value` is its peak amplitude."""

    def part(stage: Any, time: Any, until: Any, place: Any, value: Any) -> dict[str, Any]:
        times = {"time_ms": time / sim.MS, "until_ms": until / sim.MS}
        return {"stage": stage, **times, "place": place, "value": value}

    circuit = each.heard.circuit
    cochlea = the_box(circuit, FilterBank)[2]
    start, stop = word_span(each.sound, cochlea)
    pieces = np.array_split(np.abs(each.sound[max(start, 0) : stop + 1]), 2 * _COLUMNS)
    edges = np.linspace(0, each.duration, len(pieces) + 1)
    loud = np.array([piece.max(initial=0) for piece in pieces])
    parts = [part("sound", edges[:-1], edges[1:], None, (loud / loud.max()).round(3))]
    power = channel_power(each.sound, cochlea)
    frames = np.unique(np.linspace(0, len(power), _COLUMNS // 2).astype(int))
    levels = np.maximum.reduceat(power, frames[:-1]) / power.max()
    for channel, level in enumerate(levels.T.round(3), 1):
        parts.append(part("channel", frames[:-1] * HOP, frames[1:] * HOP, channel, level))
    times, units, amplitudes, _ = astuple(detect_events(power, the_box(circuit, EventDetector)[2]))
    channels, kinds = np.divmod(units, len(EVENTS))
    parts.append(part([EVENTS[k] for k in kinds], times, times, channels + 1, amplitudes))
    counted = each.spikes.times <= each.duration + the_box(circuit, ClusterReader)[2].after
    times, cells = (column[counted] for column in each.spikes)
    step = next((n for n in (1, 2, 3, 4, 6, 8, 12) if len(cells) <= n * _MOST_SPIKES), CLUSTER)
    times, cells = (column[cells % step == step // 2] for column in (times, cells))
    parts.append(part("spikes", times, times, 0.5 + (cells + 0.5) / CLUSTER, None))
    for entries in map(each.heard.messages, sim.carrying(circuit, ASSEMBLY)[:1]):
        times = entries.time - each.heard.start
        parts.append(part("c-preference", times, times, entries.key + 1, entries.value))
    return parts


def _rates(spikes: Spikes, length: int, width: int) -> tuple[sim.Floats, sim.Floats]:
    """The bins' starts in milliseconds, and each cluster's spikes per millisecond in them."""
    counts = np.zeros((CHANNELS, -(-length // width)))
    kept = spikes.times < length
    np.add.at(counts, (spikes.cells[kept] // CLUSTER, spikes.times[kept] // width), 1)
    return np.arange(counts.shape[1], dtype=np.float64) * width / sim.MS, counts / (width / sim.MS)


def clusters(words: list[Word], left: str) -> sim.Figure | None:
    parts = []
    for each in (each for each in words if len(each.spikes.times)):
        width = max(each.length // _COLUMNS // sim.MS, 10) * sim.MS
        starts, rates = _rates(each.spikes, each.length // width * width or width, width)
        about = each.about | {"time": starts, "until": starts + width / sim.MS}
        parts += [about | {"cluster": n, "rate": rate.round(3)} for n, rate in enumerate(rates, 1)]
    caption = f"The firing of each cluster from the start of a word.{left}"
    return _figure("The twenty clusters", caption, parts, _draw_clusters)


def oscillation(words: list[Word], left: str) -> sim.Figure | None:
    """Each word's cluster of middling activity, as a loud one stays at its refractory limit."""
    parts = []
    for each in words:
        starts, rates = _rates(each.spikes, each.length, _BIN)
        order = [number for number in rates.sum(axis=1).argsort() if rates[number].any()]
        others = sorted(order) if len(words) == 1 else []
        for number in dict.fromkeys([*order[len(order) // 2 :][:1], *others]):
            shown = slice(np.flatnonzero(rates[number])[-1] + 2)
            about = each.about | {"view": f"{each.about['view']}: cluster {number + 1}"}
            parts.append(about | {"time": starts[shown], "rate": rates[number, shown]})
    caption = f"One cluster's volleys, which slow down as its currents decay after a word.{left}"
    return _figure("A cluster's oscillation", caption, parts, _draw_oscillation)


def _figure(title: str, caption: str, parts: list[Any], draw: Any) -> sim.Figure | None:
    columns, label = sim.stack(parts), ("view", "answer")
    figure = sim.Figure(title, caption, columns, draw, wide=True, views="view", label=label)
    return figure if parts else None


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


def _draw_word(chart: Any) -> Any:
    """The panels share one y axis, counted in clusters. The c-preference has the right margin."""
    import altair as alt

    def stage(*names: str, **computed: str) -> Any:
        own = chart.transform_filter(alt.FieldOneOfPredicate("stage", oneOf=list(names)))
        return own.transform_calculate(**computed) if computed else own

    def across(share: str | float) -> Any:
        return alt.expr(f"width * (0.84 + 0.16 * {share})")

    above, sound = CHANNELS + 3, 2 * CHANNELS + 8
    names = {n: f"cluster {n}" for n in (1, 10, 20)} | {sound: "sound"}
    names |= {above + n: f"channel {n}" for n in (1, 10, 20)}
    y = alt.Y("y:Q", title=None).scale(domain=[0, sound + 4], nice=False)
    y = y.axis(values=list(names), labelExpr=f"{names}[datum.value]", domain=False)
    x = alt.X("time_ms:Q", title="time from the start of the word (ms)").axis(tickCount=6)
    x = x.scale(range=[0, alt.expr("0.8 * width")], nice=False)
    cells = {"x": x, "x2": "until_ms:Q", "y": y, "y2": "y2:Q"}
    wave = stage("sound", y=f"{sound} - 3.5 * datum.value", y2=f"{sound} + 3.5 * datum.value")
    power = stage("channel", y=f"datum.place + {above - 0.5}", y2=f"datum.place + {above + 0.5}")
    shade = alt.Fill("value:Q", legend=None).scale(type="sqrt", range=["#f6f9fc", sim.PALETTE[0]])
    shape = alt.Shape("stage:N", title=None)
    shape = shape.scale(domain=list(EVENTS), range=["triangle-right", "circle", "triangle-left"])
    events = stage(*EVENTS, y=f"datum.place + {above}")
    spikes = stage("spikes", y="datum.place")
    bars = stage("c-preference", y="datum.place - 0.4", y2="datum.place + 0.4")
    active = alt.when("datum.value > 0.5").then(alt.value(sim.PALETTE[2]))
    once = bars.transform_filter("datum.place == 1")
    half = once.mark_rule(x=across(0.5), strokeDash=[2, 2], color="#22272e")
    level = {"y": alt.expr("scale('y', 0) + 10")}
    return alt.layer(
        wave.mark_rect(color="#59636e", aria=False).encode(**cells),
        power.mark_rect(aria=False).encode(**cells, fill=shade),
        events.mark_point(color=sim.PALETTE[1], filled=True, size=18, opacity=1).encode(
            x, y, shape
        ),
        spikes.mark_square(size=3, color="#22272e", opacity=1, aria=False).encode(x, y),
        bars.mark_rect(x=across(0), x2=across("datum.value")).encode(
            y, y2="y2:Q", color=active.otherwise(alt.value(sim.PALETTE[9]))
        ),
        half.encode(y=alt.datum(0), y2=alt.datum(CHANNELS + 1)),
        *(
            once.mark_text(x=across(v), text=t, **level)
            for v, t in ((0, "0"), (0.5, "½"), (1, "1"))
        ),
        once.mark_text(x=across(1), align="right", text="c-preference").encode(y=alt.datum(above)),
    ).properties(height=330)


def _draw_clusters(chart: Any) -> Any:
    import altair as alt

    return chart.mark_rect(aria=False).encode(
        x=alt.X("time:Q", title="time (ms)").scale(nice=False).axis(tickCount=6),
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
            x=alt.X("time:Q", title="time (ms)").axis(tickCount=6),
            y=alt.Y("rate:Q", title="spikes per ms").axis(tickCount=5),
        )
        .add_params(alt.selection_interval(name="zoom", bind="scales", encodings=["x"]))
    )


def _draw_references(chart: Any) -> Any:
    import altair as alt

    bare: dict[str, Any] = {"ticks": False, "domain": False, "labelPadding": 6}
    cells = chart.encode(
        x=alt.X("channel:O", title="frequency channel").axis(labelAngle=0, labelFontSize=9, **bare),
        y=alt.Y("word:N", sort=None).axis(**bare),
    )
    marks = alt.Color("reference:N", legend=None)
    fills = marks.scale(domain=list(MARKS.values()), range=["#f6cdb0", "#f6f8fa", "#9fd0ee"])
    squares = cells.mark_rect(stroke="white").encode(color=fills)
    return squares + cells.mark_text().encode(text="reference:N")
