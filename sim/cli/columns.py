"""Plain columns of text, for commands that should answer before a table library has loaded."""

import shutil
import sys
import textwrap
from collections.abc import Sequence

import typer


def heading(text: str) -> None:
    typer.secho(f"\n{printable(text)}", file=sys.stdout, bold=True)


def columns(rows: Sequence[Sequence[str]]) -> None:
    """Print rows indented, each column as wide as its longest cell. The last one wraps."""
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for *cells, last in rows:
        start = "  " + "".join(cell.ljust(widths[i] + 2) for i, cell in enumerate(cells))
        room = max(shutil.get_terminal_size((120, 24)).columns - len(start), 40)
        lines = textwrap.wrap(last, room, break_on_hyphens=False, break_long_words=False)
        print((start + f"\n{' ' * len(start)}".join(lines)).rstrip())


def printable(text: str) -> str:
    """A name from a file cannot move the cursor or begin a line of its own."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)
