"""One writer to a run folder. The lock ends with its process, however that ends."""

from pathlib import Path
from typing import Any

from sim.errors import InputError

LOCK = ".neurosvm-lock"


def acquire(folder: Path) -> Any:
    """A lock that is held until its `release`."""
    from filelock import FileLock, Timeout

    lock = FileLock(folder / LOCK, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        problem = "another process is writing this run. Wait for it, or stop it."
        raise InputError(problem, file=str(folder)) from None
    return lock
