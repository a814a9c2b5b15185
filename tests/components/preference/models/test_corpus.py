import shutil

import numpy as np
import pytest
import soundfile

import sim
from tests.helpers import rows_of, run


def corpus(**data):
    return sim.load({"wiring": "auditory", "data": data}).plan().build.context


def test_a_fraction_is_held_out_of_every_word(words):
    found = corpus(train=words["train"], test=0.34)
    assert [found.words[take] for take in found.test] == ["a", "i", "u"]
    assert not set(found.train) & set(found.test)


@pytest.mark.parametrize("wiring", ["auditory", "auditory-svm"])
def test_the_run_folder_runs_again_without_the_recordings(wiring, words, tmp_path, record):
    record("a", "more/a_1.wav")
    record("i", "more/i_1.wav")
    data = {"train": [words["train"], tmp_path / "more" / "*.wav"], "test": 0.3}
    first = sim.load({"wiring": wiring, "data": data}).run(tmp_path / "out", report=False)
    for folder in "train", "more":
        (tmp_path / folder).rename(tmp_path / f"gone-{folder}")
    again = sim.load(tmp_path / "out" / "scenario.toml").run()
    assert len(rows_of(again, "recordings")) == 11
    assert again.summary["fingerprint"] == first.summary["fingerprint"]


def test_doubtful_test_sets_are_pointed_out(words, tmp_path, record):
    record("e", "train-not/e_1.wav")
    notes = corpus(train=words["train"], test=[words["train"], tmp_path / "train-not"]).notes
    assert notes[1].endswith("count as wrong: e.")
    assert notes[2].startswith("9 test recordings are also trained on")


@pytest.mark.parametrize("wiring", ["auditory", "auditory-svm"])
def test_a_word_that_was_never_trained_counts_as_wrong(wiring, words, record):
    record("e", "test/e/new.wav")
    assert run({"wiring": wiring, "data": words}).summary["accuracy"] == 0.75


def test_bad_data_is_named(words, tmp_path):
    for data, message in [
        ({"train": f"{words['train']}/a_*"}, 'every recording is of "a"'),
        ({"train": words["test"]}, "data.test: no recording is held out"),
        ({"train": 3}, "data.train: name a folder"),
        ({"train": words["train"], "test": 1.5}, "data.test: 1.5 will not do"),
        ({"train": "builtin:digits"}, "builtin:vowels"),
    ]:
        with pytest.raises(sim.InputError, match=message):
            corpus(**data)
    (tmp_path / "test" / "a" / "nothing.wav").touch()
    with pytest.raises(sim.InputError, match=r'data.test: .*nothing.wav" is empty'):
        corpus(**words)


def test_too_much_sound_is_refused_by_its_headers(tmp_path):
    soundfile.write(tmp_path / "a_0.flac", np.zeros(30 * 8000), 8000)
    for take in range(180):
        shutil.copy(tmp_path / "a_0.flac", tmp_path / f"b_{take}.flac")
    with pytest.raises(sim.InputError, match=r"90\.5 minutes of sound, and the limit is 90"):
        corpus(train=tmp_path)
