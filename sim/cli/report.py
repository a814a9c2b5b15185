"""`neurosvm report` and `neurosvm figure`: looking at a finished run."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sim.cli import options
from sim.errors import InputError

Folder = Annotated[Path, Argument(metavar="RUN", help="A run folder.")]
Since = Annotated[
    str | None,
    Option("--from", metavar="TIME", help="Show single events from this time, as in 5h."),
]
Until = Annotated[
    str | None, Option("--to", metavar="TIME", help="Until this time; by default 1s later.")
]


def report(
    folder: Folder,
    since: Since = None,
    until: Until = None,
    out: Annotated[
        Path | None, Option("--out", metavar="FILE", help="By default RUN/report.html.")
    ] = None,
    plugins: options.Plugins = None,
) -> None:
    """Write a run's report again, or for another window of time."""
    from sim.api.run import open_run

    if out is not None and out.suffix.lower() not in (".html", ".htm"):
        raise InputError(f'a report is one HTML file. Write it like "{out}.html".', "--out")
    print(f"Wrote {open_run(folder, plugins=plugins or ()).report(since, until, out)}")


def figure(
    folder: Folder,
    name: Annotated[
        str | None, Argument(metavar="[NAME]", help="Leave it out to list the figures.")
    ] = None,
    out: Annotated[
        Path | None, Option("--out", metavar="FILE", help="By default RUN/figures/NAME.pdf.")
    ] = None,
    form: Annotated[
        str | None, Option("--format", metavar="FORMAT", help="pdf, svg or png; else as FILE ends.")
    ] = None,
    width: Annotated[
        str | None, Option("--width", metavar="WIDTH", help="By default 85mm, or 175mm if wide.")
    ] = None,
    view: Annotated[
        str | None, Option("--view", metavar="VIEW", help="One of its views, such as a phase.")
    ] = None,
    since: Since = None,
    until: Until = None,
    plugins: options.Plugins = None,
) -> None:
    """Save one figure of a run for a paper, with its numbers as CSV beside it."""
    from sim.api.run import open_run
    from sim.cli import display
    from sim.report.save import save_figure

    run = open_run(folder, plugins=plugins or ()).between(since, until)
    if name is None:
        rows = [(n, f.title, " | ".join(f.view_names())) for n, f in run.figures.items()]
        display.table("", ["figure", "shows", "views"], rows, numbers=False)
        return
    path = _destination(out or run.path / "figures" / name, name, form)
    drawing, numbers = save_figure(run.figures[name].view(view), path, width)
    print(f"Wrote {drawing} and {numbers}")


def _destination(path: Path, name: str, form: str | None) -> Path:
    path = path / name if path.is_dir() else path
    suffix = f".{(form or 'pdf').lower().lstrip('.')}"
    if not path.suffix:
        return path.with_name(path.name + suffix)
    if form and path.suffix.lower() != suffix:
        raise InputError(
            f'it is "{form}", but --out ends in "{path.suffix}". Drop one.', "--format"
        )
    return path
