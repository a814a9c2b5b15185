import pytest
import soundfile

import sim
from components.preference.speech.synthetic import synthesise


@pytest.fixture
def record(tmp_path):
    """Writes a synthetic take of a word to each of some paths under `tmp_path`."""

    def write(word, *names):
        for name in names:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            soundfile.write(tmp_path / name, synthesise(word, sim.stream(1, name)), 8000)

    return write


@pytest.fixture
def words(tmp_path, record):
    """`[data]` for three words, each with three takes to train on and one to test."""
    for word in "aiu":
        record(word, *(f"train/{word}_{take}.wav" for take in range(3)), f"test/{word}/new.flac")
    return {"train": str(tmp_path / "train"), "test": str(tmp_path / "test")}
