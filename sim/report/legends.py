"""Laying out a chart's legends and lists of names so that no name is cut."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

_LETTER, _SYMBOL = 6.2, 30
"""In pixels: a little over the mean width of a letter, and a legend's symbol with its gaps."""
_LEGENDS = ("color", "fill", "stroke", "shape", "strokeDash")


def fit_names(spec: dict[str, Any], columns: Mapping[str, list[Any]], width: int) -> None:
    """Give each legend as many columns as fit, and break a long name into lines."""
    room = width - 70  # A legend begins where the y axis ends.
    for channel, encoding in _encodings(spec):
        guide = "legend" if channel in _LEGENDS else "axis"
        if encoding.get("type") != "nominal" or encoding.get(guide, {}) is None:
            continue
        domain = (encoding.get("scale") or {}).get("domain")
        values = domain if isinstance(domain, list) else columns.get(encoding.get("field", ""), ())
        names = [str(value) for value in dict.fromkeys(values)]
        if not names or channel not in (*_LEGENDS, "y") or "labelExpr" in encoding.get(guide, {}):
            continue
        own = encoding[guide] = encoding.get(guide, {}) | {"labelLimit": 0}
        letters = int((room - _SYMBOL if guide == "legend" else 0.45 * width) / _LETTER)
        if guide == "legend":
            own["columns"] = _columns([min(len(name), letters) for name in names], room)
            own["titleOrient"] = "top"
        if max(map(len, names)) > letters:
            own["labelExpr"] = lines = f"split({broken('datum.label', letters)}, '\\n')"
            if guide == "axis":
                own |= {"labelLineHeight": 12, "labelOffset": {"expr": f"6 - 6 * length({lines})"}}
                most = max(len(re.findall(_line(letters), name)) for name in names)
                spec["height"] = max(spec["height"], len(names) * (12 * most + 6))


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
