"""Reading a chart's SVG back, as a reader with a ruler would."""

import re
from xml.etree import ElementTree

import numpy as np

from sim.report.library import convert


def _place(element):
    return tuple(
        map(float, re.match(r"translate\((.*?),(.*?)\)", element.get("transform")).groups())
    )


def ticks(svg, axis):
    """Where each visible label of the x or the y axis stands."""
    (group,) = (
        each
        for each in ElementTree.fromstring(svg).iter()
        if each.get("aria-label", "").startswith(f"{axis.upper()}-axis")
    )
    labels = next(each for each in group.iter() if "role-axis-label" in each.get("class", ""))
    shown = [label for label in labels if label.text and label.get("opacity") != "0"]
    return {
        label.text: _place(label)[0] if axis == "x" else _place(label)[1] - 3 for label in shown
    }


def along(svg, axis):
    """From a place on a linear axis to the number that its labels imply."""
    found = ticks(svg, axis)
    return np.poly1d(np.polyfit([*found.values()], [float(t.rstrip("%")) for t in found], 1))


def marks(svg, kind):
    """The places of the marks of one kind; of a vertical rule, both ends."""
    found = []
    for each in ElementTree.fromstring(svg).iter():
        if each.get("aria-roledescription") == kind:
            x, y = _place(each)
            found += [(x, y), (x, y + float(each.get("y2")))] if each.get("y2") else [(x, y)]
    return found


def is_whole(svg):
    """Whether nothing is drawn outside the picture: painting over a margin changes nothing."""
    root = ElementTree.fromstring(svg)
    left, _, width, height = map(float, root.get("viewBox").split())
    font = " ".join(f'{key}="{value}"' for key, value in root.items() if key.startswith("font"))
    inner = svg[svg.index(">") + 1 : svg.rindex("</svg>")]
    inner = f'<g transform="translate({-left})" {font}>{inner}</g>'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-200 -200 {width + 400} {height + 400}">'
        f'<rect x="-200" y="-200" width="9999" height="9999" fill="white"/>'
    )
    edge = f"M-200 -200h9999v9999h-9999zM0 0v{height}h{width}v{-height}z"
    cover = f'<path fill="white" d="{edge}"/>'
    return len({convert("svg_to_png", f"{head}{inner}{top}</svg>") for top in ("", cover)}) == 1
