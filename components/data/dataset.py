"""Load the `[data]` section: read, label, split and scale."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import sim
from components.data import roles, sources
from components.data.features import Part, encode
from components.data.labels import check_labels, classify, unify
from components.data.libsvm import pad
from components.data.settings import Data
from components.data.split import draw
from components.data.table import Floats, Indices, Table, Words, count, listing, places_in, quoted

HELD_OUT = 0.3


@dataclass(frozen=True)
class Dataset:
    """Every data row of the training source in file order, then those of a separate test source."""

    x: Floats  # scaled: (raw - mean) / spread
    rows: Indices  # each row's number among the data rows of its own source, from 0
    labels: list[str]  # empty for a row that has none
    classes: tuple[str, ...]  # of two, the positive comes first
    class_of: Indices  # -1 for a row with no label, or with one that is no class
    train: Indices
    test: Indices  # a separate test source is here whole, also its rows of class -1
    features: tuple[str, ...]
    mean: Floats
    spread: Floats
    notes: list[str]  # everything that was decided for the user
    files: dict[str, Path | bytes]  # what a run folder must keep, by relative name
    stored: dict[str, Any]  # the `[data]` table that loads the same from that folder
    columns: list[list[Part]]  # those that the features were made of
    label: int  # the place of the training table's label column


def load(data: Data, folder: Path, seed: int, *, tested: bool) -> Dataset:
    """Paths are relative to `folder`. `tested` says whether the scenario has a test phase."""
    test = (HELD_OUT if tested else 0.0) if data.test is None else data.test
    legacy = _is_legacy(data)
    read = [sources.read(data.train, "train", folder, seed, legacy)]
    if not isinstance(test, float) and not _is_same(data.train, test, folder):
        read.append(sources.read(test, "test", folder, seed, legacy))
    tables = [source.table for source in read]
    table = tables[0]
    notes = [*table.notes, *(f"Test data: {note}" for other in tables[1:] for note in other.notes)]

    if all(each.sparse for each in tables):
        pad(*tables)
    label = roles.label_column(table, data)
    if not table.labelled:
        notes.append(f"The labels are in {table.title(label)}.")
    places = roles.feature_columns(table, label, data, notes)
    columns = [[(table, place)] for place in places]
    labels = table.columns[label].texts()
    for other in tables[1:]:
        its_label, its_places = roles.counterparts(table, other, label, places)
        for parts, place in zip(columns, its_places, strict=True):
            parts.append((other, place))
        theirs = [""] * len(other) if its_label is None else other.columns[its_label].texts()
        labels = np.concatenate([labels, np.array(theirs, dtype=object)])

    labels = unify(labels, "the labels", notes)
    known = check_labels(table, label, labels[: len(table)], grouped=data.positive is not None)
    positive = table.positive if data.positive is None else data.positive
    classes, class_of = classify(labels, known, positive, table)
    if len(classes) == 2:
        notes.append(f'"{classes[0]}" is positive and "{classes[1]}" is negative.')
    _note_unlabelled(tables, labels, known, class_of, notes)

    train, held = _split(table, labels, known, test, data.rows, seed, notes)
    if tested and len(tables) == 1 and np.isin(train, held).all():
        notes.append("The test is on the training rows, so its score flatters.")
    features = encode(columns, train, data.scale == "standard", notes)
    if not features.names:
        raise table.origin.error(" ".join(["no column is left as a feature.", *notes]))

    stored = data.model_dump(exclude={"train", "test"}, exclude_none=True)
    if not table.labelled:
        stored.setdefault("label", label + 1)
    if len(known) == 2 and set(labels) <= {"", *known}:
        stored["positive"] = classes[0]
    if any(source.content is not None for source in read):
        stored["reader"] = 1 if legacy else 2
    names = {"train": read[0].stored, "test": test if isinstance(test, float) else read[-1].stored}
    return Dataset(
        x=features.x,
        rows=np.concatenate([np.arange(len(each)) for each in tables]),
        labels=labels.tolist(),
        classes=classes,
        class_of=class_of,
        train=train,
        test=held,
        features=features.names,
        mean=features.mean,
        spread=features.spread,
        notes=notes,
        files={source.stored: source.content for source in read if source.content is not None},
        stored=names | stored,
        columns=columns,
        label=label,
    )


def _is_legacy(data: Data) -> bool:
    """Version 0.1.0 stored a `[data]` that names its copies, has every default and no `reader`."""
    names = {source.partition(".")[0] for source in (data.train, data.test) if type(source) is str}
    spelt_out = {"test", "ignore", "keep", "scale"} <= data.model_fields_set
    return bool(names & {"data/train", "data/test"}) and (
        data.reader == 1 if data.reader else spelt_out
    )


def _is_same(train: Any, test: Any, folder: Path) -> bool:
    if isinstance(train, str) and isinstance(test, str):
        paths = {sources.locate(source, folder).resolve() for source in (train, test)}
        return len(paths) == 1
    if isinstance(train, tuple) and isinstance(test, tuple):
        return train[0] is test[0] and train[1] is test[1]
    return train is test


def _split(
    table: Table,
    labels: Words,
    known: list[str],
    test: Any,
    cap: int | None,
    seed: int,
    notes: list[str],
) -> tuple[Indices, Indices]:
    """The training rows and the test rows. Labels are the strata, whatever `positive` is."""
    random = sim.stream(seed, "data")
    strata = places_in(known, labels[: len(table)])
    train = usable = np.flatnonzero(strata >= 0)
    held = np.arange(len(table), len(labels)) if len(labels) > len(table) else usable
    if isinstance(test, float) and test > 0:
        train = draw(usable, strata, len(usable) - max(1, round(test * len(usable))), random)
        held = np.setdiff1d(usable, train)
        if not len(held):
            problem = "it has one row per label, so none can be held out. Set test = 0."
            raise table.origin.error(problem, "test")
    if cap is not None and cap < len(train):
        if cap < len(known):
            problem = f"{cap} rows cannot show all {len(known)} labels. Allow more."
            raise table.origin.error(problem, "rows")
        notes.append(f"Training uses a stratified sample of {cap:,} of its {len(train):,} rows.")
        train = draw(train, strata, cap, random)
    return train, train if isinstance(test, float) and test == 0 else held


def _note_unlabelled(
    tables: list[Table], labels: Words, known: list[str], class_of: Indices, notes: list[str]
) -> None:
    parts = np.split(labels, [len(tables[0])])
    fates = ("Not used", "Tested but not scored")
    for table, part, fate in zip(tables, parts, fates, strict=False):
        if lines := [str(line) for line in table.lines[part == ""]]:
            notes.append(
                f"{fate}: {count(len(lines), 'row')} with no label (row {listing(lines)})."
            )
    counts = Counter(parts[0].tolist())
    if len(known) > 2 and (lone := [label for label in known if counts[label] == 1]):
        notes.append(f"Labels of only one row, which may be misspelt: {quoted(lone)}.")
    if unseen := sorted(set(parts[1]) - {"", *known}):
        if not set(parts[1]) & set(known):
            raise tables[1].origin.error(
                f"its labels ({quoted(unseen)}) are not those of {tables[0].origin.name} "
                f"({quoted(known)}). Spell them alike in both."
            )
        negative = class_of[np.argmax(labels == unseen[0])] >= 0
        fate = "count as negative" if negative else "belong to no class"
        notes.append(f"Test rows whose label training never saw {fate}: {quoted(unseen)}.")
