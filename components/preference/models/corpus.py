"""The `[data]` table of an auditory scenario, and the recordings that it names."""

import hashlib
import os
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field, field_validator

import sim
from components.data.split import draw
from components.data.table import listing

from ..arrays import Ints
from ..speech.recordings import Recording, find_recordings
from ..speech.sound import is_noise, read_sound, seconds_in
from ..speech.synthetic import synthetic_words
from .trials import Table

SYNTHETIC = "builtin:vowels"
MOST_RECORDINGS, MOST_MINUTES = 5_000, 90
_TAKES = 10


class Speech(sim.Settings):
    """Where the recordings are, and which are held out."""

    train: Any = Field(
        description=f'A folder, a glob or a list of them, relative to the file; or "{SYNTHETIC}".'
    )
    test: Any = Field(
        default=0.3, description="The share of each word's takes to hold out, or as `train`."
    )

    @field_validator("train", "test", mode="before")
    @classmethod
    def _places(cls, given: Any, about: Any) -> Any:
        if about.field_name == "test" and type(given) in (int, float):
            if not 0 <= given < 1:
                raise ValueError(f"{given} will not do. Hold out at least 0 and under 1, as 0.3.")
            return float(given)
        places = given if isinstance(given, list | tuple) else [given]
        if not places or not all(isinstance(p, str | os.PathLike) and str(p) for p in places):
            raise ValueError('name a folder or a glob in quotes, as "words/*.wav", or a list.')
        return [os.fspath(place) for place in places]


SECTIONS = {"data": Speech}


@dataclass
class Corpus:
    """Ids count the recordings of `data.train`, then those of `data.test`."""

    recordings: list[Recording] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)
    """Each recording's place in its own source, in order of word and then of name."""
    train: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    test: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    files: dict[str, Path | bytes] = field(default_factory=dict)
    stored: dict[str, Any] = field(default_factory=dict)
    """`[data]` as the run folder has it."""
    notes: list[str] = field(default_factory=list)

    @property
    def words(self) -> list[str]:
        return [recording.word for recording in self.recordings]

    @property
    def vocabulary(self) -> list[str]:
        """The words that there are training recordings of."""
        return sorted({self.recordings[take].word for take in self.train})

    def require_test(self) -> None:
        if not len(self.test):
            raise sim.InputError(
                "no recording is held out, and each word keeps one to train on. Name test "
                'recordings or a larger share, or label the takes like "WORD_1.wav".',
                "data.test",
            )

    def table(self) -> Table:
        """The columns of `recordings.csv`, which say what each `row` is."""
        held_out = np.isin(np.arange(len(self.rows)), self.test)
        return {
            "set": ["test" if held else "train" for held in held_out],
            "row": self.rows,
            "label": self.words,
            "file": [recording.name for recording in self.recordings],
        }


def load_corpus(request: sim.Request) -> Corpus:
    """Read every recording now, so that a bad one is named before anything is simulated."""
    if "data" not in request.sections:
        problem = f'there is nothing to hear. Add [data] with train = "FOLDER" or "{SYNTHETIC}".'
        raise sim.InputError(problem, "data")
    corpus, test = Corpus(), request.sections["data"].test
    corpus.train = _add(corpus, "train", request)
    if isinstance(test, list):
        corpus.test = _add(corpus, "test", request)
    else:
        every, strata = corpus.train, np.unique(corpus.words, return_inverse=True)[1]
        kept = len(every) - round(test * len(every))
        corpus.train = draw(every, strata, kept, sim.stream(request.seed, "data.test"))
        corpus.test, corpus.stored["test"] = np.setdiff1d(every, corpus.train), test
    if len(corpus.vocabulary) < 2:
        raise sim.InputError(
            f'every recording is of "{corpus.vocabulary[0]}", and it takes two words. Put each '
            'word in a sub-folder of the folder named, or name the files like "WORD_1.wav".',
            "data.train",
        )
    corpus.notes = [*_describe(corpus), *corpus.notes]
    return corpus


