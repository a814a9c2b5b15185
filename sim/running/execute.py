"""One run from start to finish."""

from contextlib import suppress

from sim.errors import NeurosvmError
from sim.running.checkpoint import Checkpoint
from sim.running.folder import RunFolder
from sim.running.results import write_results
from sim.running.runner import Progress, Runner
from sim.scenario.plan import Plan


def execute(
    plan: Plan, folder: RunFolder, progress: Progress | None = None, since: Checkpoint | None = None
) -> None:
    """Simulate and summarise. A run that fails leaves its error beside its settings."""
    error_file = folder.path / "error.txt"
    with folder.writing():
        error_file.unlink(missing_ok=True)
        try:
            write_results(plan, folder, Runner(plan, folder, progress, since).run())
        except (NeurosvmError, OSError) as error:
            with suppress(OSError):
                error_file.write_text(f"{error}\n", encoding="utf-8")
            raise
