"""A figure, defined once for the page, the notebook and the paper."""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from sim.errors import InputError, suggest
from sim.report.legends import broken, fit_names
from sim.report.library import convert
from sim.report.save import save_figure
from sim.report.style import CONFIG

WIDTH = 640
"""The width of a figure in pixels, where none is asked for."""
_INHERITED = re.compile(
    r'(?<!\\)"(constructor|hasOwnProperty|isPrototypeOf|propertyIsEnumerable|to(?:Locale)?String'
    r'|valueOf|__(?:proto|(?:define|lookup)[GS]etter)__)"'
)
_ESCAPE = re.compile(r"\\(?:u....|.)")
_NOT_XML = {
    json.dumps(chr(code))[1:-1]: f"\\u{0x2400 + code if code < 32 else 0xFFFD:04x}"
    for code in {*range(32), 0xFFFE, 0xFFFF} - {*b"\t\n\r"}
}
"""In JSON, each character that XML forbids, and a picture of it. vl-convert aborts on them."""


@dataclass(frozen=True, eq=False)
class Figure:
    """Numbers, and one way to draw them: a `chart` or an `svg`.

        Figure("Accuracy", "It rises with ν.", {"nu": [0.1, 0.5], "accuracy": [0.9, 0.97]},
               lambda chart: chart.mark_line().encode(x="nu:Q", y="accuracy:Q"))

    Users' text belongs in the values of columns and in titles. It must never become the name of a
    column or part of an expression, where Vega would read it as syntax.
    """

    title: str
    caption: str
    """One sentence."""
    columns: Mapping[str, Sequence[Any] | Any]
    """The plotted numbers: lists or arrays of one length, by name. None is a missing value."""
    chart: Callable[[Any], Any] | None = None
    """Is handed an `altair.Chart` of the columns, and returns it marked and encoded, or layers of
    it. Give each field its type, as in "time:Q", and set no width."""
    svg: str | None = None
    wide: bool = False
    """Whether it needs the whole width of a page."""
    views: str | None = None
    """A column of text whose values, such as phases, are drawn one at a time. A page offers the
    choice; elsewhere the first is drawn, unless `view` picks another."""
    label: Sequence[str] = ()
    """Columns of text whose first values head the drawing, a line each, to say what it shows.
    Without any, a view that is drawn alone is headed by its name."""

    def view_names(self) -> list[str]:
        return list(dict.fromkeys(self.columns[self.views])) if self.views else []

    def view(self, name: str | None = None) -> "Figure":
        """The figure with the rows of one view alone, by default the first."""
        names = self.view_names()
        if name is not None and name not in names:
            raise InputError(f'the figure has no view "{name}". {suggest(name, names)}', "--view")
        if len(names) < 2 or self.views is None:
            return self
        table, name = self.table(), names[0] if name is None else name
        rows = [row for row, view in enumerate(table[self.views]) if view == name]
        return replace(self, columns={k: [v[row] for row in rows] for k, v in table.items()})

    def table(self) -> dict[str, list[Any]]:
        """The columns as lists of plain values."""
        return {name: _plain(column) for name, column in self.columns.items()}

    def spec(self, width: int = WIDTH) -> dict[str, Any]:
        """The chart in Vega-Lite, without its data, which it calls "data"."""
        import altair as alt
        from altair.utils.schemapi import debug_mode

        assert self.chart, "this figure is an SVG"
        with debug_mode(False), alt.theme.enable("none"):
            chart = self.chart(alt.Chart({"name": "data"}))
            spec: dict[str, Any] = chart.to_dict(validate=False)
        spec.pop("$schema", None)
        if self.label:
            lines = " + '\\n' + ".join(
                broken(f"data('data')[0].{column}", min(width, 480) // 6 - 8)
                for column in self.label
            )
            spec["title"] = {"text": {"expr": f"length(data('data')) ? split({lines}, '\\n') : ''"}}
        fit = {"type": "fit-x", "contains": "padding"}
        spec = {"height": 220, **spec, "width": width, "autosize": fit, "config": CONFIG}
        # A page sets the width itself, and has two figures in a row.
        fit_names(spec, self.table(), width if self.wide or width != WIDTH else 480)
        return spec

    def to_svg(self, width: int = WIDTH) -> str:
        """The drawing, with a chart laid out for this many pixels."""
        if self.svg is not None:
            return self.svg
        table = self.view().table()
        rows = [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]
        label = self.label or ([self.views] if self.views else [])
        spec = replace(self, label=label).spec(width) | {"datasets": {"data": rows}}
        return str(convert("vegalite_to_svg", for_vega(spec), allowed_base_urls=[]))

    def save(self, path: str | Path, width: str | None = None) -> tuple[Path, Path]:
        """Write a PDF, SVG or PNG, as the path ends, and the numbers as CSV. Returns both paths.

        `width` has a unit, as in "85mm". By default it is a journal's column, or two if `wide`.
        """
        return save_figure(self, Path(path), width)

    def _repr_svg_(self) -> str:
        return self.to_svg()


Makers = Mapping[str, Callable[[], Figure | None]]
"""What `Model.figures` returns: by name, a function that makes a figure, or that returns None if
the run has nothing to show in it."""


class Figures(Mapping[str, Figure]):
    """Figures by name. Each is made when it is first asked for."""

    def __init__(self, makers: Makers) -> None:
        self.makers = makers
        self._made: dict[str, Figure | None] = {}

    def __getitem__(self, name: str) -> Figure:
        if figure := self.make(name):
            return figure
        if name in self.makers:
            raise NoFigureError(f'this run has nothing to show in "{name}". {suggest("", self)}')
        raise NoFigureError(f'there is no figure "{name}". {suggest(name, self.makers)}')

    def __iter__(self) -> Iterator[str]:
        return (name for name in self.makers if self.make(name))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return f"Figures({', '.join(self)})"

    def make(self, name: str) -> Figure | None:
        if name in self.makers and name not in self._made:
            with threadpool_limits(1, "blas"):
                self._made[name] = self.makers[name]()
        return self._made.get(name)


def for_vega(content: Any) -> str:
    """JSON in which no text can end a script element or be taken for a member of every object.

    Vega files values by their text, so a word such as "constructor" gets an invisible ending.
    """
    text = json.dumps(content, separators=(",", ":"), allow_nan=False)
    text = _ESCAPE.sub(lambda found: _NOT_XML.get(found[0], found[0]), text)
    return _INHERITED.sub(r'"\1\\u200b"', text).replace("<", "\\u003c")


def stack(parts: Iterable[Mapping[str, Any]]) -> dict[str, list[Any]]:
    """Columns made of parts, one below the other. A single value holds for all of its part."""
    columns: dict[str, list[Any]] = {}
    for part in parts:
        many = {name: _plain(v) for name, v in part.items() if _is_column(v)}
        length = len(next(iter(many.values()))) if many else 1
        for name, value in part.items():
            columns.setdefault(name, []).extend(many[name] if name in many else [value] * length)
    return columns


def _is_column(value: Any) -> bool:
    return isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0


class NoFigureError(InputError, KeyError):
    """Bad input to the user, and a missing key to `in` and `get`."""


def _plain(column: Any) -> list[Any]:
    values = column.tolist() if hasattr(column, "tolist") else column
    return [None if isinstance(v, float) and not math.isfinite(v) else v for v in values]
