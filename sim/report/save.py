"""A figure as a file for a paper, with its numbers beside it."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from sim.errors import InputError, suggest
from sim.files import csv_bytes, write_atomically
from sim.report.library import convert

if TYPE_CHECKING:
    from sim.report.figure import Figure

FORMATS: dict[str, Callable[[str], bytes]] = {
    "pdf": lambda svg: convert("svg_to_pdf", svg),
    "svg": str.encode,
    "png": lambda svg: convert("svg_to_png", svg, ppi=300),
}
"""From an SVG to the bytes of a file, by its suffix."""
_PER_INCH = {"mm": 25.4, "cm": 2.54, "in": 1.0, "pt": 72.0, "px": 96.0}
_NARROWEST, _WIDEST = 30 / 25.4, 500 / 25.4
_LAYOUT = 110
"""Pixels to the inch at which a chart is laid out, which makes its text 7 pt."""
_LEAST_LAYOUT = 300
_SVG = "http://www.w3.org/2000/svg"


def save_figure(figure: "Figure", path: Path, width: str | None = None) -> tuple[Path, Path]:
    form = path.suffix.removeprefix(".").lower()
    if form not in FORMATS:
        raise InputError(f'"{form}" is not a format. {suggest(form, FORMATS)}', file=str(path))
    inches = parse_width(width or ("175mm" if figure.wide else "85mm"))
    svg = figure.to_svg(max(round(inches * _LAYOUT), _LEAST_LAYOUT))
    sized = _resized(svg, inches * 25.4, "mm") if form == "svg" else _resized(svg, inches * 72)
    content = FORMATS[form](sized)
    path.parent.mkdir(parents=True, exist_ok=True)
    table = csv_bytes(figure.view().table())
    numbers = path.with_suffix(".csv")
    writable = not numbers.exists() or _belongs_to(numbers, path)
    if (own := path.with_name(f"{path.name}.csv")).exists() or not (
        writable or (numbers.is_file() and numbers.read_bytes() == table)
    ):
        numbers, writable = own, True
    write_atomically(path, content)
    if writable:
        write_atomically(numbers, table)
        os.utime(numbers, ns=(path.stat().st_mtime_ns,) * 2)
    return path, numbers


def parse_width(text: str) -> float:
    """The inches in a width such as "85mm"."""
    found = re.fullmatch(r"([0-9]*\.?[0-9]+)\s*(mm|cm|in|pt|px)", text.strip().lower())
    if not found:
        problem = f'"{text}" is not a width. Write it like "85mm", in mm, cm, in, pt or px.'
        raise InputError(problem, "--width")
    inches = float(found[1]) / _PER_INCH[found[2]]
    if not _NARROWEST - 1e-9 <= inches <= _WIDEST + 1e-9:
        raise InputError(f'"{text}" is out of range. Give from 30mm to 500mm.', "--width")
    return inches


def _belongs_to(numbers: Path, drawing: Path) -> bool:
    """Whether a table was saved with this drawing, whose time it bears, and serves no other."""
    drawings = [each for form in FORMATS if (each := drawing.with_suffix(f".{form}")).exists()]
    return drawings == [drawing] and numbers.stat().st_mtime_ns == drawing.stat().st_mtime_ns


def _resized(svg: str, width: float, unit: str = "") -> str:
    ElementTree.register_namespace("", _SVG)
    root = ElementTree.fromstring(svg)
    root.attrib.pop("style", None)
    box = root.attrib.setdefault("viewBox", f"0 0 {root.get('width')} {root.get('height')}")
    across, down = map(float, box.split()[2:])
    root.set("width", f"{width:.6g}{unit}")
    root.set("height", f"{width * down / across:.6g}{unit}")
    return ElementTree.tostring(root, encoding="unicode")
