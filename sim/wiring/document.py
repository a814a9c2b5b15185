"""TOML files that extend one another, and remember which file each key came from."""

import io
import json
import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np

from sim.errors import InputError, suggest

LARGEST_FILE = 20_000_000
"""Bytes. Data belongs in a data file."""
LONGEST_CHAIN = 50
DEEPEST = 40
"""Tables and lists inside one another."""

_SLIPS = {
    "[“”„‘’«»]": 'the quotes are typographic. Type straight ones, as in "4ms".',
    r"[^\S \t\n]|[\u200b\ufeff]": "there is a no-break or invisible space. Type the line again.",
    "[−–—]": "there is a typographic dash. Type a plain -.",
    r"\\": "a backslash starts an escape. Write paths with /.",
    r"^[^=#\"']*\+": 'a name with + needs quotes, as in [boxes."CQM+"].',
    r"= *-?(\d+,\d|\.\d)": "write a number with a point and a digit before it, as in 0.5.",
    r"= *(True|False|TRUE|FALSE)\b": "write true or false in small letters.",
    r"= *(\d[\d.]* *)?[^\W\d]": 'text and durations go in quotes, as in "4ms".',
}


@dataclass(frozen=True)
class Origin:
    """What messages call a source of keys, and the folder that its relative paths start from."""

    name: str
    folder: Path


