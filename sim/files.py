"""Files that are whole or not there, locks, manifests, and tables whose text stays text."""

import csv
import errno
import io
import json
import re
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sim.errors import InputError

_FORMULA = re.compile(r"[=+\-@\t\r]")
_NO_LOCKS = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP, errno.ENOTSUP)
"""How a file system says that it has no `flock`. Then a file's presence is the lock."""
_NUMBER = re.compile(r"[-+]?[0-9]*\.?[0-9]+([eE][-+]?[0-9]+)?")


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` if all goes well."""
    partial = path.with_name(f"_{path.name[:50]}.{uuid.uuid4().hex[:8]}.partial")
    try:
        yield partial
        partial.replace(path)
    except BaseException as error:
        with suppress(OSError):
            partial.unlink()
        if isinstance(error, OSError) and error.errno:
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise


def write_atomically(path: Path, content: bytes) -> None:
    with atomic_path(path) as partial:
        partial.write_bytes(content)


def write_json(path: Path, content: Any) -> None:
    """A file's name may have bytes that are no text. They are written as JSON's escapes."""
    text = json.dumps(content, indent=2, ensure_ascii=False) + "\n"
    write_atomically(path, text.encode(errors="backslashreplace"))


def remove(folder: Path, files: Iterable[Path]) -> None:
    """Delete those of these files that lie in a folder, and the subfolders that this empties."""
    root = folder.resolve()
    for path in files:
        if (parent := path.parent.resolve()).is_relative_to(root):
            path.unlink(missing_ok=True)
            with suppress(OSError):
                while parent != root:
                    parent.rmdir()
                    parent = parent.parent


def read_manifest(path: Path, newest: int) -> dict[str, Any]:
    """What marks a folder; empty if it is missing or damaged. A newer format is refused."""
    try:
        manifest: dict[str, Any] = json.loads(path.read_bytes())
        if manifest["format"] <= newest:
            return manifest
    except (OSError, ValueError, KeyError, TypeError):
        return {}
    problem = f"it has format {manifest['format']}, and this neurosvm reads up to {newest}."
    raise InputError(f"{problem} Upgrade it.", file=str(path.parent))


def acquire(path: Path, busy: str) -> Any:
    """A lock that is held until its `release`, or until its process ends."""
    from filelock import FileLock, SoftFileLock, Timeout

    try:
        try:
            # Its own fallback would take the file that an earlier flock has left for a holder.
            lock: Any = FileLock(path, thread_local=False, fallback_to_soft=False)
            lock.acquire(blocking=False)
        except OSError as error:
            if error.errno not in _NO_LOCKS:
                raise
            path = path.with_name(f"{path.name}-held")
            busy += f" If there is none, delete {path.name}."
            lock = SoftFileLock(path, thread_local=False)
            lock.acquire(blocking=False)
    except Timeout:
        raise InputError(busy, file=str(path.parent)) from None
    return lock


def csv_cell(value: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value):
        return f"'{value}"
    return value


def write_csv(path: Path, columns: Mapping[str, Sequence[Any]]) -> None:
    write_atomically(path, csv_bytes(columns))


def csv_bytes(columns: Mapping[str, Sequence[Any]]) -> bytes:
    """None is an empty cell."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for row in [columns, *zip(*columns.values(), strict=True)]:
        writer.writerow(map(csv_cell, row))
    return text.getvalue().encode(errors="backslashreplace")
