"""What sleep does: the weights over time, and how near they come to the exact SVM's."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from itertools import combinations_with_replacement, pairwise
from typing import Any

import numpy as np

import sim
from components.recognition import judge
from components.recognition.figures.shared import class_colour
from components.recognition.task import Task
from components.recognition.tuning import kernel_of
from components.svm.kernels import KernelSettings
from components.svm.patterns import Pairing

_MOST_PAIRINGS, _MOST_NIGHTS, _MOST_TIMES, _MOST_LINES, _MOST_POINTS = 6, 8, 150, 120, 24_000
_BLOCK = 256
_UNITS = {"d": 86_400, "h": 3_600, "min": 60, "s": 1}


@dataclass(frozen=True, eq=False)
class History:
    """One pairing's sampled weights: a row for each time and a column for each pattern."""

    times: sim.Ints
    ids: sim.Ints
    alpha: sim.Floats
    """NaN while a pattern is not stored."""

    def between(self, start: int, end: int) -> "History":
        """Some of the samples from `start` to `end`, both included: the first few and the last."""
        rows = np.flatnonzero((start <= self.times) & (self.times <= end))
        if len(rows) > _MOST_TIMES:
            rows = np.union1d(rows[:10], _spread(rows, _MOST_TIMES))
        stored = ~np.isnan(self.alpha[rows]).all(axis=0)
        return History(self.times[rows], self.ids[stored], self.alpha[rows][:, stored])

    def signed(self, task: Task, pairing: Pairing, times: sim.Ints) -> sim.Floats:
        """y·α at these times."""
        alpha = np.nan_to_num(self.alpha[np.isin(self.times, times)])
        return np.where(task.class_of[self.ids] == pairing[0], alpha, -alpha)


def history(run: sim.Run) -> dict[Pairing, History]:
    samples, found = sim.Events.of(run.samples()), {}
    rows = defaultdict(list)
    # A sample is one run of rows with the same event, so only the runs are gone through.
    firsts = np.flatnonzero(samples.event != np.append("", samples.event[:-1]))
    for first, stop in pairwise([*firsts, len(samples)]):
        rows[samples.event[first]].append(np.arange(first, stop))
    for event, runs in rows.items():
        if event.startswith("alpha "):
            own = samples[np.concatenate(runs)]
            times, row = np.unique(own.time, return_inverse=True)
            ids, column = np.unique(own.key, return_inverse=True)
            alpha = np.full((len(times), len(ids)), np.nan)
            alpha[row, column] = own.value
            positive, negative = map(int, event.removeprefix("alpha ").split(":"))
            found[positive, negative] = History(times, ids, alpha)
    return dict(sorted(found.items()))


