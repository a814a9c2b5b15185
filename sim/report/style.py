"""How every chart looks."""

PALETTE = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"]
PALETTE += ["#6b4c9a", "#8c6d31", "#444444", "#a0a0a0"]
"""Ten colours, of which the first six are Okabe and Ito's for colour-blind readers."""

INK = "#22272e"
MUTED = "#59636e"
_TEXT = {"labelFontSize": 11, "titleFontSize": 11, "titleFontWeight": "normal"}
_TEXT |= {"labelColor": INK, "titleColor": INK}

CONFIG = {
    "font": "Helvetica, Arial, Liberation Sans, sans-serif",
    "background": "white",
    "view": {"stroke": None},
    "axis": {**_TEXT, "grid": False, "domainColor": MUTED, "tickColor": MUTED, "tickSize": 4},
    "axisY": {"titlePadding": 8},
    "legend": {**_TEXT, "orient": "top", "titleOrient": "left", "offset": 8, "symbolOpacity": 1},
    "range": {"category": PALETTE},
    "mark": {"color": PALETTE[0]},
    "line": {"strokeWidth": 1.5},
    "text": {"color": INK, "fontSize": 11},
}
