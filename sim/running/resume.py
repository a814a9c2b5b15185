"""Finishing a run that was stopped, or mending one that has lost files."""

from contextlib import suppress
from itertools import count

import numpy as np

from sim.errors import InputError
from sim.running.checkpoint import Checkpoint
from sim.running.execute import execute
from sim.running.folder import RunFolder
from sim.running.history import History
from sim.running.replay import Replay
from sim.running.runner import Progress
from sim.trace.reader import read_part


def finish(folder: RunFolder, progress: Progress | None = None) -> None:
    """Go on from the last checkpoint before which nothing is missing."""
    with folder.writing():
        last = _last_sound(folder)
        if last and last.position.finished and _has_results(folder):
            return
        plan = folder.plan()
        if last and last.number:
            # Changed code would splice two different runs together.
            history = History(folder, last)
            Replay(history, history.stretch(last.number - 1)).verify()
        _drop_after(folder, last.number if last else -1)
        execute(plan, folder, progress, last)


def _last_sound(folder: RunFolder) -> Checkpoint | None:
    for path in folder.checkpoints.glob("*.npy"):
        try:
            np.load(path, mmap_mode="r")
        except (ValueError, EOFError):
            path.unlink()
    sound = None
    with suppress(InputError):
        for number in count():
            checkpoint = folder.checkpoint(number)
            checkpoint.check()
            if read_part(folder.part(number - 1), checkpoint.receipt.rows) is None:
                break
            sound = checkpoint
    return sound


def _has_results(folder: RunFolder) -> bool:
    try:
        for name in folder.summary()["tables"]:
            folder.table(name)
    except InputError:
        return False
    return True


def _drop_after(folder: RunFolder, number: int) -> None:
    """Delete what was written after this checkpoint, the latest first."""
    (folder.path / "summary.json").unlink(missing_ok=True)
    for part in folder.checkpoints, folder.trace:
        part.mkdir(exist_ok=True)
    for path in sorted(folder.checkpoints.glob("[0-9]" * 6 + ".zip"), reverse=True):
        if int(path.stem) > number:
            path.unlink()
    for path in folder.trace.glob("[0-9]" * 6 + ".parquet"):
        if int(path.stem) >= number:
            path.unlink()
    for part in folder.path, folder.checkpoints, folder.trace:
        for path in part.glob("_*.partial"):
            path.unlink()
