from itertools import product

import numpy as np
import pytest
import soundfile
from scipy.signal import resample

import sim
from components.preference.speech.synthetic import synthetic_words
from tests.benchmarks.spoken_digits import protocol
from tests.helpers import EVERYTHING, events, rows_of, run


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


def test_the_timeline_names_the_word(vowels):
    first = rows_of(vowels, "predictions").query("phase == 'test'").iloc[0]
    drawn = vowels.figures["timeline"].view("test")
    assert f'"{first.label}" (row {first.row})' in drawn.table()["name"]
    assert not any(name.startswith("key") for name in drawn.table()["name"])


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


@pytest.mark.parametrize(("do", "wire"), [("train", "plasticity"), ("teach", "errors")])
def test_the_links_change_only_through_their_wire(words, do, wire):
    def weights(*phases):
        finished = run({"wiring": "auditory", "data": words, "phase": list(phases)})
        return finished.states()["Layer"]["synapses"].weights

    born, cut = weights({"do": "derive"}), {"do": "lesion", "wire": wire}
    assert np.array_equal(weights(cut, {"do": do}), born)
    assert not np.array_equal(weights({"do": do}), born)


def test_teaching_lessens_the_errors(words):
    table = {"wiring": "auditory", "data": words, "phase": [{"do": "teach"}], "trace": EVERYTHING}
    steps = events(run(table)).query("wire == 'errors'").value.to_numpy().reshape(4, -1)
    errors = np.abs(steps).sum(axis=1) * [1, 2, 3, 4]
    assert errors[-1] < 0.8 * errors[0]


def test_watching_the_layer_die_down_changes_no_result(words):
    table = {"wiring": "auditory", "data": words}
    plain, watched = run(table), run(table, **{"model.rest": "1s", "boxes.Layer.linger": "1s"})
    assert rows_of(plain, "predictions").score.equals(rows_of(watched, "predictions").score)


def test_without_spikes_no_word_is_told_apart(words):
    phases = [{"do": "lesion", "wire": "spikes"}, {"do": "derive"}, {"do": "test"}]
    summary = run({"wiring": "auditory", "data": words, "phase": phases}).summary
    assert summary["accuracy"] == 1 / 3


def test_a_test_before_any_references_is_explained(words):
    summary = run({"wiring": "auditory", "data": words, "phase": [{"do": "test"}]}).summary
    assert (summary["recall"], summary["precision"]) == (0, None)
    assert "derive" in summary["warnings"][0]


@pytest.mark.parametrize(
    ("suffix", "rate", "subtype", "channels"),
    [
        ("wav", 8000, "PCM_U8", 1),
        ("wav", 11025, "PCM_32", 2),
        ("wav", 44100, "FLOAT", 2),
        ("flac", 16000, "PCM_S8", 1),
        ("flac", 96000, "PCM_24", 2),
    ],
)
def test_every_format_gives_the_same_word(tmp_path, suffix, rate, subtype, channels):
    for recording in synthetic_words(1, sim.stream(1, "formats")):
        late = np.pad(recording.sound, (2345, 100))
        sound = np.tile(resample(late, len(late) * rate // 8000)[:, None], channels)
        soundfile.write(tmp_path / f"{recording.word}.{suffix}", sound, rate, subtype)
    data, phases = {"train": "builtin:vowels", "test": tmp_path}, [{"do": "derive"}, {"do": "test"}]
    assert run({"wiring": "auditory", "data": data, "phase": phases}).summary["accuracy"] == 1


def test_spoken_digits_under_the_papers_protocol(shared):
    splits = product(("jackson", "nicolas", "theo"), (0, 2, 4))
    summaries = [run(protocol(shared / "speech", "auditory", *each)).summary for each in splits]
    for metric in "recall", "precision":
        assert np.mean([summary[metric] for summary in summaries]) >= 0.68
