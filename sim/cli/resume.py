"""`neurosvm resume`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from sim.cli import options


def resume(
    path: Annotated[Path, typer.Argument(metavar="RUN", help="A run folder.")],
    plugins: options.Plugins = None,
    as_json: options.Json = False,
    no_report: options.NoReport = False,
) -> None:
    """Finish a run that was stopped, from its last checkpoint."""
    from sim.api.resume import resume as finish
    from sim.cli import display

    with display.progress(path) as progress:
        run = finish(path, plugins=plugins or (), progress=progress, report=not no_report)
    display.summary(run, as_json)
    if as_json:
        print(json.dumps(run.summary, indent=2))
    raise typer.Exit(0 if run.passed else 1)
