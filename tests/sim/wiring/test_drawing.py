from itertools import combinations, pairwise
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest

import sim
from sim.report.diagram import diagram
from sim.report.library import convert
from sim.wiring.drawing import STYLES, draw
from sim.wiring.layout import LABEL, Layout
from sim.wiring.sketch import fold
from tests.drawings import is_whole
from tests.helpers import SVM_WIRINGS, gaussians, scenario


def texts(wiring, tag="text"):
    return [each.text for each in ElementTree.fromstring(draw(wiring)).findall(f".//{{*}}{tag}")]


def nothing_meets_the_lettering(svg):
    """Whether it makes no difference what is painted first, with a colour for each text."""
    root = ElementTree.fromstring(svg)
    lines = [each for each in root.findall(".//{*}path") if not each.get("stroke-opacity")]
    lines += [each for each in root.findall(".//{*}rect") if each.get("stroke")]
    words = []
    for group in root.iter():
        for each in group.findall("{*}text"):
            each.attrib = group.attrib | each.attrib | {"fill": f"hsl({len(words) * 47},99%,50%)"}
            words.append(each)
    for each in lines:
        each.attrib |= {"fill": "none"} if each.get("stroke") else {}
    pictures = set()
    for order in [*lines, *words], [*reversed(words), *lines]:
        root[:] = order
        pictures.add(convert("svg_to_png", ElementTree.tostring(root, encoding="unicode")))
    return len(pictures) == 1


@pytest.mark.parametrize("name", [*SVM_WIRINGS, "auditory", "auditory-svm", "thalamus-cells"])
def test_in_a_journal_s_column_all_is_named_and_legible(name):
    wiring = sim.load_wiring(name)
    regions = {region for _, region in wiring.nodes(data="region")}
    assert {*wiring, *regions, *(key for *_, key in wiring.edges)} <= set(texts(wiring))
    svg = draw(wiring, 368)
    points = 85 / 25.4 * 72 * LABEL / float(ElementTree.fromstring(svg).get("width"))
    assert points > 5.4
    assert nothing_meets_the_lettering(svg)
    assert is_whole(svg)


@pytest.mark.parametrize("seed", range(4))
def test_in_any_wiring_no_label_is_crossed_and_no_two_wires_run_together(seed):
    rng, wiring = np.random.default_rng(seed), sim.Wiring()
    for n in range(6):
        wiring.add_node("W" * n + "Box", type="T", region="a long region " * (n % 3))
    for n in range(25):
        kind, ends = str(rng.choice([*STYLES])), map(str, rng.choice([*wiring], 2))
        wiring.add_edge(*ends, f"{'gy' * rng.integers(6)}{n}", kind=kind, delay=f"{n}ms")
    assert nothing_meets_the_lettering(draw(wiring, 368 * (1 + seed % 2)))
    routes = Layout(*fold(wiring), 368).routes
    pieces = [sorted(piece) for route in routes for piece in pairwise(route.points)]
    for (a, b), (c, d) in combinations(pieces, 2):
        if any(a[axis] == b[axis] == c[axis] == d[axis] for axis in (0, 1)):
            assert b < c or d < a


def test_a_run_s_figure_is_laid_out_for_its_width():
    figure = diagram(sim.load("three-patterns").plan())
    assert [ElementTree.fromstring(figure.to_svg(w)).get("width") for w in (400, 758)] == [
        "400",
        "758",
    ]
    assert "Delays are 1ms unless given." in figure.to_svg()


def test_a_tooltip_gives_the_ports_and_the_delay():
    tooltips = texts(sim.load_wiring("thalamus"), "title")
    assert "D4: OM.display → CL.memory, 8ms, driving" in tooltips


def test_a_wire_is_labelled_with_its_delay():
    labels = ElementTree.fromstring(draw(sim.load_wiring("thalamus"))).findall(".//{*}text")
    assert {"D4\xa0(8ms)", "M4\xa0(2ms)"} <= {"".join(label.itertext()) for label in labels}


def test_names_stay_text():
    name = "<script>&amp;\"'"
    wiring = nx.relabel_nodes(sim.load_wiring("cqm"), {"Trap": name, "Bias": "bell\a"})
    assert name in texts(wiring)
    assert "<script>" not in wiring._repr_svg_()


def test_a_bank_is_folded():
    table = scenario([{"do": "imprint"}], wiring="thalamus")
    table["data"]["train"] = gaussians(20)[0], np.arange(20) % 10
    assert {"OM ×45", "D4 ×45", "RM"} <= set(texts(sim.load(table).plan().wiring))


def test_a_huge_wiring_is_cut_short_and_says_so():
    wiring = sim.Wiring()
    wiring.add_edges_from((f"B{n}", f"B{n + 1}", f"w{n}", {}) for n in range(999))
    assert "Showing 60 of 1000 boxes, 59 of 999 wires." in texts(wiring)
    assert "driving" in texts(sim.Wiring())
