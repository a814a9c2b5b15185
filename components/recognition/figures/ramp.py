"""The ramp of one temporal sum, rebuilt from the messages that reached the summing box."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

import sim
from components.queuing.integrator import Integrator
from components.recognition.figures.shared import as_stored
from components.recognition.task import Task
from components.thalamus.cl import CL
from components.thalamus.rm import RM

_MOST_POINTS, _MOST_TRIED = 400, 12
_SERIES = ["excitation", "inhibition", "sum", "sent"]


@dataclass(frozen=True, eq=False)
class Terms:
    """A level over one window: each value holds from its time to the next."""

    times: sim.Ints
    values: sim.Floats

    def area(self, until: sim.Ints, sign: int) -> sim.Floats:
        """The integral of the terms of this sign, in seconds."""
        areas = np.diff(self.times) * self.values * (sign * self.values > 0) / sim.SECOND
        origin, reached = self.times[0], np.append(0, areas.cumsum())
        return np.asarray(np.interp(until - origin, self.times - origin, reached))


def ramp(run: sim.Run) -> sim.Figure | None:
    """A view for each excerpt that holds a whole cycle, waking ones first."""
    found = [part for each in run.excerpts if (part := next(_ramps(run, each), None))]
    if not found:
        return None
    found.sort(key=lambda parts: parts[0]["input"] == "dream")
    caption = "The running sum of kernel values over one cycle, and the h(x) that was then sent."
    columns = sim.stack(part for parts in found for part in parts)
    return sim.Figure("One cycle's sum", caption, columns, _draw, views="view")


def _ramps(run: sim.Run, excerpt: sim.Excerpt) -> Iterator[list[dict[str, Any]]]:
    """Only a ramp that ends at the value which the box really sent is given."""
    for name, wire in excerpt.circuit.wires.items():
        kind = excerpt.circuit.boxes[wire.source].cls
        if wire.output != "out" or not issubclass(kind, Integrator | CL):
            continue
        sums = excerpt.messages(name)[:_MOST_TRIED]
        for time, key, sent, text in zip(sums.time, sums.key, sums.value, sums.text, strict=True):
            end = int(time) - wire.settings.delay
            if issubclass(kind, CL):
                start, terms = _of_cl(run, excerpt, wire.source, end)
            else:
                start, terms = _of_integrator(excerpt, wire.source, end)
            if not terms:
                continue
            times = np.unique(np.concatenate([[start], *(each.times for each in terms)]))
            times = np.append(times[: -1 : -(-len(times) // _MOST_POINTS)], end)
            up, down = (np.sum([t.area(times, sign) for t in terms], axis=0) for sign in (1, -1))
            if abs(up[-1] + down[-1] - sent) <= 1e-6 * (up[-1] - down[-1]):
                source, _, scale = text.rpartition(", c = ")
                about = {
                    "view": excerpt.name,
                    "box": wire.source,
                    "input": source,
                    "key": key.item(),
                }
                ms, c = (times - times[0]) / sim.MS, float(scale)
                curves = zip(
                    _SERIES, [ms, ms, ms, ms[-1]], [up, down, up + down, sent], strict=True
                )
                yield [about | {"series": s, "time": t, "h": h / c} for s, t, h in curves]


def _of_integrator(excerpt: sim.Excerpt, box: str, end: int) -> tuple[int, list[Terms]]:
    (tick,) = _inputs(excerpt, box, "tick")
    opened = tick.time + excerpt.circuit.boxes[box].settings.offset
    if not (opened < end).any():
        return end, []
    start, terms = int(opened[opened < end][-1]), []
    # In a bank only the pairing's two memories show anything, and the first is the positive one.
    for port, place, sign in ("excitation", 0, 1), ("inhibition", -1, -1):
        levels = [_held(line, start, end) for line in _inputs(excerpt, box, port)]
        if heard := [(times, level) for times, level in levels if (level.key >= 0).any()]:
            times, level = heard[place]
            terms.append(Terms(times, sign * level.value))
    return start, terms


def _of_cl(run: sim.Run, excerpt: sim.Excerpt, box: str, end: int) -> tuple[int, list[Terms]]:
    """CL computes its terms itself, so they are computed again from its two inputs."""
    settings, task = excerpt.circuit.boxes[box].settings, run.plan().build.context.task
    (stimuli,), (memory,) = (_inputs(excerpt, box, port) for port in ("stimulus", "memory"))
    start = end - settings.window
    held = stimuli[(stimuli.time == start) & (stimuli.key >= 0)]
    times, visits = _held(memory, start, end)
    if not len(held) or not (visits.key >= 0).any():
        return start, []
    x, stored = _as_held(run, excerpt.circuit, task, held.key[-1]), as_stored(run, None, start)
    values = settings.gram(stored[visits.key], x[None])[:, 0] * (visits.key >= 0)
    classes = task.class_of[visits.key]
    positive = _positive_class(run, excerpt.circuit, box)
    return start, [Terms(times, np.where(classes == positive, values, -values))]


def _as_held(run: sim.Run, circuit: sim.Circuit, task: Task, stimulus: int) -> sim.Floats:
    x: sim.Floats = task.x[stimulus]
    for name, box in circuit.boxes.items():
        if issubclass(box.cls, RM) and box.settings.coding == "thermometer" and box.settings.holds:
            return run.plan().build.initial_states[name]["span"].thermometer(x, box.settings.cells)  # type: ignore[no-any-return]
    return x


def _positive_class(run: sim.Run, circuit: sim.Circuit, box: str) -> int:
    """That of the memory which the box's `memory` input leads back to, through any relays."""
    given, port = run.plan().build.initial_states, "memory"
    while "classes" not in given.get(box, {}):
        box = next(w.source for w in circuit.wires.values() if (w.target, w.input) == (box, port))
        port = "signal"
    return int(given[box]["classes"][0])


def _inputs(excerpt: sim.Excerpt, box: str, port: str) -> list[sim.Events]:
    wires = excerpt.circuit.wires.items()
    return [excerpt.messages(name) for name, w in wires if (w.target, w.input) == (box, port)]


def _held(level: sim.Events, start: int, end: int) -> tuple[sim.Ints, sim.Events]:
    """The entries that hold within a window, and their times there, followed by its end."""
    first = max(int(level.time.searchsorted(start, "right")) - 1, 0)
    inside = level[first : level.time.searchsorted(end)]
    return np.append(inside.time.clip(min=start), end), inside


def _draw(chart: Any) -> Any:
    import altair as alt

    colours = [*sim.PALETTE[:2], "#22272e", sim.PALETTE[2]]
    placed = chart.encode(
        x=alt.X("time:Q", title="time in the cycle (ms)").scale(nice=False).axis(tickCount=6),
        y=alt.Y("h:Q", title="running sum / c").axis(tickCount=5),
        color=alt.Color("series:N", title=None).scale(domain=_SERIES, range=colours),
        tooltip=[
            "box:N",
            "input:N",
            "key:Q",
            "series:N",
            "time:Q",
            alt.Tooltip("h:Q", format=".6~g"),
        ],
    )
    zero = chart.transform_aggregate(n="count()").mark_rule(color="#d8dee4").encode(y=alt.datum(0))
    sent = placed.transform_filter("datum.series == 'sent'").mark_circle(size=60, opacity=1)
    return zero + placed.transform_filter("datum.series != 'sent'").mark_line() + sent