def weights(run: sim.Run, histories: dict[Pairing, History]) -> sim.Figure | None:
    task, nights = run.plan().build.context.task, _spans(run, "sleep", "live")
    if not nights:
        return None
    start, end = min(nights.values())[0], max(nights.values())[1]
    learnt = {pairing: whole.between(start, end) for pairing, whole in histories.items()}
    learnt = {pairing: each for pairing, each in learnt.items() if len(each.times) > 1}
    shown, parts = list(learnt.items())[:_MOST_PAIRINGS], []
    for pairing, each in shown:
        room = min(_MOST_LINES, _MOST_POINTS // len(shown) // len(each.times))
        for column in (columns := _spread(np.arange(len(each.ids)), room)):
            stored, pattern = ~np.isnan(each.alpha[:, column]), each.ids[column]
            parts.append(
                {
                    "view": " against ".join(task.classes[label] for label in pairing),
                    "of": f"{len(columns):,} of {len(each.ids):,} patterns",
                    "seconds": (each.times[stored] - start) / sim.SECOND,
                    "pattern": int(pattern),
                    "row": task.rows[pattern],
                    "class": task.classes[task.class_of[pattern]],
                    "alpha": each.alpha[stored, column],
                }
            )
    if not parts:
        return None
    which = "each stored pattern"
    if len(parts) < sum(len(each.ids) for _, each in shown):
        which = f"an even sample of up to {_MOST_LINES} stored patterns"
    if len(shown) < len(learnt):
        which += f", in {len(shown)} of {len(learnt)} pairings"
    caption = f"The weight α of {which}: those that end above zero are the support vectors."
    one_night = list(nights) == list(_spans(run, "sleep")) and len(nights) == 1
    draw = partial(_draw_weights, task=task, length=end - start, one_night=one_night)
    views = "view" if len(task.classes) > 2 else None
    title, label = "Weights through sleep", ("view", "of") if views else ("of",)
    return sim.Figure(title, caption, sim.stack(parts), draw, views=views, label=label)


def convergence(run: sim.Run, histories: dict[Pairing, History]) -> sim.Figure | None:
    plan, nights = run.plan(), _spans(run, "sleep")
    context, circuits = plan.build.context, {each.name: each.circuit for each in plan.phases}
    parts, longest = [], 0
    for name in _spread(np.array(list(nights), object), _MOST_NIGHTS):
        (start, end), circuit = nights[name], circuits[name]
        during = {pairing: whole.between(start, end) for pairing, whole in histories.items()}
        during = {pairing: each for pairing, each in during.items() if end in each.times}
        if not (best := run.summary["phases"][name].get("exact_objective")) or not during:
            continue
        states = run.states(end if end < run.trace.history.position.now else None)
        held, kernel = judge.stores(states, circuit), kernel_of(circuit, context.parameters)
        found = judge.recognisers(held.values(), kernel, context.biased)
        if len(during) > 1:
            solved = judge.Judge().solve_all({p: found[p].problem for p in during})
            during, best = {p: during[p] for p in solved}, [s.objective for s in solved.values()]
        times = np.array(sorted(set.intersection(*(set(h.times) for h in during.values()))))
        reached = np.zeros((len(times), len(during)))
        for place, (pairing, each) in enumerate(during.items()):
            patterns, signed = found[pairing].patterns, each.signed(context.task, pairing, times)
            reached[:, place] = objectives(kernel, patterns.x[patterns.slots[each.ids]], signed)
        part = {"phase": name, "seconds": (times - start) / sim.SECOND}
        part |= {"objective": reached.sum(axis=1), "exact_objective": np.sum(best)}
        parts.append(part | {"gap": (reached / best - 1).mean(axis=1)})
        longest = max(longest, end - start)
    columns = sim.stack(parts)
    if len(gaps := [gap for gap in columns.get("gap", ()) if gap > 0]) < 2:
        return None
    caption = "How far the objective α'Qα lies above the exact SVM's minimum, as a share of it."
    caption += " It is the mean of the pairings." * (len(histories) > 1)
    if len(nights) > _MOST_NIGHTS:
        caption += f" These are {len(parts)} of {len(nights):,} nights."
    draw = partial(_draw_convergence, length=longest, several=len(parts) > 1, gaps=gaps)
    return sim.Figure("Convergence", caption, columns, draw)


def objectives(kernel: KernelSettings, x: sim.Floats, signed: sim.Floats) -> sim.Floats:
    """α'Qα for each row of y·α, for the price of half a kernel matrix."""
    found = np.zeros(len(signed))
    blocks = [slice(first, first + _BLOCK) for first in range(0, len(x), _BLOCK)]
    for one, other in combinations_with_replacement(blocks, 2):
        part = (signed[:, one] @ kernel.gram(x[one], x[other]) * signed[:, other]).sum(axis=1)
        found += part if one == other else 2 * part
    return found


def _spans(run: sim.Run, *kinds: str) -> dict[str, tuple[int, int]]:
    """When each phase of these kinds starts and ends."""
    past = run.trace.history
    names = [name for name, phase in run.summary["phases"].items() if phase["do"] in kinds]
    spans = {name: past.phase(name) for name in names}
    return {name: (start, min(stop, past.position.now)) for name, (start, stop) in spans.items()}


def _spread(items: Any, most: int) -> Any:
    """At most so many of the items, evenly spaced, with the first and the last."""
    return items[np.linspace(0, len(items) - 1, min(most, len(items))).round().astype(int)]


def _time_asleep(length: int) -> Any:
    """Learning slows as it goes, so the axis is logarithmic from one second on."""
    import altair as alt

    ticks = [0, *[1] * (length < 600 * sim.SECOND), 10, 60, 600, 3_600, 8 * 3_600, 4 * 86_400]
    label = "datum.value + ' s'"
    for unit, size in list(_UNITS.items())[-2::-1]:
        label = f"datum.value >= {size} ? datum.value / {size} + ' {unit}' : {label}"
    x = alt.X("seconds:Q", title="time asleep").axis(values=ticks, labelExpr=label)
    return x.scale(type="symlog", domain=[0, length / sim.SECOND], nice=False)


def _draw_weights(chart: Any, task: Task, length: int, one_night: bool) -> Any:
    import altair as alt

    x, colour = _time_asleep(length), class_colour(task)
    if len(task.classes) > 2:
        colour = colour.scale(domain=alt.Undefined)  # A view has only its pairing's two classes.
    if not one_night:
        unit = next((u for u, size in _UNITS.items() if length >= 3 * size * sim.SECOND), "s")
        chart = chart.transform_calculate(time=f"datum.seconds / {_UNITS[unit]}")
        x = alt.X("time:Q", title=f"time since learning began ({unit})").scale(nice=False)
    return chart.mark_line(strokeWidth=0.8, opacity=0.55, aria=False).encode(
        x=x,
        y=alt.Y("alpha:Q", title="weight α").axis(tickCount=5),
        color=colour,
        detail="pattern:N",
        tooltip=["row:N", "class:N"],
    )


def _draw_convergence(chart: Any, length: int, several: bool, gaps: list[float]) -> Any:
    import altair as alt

    label = "format(datum.value, '.1~p')"
    steps = (1,) if max(gaps) > 100 * min(gaps) else (1, 2, 5)
    ticks = [step * 10.0**power for power in range(-17, 17) for step in steps]
    ends = np.searchsorted(ticks, [min(gaps), max(gaps)]) - [1, 0]
    low, high = ends.clip(0, len(ticks) - 1)
    y = alt.Y("gap:Q", title="objective gap").scale(type="log", domain=[ticks[low], ticks[high]])
    return (
        chart.transform_filter("datum.gap > 0")
        .mark_line(point={"size": 9})
        .encode(
            x=_time_asleep(length),
            y=y.axis(values=ticks[low : high + 1], labelExpr=label, grid=True, gridColor="#eceff2"),
            color=alt.Color("phase:N", sort=None, legend={"title": None} if several else None),
            tooltip=["phase:N", "seconds:Q", alt.Tooltip("gap:Q", format=".3~p")],
        )
    )