@dataclass
class Document:
    """A table of keys, with the origin of each by its dotted name, the latest last."""

    table: dict[str, Any] = field(default_factory=dict)
    origins: dict[str, Origin] = field(default_factory=dict)
    displaced: dict[tuple[str, ...], Any] = field(default_factory=dict)
    """The inherited values that others have replaced, by their keys. A table outlasts the rest."""

    @classmethod
    def of(cls, table: Mapping[str, Any], origin: Origin) -> "Document":
        try:
            copy = copied(table)
        except InputError as error:
            raise InputError(error.problem, file=origin.name) from None
        return cls(copy, dict.fromkeys(["", *_keys(copy)], origin))

    def origin(self, key: str) -> Origin:
        """Where a key was written or, if it was not, its nearest table."""
        while key not in self.origins:
            key = key.rpartition(".")[0]
        return self.origins[key]

    def rewritten(self, key: str, value: Any, origin: Origin) -> None:
        """Note that a key, all under it and any new tables above it now come from elsewhere."""
        kept = {k: old for k, old in self.origins.items() if not f"{k}.".startswith(f"{key}.")}
        above = accumulate(key.split("."), "{}.{}".format)
        new = [each for each in above if each not in kept and not self._listed(each)]
        self.origins = kept | dict.fromkeys([*new, *_keys({key: value})], origin)

    def _listed(self, key: str) -> bool:
        """Items of lists have no origins of their own."""
        return isinstance(self.table.get(key.partition(".")[0]), list)

    def over(self, base: "Document") -> "Document":
        """This document laid over another: tables merge, and any other value replaces."""
        displaced = dict(base.displaced)

        def merge(under: Any, over: Any, at: tuple[str, ...]) -> Any:
            if not (isinstance(under, dict) and isinstance(over, dict)):
                if isinstance(under, dict) or not isinstance(displaced.get(at), dict):
                    displaced[at] = under
                return over
            if under.get("remove") is True and "remove" not in over:
                return over
            return under | {key: merge(under.get(key), over[key], (*at, key)) for key in over}

        inherited = {key: old for key, old in base.origins.items() if key not in self.origins}
        return Document(merge(base.table, self.table, ()), inherited | self.origins, displaced)

    def part(self, *keys: str) -> "Document":
        """The document with only these top-level keys."""
        origins = {k: origin for k, origin in self.origins.items() if k.split(".")[0] in keys}
        return Document({key: self.table[key] for key in keys if key in self.table}, origins)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Give errors that name only a key the file in which that key was written."""
        try:
            yield
        except InputError as error:
            file = error.file or self.origin(error.key).name
            raise InputError(error.problem, error.key, file) from None


def locate(name: object, folder: Path, bundled: Mapping[str, Path], what: str) -> Path:
    """The file that a bundled name or a path stands for."""
    if not isinstance(name, str | Path):
        raise InputError(f"{name!r} is not a {what}. Write a bundled name or a path, in quotes.")
    if isinstance(name, str) and name in bundled:
        return bundled[name]
    path = folder / name
    for candidate in path, Path(f"{path}.toml"):
        with suppress(OSError, ValueError):
            if candidate.is_file():
                return candidate
    if "\\" in str(name) or not str(name).isprintable():
        hint = "Write the path with /, not \\."
    elif os.path.isdir(path) and name:  # noqa: PTH112  (Path.is_dir raises on overlong names)
        hint = "It is a folder. Name a file in it, such as a run's scenario.toml."
    elif path.suffix or path.parent != folder:
        hint = "Check the path."
    else:
        hint = suggest(name, bundled)
    shown = json.dumps(f"{name!s:.200}", ensure_ascii=False)
    raise InputError(f"there is no {what} {shown}, bundled or as a file. {hint}")


def content(path: Path) -> bytes:
    """The bytes of a scenario or wiring file."""
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise InputError("it is over 20 MB. Put the data in a data file.", file=str(path))
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"it cannot be read: {error.strerror}.", file=str(path)) from None


def read(path: Path) -> Document:
    """One TOML file, as it stands."""
    raw = content(path)
    try:
        text = io.TextIOWrapper(io.BytesIO(raw), json.detect_encoding(raw)).read()
    except UnicodeError:
        raise InputError("it is not UTF-8 text. Save it as UTF-8.", file=str(path)) from None
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        problem = f"it is not valid TOML: {error}. {_remedy(str(error), text)}"
        raise InputError(problem, file=str(path)) from None
    return Document.of(table, Origin(str(path), path.parent))


def extended(document: Document, bundled: Mapping[str, Path], what: str) -> Document:
    """A document laid over all that it `extends`."""
    chain, seen = [document], set[Path]()
    while "extends" in chain[-1].table:
        origin = chain[-1].origin("extends")
        try:
            path = locate(chain[-1].table.pop("extends"), origin.folder, bundled, what)
        except InputError as error:
            raise InputError(error.problem, "extends", origin.name) from None
        if path.resolve() in seen or len(seen) == LONGEST_CHAIN:
            problem = f'"{path.name}" goes round in a circle, or past {LONGEST_CHAIN} files.'
            raise InputError(f"{problem} Remove one `extends`.", "extends", origin.name)
        seen.add(path.resolve())
        chain.append(read(path))
    document = chain.pop()
    while chain:
        document = chain.pop().over(document)
    return document


def _keys(table: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in table.items():
        yield f"{prefix}{key}"
        if isinstance(value, Mapping):
            yield from _keys(value, f"{prefix}{key}.")


def copied(value: Any, depth: int = 0) -> Any:
    """Tables and lists, made of what TOML would give. Arrays and data frames are not copied."""
    if type(value) is str:
        return value
    if depth > DEEPEST:
        raise InputError(f"tables are nested more than {DEEPEST} deep. Flatten them.")
    if isinstance(value, Mapping):
        return {str(key): copied(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [copied(item, depth + 1) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def _remedy(error: str, text: str) -> str:
    """What most likely went wrong in the line that the parser names."""
    number = re.search(r"at line (\d+)", error)
    line = text.split("\n")[int(number[1]) - 1 if number else -1].strip()
    if error.startswith("Cannot"):
        return f"`{line:.80}` comes twice. Remove one; each of a list is headed like [[phase]]."
    for slip, remedy in _SLIPS.items():
        if re.search(slip, line[:1000]):
            return f"In `{line:.80}`, {remedy}"
    return f"Mend `{line:.80}`." if line else "Check the brackets, quotes and numbers."


def natural(name: str) -> list[str]:
    """A sort key by which "K2" comes before "K10"."""
    return [
        *(part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name)),
        name,
    ]
