"""The options and the display that `sweep` and `compare` share."""

import json
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from sim.api.sweep_result import Sweep
    from sim.scenario.model import Overview
    from sim.sweeps.folder import SweepFolder

Seeds = Annotated[
    int | None,
    typer.Option("--seeds", metavar="N", help="Run this many seeds, from the scenario's up."),
]
Metrics = Annotated[
    list[str] | None,
    typer.Option("--metric", metavar="NAME", help="Table and draw this, as in morning.accuracy."),
]
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", metavar="N", help="Use this many processes; by default one a core."),
]
Scheduler = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
]
_MOST_ROWS, _MOST_NOTES = 40, 6


@contextmanager
def watched(as_json: bool) -> Iterator[dict[str, Any]]:
    """Arguments for a sweep by which it shows how far it is. Ctrl-C says how to go on."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    from sim.cli import display
    from sim.sweeps import execution, local

    errors = display.console(stderr=True)
    columns = "points", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    bar = Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal)
    task, paths = bar.add_task("", total=None), []

    def begun(folder: "SweepFolder", notes: list[str]) -> None:
        paths.append(folder.path)
        total = len(folder.design.numbers)
        left = len(execution.unfinished(folder))
        plan = f"Running {total:,} points" if total > 1 else "Running one point"
        if left < total:
            plan = f"{total - left:,} of {total:,} points are finished already"
        # The last notes are of keys without effect, which matter most.
        display.notes([*notes[:-_MOST_NOTES][:1], *notes[-_MOST_NOTES:]], as_json)
        display.notes([f"{plan} in {folder.path}"], as_json)
        bar.start()

    def progress(done: int, total: int) -> None:
        bar.update(task, completed=done, total=total)

    try:
        yield {"begun": begun, "progress": progress, "within": Path("runs")}
    except (KeyboardInterrupt, OSError):
        for path in paths:
            command = f"neurosvm resume {shlex.quote(str(path))}"
            display.say(f"Stopped. Go on with the same command, or: {command}", stderr=True)
        raise
    finally:
        if paths and not bar.disable:
            bar.stop()
        local.dismiss()


def conclude(done: "Sweep", as_json: bool) -> None:
    """Show the results and exit. A comparison judges nothing, so it fails no expectation."""
    from sim.cli import display

    summary = done.summary
    if as_json:
        print(json.dumps(summary, indent=2))
    else:
        for overview in done.report.overviews(_MOST_ROWS):
            _show(overview, keys=len(done.folder.design.conditions[0].labels))
        display.say("")
    for warning in summary["warnings"]:
        display.say(warning, "yellow", stderr=as_json)
    judged = done.folder.kind == "sweep"
    if judged and not done.passed:
        display.say("FAILED: not every point met the expectations.", "bold red", stderr=as_json)
    counts = f"Points: {summary['done']:,} done, {summary['failed']:,} failed."
    lines = [f"{counts} Results are in {done.path}"]
    display.notes([*lines, f"To run one alone: {done.report.rerun_command()}"], as_json)
    raise typer.Exit(2 if not summary["done"] else 1 if judged and not done.passed else 0)


def _show(overview: "Overview", keys: int) -> None:
    """A table too wide for the terminal goes on below, with its first `keys` columns again."""
    from sim.cli import display

    lines = [overview.columns, *overview.rows]
    widths = [max(len(cell) for cell in column) + 3 for column in zip(*lines, strict=True)]
    parts: list[list[int]] = []
    for place in range(keys, len(widths)):
        if not parts or sum(widths[i] for i in [*parts[-1], place]) > display.console().width + 3:
            parts.append(list(range(keys)))
        parts[-1].append(place)
    for part in parts:
        head, *rows = ([line[place] for place in part] for line in lines)
        display.table(overview.title if part is parts[0] else "Continued", head, rows)
