"""One HTML file that works offline."""

import json
import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from sim.errors import InputError
from sim.files import write_atomically
from sim.report import library
from sim.report.figure import Figure, Figures, for_vega
from sim.report.timeline import Timeline
from sim.scenario.model import Overview

MOST_BYTES = 7_500_000
"""For figures. With Vega and the text, a page stays under 10 MB."""
_MOST_WARNINGS = 100


@contextmanager
def results_first() -> Iterator[None]:
    """Around the writing of a report: if that fails, it costs one line."""
    try:
        yield
    except Exception as error:
        reason = str(error).partition("\n")[0] or type(error).__name__
        problem = "The results are whole, but report.html could not be written: %s"
        logging.getLogger("neurosvm").warning(problem, reason)


def write_page(
    path: Path,
    title: str,
    tables: Iterable[Overview] = (),
    warnings: Sequence[str] = (),
    figures: Mapping[str, Figure] = {},
    lines: Sequence[str] = (),
    footer: str = "",
) -> Path:
    """Write a page of tables of text, warnings and figures by name; `lines` go under the title.

    All text is shown as text. A figure that fails or does not fit becomes a warning, unless a
    file is at fault: then an earlier page is better than one with gaps.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(
        path, page(title, tables, warnings, figures, lines, footer).encode(errors="replace")
    )
    return path


def page(
    title: str,
    tables: Iterable[Overview] = (),
    warnings: Sequence[str] = (),
    figures: Mapping[str, Figure] = {},
    lines: Sequence[str] = (),
    footer: str = "",
) -> str:
    script = library.fetch()
    shown, problems = _panels(figures)
    return render(
        "page.html",
        title=title,
        lines=[line for line in lines if line],
        tables=list(tables),
        warnings=[*warnings[:_MOST_WARNINGS], *problems],
        panels=shown,
        footer=footer,
        script=_script(),
        vega=script.result() if any(p["chart"] and not p["lanes"] for p in shown) else "",
    )


def render(template: str, **values: Any) -> str:
    return str(_templates().get_template(template).render(values))


def _panels(figures: Mapping[str, Figure]) -> tuple[list[dict[str, Any]], list[str]]:
    panels: list[dict[str, Any]] = []
    problems = []
    for name in figures.makers if isinstance(figures, Figures) else figures:
        try:
            if figure := (figures.make(name) if isinstance(figures, Figures) else figures[name]):
                chart = "" if figure.svg else _json(figure)
                size = len(chart) + len((figure.svg or "").encode())
                panel = {"name": name, "figure": figure, "chart": chart, "size": size}
                panels.append(panel | {"lanes": isinstance(figure, Timeline)})
        except Exception as error:
            if isinstance(error, InputError) and error.file:
                raise
            problems.append(f'The figure "{name}" failed: {type(error).__name__}: {error}')
    while sum(panel["size"] for panel in panels) > MOST_BYTES:
        panels.remove(largest := max(panels, key=lambda panel: panel["size"]))
        problems.append(f'The figure "{largest["name"]}" is too large for this page.')
    return panels, problems


def _json(figure: Figure) -> str:
    if isinstance(figure, Timeline):
        return json.dumps(figure.lanes, separators=(",", ":")).replace("<", "\\u003c")
    columns = {name: _packed(column) for name, column in figure.table().items()}
    return for_vega({"spec": figure.spec(), "columns": columns, "views": figure.views})


def _packed(column: list[Any]) -> dict[str, list[Any]]:
    """A column that repeats itself gives each value once."""
    places = {value: place for place, value in enumerate(dict.fromkeys(column))}
    if 2 * len(places) > len(column):
        return {"values": column}
    return {"values": list(places), "places": [places[value] for value in column]}


@cache
def _script() -> str:
    """The page's modules as one, since a file that stands alone can import nothing."""
    folder = Path(__file__).with_name("templates")
    names = "words", "paint", "timeline", "page"
    code = "".join((folder / f"{name}.js").read_text(encoding="utf-8") for name in names)
    return re.sub(r"(?m)^import .*\n", "", code)


@cache
def _templates() -> Any:
    import jinja2

    loader = jinja2.PackageLoader("sim.report")
    return jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
