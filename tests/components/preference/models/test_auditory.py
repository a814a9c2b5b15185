import numpy as np
import pytest

import sim
from tests.helpers import rows_of, run


@pytest.fixture(scope="module")
def vowels():
    return sim.load("auditory").run()


def test_the_bundled_scenario_holds_and_says_that_it_is_synthetic(vowels):
    assert vowels.passed
    assert any("synthetic" in note for note in vowels.summary["notes"])


def test_the_metrics_and_table_2_follow_from_the_matches(vowels):
    matches = rows_of(vowels, "matches").query("phase == 'test'")
    right, total = (matches.label == matches.predicted).sum(), rows_of(vowels, "table2").iloc[-1]
    assert vowels.summary["recall"] == total["test recall"] == right / 45
    assert vowels.summary["precision"] == total["test precision"] == right / len(matches)
    assert rows_of(vowels, "table1").shape == (9, 21)
    columns = ["phase", "row", "label", "predicted", "score", "time", "latency"]
    assert vowels.table("predictions").column_names == columns


def test_the_clusters_die_down_after_the_word(vowels):
    drawn = vowels.figures["clusters"].table()
    time, rate = np.array(drawn["time"]), np.array(drawn["rate"])
    means = [
        rate[(time >= start) & (time < start + 400)].mean() for start in (500, 900, 1300, 1700)
    ]
    assert means == sorted(means, reverse=True)
    assert means[-1] < means[0] / 2
    for name in "clusters", "oscillation", "references":
        assert vowels.figures[name].view().to_svg().startswith("<svg")


def test_the_links_adapt_only_through_their_wire(words):
    def weights(*phases):
        finished = run({"wiring": "auditory", "data": words, "phase": list(phases)})
        return finished.states()["Layer"]["synapses"].weights

    born, cut = weights({"do": "derive"}), {"do": "lesion", "wire": "plasticity"}
    assert np.array_equal(weights(cut, {"do": "train"}), born)
    assert not np.array_equal(weights({"do": "train"}), born)


def test_without_spikes_no_word_is_told_apart(words):
    phases = [{"do": "lesion", "wire": "spikes"}, {"do": "derive"}, {"do": "test"}]
    summary = run({"wiring": "auditory", "data": words, "phase": phases}).summary
    assert summary["accuracy"] == 1 / 3


def test_a_test_before_any_references_is_explained(words):
    summary = run({"wiring": "auditory", "data": words, "phase": [{"do": "test"}]}).summary
    assert (summary["recall"], summary["precision"]) == (0, None)
    assert "derive" in summary["warnings"][0]
