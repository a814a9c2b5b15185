"""Columns that name their rows rather than describe them."""

import re

import numpy as np

from components.data.cells import are_quantities
from components.data.table import MAX_CATEGORIES, Column, Floats, Words

_ID_NAME = re.compile(
    r"(.*[a-z\d])(Id|ID)|(?i:(.*[\W_])?(id|uuid)|id[\W_].*|#|row.?names?|unnamed: 0(\.\d+)?"
    r"|subject|patient|participant|animal|trial"
    r"|(row|sample|sample.code|case|record|serial|subject|patient|trial|user|customer)"
    r".?(id|no\.?|nr|num|number))"
)
# These name an id only if the values hardly repeat.
_INDEX_NAME = re.compile(r"(?i)idx|index|row|n[or]\.?|sample|case|record|obs|\.\.\.1")
_REMARK_NAME = re.compile(r"(?i)(remark|comment|note)s?")
_DATE_NAME = re.compile(r"(?i:(.*[\W_])?(date(time)?|datum|time.?stamp)([\W_].*)?)|.*[a-z]Date")
_SPOILT = re.compile(r"\W*[\d.,]+\W*|.*\d\.\d.*")  # a number such as (12), 3- or about 0.5
_DATE = re.compile(r"\d{4}|\d+\W\w+\W+\d|\w+ \d+, \d")  # a serial number has four digits or more


def is_id_name(name: str) -> bool:
    return bool(_ID_NAME.fullmatch(name))


def identifies(column: Column, *, first: bool, headed: bool) -> str | None:
    """Why a column is no feature, if it is not. `headed` says whether the table has a header."""
    rows, unnamed = len(column.numbers), first and not column.name
    if is_id_name(column.name):
        return "is named like an id"
    if unnamed and headed:
        return "has no heading, like a row number"
    if not column.is_whole():
        return None
    if _INDEX_NAME.fullmatch(column.name) and len(set(column.texts())) >= 0.9 * rows:
        return "is named like an id"
    if column.words is not None:
        free = _is_free_text(column.name, column.words)
        return "holds names, dates or other free text" if free else None
    if rows >= (5 if unnamed else 10):
        numbers = np.sort(column.numbers) if first else column.numbers
        if np.all(np.diff(numbers) == 1):
            return "numbers the rows"
    if unnamed and rows >= 10 and _hardly_repeat(column.numbers) and _is_serial(column.numbers):
        return "looks like an id"
    return None


def holds_dates(column: Column) -> bool:
    texts = list(column.texts()[column.filled()]) if _DATE_NAME.fullmatch(column.name) else []
    return 2 * sum(bool(_DATE.match(text)) for text in texts) > len(texts)


def holds_codes(column: Column) -> str | None:
    """Why a column is no feature, if it holds dates, or codes among gaps and numbers."""
    if holds_dates(column):
        return "holds dates"
    if column.words is None:
        return None
    texts, words = column.texts()[column.filled()], set(column.words) - {""}
    kinds = len(set(texts))
    # A few words among measurements are slips, which are refused with their row.
    if len(words) < max(5, kinds / 20) or are_quantities(words, most_units=3):
        return None
    if 2 * sum(bool(_SPOILT.fullmatch(word)) for word in words) > len(words):
        return None
    if kinds > min(MAX_CATEGORIES, max(20, len(texts) / 2)):
        return f"holds {kinds:,} different codes or names, too many for categories"
    return None


def might_identify(column: Column, *, first: bool) -> bool:
    """Whole numbers may be ids if none repeats or, in the first column, few do or they rise."""
    if not column.is_whole():
        return False
    numbers = column.numbers[~np.isnan(column.numbers)]
    kinds = len(np.unique(numbers))
    if not first:
        return kinds == len(numbers) >= 30
    return kinds >= 9 and (_hardly_repeat(numbers) or bool(np.all(np.diff(numbers) >= 0)))


def _hardly_repeat(numbers: Floats) -> bool:
    return len(np.unique(numbers)) >= 0.9 * len(numbers)


def _is_serial(numbers: Floats) -> bool:
    """Numbers that rise throughout, nearly count the rows, or are all long."""
    dense = len(numbers) >= 30 and np.ptp(numbers) < 2 * len(numbers)
    long = numbers.min() >= 1000 and np.median(numbers) >= 100_000
    return bool(np.all(np.diff(numbers) > 0) or dense or long)


def _is_free_text(name: str, words: Words) -> bool:
    kinds, rows = len(set(words) - {""}), len(words)
    varied = kinds > max(0.9 * rows, 3) or kinds > max(rows / 2, 20)
    return bool(_REMARK_NAME.fullmatch(name)) or (varied and not are_quantities(words))
