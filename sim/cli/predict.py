"""`neurosvm predict`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from sim.cli import options, streams


def predict(
    path: Annotated[Path, typer.Argument(metavar="RUN", help="The folder of a finished run.")],
    source: Annotated[
        str, typer.Argument(metavar="FILE", help="A table; or a recording, a folder or a glob.")
    ],
    plugins: options.Plugins = None,
) -> None:
    """Classify new rows or recordings with a trained run, and print CSV."""
    from sim.api.run import open_run
    from sim.files import csv_bytes

    found = open_run(path, plugins=plugins or ()).prediction(source)
    for note in found.notes:
        print(note, file=sys.stderr)
    streams.write([csv_bytes(found.columns).decode()], as_file=True)
