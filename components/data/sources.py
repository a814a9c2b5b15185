"""From the value of `train` or `test` to a table. A file's content decides its format."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import sim
from components.data import binary
from components.data.archives import unpacked
from components.data.arff import is_arff, read_arff
from components.data.builtin import GENERATED, REAL, read_builtin
from components.data.delimited import read_delimited
from components.data.libsvm import is_libsvm, read_libsvm
from components.data.table import MAX_BYTES, Known, Origin, Table

FORMATS = "Save it as CSV, LIBSVM text, ARFF, npz, Parquet or xlsx, bare or in gz, bz2, xz or zip."
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252", "latin-1"]


@dataclass(frozen=True)
class Source:
    table: Table
    stored: str  # what a run folder's scenario calls it
    content: Path | bytes | None  # what that folder keeps under this name


def read(
    source: Any, key: str, folder: Path, seed: int, legacy: bool, known: Known | None = None
) -> Source:
    origin = Origin(
        source if isinstance(source, str) else "the data given from Python", key, legacy, known
    )
    if not isinstance(source, str):
        suffix, content = binary.pack(source, origin)
        # Reading back what is kept makes a rerun from the run folder identical.
        result = Source(_parse(content, origin), f"data/{key}{suffix}", content)
    elif source.startswith("builtin:"):
        name = source.removeprefix("builtin:").strip()
        result = Source(read_builtin(name, seed, origin), source, None)
    else:
        path = locate(source, folder)
        result = Source(_parse(_content(path, origin), origin), f"data/{key}{path.suffix}", path)
    if not len(result.table):
        raise result.table.origin.error("it has no data rows.")
    result.table.origin.check_size(len(result.table), len(result.table.columns) - 1)
    return result


def locate(source: str, folder: Path) -> Path:
    """The file that a scenario names, also with ~ or with Windows's backslashes."""
    path = Path(source.replace("\\", "/").replace("\0", ""))
    return (folder / (path.expanduser() if path.parts[:1] == ("~",) else path)).absolute()


def _content(path: Path, origin: Origin) -> bytes:
    try:
        if not path.exists():
            raise origin.error(f"there is no such file in {path.parent}. {_hint(path, origin)}")
        if not path.is_file():
            raise origin.error("this is not a file. Name the file that holds the table.")
        if path.stat().st_size > MAX_BYTES:
            raise origin.error(f"it is over the limit of {MAX_BYTES:,} bytes. Use a part.")
        return path.read_bytes()
    except OSError as error:
        raise origin.error(f"it cannot be read: {error.strerror}.") from None


def _hint(path: Path, origin: Origin) -> str:
    if origin.name in (*REAL, *GENERATED):
        return f'Did you mean "builtin:{origin.name}"?'
    if re.fullmatch(r"[\d.,]+ ?%?", origin.name):
        return "A fraction is written without quotes, as in test = 0.3."
    if path.parent.is_dir():
        return sim.suggest(path.name, [file.name for file in path.parent.iterdir()])
    return "A path is relative to the scenario file."


def _parse(content: bytes, origin: Origin) -> Table:
    try:
        content = unpacked(content, origin)
        if content.startswith(b"PAR1"):
            return binary.read_parquet(content, origin)
        if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            return binary.read_npz_or_workbook(content, origin)
        text = _text(content, origin)
    except (sim.InputError, ImportError):
        raise
    except Exception as error:  # each library has its own exceptions for a damaged file
        raise origin.error(f"it is damaged or in another format ({error}). {FORMATS}") from None
    reader = read_arff if is_arff(text) else read_libsvm if is_libsvm(text) else read_delimited
    return reader(text, origin)


def _text(content: bytes, origin: Origin) -> bytes:
    """The content as UTF-8, with line feeds."""
    import chardet

    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=MAX_BYTES)["encoding"]
    if not found or "\0" in (text := content.decode(found)):
        raise origin.error(f"it is not text, for it has control characters. {FORMATS}")
    if not text.strip():
        raise origin.error("the file is empty.")
    return text.encode().replace(b"\r\n", b"\n").replace(b"\r", b"\n")
