"""Going on from a checkpoint: to finish or mend a run, or to branch from it."""

import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

import numpy as np

from sim.engine.plain import copied
from sim.errors import InputError
from sim.running.checkpoint import Checkpoint
from sim.running.folder import RunFolder
from sim.running.history import History, Stretch
from sim.running.recording import Progress, Recording, Start
from sim.running.replay import Replay
from sim.trace.events import between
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
            since = _verified(history, last, history.stretch(last.number - 1))
        folder.drop_after(last.number if last and since else -1)
        Recording(plan, folder, progress, since).complete()
    finally:
        folder.unlock()


def fork(history: History, time: int) -> Start | None:
    """Where a branch at this time sets out; None for the start of the plan.

    That is just before it, since a checkpoint at that very time must take in new interventions.
    """
    stretch = history.stretch_at(before := max(time - 1, 0))
    first, receipt = stretch.first, stretch.last.receipt
    stored = read_part(stretch.part, receipt.rows)
    if not time or stored is None or first.outdated or not first.circuit.restorable:
        start = _verified(history, first, stretch)
        return start if time else None
    # One pass both reaches the moment and verifies it.
    replay = Replay(history, stretch)
    replay.skip(before)
    simulation, opening = (
        first.simulation(before, copied(replay.simulation.save())),
        replay.opening[:],
    )
    simulation.log.records += replay.simulation.log.records
    replay.verify(stretch)
    tables = filter(len, (between(table, 0, before) for table in stored))
    return Start(simulation, first.position, receipt.before(before), opening, tables)


def copy_past(source: RunFolder, branch: RunFolder, number: int) -> None:
    """The checkpoints up to this one, and the trace before it."""
    files = [*filter(Path.exists, map(source.part, range(number))), *source.shared_arrays()]
    for path in *files, *(source.checkpoint(each).path for each in range(number + 1)):
        shutil.copyfile(path, branch.path / path.relative_to(source.path))


def _verified(history: History, checkpoint: Checkpoint, stretch: Stretch) -> Start:
    """Changed code would splice two different runs together, so a stretch is replayed first."""
    replay = Replay(history, stretch)
    replay.verify(stretch)
    if checkpoint.circuit.restorable:
        return Start(checkpoint.restore(), checkpoint.position)
    if checkpoint is stretch.first:
        replay.enter(stretch)
    return Start(replay.simulation, checkpoint.position)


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
