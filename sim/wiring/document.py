"""TOML files that extend one another, and remember which file each key came from."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sim.errors import InputError, suggest

LARGEST_FILE = 20_000_000
"""Bytes. Data belongs in a data file."""
LONGEST_CHAIN = 50


@dataclass(frozen=True)
class Origin:
    """What messages call a source of keys, and the folder that its relative paths start from."""

    name: str
    folder: Path


@dataclass
class Document:
    """A table of keys, with the origin of each by its dotted name."""

    table: dict[str, Any] = field(default_factory=dict)
    origins: dict[str, Origin] = field(default_factory=dict)

    @classmethod
    def of(cls, table: Mapping[str, Any], origin: Origin) -> "Document":
        origins = dict.fromkeys(["", *_keys(table)], origin)
        return cls(_copy(table), origins)

    def origin(self, key: str) -> Origin:
        """Where a key was written or, if it was not, its nearest table."""
        while key not in self.origins:
            key = key.rpartition(".")[0]
        return self.origins[key]

    def over(self, base: "Document") -> "Document":
        """This document laid over another: tables merge, and any other value replaces."""
        return Document(_merge(base.table, self.table), base.origins | self.origins)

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
    try:
        if path.is_file():
            return path
    except (OSError, ValueError):
        pass
    hint = "Check the path." if path.suffix or path.parent != folder else suggest(name, bundled)
    raise InputError(f'there is no {what} file or bundled {what} "{name!s:.200}". {hint}')


def read(path: Path) -> Document:
    """One TOML file, as it stands."""
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise InputError("it is over 20 MB. Put the data in a data file.", file=str(path))
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"it cannot be read: {error.strerror}.", file=str(path)) from None
    except UnicodeError:
        raise InputError("it is not UTF-8 text. Save it as UTF-8.", file=str(path)) from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hint = 'Text and durations go in straight quotes, as in "4ms"; write paths with /.'
        raise InputError(f"it is not valid TOML: {error}. {hint}", file=str(path)) from None
    return Document.of(table, Origin(str(path), path.parent))


def extended(document: Document, bundled: Mapping[str, Path], what: str) -> Document:
    """A document laid over all that it `extends`."""
    seen: list[Path] = []
    while "extends" in document.table:
        origin = document.origin("extends")
        try:
            path = locate(document.table.pop("extends"), origin.folder, bundled, what)
        except InputError as error:
            raise InputError(error.problem, "extends", origin.name) from None
        if path.resolve() in seen or len(seen) == LONGEST_CHAIN:
            problem = f'"{path.name}" goes round in a circle, or past {LONGEST_CHAIN} files.'
            raise InputError(f"{problem} Remove one `extends`.", "extends", origin.name)
        seen.append(path.resolve())
        document = document.over(read(path))
    return document


def _keys(table: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in table.items():
        yield f"{prefix}{key}"
        if isinstance(value, Mapping):
            yield from _keys(value, f"{prefix}{key}.")


def _copy(value: Any) -> Any:
    """Tables and lists are copied; arrays and data frames given from Python are not."""
    if isinstance(value, Mapping):
        return {key: _copy(item) for key, item in value.items()}
    return [_copy(item) for item in value] if isinstance(value, list) else value


def _merge(base: Any, over: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(over, dict)) or base.get("remove") is True:
        return over
    return base | {key: _merge(base.get(key), value) for key, value in over.items()}
