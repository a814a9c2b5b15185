"""Text that a library is slow to give, kept in the user's cache folder where there is one."""

import os
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version


def disk_cached(library: str, name: str, make: Callable[[], str]) -> str:
    """What `make` gives, which must depend only on the name and the library's version."""
    import platformdirs

    path = platformdirs.user_cache_path("neurosvm") / f"{library}-{version(library)}-{name}"
    with suppress(OSError):
        return path.read_text(encoding="utf-8")
    text = make()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f"{path.name}.{os.getpid()}")
        partial.write_text(text, encoding="utf-8")
        partial.replace(path)
    return text
