"""GraphML that another program has saved again, imitated on networkx graphs."""

import io
import math

import networkx as nx
import pytest

import sim
from sim.wiring.graphml import to_graphml


def yed(graph):
    edited = nx.MultiDiGraph(**graph.graph)
    ids = {name: f"n0::n{at}" for at, name in enumerate(graph)}
    edited.add_node("n0", label="A group")
    for name, box in graph.nodes(data=True):
        edited.add_node(ids[name], **box | {"label": name, "x": "1", "y": "2", "description": ""})
    for at, (source, target, wire) in enumerate(graph.edges(data=True)):
        edited.add_edge(ids[source], ids[target], f"e{at}", **wire | {"label": ""})
    return edited


def gephi(graph):
    graph.graph.clear()
    for key in "r", "g", "b", "x", "y", "size":
        nx.set_node_attributes(graph, 10.0, key)
    nx.set_edge_attributes(graph, 1.0, "weight")
    return graph


def cytoscape(graph):
    edited = nx.MultiDiGraph(name="w.graphml", SUID=1, selected=True)
    ids = {name: str(100 + at) for at, name in enumerate(graph)}
    for name, box in graph.nodes(data=True):
        edited.add_node(ids[name], **box | {"SUID": 2, "name": name, "shared name": name})
    for at, (source, target, wire) in enumerate(graph.edges(data=True)):
        more = {"name": f"{source} (-) {target}", "interaction": "-", "selected": False}
        edited.add_edge(ids[source], ids[target], str(at), **wire | more)
    return edited


def igraph(graph):
    edited = nx.MultiDiGraph(**graph.graph)
    ids = {name: f"n{at}" for at, name in enumerate(graph)}
    blank = {key: "" for box in graph.nodes.values() for key in box}
    for name, box in graph.nodes(data=True):
        edited.add_node(ids[name], **blank | box | {"id": name})
    for source, target, wire in graph.edges(data=True):
        edited.add_edge(ids[source], ids[target], **{"loss": math.nan, "id": source} | wire)
    return edited


def exported(wiring, *, bare):
    """A bare export, as version 0.1.0 wrote it, says nothing twice."""
    graph = nx.read_graphml(io.StringIO(to_graphml(wiring)), force_multigraph=True)
    for table in [*graph.nodes.values(), *graph.edges.values()] * bare:
        for key in "label", "name", "neurosvm:wiring":
            table.pop(key, None)
    return graph


def loaded(graph, tmp_path):
    nx.write_graphml(graph, tmp_path / "w.graphml")
    return essence(sim.load_wiring(tmp_path / "w.graphml"))


def essence(wiring):
    return {key: wiring.table()[key] for key in ("model", "boxes", "wires", "checks")}


@pytest.mark.parametrize("editor", [yed, gephi, cytoscape, igraph])
@pytest.mark.parametrize("name", ["thalamus", "olfactory", "auditory-svm"])
@pytest.mark.parametrize("bare", [False, True])
def test_an_editor_changes_nothing(tmp_path, editor, name, bare):
    wiring = sim.load_wiring(name)
    assert loaded(editor(exported(wiring, bare=bare)), tmp_path) == essence(wiring)


@pytest.mark.parametrize("editor", [yed, gephi, cytoscape, igraph])
def test_a_wiring_of_ones_own_needs_no_bundled_one(tmp_path, editor):
    wiring = sim.Wiring(model="svm")
    wiring.add_nodes_from([("A", {"type": "Mine", "size": 3, "on": False}), ("B", {"type": "B"})])
    wiring.add_edge("A", "B", key="one", output="out", input="signal")
    assert loaded(editor(exported(wiring, bare=False)), tmp_path) == essence(wiring)


def test_what_an_editor_has_lost_for_good_is_named(tmp_path):
    wiring = sim.load_wiring("thalamus")
    wiring.wire("M1")["input"] = "elsewhere"
    with pytest.raises(sim.InputError, match='renumbered, so there is none named "M1"'):
        loaded(yed(exported(wiring, bare=True)), tmp_path)
    with pytest.raises(sim.InputError, match="no `model`; some editors drop it"):
        loaded(gephi(exported(wiring.subgraph(["CL", "OM"]), bare=True)), tmp_path)


@pytest.mark.parametrize(("default", "delay"), [("5ms", "5ms"), ("", None)])
def test_a_keys_default_holds_where_nothing_is_stated(tmp_path, default, delay):
    wiring = sim.load_wiring("thalamus")
    del wiring.wire("M2")["delay"]
    key = 'attr.name="delay" attr.type="string"'
    text = to_graphml(wiring).replace(f"{key} />", f"{key}><default>{default}</default></key>")
    (tmp_path / "w.graphml").write_text(text, encoding="utf-8")
    read = sim.load_wiring(tmp_path / "w.graphml")
    assert (read.wire("M2").get("delay"), read.wire("M1")["delay"]) == (delay, "2ms")
