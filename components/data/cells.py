"""What a cell means: a number, however it is spelt, a word, or nothing."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np

from components.data.table import Column, Floats

MISSING = ("", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "#N/A", "<NA>", "\\N")
# These may be real labels or categories, so they are missing only among numbers.
MISSING_NUMBER = {"-", "--", "–", "—", ".", "na", "n.a.", "none", "missing"} | {
    word.lower() for word in MISSING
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
_SIGNS = str.maketrans("−–", "--", "$€£¥")


def number(cell: str, mark: str = ".") -> float:
    """The value of a cell whose decimal mark is `mark`, or NaN if it is not a number."""
    cell = cell.translate(_SIGNS).strip()
    digits = cell.removesuffix("%").rstrip()
    if _NUMBER[mark].fullmatch(digits):
        return float(digits.translate(_PLAIN[mark])) / (1 if digits == cell else 100)
    return float(cell) if re.fullmatch(r"(?i)[+-]?inf(inity)?", cell) else math.nan


def is_number(cell: str) -> bool:
    return any(not math.isnan(number(cell, mark)) for mark in ".,")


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
    with suppress(pa.ArrowInvalid):
        if mark == ".":
            return Column(name, _floats(cells))
        if not pc.any(pc.match_substring(cells, ".")).as_py():
            return Column(name, _floats(pc.replace_substring(cells, ",", ".")))

    coded = pc.utf8_trim_whitespace(cells).dictionary_encode()
    spellings = [*coded.dictionary.to_pylist(), ""]
    places = np.nan_to_num(_floats(coded.indices), nan=-1).astype(np.int64)
    numbers = np.array([number(spelling, mark) for spelling in spellings])
    words = np.array([_word(spelling) for spelling in spellings], dtype=object)
    numeric = ~np.isnan(numbers)
    words[numeric] = ""
    if not any(words) or (
        numeric.sum() > 1 and all(word.lower() in MISSING_NUMBER for word in words)
    ):
        return Column(name, numbers[places])
    return Column(name, numbers[places], words[places])


def _word(cell: str) -> str:
    if cell in MISSING:
        return ""
    return cell.lower() if cell.lower() in ("true", "false") else " ".join(cell.split())


def _floats(cells: Any) -> Floats:
    """NaN stands for null. Arrow's own `to_numpy` would import pandas."""
    values = np.full(len(cells), np.nan)
    present = np.from_dlpack(cells.is_valid().cast("uint8")).view(bool)
    values[present] = np.from_dlpack(cells.drop_null().cast("float64", safe=False))
    return values
