"""Running a sweep from Python."""

import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import networkx as nx

from sim.api.run import Run
from sim.api.sweep_result import Sweep
from sim.report.reaction_times import tally
from sim.running.folder import RunFolder
from sim.scenario.catalogue import Catalogue
from sim.scenario.plan import Plan
from sim.scenario.reading import Source
from sim.sweeps.execution import Progress, Workers, open_workers, run_sweep, unfinished
from sim.sweeps.folder import SweepFolder
from sim.sweeps.grid import Grid
from sim.sweeps.planning import check_without_data, hold_offsets, plan_sweep
from sim.sweeps.reading import Reader

Plugins = Iterable[str | Path]


@dataclass(frozen=True)
class Execution:
    """Where and how the points are run."""

    out: str | Path | None = None
    overwrite: bool = False
    jobs: int | None = None
    scheduler: str | None = None
    report: bool | None = None
    progress: Progress | None = None
    begun: Callable[[SweepFolder, list[str]], None] | None = None
    """Told the folder and the scenario's notes before the first point."""
    within: Path | None = None
    """Without `out`: where to find the interrupted sweep, or else to make a new folder."""

    def start(self, reader: Reader, grid: Grid, kind: str) -> Sweep:
        # A mistyped key is refused before any worker is started or any cluster called.
        check_without_data(reader.parsed(grid.changes(next(grid.choices()))))
        with open_workers(self.jobs, self.scheduler, grid.size) as workers:
            found = plan_sweep(reader, grid)
            if self.out is not None:
                path = Path(self.out)
            elif self.within is not None:
                path = SweepFolder.choose(self.within / f"{reader.name}-{kind}", found.design)
            else:
                path = Path(tempfile.mkdtemp(prefix="neurosvm-"))
            folder = SweepFolder.begin(path, found, kind, self.overwrite and self.out is not None)
            if self.out is None and self.within is None:
                weakref.finalize(folder, shutil.rmtree, path, ignore_errors=True)
            notes = found.notes
            del found  # It holds the content of every data file.
            return self._finish(folder, reader.catalogue, workers, notes)

    def resume(self, folder: SweepFolder, catalogue: Catalogue) -> Sweep:
        with open_workers(self.jobs, self.scheduler, len(unfinished(folder))) as workers:
            return self._finish(folder, catalogue, workers, [])

    def _finish(
        self, folder: SweepFolder, catalogue: Catalogue, workers: Workers, notes: list[str]
    ) -> Sweep:
        if workers.client and not workers.client.nthreads():
            notes = [*notes, "The scheduler has no workers yet. The points wait for one."]
        if self.begun:
            self.begun(folder, notes)
        done = Sweep(folder, catalogue)
        try:
            run_sweep(folder, catalogue, workers, _observe, self.progress)
        except KeyboardInterrupt:
            done.write_table()
            raise
        done.write(self.out is not None if self.report is None else self.report)
        return done


def _observe(folder: RunFolder, plan: Plan) -> dict[str, Any]:
    run, model = Run(folder, plan), plan.parsed.model
    curves = {name: asdict(curve) for name, curve in model.curves(run).items()}
    return {"curves": curves, "reaction_times": tally(model.trials(run))}


def sweep(
    scenario: Source,
    *,
    vary: Mapping[str, Any] | None = None,
    cases: Mapping[str, Mapping[str, Any]] | None = None,
    seeds: int | Sequence[int] | None = None,
    together: Sequence[Sequence[str]] | None = None,
    keep_offsets: bool | None = None,
    metrics: Sequence[str] | None = None,
    wiring: Source | nx.MultiDiGraph | None = None,
    set: Mapping[str, Any] | None = None,
    seed: int | None = None,
    plugins: Plugins = (),
    **execution: Any,
) -> Sweep:
    """Run a scenario for every combination of cases, values and seeds.

    Those up to `metrics` go before the scenario's `[sweep]`; the rest is as in `sim.load`.
    `execution` may have `out`, `overwrite`, `jobs`, `scheduler`, `report` and `progress`. Without
    `out` the folder lasts as long as the returned sweep, and has no report.
    """
    reader = Reader(scenario, Catalogue.gather(plugins))
    fixed = reader.fixed(set, wiring=wiring, seed=seed)
    more = {"together": together, "keep_offsets": keep_offsets, "metrics": metrics}
    grid = Grid.of(reader.document, fixed, vary or {}, cases, seeds, **more)
    if grid.keep_offsets:
        grid = hold_offsets(reader, grid)
    return Execution(**execution).start(reader, grid, "sweep")


def sweep_points(scenario: Source) -> list[tuple[dict[str, Any], dict[str, Any]]]:
    """Each point of a scenario's `[sweep]`: its labels with its seed, and the `set` to load it."""
    document = Reader(scenario, Catalogue.gather()).document
    grid, first = Grid.of(document, {}, {}, None, None), document.table.get("seed", 0)
    seeds = range(first, first + grid.seeds) if isinstance(grid.seeds, int) else grid.seeds
    return [
        (
            {axis: level.label for axis, level in choice.items()} | {"seed": seed},
            {key: change.value for key, change in grid.changes(choice).items()} | {"seed": seed},
        )
        for choice in grid.choices()
        for seed in seeds
    ]


def open_sweep(path: str | Path, *, metrics: Sequence[str] = (), plugins: Plugins = ()) -> Sweep:
    """The sweep or comparison in a folder, as far as it has come. It shows `metrics`, if given."""
    folder = SweepFolder.open(Path(path))
    if metrics:
        folder = replace(folder, design=replace(folder.design, metrics=list(metrics)))
    found = Sweep(folder, Catalogue.gather(plugins))
    for metric in metrics:
        found.report.check_metric(metric)
    return found


def resume_sweep(
    path: str | Path, *, metrics: Sequence[str] = (), plugins: Plugins = (), **execution: Any
) -> Sweep:
    """Finish an interrupted sweep or comparison from its folder alone."""
    found = open_sweep(path, metrics=metrics, plugins=plugins)
    return Execution(out=path, **execution).resume(found.folder, found.catalogue)
