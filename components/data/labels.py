"""Labels, and the classes that they form."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

import numpy as np

import sim
from components.data.cells import number, word
from components.data.settings import Label
from components.data.table import (
    MAX_CLASSES,
    Column,
    Indices,
    Table,
    Words,
    count,
    listing,
    places_in,
    quoted,
    spell,
)


def normalise(labels: Label | list[Label]) -> list[str]:
    """Labels from a scenario, spelt as those from a table are."""
    texts = [word(str(label)) for label in (labels if isinstance(labels, list) else [labels])]
    return [spell(number(text)) or text for text in texts]


def natural(labels: Iterable[str]) -> list[str]:
    """Numbers by value, then words alphabetically, with "a2" before "a10"."""

    def key(label: str) -> tuple[float, str, str]:
        value = number(label)
        padded = re.sub(r"\d+", lambda digits: digits[0].zfill(20), label.casefold())
        return math.inf if math.isnan(value) else value, padded, label

    return sorted(labels, key=key)


def distinct(column: Column) -> list[str]:
    return list(set(column.texts()) - {""})


def holds_classes(column: Column) -> bool:
    """Whether a column has a few values that recur, as labels do."""
    kinds = len(np.unique(column.numbers))
    if kinds > MAX_CLASSES + 1 or (kinds > 3 and not column.is_whole()):
        return False
    return 2 <= len(distinct(column)) <= min(MAX_CLASSES, max(3, len(column.numbers) // 2))


def unify(texts: Words, title: str, notes: list[str]) -> Words:
    """Spell "Benign" and "benign." alike. In short codes, such as "Aa", case may carry meaning."""
    counts = Counter(texts.tolist())
    keys = {text: unicodedata.normalize("NFKC", text).rstrip(".") or text for text in counts}
    if max(map(len, keys.values())) > 2:
        keys = {text: key.casefold() for text, key in keys.items()}
    usual = {keys[text]: text for text, _ in reversed(counts.most_common())}
    strays = [f'"{text}" as "{usual[key]}"' for text, key in keys.items() if usual[key] != text]
    if not strays:
        return texts
    notes.append(f"In {title}, spellings are read alike: {listing(strays)}.")
    return np.array([usual[keys[text]] for text in texts], dtype=object)


def check_labels(table: Table, place: int, labels: Words, *, grouped: bool) -> list[str]:
    """The labels of the training source in natural order, if they can be classes."""
    column, title = table.columns[place], table.title(place)
    counts = Counter(labels[labels != ""].tolist())
    known = list(counts)
    if np.isinf(column.numbers).any():
        raise table.bad_cell(int(np.isinf(column.numbers).argmax()), place, "a label is infinite.")
    if len(known) < 2:
        found = f"only one class, {quoted(known)}" if known else "no labels"
        found += ', and "NA" or an empty cell counts as missing' if (labels == "").any() else ""
        problem = f"{title} holds {found}. Add rows of another class, or set `label`."
        raise table.origin.error(problem, "label")
    scattered = len(known) > max(10, counts.total() / 2)
    continuous = not column.is_whole() and len(known) > min(10, max(2, counts.total() / 2))
    if continuous or (not grouped and (scattered or len(known) > MAX_CLASSES)):
        raise table.origin.error(
            f"{title} has {len(known):,} different values in {count(counts.total(), 'row')}, like "
            f"a measurement or an id. Labels name classes, at most {MAX_CLASSES}. "
            "Set `label` to the column that holds them, or group the values into classes.",
            "label",
        )
    usual: dict[str, str] = {}
    for label, _ in counts.most_common():
        if (other := usual.setdefault(label.casefold(), label)) != label:
            problem = f'"{label}" differs from "{other}" only in case. Spell them alike, or apart.'
            raise table.bad_cell(int(np.argmax(labels == label)), place, problem)
    if column.words is not None and len(known) > 2:
        strays = np.flatnonzero(column.words != "")
        if len(strays) == 1:
            problem = f'"{column.words[strays[0]]:.60}" is the only label that is not a number.'
            raise table.bad_cell(strays[0], place, f"{problem} Correct it, or empty the cell.")
    return natural(known)


def classify(
    labels: Words, known: list[str], positive: Label | list[Label] | None, table: Table
) -> tuple[tuple[str, ...], Indices]:
    """The classes' names, the positive first if there are two, and each row's class."""
    if positive is None:
        # Of two labels the later is positive, but "CS+" sorts before "CS-".
        turned = len(known) == 2 and known[0].replace("+", "-") != known[1]
        classes = tuple(reversed(known) if turned else known)
        return classes, places_in(classes, labels)
    chosen = natural({_known(label, known, table) for label in normalise(positive)})
    others = [label for label in known if label not in chosen]
    if not chosen or not others:
        problem = f"`positive` should name some but not all of the labels: {quoted(known)}."
        raise table.origin.error(problem, "positive")
    name = " or ".join(chosen)
    rest = f"not {name}" if len(chosen) == 1 else f"not ({name})"
    class_of = np.where(labels == "", -1, places_in(chosen, labels) < 0)
    return (name, others[0] if len(others) == 1 else rest), class_of


def _loosely(label: str) -> str:
    return normalise(re.sub(r"^b(?=')|['\"‘’“”]", "", label))[0].casefold().rstrip(".")


def _known(label: str, known: list[str], table: Table) -> str:
    truth = {"true": "1", "false": "0", "1": "true", "0": "false"}.get(label)
    for candidate in sorted(known, key=lambda candidate: candidate != label):
        if _loosely(candidate) == _loosely(label):
            return candidate
    if truth in known and len(known) == 2:
        return str(truth)
    problem = f'no row has the label "{label}". {sim.suggest(label, known)}'
    raise table.origin.error(problem, "positive")
