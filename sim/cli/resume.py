"""`neurosvm resume`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from sim.cli import options


def resume(
    path: Annotated[Path, typer.Argument(metavar="RUN", help="Its folder.")],
    plugins: options.Plugins = None,
    as_json: options.Json = False,
    no_report: options.NoReport = False,
) -> None:
    """Finish a run, sweep or comparison that was stopped."""
    from sim.api.resume import resume as finish
    from sim.cli import display, sweep
    from sim.running.manifest import holds_sweep

    if holds_sweep(path):
        sweep.resume(path, plugins, as_json, no_report)
    with display.progress(path) as progress:
        run = finish(path, plugins=plugins or (), progress=progress, report=not no_report)
    display.summary(run, as_json)
    if as_json:
        print(json.dumps(run.summary, indent=2))
    raise typer.Exit(0 if run.passed else 1)
