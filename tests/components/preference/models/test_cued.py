import pytest

import sim
from tests.helpers import rows_of, run


def cue(wiring, *stimuli, **phase):
    return {"wiring": wiring, "phase": [{"do": "cue", "stimuli": list(stimuli), **phase}]}


@pytest.mark.parametrize("name", ["cell-assembly", "synfire"])
def test_the_bundled_scenario_holds_and_is_drawn(name):
    finished = sim.load(name).run()
    assert finished.passed
    assert "share that fired" in finished.figures["activity"].view().to_svg()
    assert ("volleys" in finished.figures) == (name == "synfire")


@pytest.mark.parametrize("columns", ["populations", "gates"])
def test_an_assembly_completes_its_cue_and_outlasts_it(columns):
    table = cue("cell-assembly", {"name": "plum", "share": 0.4, "at": "7ms"})
    finished = run(table | {"model": {"columns": columns}})
    shares = rows_of(finished, "activity").query("label == 'plum'")["share"].tolist()
    assert shares == pytest.approx([0.4] + [1] * 19)
    assert rows_of(finished, "predictions").predicted.tolist() == ["plum"]


def test_excitation_can_be_taken_away_in_a_run():
    table = cue("cell-assembly", {"name": "pear"})
    cut = {"do": "set", "values": {"boxes.Assemblies.excitation": 0.0}}
    phases = run(table | {"phase": [*table["phase"], cut, *table["phase"]]}).summary["phases"]
    assert [phases[name]["recall"] for name in ("cue", "cue-2")] == [1, 0]


@pytest.mark.parametrize(
    ("share", "spread", "survives"),
    [(0.6, "0ms", True), (0.3, "0ms", False), (1.0, "6ms", True), (0.6, "6ms", False)],
)
def test_a_volley_survives_or_dies_with_its_size_and_spread(share, spread, survives):
    finished = run(cue("synfire", {"name": "warning", "share": share, "spread": spread}))
    sizes = rows_of(finished, "volleys").set_index("label")["size"]
    assert (finished.summary["recall"], sizes.get("w5", 0)) == (survives, 50 * survives)
    assert "g4" not in sizes


def test_a_lesion_leaves_no_verdict_and_says_so():
    table = cue("synfire", {"name": "rhythm"})
    table["phase"].insert(0, {"do": "lesion", "box": "Chains"})
    summary = run(table).summary
    assert summary["recall"] == 0
    assert "got no verdict" in summary["warnings"][0]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"wiring": "synfire"}, "nothing is cued"),
        (cue("cell-assembly", {"name": "aple"}), "stimuli.aple.name.*apple"),
        (cue("synfire", {"name": "rhythm", "at": "1s"}), "over by then"),
        (cue("synfire", {"name": "rhythm"}, **{"for": "1ms"}), "under one interval"),
        (cue("synfire", {"name": "g1"}) | {"boxes": {"Chains": {"pool": 9}}}, "model.pool"),
    ],
)
def test_bad_input_is_named(table, message):
    with pytest.raises(sim.InputError, match=message):
        sim.load(table)
