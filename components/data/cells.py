"""What a cell means: a number, however it is spelt, a word, or nothing."""

import math
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np

from components.data.table import Column, Floats

MISSING = ("", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "#N/A", "<NA>", "\\N")
# These may be real labels or categories, so they are missing only among numbers.
MISSING_NUMBER = {"-", "--", "–", "—", ".", "na", "n.a.", "none", "missing"} | {
    marker.lower() for marker in MISSING
}

_GROUPING = {".": ", '’\u00a0\u202f", ",": ". '’\u00a0\u202f"}
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(?=[{mark}]?\d)([1-9]\d{{0,2}}([{groups}]\d{{3}})+|\d*)([{mark}]\d*)?([eE][+-]?\d+)?"
    )
    for mark, groups in _GROUPING.items()
}
_PLAIN = {
    mark: str.maketrans({**dict.fromkeys(groups), mark: "."}) for mark, groups in _GROUPING.items()
}
_QUANTITY = r"[<>~+-]?[\d.,]+ ?([^\d\s-]{1,8})"
_INFINITY = re.compile(r"(?i)[+-]?inf(inity)?")
_INVISIBLE = str.maketrans("", "", "\u200b\u200e\u200f\ufeff")
_LABEL_NAMES = {"class", "label", "labels", "target", "y", "outcome", "diagnosis", "species"}
_SIGNS = str.maketrans("−–", "--", "$€£¥")


def number(cell: str, mark: str = ".") -> float:
    """The value of a cell whose decimal mark is `mark`, or NaN if it is not a number."""
    cell = cell.translate(_SIGNS).strip()
    digits = cell.removesuffix("%").rstrip()
    if _NUMBER[mark].fullmatch(digits):
        return float(digits.translate(_PLAIN[mark])) / (1 if digits == cell else 100)
    return float(cell) if _INFINITY.fullmatch(cell) else math.nan


def is_number(cell: str) -> bool:
    return any(not math.isnan(number(cell, mark)) for mark in ".,")


def tidy(text: str) -> str:
    """Text without the differences that cannot be seen."""
    return " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())


def is_label_name(name: str) -> bool:
    return name.lower() in _LABEL_NAMES


def word(cell: str) -> str:
    """The one spelling of a word. Each program has its own for true and false."""
    cell = tidy(cell)
    return cell.lower() if cell.lower() in ("true", "false") else cell


def are_quantities(words: Iterable[str], most_units: float = math.inf) -> bool:
    """Whether words are numbers with units, such as "12 mg": too many to be categories."""
    kinds = set(words) - {""}
    units = [it[1] for kind in kinds if (it := re.fullmatch(_QUANTITY, kind))]
    return len(units) > max(10, len(kinds) / 2) and len(set(units)) <= most_units


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that more of the cells need. None if none tells: 1,234 can be read both ways."""
    lead = sum(math.isnan(number(cell, ".")) - math.isnan(number(cell, ",")) for cell in cells)
    return None if lead == 0 else "," if lead > 0 else "."


def column(name: str, cells: Any, mark: str = ".") -> Column:
    """Read an Arrow array. Arrow converts plain numbers; the rest is read once per spelling."""
    import pyarrow as pa
    import pyarrow.compute as pc

    if pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type):
        return Column(name, _floats(cells))
    cells = cells.cast(pa.string())
    if mark == ".":
        with suppress(pa.ArrowInvalid):
            return Column(name, _floats(cells))
    cells = pc.utf8_trim_whitespace(cells)
    if mark == "." or not pc.any(pc.match_substring(cells, ".")).as_py():
        with suppress(pa.ArrowInvalid):
            return Column(name, _floats(pc.replace_substring(cells, mark, ".")))

    coded = cells.dictionary_encode()
    spellings = [*coded.dictionary.to_pylist(), ""]
    places = np.nan_to_num(_floats(coded.indices), nan=-1).astype(np.int64)
    numbers = np.array([number(spelling, mark) for spelling in spellings])
    numeric = np.logical_not(np.isnan(numbers))
    words = np.full(len(spellings), "", dtype=object)
    for place in np.flatnonzero(~numeric):
        words[place] = "" if spellings[place] in MISSING else word(spellings[place])
    gaps = numeric.sum() > 1 and all(text.lower() in MISSING_NUMBER for text in words[~numeric])
    return Column(name, numbers[places], None if gaps or not any(words) else words[places])


def _floats(cells: Any) -> Floats:
    """NaN stands for null. Arrow's own `to_numpy` would import pandas."""
    values = np.full(len(cells), np.nan)
    present = np.from_dlpack(cells.is_valid().cast("uint8")).view(bool)
    values[present] = np.from_dlpack(cells.drop_null().cast("float64", safe=False))
    return values
