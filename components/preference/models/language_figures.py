"""Figures of the language model: the extracted machine as a graph, and the course of learning."""

from cmath import exp, pi
from collections.abc import Callable
from functools import partial
from html import escape
from textwrap import wrap
from typing import Any

import networkx as nx

import sim

_TITLE = "The extracted machine"
_MOST_STATES, _LETTERS = 16, 4
_NODE, _MARGIN = 17, 85
"""In pixels: a state's radius, and the room around the ring of states for loops and labels."""
_HEAD = (
    '<marker id="machine-head" viewBox="0 0 10 10" refX="9" refY="5" markerWidth="7" '
    'markerHeight="7" orient="auto"><path d="M0 1L10 5L0 9z" fill="#59636e"/></marker>'
)


def makers(run: sim.Run) -> dict[str, Callable[[], sim.Figure | None]]:
    return {"machine": partial(machine, run), "learning": partial(learning, run)}


def machine(run: sim.Run) -> sim.Figure | None:
    if "machine" not in run.summary:
        return None
    graph = nx.node_link_graph(run.summary["machine"])
    verdict = "equivalent" if run.summary["equivalent"] else "not equivalent"
    caption = (
        f"The network's {run.summary['corners']} corners merge into {len(graph)} states, "
        f"{verdict} to the language's automaton"
    )
    if len(graph) > _MOST_STATES:
        return moves(graph, caption)
    columns, svg = run.table("machine").to_pydict(), draw_machine(graph)
    caption += "; a double ring accepts."
    return sim.Figure(_TITLE, caption, columns, svg=svg, wide=len(graph) > 6)


def moves(graph: nx.MultiDiGraph, caption: str) -> sim.Figure:
    caption += ". They are too many for a ring, so each move is a mark, filled if it accepts."
    places = {state: place for place, state in enumerate(graph)}
    columns = sim.stack(
        {"from": places[a], "symbol": symbol, "to": places[b], "accepts": _accepts(graph, b)}
        for a, b, symbol in graph.edges(keys=True)
    )
    return sim.Figure(_TITLE, caption, columns, _draw_moves, wide=True)


def _accepts(graph: nx.MultiDiGraph, state: str) -> bool:
    return bool(graph.nodes[state]["output"] == "1")


def _draw_moves(chart: Any) -> Any:
    import altair as alt

    x, y = alt.X("from:Q", title="from state"), alt.Y("to:Q", title="to state")
    whole = [each.axis(format="d", tickMinStep=1).scale(padding=8, nice=False) for each in (x, y)]
    placed = chart.encode(
        *whole, alt.Color("symbol:N"), alt.Shape("symbol:N"), tooltip=["from:Q", "symbol:N", "to:Q"]
    )
    filled = placed.transform_filter("datum.accepts").mark_point(opacity=0.7, filled=True)
    return (placed.mark_point(opacity=0.7) + filled).properties(height=400)


def learning(run: sim.Run) -> sim.Figure | None:
    columns = run.table("losses").to_pydict()
    caption = "Cross-entropy over all prefixes, while the strings grow longer and the noise rises."
    return sim.Figure("Learning", caption, columns, _draw_losses) if columns["loss"] else None


def _draw_losses(chart: Any) -> Any:
    import altair as alt

    colour = alt.Color("phase:N", title=None)
    return chart.mark_line().encode(x="update:Q", y="loss:Q", color=colour)


def draw_machine(graph: nx.MultiDiGraph) -> str:
    """A symbolic machine as SVG, with its states on a ring. Points are complex numbers."""
    start, radius = graph.graph["start"], max(80, 14 * len(graph))
    ring = [*nx.dfs_preorder_nodes(graph, start)]
    outward = {state: -exp(2j * pi * place / len(ring)) for place, state in enumerate(ring)}
    centre = {state: radius * way for state, way in outward.items()}
    slant = outward[start] * exp(0.72j)
    parts = [_arrow(*(centre[start] + slant * (_NODE + gap) for gap in (28, 20, 10, 0)))]
    keys: dict[str, str] = {}  # A long label would cover others, so it is written below.
    for state in ring:
        for target, symbols in graph[state].items():
            if target == state:
                turns = (-0.4j, 1), (-0.55j, 3.6), (0.55j, 3.6), (0.4j, 1)
                points = [centre[state] + outward[state] * exp(a) * _NODE * r for a, r in turns]
                label = centre[state] + outward[state] * _NODE * 3.4
            else:
                points, label = _bow(centre[state], centre[target])
            if len(words := ", ".join(symbols)) > _LETTERS:
                words = keys.setdefault(words, f"[{len(keys) + 1}]")
            parts += [_arrow(*points), _text(label, words)]
    for state, at in centre.items():
        rings = (_NODE, _NODE - 3) if _accepts(graph, state) else (_NODE,)
        place = f'cx="{at.real:.1f}" cy="{at.imag:.1f}" fill="white" stroke="{sim.PALETTE[0]}"'
        parts += [*(f'<circle {place} r="{r}"/>' for r in rings), _text(at, state)]
    half = radius + _MARGIN
    lines = [line for words, key in keys.items() for line in wrap(f"{key} {words}", half // 4)]
    parts += [
        _text(complex(10 - half, half + 16 * n), line, "start") for n, line in enumerate(lines)
    ]
    down = 2 * half + 16 * len(lines)
    parts.insert(0, f'<rect x="{-half}" y="{-half}" width="100%" height="100%" fill="white"/>')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{-half} {-half} {2 * half} {down}" '
        f'width="{2 * half}" height="{down}" font-family="Helvetica, Arial, Liberation Sans, '
        f'sans-serif" font-size="12">{_HEAD}{"".join(parts)}</svg>'
    )


def _bow(source: complex, target: complex) -> tuple[list[complex], complex]:
    """A curve that keeps to its left, so that the way back is another, and its label's place."""
    span = target - source
    along = span / abs(span)
    left = -1j * along
    ends = source + along * exp(-0.35j) * _NODE, target - along * exp(0.35j) * _NODE
    bends = [source + span * share + left * 14 for share in (0.35, 0.65)]
    return [ends[0], *bends, ends[1]], source + span * 0.42 + left * 22


def _arrow(*points: complex) -> str:
    first, *rest = (f"{point.real:.1f} {point.imag:.1f}" for point in points)
    look = 'fill="none" stroke="#59636e" marker-end="url(#machine-head)"'
    return f'<path d="M{first}C{" ".join(rest)}" {look}/>'


def _text(at: complex, text: str, anchor: str = "middle") -> str:
    place = f'x="{at.real:.1f}" y="{at.imag + 4:.1f}" text-anchor="{anchor}"'
    return f'<text {place} fill="#22272e">{escape(text)}</text>'
