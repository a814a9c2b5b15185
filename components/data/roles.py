"""Which column is the label, which are features, and where a test table has them."""

import re

import numpy as np

import sim
from components.data.labels import distinct, holds_classes, normalise
from components.data.settings import ColumnKey, Data
from components.data.table import Column, Table, listing

_LABEL_NAME = re.compile(r"(?i)(class|classes|labels?|target|y|outcome|diagnosis|species|valence)")
_ID_NAME = re.compile(
    r"(.*[a-z\d])(Id|ID)|(?i:(.*[\W_])?(id|uuid)|id[\W_].*|#|idx|index|rows?|row.?names?"
    r"|unnamed: 0(\.\d+)?|\.\.\.1|n[or]\.?"
    r"|(row|sample|sample.code|case|record|serial|subject|patient|trial).?(id|no\.?|nr|num|number))"
)
_UNIT_NAME = re.compile(r"(?i)sample|case|record|subject|patient|participant|animal|mouse|obs")


def find(table: Table, key: ColumnKey, setting: str) -> int:
    """The place of the column that a setting names."""
    width = len(table.columns)
    if isinstance(key, str):
        for fold in (str, _folded):
            places = [at for at, name in enumerate(table.names) if fold(name) == fold(key)]
            if len(places) == 1:
                return places[0]
            if places and key:
                numbers = listing([str(at + 1) for at in places])
                problem = f'columns {numbers} are all named "{key}". Give the number of one.'
                raise table.origin.error(problem, setting)
        if not re.fullmatch(r"-?\d{1,9}", key):
            hint = "It has no header row, so give the column's number, counted from 1."
            if any(table.names):
                hint = sim.suggest(key, filter(None, table.names))
            raise table.origin.error(f'there is no column "{key}". {hint}', setting)
        key = int(key)
    if not 1 <= abs(key) <= width:
        problem = f"there is no column {key}. Columns count from 1 to {width}; -1 is the last."
        raise table.origin.error(problem, setting)
    return key - 1 if key > 0 else width + key


def label_column(table: Table, data: Data) -> int:
    last = len(table.columns) - 1
    if table.labelled:
        if data.label not in (None, 1, -1, "label", "y", "target", "class"):
            problem = "this source says itself which values are the labels. Leave `label` out."
            raise table.origin.error(problem, "label")
        return last
    if data.label is not None:
        return find(table, data.label, "label")
    ignored = {find(table, key, "ignore") for key in data.ignore}
    places = [at for at in range(last + 1) if at not in ignored]
    if not places:
        raise table.origin.error("every column is ignored.", "ignore")
    return _guess_label(table, places, data)


def _guess_label(table: Table, places: list[int], data: Data) -> int:
    columns, last = table.columns, places[-1]
    named = [at for at in places if _LABEL_NAME.fullmatch(columns[at].name)]
    if last in named and holds_classes(columns[last]):
        return last
    likely = [at for at in places if holds_classes(columns[at])]
    if data.positive is not None:
        wanted = set(normalise(data.positive))
        holders = [at for at in likely if wanted <= set(distinct(columns[at]))]
        if len(holders) == 1 and columns[holders[0]].words is not None:
            return holders[0]
    named = [at for at in named if at in likely]
    if len(named) == 1:
        return named[0]
    if last in likely and not named and not _has_rival(table, likely, places):
        return last
    if not likely:
        return last  # which is then refused for what it holds
    likely.sort(key=lambda at: (at not in named, len(distinct(columns[at]))))
    options = [f"{table.title(at)} ({len(distinct(columns[at]))} values)" for at in likely]
    name = columns[likely[0]].name
    example = f'"{name}"' if name else likely[0] + 1
    raise table.origin.error(
        f"it is not clear which column is the label: it could be {listing(options, 4)}. "
        f"Say which, as in label = {example}.",
        "label",
    )


