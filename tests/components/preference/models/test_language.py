from xml.etree import ElementTree

import networkx as nx

import sim
from components import preference as pm
from components.preference.networks.language import Language
from tests.helpers import EVERYTHING, assert_same_events, rows_of, run

ENDS_IN_AB = {
    "start": "none",
    "accept": ["ab"],
    "moves": {
        "none": {"<a>": "a", "b": "none"},
        "a": {"<a>": "a", "b": "ab"},
        "ab": {"<a>": "a", "b": "none"},
    },
}
BRIEF = [{"do": "train", "strings": 60}, {"do": "extract"}, {"do": "test", "strings": 20}]


def test_the_bundled_machine_is_the_automaton():
    finished = sim.load("language").run()
    machine = nx.node_link_graph(finished.summary["machine"])
    assert finished.passed
    assert (len(machine), finished.summary["agreement"]) == (4, 1)
    assert pm.distinguish(machine, Language().automaton()) is None
    assert rows_of(finished, "predictions").label.value_counts().tolist() == [50, 50]


def test_a_language_of_ones_own_is_learnt_and_drawn_with_its_symbols_as_text():
    finished = run({"wiring": "language", "language": ENDS_IN_AB, "phase": BRIEF})
    assert (finished.summary["equivalent"], finished.summary["states"]) == (1, 3)
    drawing = ElementTree.fromstring(finished.figures["machine"].to_svg())
    assert [text.text for text in drawing.iterfind("{*}text")].count("<a>") == 3


def test_an_untrained_network_gets_a_counterexample():
    table = {"wiring": "language", "phase": BRIEF, "boxes": {"Network": {"updates": 0}}}
    summary = run(table).summary
    assert summary["equivalent"] == 0
    assert "differ on" in summary["warnings"][0]


def test_both_detail_modes_agree():
    table = {"wiring": "language", "phase": BRIEF, "boxes": {"Network": {"updates": 20}}}
    table["trace"] = EVERYTHING
    assert_same_events(run(table), run(table, detail="event"))