def _add(corpus: Corpus, part: str, request: sim.Request) -> Ints:
    key, places = f"data.{part}", getattr(request.sections["data"], part)
    if places == [SYNTHETIC]:
        found = synthetic_words(_TAKES, sim.stream(request.seed, f"{key}.synthetic"))
        corpus.stored[part] = SYNTHETIC
        corpus.notes.append(f"The words of {key} are synthetic vowels, not recorded speech.")
    else:
        # What a run has copied was accepted then, and must be heard as it was.
        copied = places == [f"recordings/{part}"] and (request.folder(key) / "run.json").is_file()
        paths = _gather(places, request.folder(key), key, copied)
        found = [
            Recording(str(path), word, read_sound(path, key)) for (word, _), path in paths.items()
        ]
        if not copied:
            _refuse_noise(found, key)
        corpus.stored[part] = folder = f"recordings/{part}"
        corpus.files |= {f"{folder}/{word}/{name}": path for (word, name), path in paths.items()}
    corpus.recordings += found
    corpus.rows += range(len(found))
    return np.arange(len(corpus.rows) - len(found), len(corpus.rows))


def new_recordings(source: Any) -> list[Recording]:
    """Those of a file, a folder or a glob, in order of path. Their names need not be words."""
    if not isinstance(source, str | Path):
        raise sim.InputError("this run hears recordings. Name a file, a folder or a glob.")
    _within_limits(paths := find_recordings(source), "")
    found = [Recording(str(path), "", read_sound(path, "")) for path in paths]
    _refuse_noise(found, "")
    return found


def _refuse_noise(found: list[Recording], key: str) -> None:
    if noise := [f'"{it.name}"' for it in found if is_noise(it.sound)]:
        problem = f"there is only noise in {listing(noise)}. Record a word, or remove the file."
        raise sim.InputError(problem, key)


def _gather(places: list[str], folder: Path, key: str, copied: bool) -> dict[tuple[str, str], Path]:
    """Each file by its word and its name in the run folder, where it keeps this order."""
    words: dict[Path, str] = {}
    for place in places:
        if place.startswith("builtin:"):
            raise sim.InputError(f'the one builtin set is "{SYNTHETIC}". Name it alone.', key)
        words |= find_recordings(place, folder, key, copied=copied)
    _within_limits(words, key)
    paths: dict[tuple[str, str], Path] = {}
    for path, word in words.items():
        if not word.strip():
            raise sim.InputError(f'"{path}" has no word before its underscore. Rename it.', key)
        name = path.name
        while (word, name) in paths:
            name = f"{len(paths)}-{name}"
        paths[word, name] = path
    return dict(sorted(paths.items()))


def _within_limits(paths: Collection[Path], key: str) -> None:
    if len(paths) > MOST_RECORDINGS:
        problem = f"it has {len(paths):,} recordings, and the limit is {MOST_RECORDINGS:,}."
    elif (minutes := sum(seconds_in(path, key) for path in paths) / 60) > MOST_MINUTES:
        problem = f"it has {minutes:,.1f} minutes of sound, and the limit is {MOST_MINUTES}."
    else:
        return
    raise sim.InputError(f"{problem} Narrow it with a glob.", key)


def _describe(corpus: Corpus) -> list[str]:
    words = corpus.words
    takes = Counter(words[take] for take in corpus.train)
    listed = ", ".join(f"{word} ({takes[word]})" for word in corpus.vocabulary)
    notes = [
        f"Read {len(words):,} recordings: {len(corpus.train):,} to train on and "
        f"{len(corpus.test):,} to test. Words in training: {listed}."
    ]
    if unknown := sorted({words[take] for take in corpus.test} - set(takes)):
        notes.append(f"Test words never trained on, which count as wrong: {', '.join(unknown)}.")
    digests = [hashlib.sha256(each.sound.tobytes()).digest() for each in corpus.recordings]
    trained = {digests[take] for take in corpus.train}
    if repeated := sum(digests[take] in trained for take in corpus.test):
        notes.append(f"{repeated:,} test recordings are also trained on, which flatters the test.")
    return notes
