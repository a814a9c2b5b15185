"""`neurosvm sweep`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from sim.cli import options, sweeping
from sim.errors import InputError


def sweep(
    scenario: Annotated[
        str,
        typer.Argument(metavar="SCENARIO", help="A bundled name, a path, or a sweep's folder."),
    ],
    vary: Annotated[
        list[str] | None,
        typer.Option("--vary", metavar="KEY=a,b,c", help="Cross these values with the others."),
    ] = None,
    together: Annotated[
        list[str] | None,
        typer.Option("--together", metavar="KEY,KEY", help="Move these keys along one axis."),
    ] = None,
    keep_offsets: Annotated[
        bool, typer.Option("--keep-offsets", help="Do not derive offsets again for each point.")
    ] = False,
    metrics: sweeping.Metrics = None,
    seeds: sweeping.Seeds = None,
    wirings: Annotated[
        list[str] | None,
        typer.Option("--wiring", metavar="W", help="Use this wiring. Several are varied."),
    ] = None,
    changes: options.Overrides = None,
    seed: options.Seed = None,
    jobs: sweeping.Jobs = None,
    scheduler: sweeping.Scheduler = None,
    point: Annotated[
        int | None,
        typer.Option("--point", metavar="N", help="Run this point of a folder, with its trace."),
    ] = None,
    out: options.Out = None,
    force: options.Force = False,
    plugins: options.Plugins = None,
    as_json: options.Json = False,
    no_report: options.NoReport = False,
) -> None:
    """Run a scenario over a grid of settings and seeds, into one table and a report."""
    from sim.api.sweep import sweep
    from sim.sweeps.settings import parse_vary

    folder, fixed = Path(scenario), options.overrides(changes)
    if point is not None or _is_folder(scenario):
        grid = [vary, together, keep_offsets or None, seeds, wirings, seed]
        refused = [*grid, *([changes, out] if point is None else [])]
        if any(option is not None for option in refused):
            problem = "a sweep's folder has its grid already. To change it, name the scenario."
            raise InputError(problem, file=scenario)
        if point is None:
            resume(folder, plugins, as_json, no_report, jobs, scheduler, metrics)
        else:
            _rerun(folder, point, fixed, out, force, plugins, as_json, no_report)
        return

    varied = parse_vary(vary or [])
    if wirings and "wiring" in varied:
        raise InputError("it is both set and varied. Leave out one of the two.", "wiring")
    if wirings and len(wirings) > 1:
        varied["wiring"] = wirings
    with sweeping.watched(as_json) as watching:
        done = sweep(
            scenario,
            vary=varied,
            together=[keys.split(",") for keys in together] if together else None,
            keep_offsets=keep_offsets or None,
            metrics=metrics,
            seeds=seeds,
            wiring=wirings[0] if wirings and len(wirings) == 1 else None,
            set=fixed,
            seed=seed,
            plugins=plugins or (),
            out=out,
            overwrite=force,
            jobs=jobs,
            scheduler=scheduler,
            report=not no_report,
            **watching,
        )
    sweeping.conclude(done, as_json)


def resume(
    folder: Path,
    plugins: list[Path] | None = None,
    as_json: bool = False,
    no_report: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    metrics: list[str] | None = None,
) -> None:
    """Finish the sweep or comparison in a folder, show it, and exit with its status."""
    from sim.api.sweep import resume_sweep

    with sweeping.watched(as_json) as watching:
        asked = {"jobs": jobs, "scheduler": scheduler, "report": not no_report}
        done = resume_sweep(
            folder, metrics=metrics or (), plugins=plugins or (), **asked, **watching
        )
    sweeping.conclude(done, as_json)


def _is_folder(name: str) -> bool:
    """A bundled scenario goes before a folder of the same name."""
    from sim.running.manifest import holds_sweep
    from sim.scenario.catalogue import Catalogue

    return holds_sweep(name) and name not in Catalogue.gather().scenarios


def _rerun(
    folder: Path,
    number: int,
    fixed: dict[str, object],
    out: Path | None,
    force: bool,
    plugins: list[Path] | None,
    as_json: bool,
    no_report: bool,
) -> None:
    from sim.api.sweep import open_sweep
    from sim.cli import display
    from sim.running.folder import unused_path

    found = open_sweep(folder, plugins=plugins or ())
    scenario = found.point(number, set=fixed)
    path = out or unused_path(folder / f"point-{number}")
    with display.progress(path) as progress:
        run = scenario.run(path, overwrite=force, progress=progress, report=not no_report)
    display.summary(run, as_json)
    before = found.outcomes.get(number)
    if before and not before.error:
        same = before.summary["fingerprint"] == run.summary["fingerprint"]
        verdict = "is that of" if same else "DIFFERS from that of"
        display.say(f"Its fingerprint {verdict} point {number} of the sweep.", stderr=as_json)
    if as_json:
        print(json.dumps(run.summary, indent=2))
    raise typer.Exit(0 if run.passed else 1)
