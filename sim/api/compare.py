"""Running one scenario on several wirings, with the same data and seeds."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import networkx as nx

from sim.api.sweep import Execution, Plugins
from sim.api.sweep_result import Sweep
from sim.errors import InputError
from sim.scenario.catalogue import Catalogue
from sim.scenario.reading import ParsedScenario, Source
from sim.sweeps.grid import CASE, Grid
from sim.sweeps.planning import check_without_data, hold_offsets
from sim.sweeps.reading import Reader

SEEDS = 3


def compare(
    scenario: Source,
    wirings: Sequence[Source | nx.MultiDiGraph],
    *,
    seeds: int | Sequence[int] | None = None,
    keep_offsets: bool = False,
    metrics: Sequence[str] | None = None,
    set: Mapping[str, Any] | None = None,
    seed: int | None = None,
    plugins: Plugins = (),
    **execution: Any,
) -> Sweep:
    """A sweep with a case for each wiring, in place of the scenario's own `[sweep]`.

    `keep_offsets` gives the others the offsets that were derived for the first wiring, wherever
    they have that box and key. The rest is as in `sim.sweep`.
    """
    if not isinstance(wirings, list | tuple) or len(wirings) < 2:
        problem = "it takes two or more to compare, as in --wiring cqm --wiring thalamus."
        raise InputError(problem, "--wiring")
    reader = Reader(scenario, Catalogue.gather(plugins))
    fixed = reader.fixed(set, seed=seed)
    reader.document.table.pop("sweep", None)
    if "wiring" in fixed:
        raise InputError("the wirings are what is compared. Name them with --wiring.", "--set")

    parsed = []
    for wiring in wirings:
        alone = Grid.of(reader.document, fixed | {"wiring": wiring}, {}, None, 1)
        parsed.append(reader.parsed(alone.fixed))
        check_without_data(parsed[-1])

    names = _names(wirings, parsed)
    cases = {name: {"wiring": wiring} for name, wiring in zip(names, wirings, strict=True)}
    more = {"keep_offsets": keep_offsets, "metrics": metrics}
    grid = Grid.of(reader.document, fixed, {}, cases, SEEDS if seeds is None else seeds, **more)
    if keep_offsets:
        grid = hold_offsets(reader, grid, grid.axes[CASE][0].changes["wiring"])
    return Execution(**execution).start(reader, grid, "compare")


def _names(wirings: Sequence[Any], parsed: list[ParsedScenario]) -> list[str]:
    """Wirings that share a name go by their paths, or else their places."""
    names, found = [each.wiring.name for each in parsed], []
    for place, (name, wiring) in enumerate(zip(names, wirings, strict=True), 1):
        if names.count(name) > 1:
            name = str(wiring) if isinstance(wiring, str | Path) else f"{name} #{place}"
        if name in found:
            raise InputError(f'"{name}" is given twice. Remove one.', "--wiring")
        found.append(name)
    return found
