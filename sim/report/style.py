"""How every chart looks."""

from collections.abc import Iterable

PALETTE = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"]
PALETTE += ["#6b4c9a", "#8c6d31", "#444444", "#a0a0a0"]
"""Ten colours, of which the first six are Okabe and Ito's for colour-blind readers."""

INK = "#22272e"
MUTED = "#59636e"
_TEXT = {"labelFontSize": 11, "titleFontSize": 11, "titleFontWeight": "normal"}
_TEXT |= {"labelColor": INK, "titleColor": INK, "labelLimit": 0, "titleLimit": 0}

CONFIG = {
    "font": "Helvetica, Arial, Liberation Sans, sans-serif",
    "background": "white",
    "view": {"stroke": None},
    "axis": {**_TEXT, "grid": False, "domainColor": MUTED, "tickColor": MUTED, "tickSize": 4},
    "axisX": {"labelSeparation": 4},
    "axisY": {"titlePadding": 8},
    "legend": {**_TEXT, "orient": "top", "titleOrient": "left", "offset": 8, "symbolOpacity": 1},
    "title": {"fontSize": 11, "fontWeight": "normal", "color": INK, "anchor": "start"},
    "range": {"category": PALETTE},
    "mark": {"color": PALETTE[0]},
    "line": {"strokeWidth": 1.5},
    "text": {"color": INK, "fontSize": 11},
}

EXACT = ".10~g"
"""A format for ticks that leaves out no digit. Left to itself, Vega writes 0.15 as 0.1."""
_UNITS = {"h": 3600, "min": 60, "s": 1, "ms": 1e-3, "µs": 1e-6}


def time_unit(seconds: Iterable[float]) -> tuple[str, float]:
    """The greatest unit in which these times are short to write, and the seconds in it."""
    times = set(seconds)
    fitting = [(unit, size) for unit, size in _UNITS.items() if max(times) >= 2 * size]
    for unit, size in fitting:
        if size <= 1 or all(abs(t / size - round(t / size, 2)) < 1e-9 for t in times):
            return unit, size
    return "ms", 1e-3