def _has_rival(table: Table, likely: list[int], places: list[int]) -> bool:
    """Whether the first column looks more like a label than the last does."""
    if likely[0] not in places[:2] or likely[0] == likely[-1]:
        return False
    first, last = table.columns[likely[0]], table.columns[likely[-1]]
    if any(table.names) or len(distinct(last)) == 2:
        return False
    fewer = len(distinct(first)) < len(distinct(last))
    if last.words is not None:
        return fewer and len(likely) == len(places)
    return first.words is not None or (fewer and len(likely) > len(places) / 2)


def feature_columns(table: Table, label: int, data: Data, notes: list[str]) -> list[int]:
    ignored = {find(table, key, "ignore") for key in data.ignore}
    kept = {find(table, key, "keep") for key in data.keep}
    if label in ignored:
        problem = f"{table.title(label)} is the label, so it cannot be ignored."
        raise table.origin.error(problem, "ignore")
    places = []
    for place, column in enumerate(table.columns):
        if place == label or place in ignored:
            continue
        trusted = table.matrix or place in kept
        if not trusted and (reason := _identifies(column, first=place == (label == 0))):
            notes.append(f"Left out: {table.title(place)}, which {reason}. `keep` would use it.")
            continue
        if not trusted and place == 0 and _is_serial(column):
            notes.append(f"If {table.title(place)} is an id, list it in `ignore`; it is a feature.")
        places.append(place)
    return places


def _identifies(column: Column, *, first: bool) -> str | None:
    """Why a column names its rows rather than describing them, if it does."""
    rows = len(column.numbers)
    if not column.is_whole():
        return None
    if _ID_NAME.fullmatch(column.name):
        return "is named like an id"
    if _UNIT_NAME.fullmatch(column.name) and 2 * len(distinct(column)) > rows:
        return "is named like an id"
    if column.words is not None:
        words = set(column.words) - {""}
        measured = any(re.fullmatch(r"[<>~+-]?[\d.,]+ ?[^\d\s]+", word) for word in words)
        if len(words) > max(0.9 * rows, 5) or (len(words) > max(rows / 2, 20)):
            return None if measured else "holds names or other free text"
        return None
    if rows >= (4 if first and not column.name else 10):
        steps = np.diff(np.sort(column.numbers))
        if np.all(steps == 1) and (first or np.all(np.diff(column.numbers) == 1)):
            return "numbers the rows"
    if first and not column.name and _is_serial(column):
        return "looks like an id"
    return None


def _is_serial(column: Column) -> bool:
    """Whole numbers that hardly repeat, and that rise, are long or nearly count the rows."""
    numbers = column.numbers
    if len(numbers) < 10 or np.isnan(numbers).any() or not column.is_whole():
        return False
    if len(np.unique(numbers)) < 0.9 * len(numbers):
        return False
    return bool(np.all(np.diff(numbers) > 0) or numbers.min() >= 1000 or len(numbers) >= 50)


def counterparts(
    train: Table, test: Table, label: int, features: list[int]
) -> tuple[int | None, list[int]]:
    """Where the test table has the label (None if it has none) and each feature."""
    named = any(train.names) and any(test.names) and not (train.matrix or test.matrix)
    if named and train.names != test.names:
        places = [_namesake(train, test, place) for place in features]
        if test.labelled:
            return len(test.columns) - 1, places
        if set(map(_folded, test.names)) <= set(map(_folded, train.names)) - {
            _folded(train.names[label])
        }:
            return None, places
        return _namesake(train, test, label), places
    width = len(train.columns)
    if len(test.columns) == width and (train.matrix == test.matrix or label == width - 1):
        return label, features
    raise test.origin.error(
        f"its {len(test.columns)} columns cannot be matched with the {width} of "
        f"{train.origin.name}. Give both the same header row, or the same columns in one order."
    )


def _namesake(train: Table, test: Table, place: int) -> int:
    name = train.names[place]
    if name and _folded(name) in map(_folded, test.names):
        return find(test, name, "test")
    others = set(filter(None, test.names)) - set(train.names)
    hint = sim.suggest(name, others) if others else "Add it, or list it in `ignore`."
    raise test.origin.error(f"it lacks {train.title(place)} of {train.origin.name}. {hint}")


def _folded(name: str) -> str:
    return re.sub(r"[\s_.]+", " ", name).strip().casefold()
