"""From columns to scaled features. Whatever is fitted is fitted on the training rows alone."""

from dataclasses import dataclass

import numpy as np

from components.data.cells import are_quantities
from components.data.labels import natural, unify
from components.data.table import (
    MAX_CATEGORIES,
    MAX_VALUE,
    Floats,
    Indices,
    Table,
    count,
    listing,
    places_in,
    quoted,
)

Part = tuple[Table, int]  # a column: its table, and its place there


@dataclass(frozen=True)
class Features:
    names: tuple[str, ...]
    x: Floats
    mean: Floats
    spread: Floats


def encode(columns: list[list[Part]], train: Indices, scale: bool, notes: list[str]) -> Features:
    """Each column is given by its part in the training table, then that in the test table."""
    features: list[tuple[str, Floats]] = []
    categorical, gaps = [], {}
    for parts in columns:
        table, place = parts[0]
        name, title = table.columns[place].name or f"column {place + 1}", table.title(place)
        if is_categorical(table, place):
            hot = _one_hot(parts, train, notes)
            if set(hot) == {"false", "true"}:
                made = [(name, hot["true"])]
            else:
                made = [(f"{name}={word}", values) for word, values in hot.items()]
                categorical.append(name)
        else:
            made = [(name, np.concatenate([_numbers(*part) for part in parts]))]
        if not made or (missing := np.isnan(made[0][1]))[train].all():
            notes.append(f"Left out: {title}, which is empty in every training row.")
            continue
        if missing.any():
            gaps[name] = int(missing.sum())
            for _, values in made:
                values[missing] = _mean(values[train[~missing[train]]])
        features += made
        table.origin.check_size(len(missing), len(features))
    if categorical:
        notes.append(f"Read as categories, each value a feature: {quoted(categorical)}.")
    if gaps:
        where = listing([f'{number:,} in "{name}"' for name, number in gaps.items()])
        cells = count(sum(gaps.values()), "missing cell")
        notes.append(f"Filled with the mean of the training rows: {cells} ({where}).")
    return _scaled(features, train, scale)


def is_categorical(table: Table, place: int) -> bool:
    """Words are categories, unless they are strays among numbers. "2, 4, more" is categorical."""
    column = table.columns[place]
    if column.words is None:
        return False
    words = column.words[column.words != ""]
    numbers = column.numbers[~np.isnan(column.numbers)]
    if len(np.unique(numbers)) > 10 or are_quantities(words):
        return False
    return len(words) > len(numbers) or len(words) >= max(5, len(numbers) / 4)


def _numbers(table: Table, place: int) -> Floats:
    column = table.columns[place]
    if column.words is not None:
        row = int(np.argmax(column.words != ""))
        problem = f'"{column.words[row]:.60}" is not a number'
        remedy = "Correct it, empty the cell, or list the column in `ignore`."
        raise table.bad_cell(row, place, f"{problem}. {remedy}")
    if (huge := np.abs(column.numbers) > MAX_VALUE).any():
        row = int(huge.argmax())
        problem = f"{column.numbers[row]} is too large; the limit is {MAX_VALUE}"
        raise table.bad_cell(row, place, f"{problem}. Correct it, or empty the cell.")
    return column.numbers


def _one_hot(parts: list[Part], train: Indices, notes: list[str]) -> dict[str, Floats]:
    table, place = parts[0]
    title = table.title(place)
    texts = np.concatenate([source.columns[at].texts() for source, at in parts])
    texts = unify(texts, title, notes)
    seen = set(texts[train]) - {""}
    if len(seen) > MAX_CATEGORIES:
        problem = f"{title} has {len(seen):,} categories; the limit is {MAX_CATEGORIES}."
        raise table.origin.error(f"{problem} List it in `ignore`, or group its values.")
    table.origin.check_size(len(texts), len(seen))
    if unseen := set(texts) - seen - {""}:
        words = quoted(sorted(unseen))
        notes.append(f"In {title}, no training row has {words}, so no feature stands for that.")
    known = natural(seen)
    codes, missing = places_in(known, texts), texts == ""
    return {word: np.where(missing, np.nan, codes == at) for at, word in enumerate(known)}


def _mean(values: Floats) -> float:
    """Exact for a constant, which rounding would otherwise leave with a spread."""
    return float(values[0] if values.min() == values.max() else values.mean())


def _scaled(features: list[tuple[str, Floats]], train: Indices, scale: bool) -> Features:
    mean, spread = np.zeros(len(features)), np.ones(len(features))
    if scale:
        for place, (_, values) in enumerate(features):
            fitted = values[train]
            mean[place] = _mean(fitted)
            spread[place] = np.sqrt(np.mean((fitted - mean[place]) ** 2)) or 1
            values -= mean[place]
            values /= spread[place]
    x = np.ascontiguousarray(np.array([values for _, values in features]).T)
    return Features(tuple(name for name, _ in features), x, mean, spread)
