"""New rows for a trained run: their columns found, and encoded as the training rows were."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from components.data import roles, sources
from components.data.cells import MISSING_NUMBER
from components.data.dataset import Dataset
from components.data.features import encode, is_categorical
from components.data.table import Column, Floats, Known, Origin, Table, count, listing, quoted


def encode_like(dataset: Dataset, source: Any, scale: bool, notes: list[str]) -> Floats:
    """The rows of a file, a data frame or an array, with the features and scale of `dataset`."""
    train, places = dataset.columns[0][0][0], [parts[0][1] for parts in dataset.columns]
    categories = [at for at in places if is_categorical(train, at)]
    words = {word for at in categories for word in train.columns[at].texts()}
    new = _read(source, train, places, words, notes)
    found = _columns(train, new, places, dataset.label, set(dataset.labels))
    for place, at in zip(places, found, strict=True):
        if place not in categories:
            new.columns[at] = _numeric(new.columns[at])
    columns = [[*parts, (new, at)] for parts, at in zip(dataset.columns, found, strict=True)]
    said: list[str] = []
    old, x = np.split(encode(columns, dataset.train, scale, said).x, [len(dataset.x)])
    if not np.array_equal(old, dataset.x):
        problem = "it has a category that is spelt unlike those of the training rows."
        raise new.origin.error(f"{problem} Spell them alike.")
    notes += [note for note in said if note.startswith("In ") and note not in dataset.notes]
    if gaps := sum(int((~new.columns[at].filled()).sum()) for at in found):
        notes.append(f"Filled with the mean of the training rows: {count(gaps, 'missing cell')}.")
    return x


def read_vectors(source: Any, features: tuple[str, ...], notes: list[str]) -> Floats:
    """For memories that were typed in, which have no table to be like."""
    columns = [Column(name, np.zeros(0)) for name in (*features, "y")]
    train = Table(Origin("the memories", ""), columns, np.zeros(0, np.int64), matrix=True)
    new = _read(source, train, places := list(range(len(features))), set(), notes)
    found = _columns(train, new, places, len(features), {"1", "-1"})
    x = np.column_stack([new.columns[at].numbers for at in found])
    for row, place in np.argwhere(~np.isfinite(x)):
        raise new.bad_cell(row, found[place], "typed memories need a number here. Give one.")
    return x


def _read(source: Any, train: Table, places: list[int], words: set[str], notes: list[str]) -> Table:
    if isinstance(source, Path):
        source = str(source)
    elif not isinstance(source, str) and not hasattr(source, "columns"):
        source = source, np.full(np.shape(source)[:1], "")
    widths = len(places), len(train.columns) - 1, len(train.columns)
    known = Known(tuple(train.names[at] for at in places), frozenset(words), widths)
    new = sources.read(source, "", Path(), 0, False, known).table
    notes += new.notes
    if len(after := new.lines[:-1][np.diff(new.lines) > 1]):
        notes.append(f"Empty rows are not counted: row {listing([str(at + 1) for at in after])}.")
    if new.sparse:  # What it does not list is zero, and what training never had is left out.
        names = train.names[:-1] if train.sparse else [str(at + 1) for at in range(len(places))]
        listed = dict(zip(new.names[:-1], new.columns, strict=False))
        new.columns[:-1] = [listed.pop(name, Column(name, np.zeros(len(new)))) for name in names]
        if extra := [name for name, column in listed.items() if column.numbers.any()]:
            notes.append(f"Left out, as the training rows do not have them: {quoted(extra)}.")
    return new


def _columns(
    train: Table, new: Table, places: list[int], label: int, labels: set[str]
) -> list[int]:
    """By name or else by place: all columns of training, all but the label, or the features."""
    shared = {train.names[at] for at in places} & set(new.names) - {""}
    headed = any(train.names) and any(new.names) and not train.matrix
    if not new.matrix and new.names != train.names and (shared or headed):
        return roles.namesakes(train, new, places)

    def holds_labels(at: int) -> bool:
        found = set(new.columns[at].texts()) - {""}
        return bool(found & labels) or (len(found) <= 1 and len(new) > 1) or not found

    width, whole = len(new.columns) - new.labelled, len(train.columns)
    if width == len(places):
        return list(range(width))
    if width == whole and not new.labelled and (any(new.names) or holds_labels(label)):
        return places
    if width == whole - 1:
        beside = sorted([*places, label])
        if new.labelled or width != len(beside) or not holds_labels(beside.index(label)):
            return [at - (at > label) for at in places]
    raise new.origin.error(
        f"it is not clear which of its {count(width, 'column')} are the {len(places):,} that "
        "the run learnt from. Give it their header row, or only those columns in their order."
    )


def _numeric(column: Column) -> Column:
    """In a few rows, "-" or "none" cannot be told from a word without the training rows."""
    if column.words is not None and all(word.lower() in MISSING_NUMBER for word in column.words):
        return replace(column, words=None)
    return column
