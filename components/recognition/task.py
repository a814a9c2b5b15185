"""The task of a scenario: every stimulus that can be shown, by id, and its class."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import sim
from components import data
from components.data.labels import normalise
from components.svm.patterns import Pairing, pairings_of


class Split(NamedTuple):
    """The ids of one source's training rows, of its test rows and of its row 0."""

    train: sim.Ints
    test: sim.Ints
    first: int


@dataclass
class Task:
    """Ids count the training file's rows, then the test file's, then whatever was typed in."""

    x: sim.Floats
    rows: list[int | None]
    """Each stimulus's row in its own source."""
    labels: list[str]
    class_of: sim.Ints
    """Its place in `classes`, or -1."""
    classes: tuple[str, ...]
    train: sim.Ints
    test: sim.Ints
    mean: sim.Floats
    spread: sim.Floats
    features: tuple[str, ...] = ()
    first: int = 0
    """The id of the row that a phase calls row 0."""
    notes: list[str] = field(default_factory=list)
    files: dict[str, Path | bytes] = field(default_factory=dict)
    sections: dict[str, Any] = field(default_factory=dict)
    splits: dict[str, Split] = field(default_factory=dict)
    """Each training source that the memories have met, by its name or its digest."""
    names: dict[int, str] = field(default_factory=dict)
    """Of the patterns that were typed in with one."""

    @classmethod
    def of(cls, found: data.Dataset) -> "Task":
        rows: list[int | None] = list(found.rows.tolist())
        counts = np.bincount(found.class_of[found.train], minlength=len(found.classes))
        classes = ", ".join(
            f"{name} ({n:,})" for name, n in zip(found.classes, counts, strict=True)
        )
        read = (
            f"Read {len(rows):,} rows of {found.x.shape[1]:,} features: {len(found.train):,} to "
            f"train on and {len(found.test):,} to test. Classes in training: {classes}."
        )
        return cls(
            *(found.x, rows, list(found.labels), found.class_of, found.classes),
            *(found.train, found.test, found.mean, found.spread, found.features),
            notes=[read, *found.notes],
            files=dict(found.files),
            sections={"data": found.stored},
            splits={_identity(found): Split(found.train, found.test, 0)},
        )

    @classmethod
    def blank(cls, features: int, classes: tuple[str, ...] = ("1", "-1")) -> "Task":
        """A task that has no stimuli yet, and does not scale them."""
        none, zeros = np.zeros(0, np.int64), np.zeros(features)
        names = tuple(f"x{number}" for number in range(1, features + 1))
        x = np.zeros((0, features))
        return cls(x, [], [], none, classes, none, none, zeros, zeros + 1, names)

    def add(
        self,
        raw: Sequence[Sequence[float]] | sim.Floats,
        rows: Sequence[int | None],
        labels: Sequence[str],
        classes: Sequence[int],
    ) -> sim.Ints:
        """Take in more stimuli, given in the data's own units. Returns their ids."""
        ids = len(self.x) + np.arange(len(labels))
        self.x = np.concatenate([self.x, (np.array(raw, np.float64) - self.mean) / self.spread])
        self.class_of = np.concatenate([self.class_of, np.array(classes, np.int64)])
        self.rows += rows
        self.labels += labels
        return ids

    def check_length(self, vector: Sequence[float], key: str) -> None:
        if len(vector) != (features := self.x.shape[1]):
            problem = f"it has {len(vector)} values, but patterns have {features}. Give {features}."
            raise sim.InputError(problem, key)

    def id_of_row(self, row: int, key: str) -> int:
        stimulus = self.first + row
        if not 0 <= row < len(self.rows) - self.first or self.rows[stimulus] != row:
            raise sim.InputError(f"there is no row {row}. Rows count from 0.", key)
        return stimulus

    def named_classes(self, names: list[Any] | None, key: str) -> list[int]:
        """The places of the named classes; of all, if none is named."""
        if names is None:
            return list(range(len(self.classes)))
        for name in (wanted := normalise(names)):
            if name not in self.classes:
                problem = f'there is no class "{name}". {sim.suggest(name, self.classes)}'
                raise sim.InputError(problem, key)
        return sorted({self.classes.index(name) for name in wanted})

    @property
    def class_names(self) -> dict[str, str]:
        """The class of each label that has one."""
        pairs = zip(self.labels, self.class_of.tolist(), strict=True)
        return {label: self.classes[place] for label, place in pairs if place >= 0}

    @property
    def pairings(self) -> list[Pairing]:
        return pairings_of(len(self.classes))

    def counts(self) -> Mapping[Pairing, tuple[int, int]]:
        """The training rows of each valence, for each pairing."""
        counts = np.bincount(self.class_of[self.train], minlength=len(self.classes)).tolist()
        return {(a, b): (counts[a], counts[b]) for a, b in self.pairings}


def _identity(found: data.Dataset) -> str:
    name: str = found.stored["train"]
    content = found.files.get(name)
    if content is None:
        return name
    content = content.read_bytes() if isinstance(content, Path) else content
    return hashlib.sha256(content).hexdigest()
