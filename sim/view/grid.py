"""Where the boxes of the live wiring stand: on a grid that a narrow page turns on its side."""

from itertools import product
from typing import Any

import numpy as np

from sim.engine.circuit import Circuit
from sim.wiring.graph import Wiring, natural
from sim.wiring.sketch import MOST_BOXES, fold

_COLUMNS, _MOST_TRIALS = 6, 4_000
_PULL = {"driving": 4.0, "training": 1.0, "modulatory": 0.3}
_BACKWARDS, _THROUGH_A_BOX, _SKEW = 1.5, 2.5, 2.5


def grid(wiring: Wiring, circuit: Circuit) -> dict[str, Any]:
    """`nodes` and `links`. A bank is one node, and the wires of its members one link."""
    nodes = fold(wiring)[0]
    places = {node.name: place for place, node in enumerate(nodes)}
    place_of = {box: places.get(box, places.get(f"{box.rpartition('[')[0]}[]")) for box in wiring}
    links: dict[tuple[Any, ...], dict[str, Any]] = {}
    for name, wire in circuit.wires.items():
        ends = {"source": place_of[wire.source], "target": place_of[wire.target]}
        if max(ends.values()) < MOST_BOXES:  # type: ignore[type-var,operator]
            link: dict[str, Any] = ends | {"kind": wire.settings.kind, "wires": []}
            links.setdefault((*ends.values(), wire.output, wire.input), link)["wires"].append(name)
    cells = _arranged([node.type for node in nodes[:MOST_BOXES]], list(links.values()))
    return {
        "nodes": [
            {"label": node.label, "region": node.region, "column": column, "row": row}
            | {"boxes": sorted((box for box in wiring if place_of[box] == place), key=natural)}
            for place, (node, (column, row)) in enumerate(zip(nodes, cells, strict=False))
        ],
        "links": list(links.values()),
    }


def _arranged(types: list[str], links: list[dict[str, Any]]) -> list[list[int]]:
    """Swap cells for as long as wires get shorter, and driving ones run forward and clear."""
    count = len(types)
    rows = max(3, -(-(count + 2) // _COLUMNS))
    twins = [np.flatnonzero(np.array(types) == each) for each in types if types.count(each) == 2]
    upper, lower = np.array(twins, int).reshape(-1, 2).T
    cells = np.array(list(product(range(_COLUMNS), range(rows))))
    sources, targets = (
        np.array([link[end] for link in links], int) for end in ("source", "target")
    )
    pull = np.array([_PULL[link["kind"]] for link in links])
    driving = pull * (pull == _PULL["driving"])

    def cost(order: Any) -> float:
        at = cells[order[:count]] @ [1, 1j]
        way = at[targets] - at[sources]
        # Each box, as seen along each wire.
        seen = (at - at[sources, None]) / np.where(way, way, np.inf)[:, None]
        behind = (abs(seen.real - 0.5) < 0.49) & (abs(seen.imag * abs(way)[:, None]) < 0.35)
        detours = _THROUGH_A_BOX * behind.sum(axis=1) + _BACKWARDS * (1 - way.real).clip(0)
        # Two of a type look best as each other's mirror image.
        skew = abs(at[upper] - at[lower].conj() - 1j * (rows - 1)).sum()
        return float(pull @ abs(way) + driving @ detours + _SKEW * skew)

    # The boxes come in the order of the main path, which is a fair beginning.
    order = np.linspace(0, len(cells) - 1, count).round().astype(int)
    order = np.append(order, np.setdiff1d(np.arange(len(cells)), order))
    random, now = np.random.default_rng(0), cost(order)
    for heat in np.linspace(3, 0, _MOST_TRIALS) ** 2:
        tried, pair = order.copy(), [random.integers(count), random.integers(len(cells))]
        tried[pair] = tried[pair[::-1]]
        if (then := cost(tried)) <= now + heat * random.exponential():
            order, now = tried, then
    used = [np.unique(along, return_inverse=True)[1] for along in cells[order[:count]].T]
    if len(upper) and used[1][upper[0]] > used[1][lower[0]]:
        used[1] = used[1].max() - used[1]
    return np.column_stack(used).tolist()  # type: ignore[no-any-return]
