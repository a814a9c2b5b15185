"""Which column is the label, which are features, and where a test table has them."""

import re
from collections import Counter

import sim
from components.data.cells import is_label_name, tidy
from components.data.ids import holds_codes, holds_dates, identifies, might_identify
from components.data.labels import distinct, holds_classes, normalise
from components.data.settings import ColumnKey, Data
from components.data.table import Table, listing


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
    return _guess_label(table, [at for at in places if not _is_aside(table, at)] or places, data)


def _is_aside(table: Table, place: int) -> bool:
    """Whether a column is an id or a remark, which may stand after the label."""
    column = table.columns[place]
    if not column.name or is_label_name(column.name) or holds_classes(column):
        return False
    codes = holds_codes(column) and len(distinct(column)) > column.filled().sum() / 2
    return bool(codes or identifies(column, first=False, headed=True) or holds_dates(column))


def _guess_label(table: Table, places: list[int], data: Data) -> int:
    columns, last = table.columns, places[-1]
    named = [at for at in places if is_label_name(columns[at].name)]
    if last in named and (holds_classes(columns[last]) or columns[last].name.lower() != "y"):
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
    if not likely or (not named and len(distinct(columns[last])) == 1):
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
        return fewer and all(table.columns[at].words is not None for at in places)
    return first.words is not None or (fewer and len(likely) > len(places) / 2)


def feature_columns(table: Table, label: int, data: Data, notes: list[str]) -> list[int]:
    ignored = {find(table, key, "ignore") for key in data.ignore}
    kept = {find(table, key, "keep") for key in data.keep}
    if label in ignored:
        problem = f"{table.title(label)} is the label, so it cannot be ignored."
        raise table.origin.error(problem, "ignore")
    places, headed = [], any(table.names)
    for place, column in enumerate(table.columns):
        if place == label or place in ignored:
            continue
        if not table.matrix and place not in kept:
            title = table.title(place)
            reason = identifies(column, first=place == 0, headed=headed)
            if reason := reason or (None if table.origin.legacy else holds_codes(column)):
                notes.append(f"Left out: {title}, which {reason}. `keep` would use it.")
                continue
            if might_identify(column, first=place == 0):
                notes.append(f"Used as a feature: {title}. If it is an id, list it in `ignore`.")
        places.append(place)
    return places


def counterparts(
    train: Table, test: Table, label: int, features: list[int]
) -> tuple[int | None, list[int]]:
    """Where the test table has the label (None if it has none) and each feature."""
    named = any(train.names) and any(test.names) and not (train.matrix or test.matrix)
    if named and train.names != test.names:
        places = namesakes(train, test, features)
        if test.labelled:
            return len(test.columns) - 1, places
        unlabelled = {_folded(name) for place, name in enumerate(train.names) if place != label}
        if set(map(_folded, test.names)) <= unlabelled:
            return None, places
        return namesakes(train, test, [label])[0], places
    width = len(train.columns)
    if len(test.columns) == width and (train.matrix == test.matrix or label == width - 1):
        return label, features
    raise test.origin.error(
        f"its {len(test.columns)} columns cannot be matched with the {width} of "
        f"{train.origin.name}. Give both the same header row, or the same columns in one order."
    )


def namesakes(train: Table, test: Table, places: list[int]) -> list[int]:
    """Where another table has the columns of the same names."""
    folded = [_folded(name) for name in test.names]
    counts = Counter(folded)
    index = {name: place for place, name in enumerate(folded) if name and counts[name] == 1}
    return [_namesake(train, test, index, place) for place in places]


def _namesake(train: Table, test: Table, index: dict[str, int], place: int) -> int:
    """`index` has the test table's columns whose names, loosely spelt, are not shared."""
    name = train.columns[place].name
    if _folded(name) in index:
        return index[_folded(name)]
    if name and _folded(name) in map(_folded, test.names):
        return find(test, name, "test")
    others = set(filter(None, test.names)) - set(train.names)
    hint = sim.suggest(name, others) if others else "Add it, or list it in `ignore`."
    hint = "Add it, with that name." if test.origin.known else hint
    raise test.origin.error(f"it lacks {train.title(place)} of {train.origin.name}. {hint}")


def _folded(name: str) -> str:
    return re.sub(r"^[#%@/ ]+|[\s_.']+", " ", tidy(name)).strip().casefold()
