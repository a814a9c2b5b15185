"""`neurosvm report` and `neurosvm figure`: looking at a finished run."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from sim.cli import options
from sim.errors import InputError

if TYPE_CHECKING:
    from sim.api.sweep_result import Sweep

Folder = Annotated[
    Path, Argument(metavar="RUN", help="The folder of a run, a sweep or a comparison.")
]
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
    force: options.Replace = False,
) -> None:
    """Write a run's report again, or for another window of time."""
    from sim.api.run import open_run

    if out is not None:
        if out.suffix.lower() not in (".html", ".htm"):
            raise InputError(f'a report is one HTML file. Write it like "{out}.html".', "--out")
        options.check_free(out, force)
    if sweep := _sweep(folder, plugins, since or until or out):
        sweep.report.write()
        print(f"Wrote {folder / 'report.html'}")
    else:
        print(f"Wrote {open_run(folder, plugins=plugins or ()).report(since, until, out)}")


def figure(
    folder: Folder,
    name: Annotated[
        str | None, Argument(metavar="[NAME]", help="Leave it out to list the figures.")
    ] = None,
    out: Annotated[
        Path | None, Option("--out", metavar="FILE", help="By default RUN/figures/NAME[-VIEW].pdf.")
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
    force: options.Replace = False,
) -> None:
    """Save one figure of a run for a paper, with its numbers as CSV beside it."""
    from sim.api.run import open_run
    from sim.cli import display
    from sim.report.figure import Figure

    if sweep := _sweep(folder, plugins, since or until):
        figures: Mapping[str, Figure] = {name: sweep.figure(name)} if name else sweep.figures
    else:
        figures = open_run(folder, plugins=plugins or ()).between(since, until).figures
    if name is None:
        rows = [(n, f.title, " | ".join(f.view_names())) for n, f in figures.items()]
        display.table("", ["figure", "shows", "views"], rows, numbers=False)
        return
    chosen = figures[name].view(view)
    if view is not None:
        name += f"-{_for_a_file(view, figures[name].view_names())}"
    path = _destination(out, folder / "figures", name, form)
    options.check_free(path, force or out is None)
    drawing, numbers = chosen.save(path, width)
    print(f"Wrote {drawing} and {numbers}")


def _sweep(folder: Path, plugins: list[Path] | None, run_option: object) -> "Sweep | None":
    """The sweep or comparison in a folder, if it holds one."""
    from sim.api.sweep import open_sweep
    from sim.running.manifest import holds_sweep

    if not holds_sweep(folder):
        return None
    if run_option:
        problem = "it holds many runs and one report. Drop --from, --to and a report's --out."
        raise InputError(problem, file=str(folder))
    return open_sweep(folder, plugins=plugins or ())


def _for_a_file(view: str, views: list[str]) -> str:
    """A view's name in letters that any file system takes, with its place if another is alike."""
    plain = [re.sub(r"[^\w.-]+", "-", each).strip("-")[:60] for each in views]
    own = plain[place := views.index(view)]
    alike = [each.casefold() for each in plain].count(own.casefold()) > 1
    return f"{own}+{place + 1}" if alike or not own else own


def _destination(path: Path | None, usual: Path, name: str, form: str | None) -> Path:
    suffix = f".{(form or 'pdf').lower().lstrip('.')}"
    if path is None or path.is_dir():
        return (path or usual) / f"{name.replace('/', '-').replace('*', 'each')}{suffix}"
    if not path.suffix:
        return path.with_name(path.name + suffix)
    if form and path.suffix.lower() != suffix:
        raise InputError(
            f'it is "{form}", but --out ends in "{path.suffix}". Drop one.', "--format"
        )
    return path
