"""Loading a scenario from Python, and running it."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import networkx as nx

from sim.api.run import Run, concluding
from sim.api.simulator import Experiment, folder_at
from sim.running.folder import RunFolder
from sim.running.recording import Progress
from sim.scenario.catalogue import Catalogue
from sim.scenario.plan import Plan, prepare
from sim.scenario.reading import ParsedScenario, Source, read_scenario, read_wiring
from sim.wiring.graph import Wiring


class Scenario:
    """A scenario whose input has been read and checked."""

    def __init__(self, parsed: ParsedScenario) -> None:
        self._parsed = parsed
        self._planned: tuple[dict[str, Any], Plan] | None = None
        self.plan()

    @property
    def name(self) -> str:
        return self._parsed.name

    @property
    def wiring(self) -> Wiring:
        """The wiring as a networkx graph. Changes to it count for the next `run`."""
        return self._parsed.wiring

    def plan(self) -> Plan:
        """What a run will do: its circuit, offsets, phases and notes."""
        table = self.wiring.table()
        if self._planned is None or self._planned[0] != table:
            self._planned = table, prepare(self._parsed)
        return self._planned[1]

    def run(
        self,
        out: str | Path | None = None,
        *,
        overwrite: bool = False,
        progress: Progress | None = None,
        report: bool | None = None,
    ) -> Run:
        """Simulate into the folder `out`, or into one that lasts as long as the returned run.

        `report` says whether to write `report.html`; by default it is written if `out` is given.
        """
        return self.start(out, overwrite=overwrite, progress=progress, report=report).finish()

    def start(
        self,
        out: str | Path | None = None,
        *,
        overwrite: bool = False,
        progress: Progress | None = None,
        report: bool | None = None,
    ) -> Experiment[Run]:
        """A simulator that is paused before the first instant. The arguments are those of `run`."""
        plan = self.plan()
        folder = folder_at(out, overwrite, lambda path: RunFolder.create(path, plan, overwrite))
        return Experiment(concluding(out, report), plan, folder, progress)


def load(
    scenario: Source,
    *,
    wiring: Source | nx.MultiDiGraph | None = None,
    set: Mapping[str, Any] | None = None,
    seed: int | None = None,
    plugins: Iterable[str | Path] = (),
) -> Scenario:
    """Read a scenario: a bundled name, a path, or a dict laid out like a scenario file.

    `set` maps dotted keys to values, as `--set` does. Bad input raises `sim.InputError`.
    """
    overrides = {**(set or {}), **({} if seed is None else {"seed": seed})}
    return Scenario(read_scenario(scenario, Catalogue.gather(plugins), wiring, overrides))


def load_wiring(wiring: Source) -> Wiring:
    """A bundled wiring or a wiring file, as a networkx graph."""
    document = read_wiring(wiring, Catalogue.gather())
    with document.blamed():
        return Wiring.from_table(document.table)
