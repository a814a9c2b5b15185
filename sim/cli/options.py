"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from sim.errors import InputError

ScenarioName = Annotated[str, Argument(metavar="SCENARIO", help="A bundled name or a path.")]
WiringName = Annotated[
    str | None, Option("--wiring", metavar="W", help="Use this wiring: a bundled name or a path.")
]
Overrides = Annotated[
    list[str] | None,
    Option(
        "--set", metavar="KEY=VALUE", help="Change a key, as in model.nu=0.3 or phase.night.for=1h."
    ),
]
Seed = Annotated[int | None, Option("--seed", metavar="N", help="Use this seed.")]
Out = Annotated[
    Path | None,
    Option("--out", metavar="DIR", help="Where results go; by default a new folder in runs/."),
]
Force = Annotated[bool, Option("--force", help="Replace the results that --out holds.")]
Replace = Annotated[bool, Option("--force", help="Replace the file that --out names.")]
Plugins = Annotated[
    list[Path] | None, Option("--plugin", metavar="FILE.py", help="Run a file that defines boxes.")
]
Json = Annotated[bool, Option("--json", help="Print JSON instead of tables.")]
NoReport = Annotated[bool, Option("--no-report", help="Write no report.html.")]


def overrides(texts: list[str] | None) -> dict[str, Any]:
    from sim.scenario.overrides import parse_override

    return dict(parse_override(text) for text in texts or ())


def check_free(path: Path, force: bool) -> None:
    """A file is never replaced unasked, and a folder never."""
    if path.is_dir() or (path.exists() and not force):
        problem = "it exists already. Name another file, or replace it with --force."
        raise InputError(problem, file=str(path))
