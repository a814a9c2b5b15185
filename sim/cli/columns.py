"""Plain columns of text, for commands that should answer before a table library has loaded."""

from collections.abc import Sequence

import typer


def heading(text: str) -> None:
    typer.secho(f"\n{printable(text)}", bold=True)


def columns(rows: Sequence[Sequence[str]]) -> None:
    """Print rows indented, with each column as wide as its longest cell."""
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print(f"  {'  '.join(map(str.ljust, row, widths))}".rstrip())


def printable(text: str) -> str:
    """A name from a file cannot move the cursor or begin a line of its own."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)
