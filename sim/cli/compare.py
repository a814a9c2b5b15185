"""`neurosvm compare`."""

from typing import Annotated

import typer

from sim.cli import options, sweeping


def compare(
    scenario: options.ScenarioName,
    wirings: Annotated[
        list[str] | None,
        typer.Option("--wiring", metavar="W", help="A wiring to compare. Give two or more."),
    ] = None,
    seeds: sweeping.Seeds = None,
    keep_offsets: Annotated[
        bool, typer.Option("--keep-offsets", help="Give every wiring the first one's offsets.")
    ] = False,
    metrics: sweeping.Metrics = None,
    changes: options.Overrides = None,
    seed: options.Seed = None,
    jobs: sweeping.Jobs = None,
    scheduler: sweeping.Scheduler = None,
    out: options.Out = None,
    force: options.Force = False,
    plugins: options.Plugins = None,
    as_json: options.Json = False,
    no_report: options.NoReport = False,
) -> None:
    """Run a scenario on several wirings with the same data and seeds, and show why they differ.

    By default it runs three seeds.
    """
    from sim.api.compare import compare

    with sweeping.watched(as_json) as watching:
        done = compare(
            scenario,
            wirings or [],
            seeds=seeds,
            keep_offsets=keep_offsets,
            metrics=metrics,
            set=options.overrides(changes),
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
