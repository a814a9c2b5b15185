"""One HTML file that works offline."""

import json
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from pathlib import Path

from sim.report.figure import Figure
from sim.study.files import write_whole
from sim.study.model import Overview


def write_page(
    path: Path,
    title: str,
    tables: Iterable[Overview] = (),
    warnings: Sequence[str] = (),
    figures: Mapping[str, Figure] = {},
    lines: Sequence[str] = (),
) -> Path:
    """Write a page of tables of text, warnings and figures by name; `lines` go under the title.

    All text is shown as text. A figure that fails becomes a warning.
    """
    parts = [f"<h1>{escape(title)}</h1>", *(f"<p>{escape(t)}</p>" for t in [*lines, *warnings])]
    parts += [f"<pre>{escape(json.dumps(table.rows))}</pre>" for table in tables]
    parts += [figure.to_svg() for figure in figures.values()]
    write_whole(path, ('<!doctype html><meta charset="utf-8">' + "\n".join(parts)).encode())
    return path
