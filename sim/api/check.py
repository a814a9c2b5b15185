"""Checking a scenario or a wiring from Python, without running it."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import networkx as nx

from sim.errors import InputError
from sim.scenario.catalogue import Catalogue
from sim.scenario.plan import prepare
from sim.scenario.reading import Source, read_scenario
from sim.scenario.timing_report import TimingReport, review_plan, review_wiring
from sim.wiring.source import is_wiring

if TYPE_CHECKING:  # Running, tracing and reporting take time to import, and none is needed.
    from sim.api.scenario import Scenario


def check(
    scenario: "Source | Scenario | nx.MultiDiGraph | None" = None,
    *,
    wiring: Source | nx.MultiDiGraph | None = None,
    set: Mapping[str, Any] | None = None,
    plugins: Iterable[str | Path] = (),
) -> TimingReport:
    """The timing, offsets and size of a run, from its graph. A wiring alone needs no data.

    The arguments are those of `sim.load`, or a scenario that it returned. Findings are in the
    review's `warnings`; bad input raises `sim.InputError`.
    """
    if scenario is not None and hasattr(scenario, "plan"):
        if wiring is not None or set or plugins:
            raise InputError("the scenario is loaded already. Give its changes to `sim.load`.")
        return review_plan(scenario.plan())
    catalogue = Catalogue.gather(plugins)
    if wiring is None and is_wiring(scenario, catalogue.scenarios, catalogue.wirings):
        scenario, wiring = None, scenario
    if scenario is not None:
        return review_plan(prepare(read_scenario(scenario, catalogue, wiring, set or {})))
    if wiring is None:
        raise InputError("there is nothing to check. Name a scenario or a wiring.")
    return review_wiring(read_scenario(None, catalogue, wiring, set or {}))
