import pytest

import sim
from components.preference.speech.recordings import find_recordings


@pytest.mark.parametrize(
    ("where", "words"),
    [
        ("flat", ["no", "yes"]),
        ("flat/y*_[0-9].wav", ["yes"]),
        ("flat/yes_1.wav", ["yes"]),
        ("sorted [2]", ["go", "stop"]),
        ("sorted [2]/*/take_1.*", ["go", "stop"]),
        ("sorted [2]/**/*.flac", ["stop"]),
        ("sorted [2]/g*", ["go"]),
    ],
)
def test_words_come_from_sub_folders_or_names(tmp_path, record, where, words):
    record("a", "flat/yes_1.wav", "flat/no.WAV", "flat/._no.wav")
    record("a", "sorted [2]/go/take_1.wav", "sorted [2]/stop/take_1.flac")
    (tmp_path / "flat/notes.txt").touch()
    assert list(find_recordings(where, tmp_path).values()) == words
    assert list(find_recordings(tmp_path / where).values()) == words


def test_folders_that_are_not_words(tmp_path, record):
    record("a", "go/1.wav", "_background_noise_/1.wav", "go/@eaDir/1.wav", "out/copies/go/1.wav")
    (tmp_path / "out/run.json").touch()
    assert list(find_recordings(tmp_path).values()) == ["go"]
    assert "_background_noise_" in find_recordings(tmp_path, copied=True).values()
    record("a", "sets/train/go_1.wav", "sets/test/go_2.wav")
    with pytest.raises(sim.InputError, match="are sets, not words"):
        find_recordings("sets", tmp_path)


def test_finding_nothing_is_an_error(tmp_path):
    with pytest.raises(sim.InputError, match=r'data\.train: "none/\*" holds no WAV'):
        find_recordings("none/*", tmp_path, "data.train")


def test_a_take_in_another_format_is_not_passed_over(tmp_path):
    for name in "yes_1.wav", "yes_1.mp3":
        (tmp_path / name).touch()
    assert list(find_recordings(tmp_path).values()) == ["yes"]
    (tmp_path / "no_1.ogg").touch()
    with pytest.raises(sim.InputError, match=r"no_1\.ogg.* would be left out"):
        find_recordings(tmp_path)
