"""What the terminal shows of a run. Users' text is never read as markup."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

from rich import box
from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.progress import Progress as Bar
from rich.table import Table

from sim.api.run import Run
from sim.engine.time import SECOND, format_duration
from sim.report import account
from sim.running.recording import Progress


def console(stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def say(text: str, style: str = "", stderr: bool = False) -> None:
    console(stderr).print(text, style=style, soft_wrap=True)


def table(
    title: str, columns: Sequence[str], rows: Iterable[Sequence[str]], numbers: bool = True
) -> None:
    """Print a table. With `numbers`, all columns but the first are set to the right."""
    shown = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for place, column in enumerate(columns):
        shown.add_column(column, justify="right" if place and numbers else "left", overflow="fold")
    for row in rows:
        shown.add_row(*row)
    if title:
        say(f"\n{title}", "bold")
    console().print(shown)


def notes(lines: Iterable[str], aside: bool) -> None:
    """`aside` sends text to standard error, when standard output is for JSON."""
    for line in lines:
        say(line, stderr=aside)


@contextmanager
def progress(path: Path) -> Iterator[Progress]:
    """A bar on standard error, if that is a terminal. Ctrl-C says how to go on."""
    errors = console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    bar = Bar(
        *columns,
        TimeRemainingColumn(),
        console=errors,
        transient=True,
        disable=not errors.is_terminal,
    )
    task = bar.add_task("", total=None)

    def show(phase: str, now: int, end: int) -> None:
        reached = format_duration(now - now % SECOND)
        bar.update(task, description=f"{phase}, {reached}", completed=now, total=end)

    try:
        with nullcontext() if bar.disable else bar:
            yield show
    except (KeyboardInterrupt, OSError):
        say(f"Stopped. Go on with: neurosvm resume {shlex.quote(str(path))}", stderr=True)
        raise


def summary(run: Run, as_json: bool) -> None:
    found = run.summary
    if not as_json:
        for overview in found["overviews"]:
            table(**overview)
        say("")
    for warning in found["warnings"]:
        say(warning, "yellow", stderr=as_json)
    for verdict in found["expectations"]:
        say(account.verdict(verdict), "green" if verdict["passed"] else "bold red", stderr=as_json)
    say(f"{account.effort(found)} Results are in {run.path}", stderr=as_json)
    if (report := run.path / "report.html").is_file():
        say(f"Open {report} in a browser to see the run.", stderr=as_json)
