"""Finishing a stopped run from Python."""

from collections.abc import Iterable
from pathlib import Path

from sim.api.run import Run, open_run
from sim.running.recording import Progress
from sim.running.resume import finish


def resume(
    path: str | Path,
    *,
    plugins: Iterable[str | Path] = (),
    progress: Progress | None = None,
    report: bool = True,
) -> Run:
    """Finish the run in a folder, with the fingerprint, tables and trace of an unbroken run.

    A run that is already whole is not simulated again.
    """
    run = open_run(path, plugins=plugins)
    finish(run.folder, progress)
    if report:
        run.try_report()
    return run
