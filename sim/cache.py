"""Text that a library is slow to give, kept in the user's cache folder where there is one."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from sim.files import write_atomically


def disk_cached(library: str, name: str, make: Callable[[], str]) -> str:
    """What `make` gives, which must depend only on the name and the library's version.

    zlib's checksum tells a file that is damaged, and it is then made again.
    """
    import platformdirs

    def path() -> Path:
        return platformdirs.user_cache_path("neurosvm") / f"{library}-{version(library)}-{name}.z"

    with suppress(OSError, RuntimeError, zlib.error):  # RuntimeError: the user has no home.
        return zlib.decompress(path().read_bytes()).decode()
    text = make()
    with suppress(OSError, RuntimeError):
        path().parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path(), zlib.compress(text.encode(), 1))
    return text
