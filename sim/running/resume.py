"""Going on from a checkpoint: to finish or mend a run, or to branch from it."""

import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

import numpy as np

from sim.engine.simulation import Simulation
from sim.errors import InputError
from sim.running.checkpoint import Checkpoint, Position
from sim.running.folder import RunFolder
from sim.running.history import History
from sim.running.recording import Progress, Recording
from sim.running.replay import Replay
from sim.trace.reader import read_part


def finish(folder: RunFolder, progress: Progress | None = None) -> None:
    """Go on from the last checkpoint before which nothing is missing."""
    folder.lock()
    try:
        last = _last_sound(folder)
        if last and last.position.finished and _has_results(folder):
            return
        plan, since = folder.plan(), None
        if last and last.number:
            history = History(folder, last)
            since = _verified(history, last, last.number - 1)
        folder.drop_after(last.number if last and since else -1)
        Recording(plan, folder, progress, since).complete()
    finally:
        folder.unlock()


def fork(history: History, time: int) -> tuple[Simulation, Position] | None:
    """Where a branch at this time sets out.

    That is the last checkpoint before it: one at that very time must take in new interventions.
    """
    first = history.stretch_at(max(time - 1, 0)).first
    since = _verified(history, first, first.number)
    return since if time else None


def copy_past(source: RunFolder, branch: RunFolder, position: Position) -> None:
    """The checkpoints and the trace up to a position."""
    files = {path for n in range(position.number + 1) for path in source.checkpoint(n).files()}
    for path in [*filter(Path.exists, map(source.part, range(position.number))), *sorted(files)]:
        shutil.copyfile(path, branch.path / path.relative_to(source.path))


def _verified(history: History, start: Checkpoint, stretch: int) -> tuple[Simulation, Position]:
    """Changed code would splice two different runs together, so a stretch is replayed first."""
    replay = Replay(history, checked := history.stretch(stretch))
    replay.verify(checked)
    if start.circuit.restorable:
        return start.restore(), start.position
    if start.number == stretch:
        replay.enter(checked)
    return replay.simulation, start.position


def _last_sound(folder: RunFolder) -> Checkpoint | None:
    for path in folder.shared_arrays():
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
