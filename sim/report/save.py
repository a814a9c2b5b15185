"""A figure as a file for a paper, with its numbers beside it."""

import re
from pathlib import Path
from xml.etree import ElementTree

from sim.errors import InputError, suggest
from sim.files import write_atomically, write_csv
from sim.report.figure import Figure

FORMATS = ("pdf", "svg", "png")
_PER_INCH = {"mm": 25.4, "cm": 2.54, "in": 1.0, "pt": 72.0, "px": 96.0}
_NARROWEST, _WIDEST = 30 / 25.4, 500 / 25.4
_LAYOUT, _PPI = 110, 300
"""Pixels to the inch at which a chart is laid out, which makes its text 7 pt, and of a PNG."""
_LEAST_LAYOUT = 300
_SVG = "http://www.w3.org/2000/svg"


def save_figure(figure: Figure, path: Path, width: str | None = None) -> tuple[Path, Path]:
    """Write the format that the path's suffix names, and the numbers as CSV. Returns both paths.

    `width` has a unit, as in "85mm". By default it is a journal's column, or two for a wide figure.
    """
    import vl_convert

    form = path.suffix.removeprefix(".").lower()
    if form not in FORMATS:
        raise InputError(f'"{form}" is not a format. {suggest(form, FORMATS)}', file=str(path))
    numbers = _beside(path, figure)
    inches = parse_width(width or ("175mm" if figure.wide else "85mm"))
    svg = figure.to_svg(max(round(inches * _LAYOUT), _LEAST_LAYOUT))
    if form == "svg":
        content = _resized(svg, inches * 25.4, "mm").encode()
    elif form == "pdf":
        content = vl_convert.svg_to_pdf(_resized(svg, inches * 72))
    else:
        content = vl_convert.svg_to_png(_resized(svg, inches * 72), ppi=_PPI)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, content)
    write_csv(numbers, figure.view().table())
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


def _beside(path: Path, figure: Figure) -> Path:
    """Where the numbers go. A table of that name with other columns is someone's data: it stays."""
    header = ",".join(figure.columns).encode() + b"\n"
    for numbers in path.with_suffix(".csv"), path.with_name(f"{path.name}.csv"):
        if not numbers.exists():
            break
        with numbers.open("rb") as table:
            if table.read(len(header)) == header:
                break
    return numbers


def _resized(svg: str, width: float, unit: str = "") -> str:
    ElementTree.register_namespace("", _SVG)
    root = ElementTree.fromstring(svg)
    root.attrib.pop("style", None)
    box = root.attrib.setdefault("viewBox", f"0 0 {root.get('width')} {root.get('height')}")
    across, down = map(float, box.split()[2:])
    root.set("width", f"{width:.6g}{unit}")
    root.set("height", f"{width * down / across:.6g}{unit}")
    return ElementTree.tostring(root, encoding="unicode")
