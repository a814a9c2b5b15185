"""The decision boundary of a machine with two features."""

from functools import partial
from textwrap import wrap
from typing import Any

import numpy as np

import sim
from components.recognition import judge
from components.recognition.figures.shared import class_colour
from components.recognition.task import Task
from components.recognition.tuning import kernel_of
from components.svm.exact import Solution
from components.svm.patterns import Pairing
from components.svm.voting import vote

_FINEST, _COARSEST = 240, 70
_KERNEL_VALUES = 1e7
"""What one grid may cost."""
_MOST_POINTS, _MOST_JUDGED = 1_200, 3_000


def boundary(run: sim.Run) -> sim.Figure | None:
    plan = run.plan()
    context, circuit = plan.build.context, plan.phases[-1].circuit
    task = context.task
    if task.x.shape[1] != 2:
        return None
    states, kernel = run.states(), kernel_of(circuit, context.parameters)
    found = judge.recognisers(judge.stores(states, circuit).values(), kernel, context.biased)
    found = {pairing: each for pairing, each in found.items() if each.alpha.any()}
    if not found:
        return None
    biases = judge.biases(states, circuit)
    machine = {p: Solution(r.problem, r.alpha, biases.get(p, 0.0), 0.0) for p, r in found.items()}
    stored = np.unique(np.concatenate([each.patterns.ids for each in found.values()]))
    support = np.concatenate([each.patterns.ids[each.alpha > 0] for each in found.values()])
    exact = {}
    if len(stored) <= _MOST_JUDGED:
        exact = judge.Judge().solve_all({pairing: r.problem for pairing, r in found.items()})

    affordable = (_KERNEL_VALUES / len(support)) ** 0.5
    grid = _Grid(task, stored, int(np.clip(affordable, _COARSEST, _FINEST)))
    parts = [grid.regions(machine), *([grid.edges(exact)] if exact else [])]
    shown = stored[:: -(-len(stored) // _MOST_POINTS)]
    x, y = (task.x[shown] * task.spread + task.mean).T
    marks = np.where(np.isin(shown, support), "support vector", "weight zero")
    parts.append(_part(marks, [task.classes[c] for c in task.class_of[shown]], x, y))
    caption = "The class that the final weights give each point, with the stored patterns"
    caption += ", filled if they are support vectors"
    caption += ", and the exact SVM's boundary as a line." if exact else "."
    if len(shown) < len(stored):
        caption += f" Only {len(shown):,} of the {len(stored):,} patterns are drawn."
    if len(stored) > _MOST_JUDGED:
        caption += f" The exact boundary is left out above {_MOST_JUDGED:,} patterns."
    key = ["shade: the machine", *["line: the exact SVM"] * bool(exact)]
    key += ["hollow: weight zero"] * ("weight zero" in marks)
    key += [f"{len(shown):,} of {len(stored):,} patterns"] * (len(shown) < len(stored))
    draw = partial(_draw, task=task, dot=70 if len(shown) <= 40 else 24, key=key)
    return sim.Figure("Decision boundary", caption, sim.stack(parts), draw)


class _Grid:
    """Square cells around the stored patterns. What it gives out is in the data's own units."""

    def __init__(self, task: Task, stored: sim.Ints, cells: int) -> None:
        self._task, self._cells = task, cells
        low, high = task.x[stored].min(axis=0), task.x[stored].max(axis=0)
        margin = np.where(high > low, (high - low) * 0.08, 1.0)
        edges = np.linspace(low - margin, high + margin, cells + 1)
        centres = (edges[1:] + edges[:-1]) / 2
        self._inputs = np.stack(np.meshgrid(*centres.T), axis=-1).reshape(-1, 2)
        self._x, self._y = (edges * task.spread + task.mean).T

    def regions(self, solutions: dict[Pairing, Solution]) -> dict[str, Any]:
        """A rectangle for each run of cells of one class in a row."""
        classes = self._classes(solutions)
        row, first = np.nonzero(np.diff(classes, prepend=-1))
        last = np.nonzero(np.diff(classes, append=-1))[1]
        names = [self._task.classes[label] for label in classes[row, first]]
        return _part(
            "region", names, self._x[first], self._y[row], self._x[last + 1], self._y[row + 1]
        )

    def edges(self, solutions: dict[Pairing, Solution]) -> dict[str, Any]:
        """The sides that cells of different classes share."""
        classes, x, y = self._classes(solutions), self._x, self._y
        row, left = np.nonzero(np.diff(classes, axis=1))
        below, column = np.nonzero(np.diff(classes, axis=0))
        upright = x[left + 1], y[row], x[left + 1], y[row + 1]
        level = x[column], y[below + 1], x[column + 1], y[below + 1]
        return _part("exact", None, *map(np.concatenate, zip(upright, level, strict=True)))

    def _classes(self, solutions: dict[Pairing, Solution]) -> sim.Ints:
        # Only the signs count, so one vote is held for each run of cells with the same signs.
        signs = np.sign(np.column_stack([each.f(self._inputs) for each in solutions.values()]))
        new = np.append(True, np.diff(signs, axis=0).any(axis=1))
        winners = [vote(dict(zip(solutions, row, strict=True)))[0] for row in signs[new].tolist()]
        return np.reshape(np.take(winners, new.cumsum() - 1), (self._cells, self._cells))


def _part(mark: Any, names: Any, x: Any, y: Any, x2: Any = None, y2: Any = None) -> dict[str, Any]:
    return {"mark": mark, "class": names, "x": x, "y": y, "x2": x2, "y2": y2}


def _draw(chart: Any, task: Task, dot: int, key: list[str]) -> Any:
    import altair as alt

    scale, colour = {"zero": False, "nice": False}, class_colour(task)
    if many := len(task.classes) > len(sim.PALETTE):  # Colours repeat, so names go in the plane.
        colour = colour.legend(None)
    placed = chart.encode(
        x=alt.X("x:Q", title=wrap(task.features[0], 40), scale=scale).axis(tickCount=6),
        y=alt.Y("y:Q", title=wrap(task.features[1], 40), scale=scale).axis(tickCount=6),
    )

    def marked(mark: str) -> Any:
        return placed.transform_filter(alt.datum.mark == mark)

    # Opaque cells under one white veil show no seams, as translucent ones would.
    regions = marked("region").mark_rect(strokeWidth=0.8, clip=True, aria=False)
    paint = colour.to_dict(validate=False)
    regions = regions.encode(x2="x2:Q", y2="y2:Q", fill=paint, stroke=paint)
    veil = marked("region").transform_aggregate(x="min(x)", y="min(y)", x2="max(x2)", y2="max(y2)")
    veil = veil.mark_rect(color="white", opacity=0.82, stroke="white").encode(x2="x2:Q", y2="y2:Q")
    exact = marked("exact").mark_rule(color="#22272e", strokeCap="round", aria=False)
    dots = {"size": dot, "strokeWidth": 1, "opacity": 1, "aria": False}
    layers = alt.layer(
        regions,
        veil,
        exact.encode(x2="x2:Q", y2="y2:Q"),
        marked("weight zero").mark_point(**dots).encode(color=colour),
        marked("support vector").mark_circle(**dots).encode(color=colour),
    )
    if many:
        stored = placed.transform_filter("datum.x2 == null")
        middles = stored.transform_aggregate(x="median(x)", y="median(y)", groupby=["class"])
        layers += middles.mark_text(fontSize=9, dy=-8).encode(text="class:N")
    return layers.properties(height=280, title=wrap("; ".join(key), 45))
