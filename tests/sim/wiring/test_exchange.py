"""A wiring that has been through another form runs as it did."""

import io
import json
import random
import shutil
import subprocess
import tomllib
from xml.etree import ElementTree

import networkx as nx
import pytest

import sim
from sim.wiring.exchange import to_dot, to_graphml, to_toml
from tests.helpers import SVM_WIRINGS, scenario

TABLE = scenario([{"do": "imprint"}, {"do": "sleep", "cycles": 5}, {"do": "test"}], 4)


def fingerprint(wiring, **changes):
    return sim.load(TABLE, wiring=wiring, set=changes).run().summary["fingerprint"]


def read_back(wiring):
    return nx.read_graphml(io.StringIO(to_graphml(wiring)))


def shuffled(value):
    if not isinstance(value, dict):
        return value
    keys = random.Random(1).sample(list(value), len(value))
    return {key: shuffled(value[key]) for key in keys}


@pytest.mark.parametrize("name", SVM_WIRINGS)
def test_every_form_and_order_gives_one_fingerprint(name, tmp_path):
    wiring = sim.load_wiring(name)
    (tmp_path / "w.graphml").write_text(to_graphml(wiring), encoding="utf-8")
    forms = wiring, read_back(wiring), tmp_path / "w.graphml"
    forms += (shuffled(tomllib.loads(to_toml(wiring))),)
    assert {fingerprint(form) for form in forms} == {fingerprint(name)}
    assert sim.check(read_back(wiring)).table() == sim.check(wiring=name).table()


def test_an_edit_in_python_is_an_edit_in_the_file():
    expected = fingerprint("thalamus", **{"wires.M1.delay": "5ms"})
    assert expected != fingerprint("thalamus")
    wiring = sim.load_wiring("thalamus")
    graph, loaded = read_back(wiring), sim.load(TABLE, wiring="thalamus")
    wiring.wire("M1")["delay"] = loaded.wiring.wire("M1")["delay"] = "5ms"
    graph.edges["CL", "DecisionRelay", "M1"]["delay"] = "5ms"
    assert fingerprint(wiring) == fingerprint(graph) == expected
    assert loaded.run().summary["fingerprint"] == expected


def test_an_edit_inside_a_derived_setting_counts():
    loaded = sim.load(TABLE, wiring="thalamus")
    loaded.wiring.nodes["OM"]["eligibility"]["path"] = ["D4"]
    assert loaded.plan().offsets["OM.eligibility"]["value"] == "8ms"


def test_graphml_without_parallel_wires_keeps_their_names():
    wiring = sim.Wiring(model="svm")
    wiring.add_nodes_from([("A", {"type": "Relay"}), ("B", {"type": "Relay"})])
    wiring.add_edge("A", "B", key="one", output="out", input="signal")
    assert not read_back(wiring).is_multigraph()
    assert list(sim.load_wiring(read_back(wiring)).edges(keys=True)) == [("A", "B", "one")]


def test_bad_graphs_are_refused(tmp_path):
    wiring = sim.load_wiring("cqm")
    wiring.add_edge("Trap", "Bias")
    (tmp_path / "cut.graphml").write_text(to_graphml(sim.load_wiring("cqm"))[:900], "utf-8")
    bad = {"add_edge": wiring, "no direction": nx.Graph(), "GraphML": tmp_path / "cut.graphml"}
    for cause, graph in bad.items():
        with pytest.raises(sim.InputError, match=cause):
            sim.load(TABLE, wiring=graph)


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_reads_names_as_text():
    name = 'a" -> x; \\N &lt; <b>:c\\'
    wiring = nx.relabel_nodes(sim.load_wiring("cqm"), {"Trap": name})
    wiring.nodes[name]["region"] = f"}} {name}"

    def dot(form):
        given = to_dot(wiring).encode()
        return subprocess.run(["dot", form], input=given, capture_output=True, check=True).stdout

    assert {name, f"}} {name}"} <= set(ElementTree.fromstring(dot("-Tsvg")).itertext())
    assert len(json.loads(dot("-Tjson"))["edges"]) == wiring.number_of_edges()
