"""Laying out a chart's legends and lists of names so that no name is cut."""

import re
import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

_LETTER, _SYMBOL = 6.2, 30
"""In pixels: a little over the mean width of a letter, and a legend's symbol with its gaps."""
_LEADING, _AXIS = 12, 70
_LEGENDS = ("color", "fill", "stroke", "shape", "strokeDash")


def fit_names(spec: dict[str, Any], columns: Mapping[str, list[Any]], width: int) -> None:
    """Give each legend as many columns as fit, and break long names and titles into lines."""
    room = width - _AXIS
    if _has_names_on_the_left(spec):
        # A legend begins where the y axis ends, unless it is hung from the other end.
        layout = {side: {"anchor": "end"} for side in ("top", "bottom")}
        spec["config"] = spec["config"] | {"legend": spec["config"]["legend"] | {"layout": layout}}
    _break_title(spec, room)
    for channel, encoding in _encodings(spec):
        guide = "legend" if channel in _LEGENDS else "axis"
        if channel not in (*_LEGENDS, "x", "y") or (own := encoding.get(guide, {})) is None:
            continue
        for titled in encoding, own:
            _break_title(titled, 240 if channel == "y" else room)
        domain = (encoding.get("scale") or {}).get("domain")
        values = domain if isinstance(domain, list) else columns.get(encoding.get("field", ""), ())
        if encoding.get("type") != "nominal" or not values or "labelExpr" in own:
            continue
        names = [str(value) for value in dict.fromkeys(values)]
        own = encoding[guide] = own | {"labelLimit": 0}
        longest = max(map(len, names))
        if guide == "legend":
            letters = int((room - _SYMBOL) / _LETTER)
            own["columns"] = _columns([min(len(name), letters) for name in names], room)
            own["titleOrient"] = "top"
        elif channel == "y":
            letters = int(0.45 * width / _LETTER)
            lines = max(len(re.findall(_line(letters), name)) for name in names)
            if lines > 1:
                spec["height"] = max(spec["height"], len(names) * (_LEADING * lines + 6))
        else:  # Long names stand upright, in as many lines as there is room for side by side.
            letters = max(24, int(1.5 * longest / max(1, width // 2 // len(names) // _LEADING)))
            own |= {"labelAngle": -90} if longest > 24 else {}
        if longest > letters:
            own["labelExpr"] = parts = f"split({broken('datum.label', letters)}, '\\n')"
            if guide == "axis":
                middle = {"expr": f"{_LEADING / 2} * (1 - length({parts}))"}
                own |= {"labelLineHeight": _LEADING, "labelOffset": middle}


def _has_names_on_the_left(spec: Mapping[str, Any]) -> bool:
    mark, y = spec.get("mark"), spec.get("encoding", {}).get("y", {})
    x = mark.get("x") if isinstance(mark, dict) else None
    return (
        (isinstance(x, int | float) and x < 0)
        or (y.get("type") == "nominal" and y.get("axis", {}) is not None)
        or any(map(_has_names_on_the_left, spec.get("layer", ())))
    )


def _break_title(titled: dict[str, Any], room: int) -> None:
    if isinstance(title := titled.get("title"), str) and len(title) > (letters := room / _LETTER):
        titled["title"] = textwrap.wrap(title, int(letters))


def broken(text: str, letters: int) -> str:
    """A Vega expression for another's text, with a newline at least every so many letters."""
    marked = f"replace({text}, regexp('({_line(letters)})', 'g'), '$1\\n')"
    return f"trim(replace({marked}, regexp(' \\n', 'g'), '\\n'))"


def _line(letters: int) -> str:
    return f".{{1,{letters}}}(?: |$)|.{{{letters}}}"


def _columns(lengths: list[int], room: int) -> int:
    """Names fill the rows, and each column is as wide as its longest."""
    for count in range(len(lengths), 1, -1):
        if sum(max(lengths[at::count]) * _LETTER + _SYMBOL for at in range(count)) <= room:
            return count
    return 1


def _encodings(spec: Mapping[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    yield from ((k, v) for k, v in spec.get("encoding", {}).items() if isinstance(v, dict))
    for layer in spec.get("layer", ()):
        yield from _encodings(layer)
