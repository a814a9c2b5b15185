"""Standard output and error, whatever their encoding."""

import codecs
import io
import os
import sys
import unicodedata
from collections.abc import Iterable

_SIGNS = {"±": "+/-", "×": "x", "−": "-", "–": "-", "→": "->", "…": "...", "′": "'", "·": "."}
_SIGNS |= {"≤": "<=", "≥": ">=", "≈": "~", "µ": "u", "½": "1/2", "²": "^2"}


def spell_what_cannot_be_encoded() -> None:
    """On a Windows pipe, for one, "ν" is then printed as "nu"."""
    codecs.register_error("neurosvm-spell", _spell)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="neurosvm-spell")


def write(texts: Iterable[str], as_file: bool = False) -> None:
    """Print the texts. `as_file` is for data such as CSV, which is UTF-8 as it is in a file.

    A reader that has had enough, as `head` does, is no error.
    """
    if as_file and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    try:
        sys.stdout.writelines(texts)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _spell(error: UnicodeError) -> tuple[str | bytes, int]:
    assert isinstance(error, UnicodeEncodeError)
    letter, after = error.object[error.start], error.start + 1
    if "\udc80" <= letter <= "\udcff":  # A byte of a file's name goes back as it came.
        return letter.encode(errors="surrogateescape"), after
    match unicodedata.name(letter, "").lower().split():
        case ["greek", case, "letter", name]:
            return name.title() if case == "capital" else name, after
    return _SIGNS.get(letter, ascii(letter)[1:-1]), after
