from itertools import combinations
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest

import sim
from sim.wiring.drawing import draw
from sim.wiring.layout import Layout
from sim.wiring.sketch import fold
from tests.helpers import SVM_WIRINGS, gaussians, scenario


def texts(wiring, tag="text"):
    return [each.text for each in ElementTree.fromstring(draw(wiring)).findall(f".//{{*}}{tag}")]


@pytest.mark.parametrize("name", SVM_WIRINGS)
def test_every_box_wire_and_region_is_named_and_no_two_wires_share_a_lane(name):
    wiring = sim.load_wiring(name)
    regions = {region for _, region in wiring.nodes(data="region")}
    assert {*wiring, *regions, *(key for *_, key in wiring.edges)} <= set(texts(wiring))
    nodes, links = fold(wiring)
    layout = Layout(nodes, links, {node.name: place for place, node in enumerate(nodes)})
    assert nodes[0].name == "Sensors"
    for one, other in combinations(links, 2):
        if layout.forward(one) == layout.forward(other):
            assert all(map(float.__ne__, layout.corner(one), layout.corner(other)))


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
