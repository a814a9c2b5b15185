"""A table that is compressed, or alone in a zip file."""

import bz2
import gzip
import io
import lzma
import re
import zipfile

from components.data.table import MAX_BYTES, Origin, quoted

_OPENERS = {rb"\x1f\x8b": gzip.open, rb"BZh\d1AY&SY": bz2.open, rb"\xfd7zXZ": lzma.open}
_PARTS = r"\[Content_Types\]\.xml|mimetype|.*\.npy"  # of a workbook or an npz file
_ASIDE = r"(?i)(.*/)?(\..*|readme.*|licen[cs]e.*|index|.*\.names|)"


def unpacked(content: bytes, origin: Origin) -> bytes:
    """What is inside, or else the content itself."""
    size = len(content)
    if opener := next((how for magic, how in _OPENERS.items() if re.match(magic, content)), None):
        size = len(content := opener(io.BytesIO(content)).read(MAX_BYTES + 1))  # type: ignore[operator]
    elif content.startswith(b"PK\x03\x04"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        size = sum(member.file_size for member in archive.infolist())
        names = [name for name in archive.namelist() if not re.fullmatch(_ASIDE, name)]
        if size <= MAX_BYTES and not any(re.fullmatch(_PARTS, name) for name in names):
            if len(names) != 1:
                found = quoted(names) or "no table"
                raise origin.error(f"this zip file holds {found}. Unpack it, and name one table.")
            content = archive.read(names[0])
    if size > MAX_BYTES:
        raise origin.error(f"it unpacks to over {MAX_BYTES:,} bytes. Use a part.")
    if content[257:263] in (b"ustar\0", b"ustar "):
        raise origin.error("it is a tar archive. Unpack it, and name one table.")
    return content
