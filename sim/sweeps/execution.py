"""Running the points of a sweep folder that have not finished."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from typing import Any

from sim.errors import InputError
from sim.running.manifest import versions
from sim.scenario.catalogue import Catalogue
from sim.sweeps import cluster, local
from sim.sweeps.folder import SweepFolder
from sim.sweeps.plugins import plugin_hashes
from sim.sweeps.point import Observer, Outcome

Progress = Callable[[int, int], None]
"""Told how many points have finished, and how many there are."""


@dataclass(frozen=True)
class Workers:
    """This many local processes, or a Dask client."""

    jobs: int
    client: Any = None


@contextmanager
def open_workers(jobs: int | None, scheduler: str | None, points: int) -> Iterator[Workers]:
    """By default, a worker for each core."""
    if jobs is not None and (type(jobs) is not int or not 1 <= jobs <= 1024):
        problem = f"{jobs} will not do. Give from 1 to 1024, or leave it out to use every core."
        raise InputError(problem, "--jobs")
    if scheduler is None:
        jobs = min(jobs or local.cores(), points)
        local.warm(jobs)
        yield Workers(jobs)
    elif jobs is not None:
        raise InputError("a cluster has its own workers. Leave out --jobs.", "--scheduler")
    else:
        with cluster.connect(scheduler) as client:
            yield Workers(0, client)


def unfinished(folder: SweepFolder) -> list[int]:
    done = {number for number, outcome in folder.outcomes().items() if not outcome.accident}
    return [number for number in folder.design.numbers if number not in done]


def run_sweep(
    folder: SweepFolder,
    catalogue: Catalogue,
    workers: Workers,
    observe: Observer,
    progress: Progress | None = None,
) -> None:
    """Each outcome is on disk before the next is taken, so an interruption loses none."""
    design = folder.design
    with folder.held(), ExitStack() as stack:
        numbers = []
        for number in unfinished(folder):
            if error := design.place(number)[0].error:
                folder.record(Outcome(number, error=error))
            else:
                numbers.append(number)
        if not numbers:
            return
        _check_unchanged(folder, catalogue)
        for outdated in "summary.json", "report.html":
            (folder.path / outdated).unlink(missing_ok=True)
        if workers.client:
            outcomes = cluster.run_on_cluster(
                folder, numbers, observe, catalogue.plugins, workers.client
            )
        else:
            outcomes = local.run_locally(folder, numbers, observe, catalogue.plugins, workers.jobs)
        total, show = len(design.numbers), progress or (lambda done, total: None)
        show(total - len(numbers), total)
        stack.enter_context(closing(outcomes))
        for done, outcome in enumerate(outcomes, total - len(numbers) + 1):
            folder.record(outcome)
            show(done, total)


def check_plugins(folder: SweepFolder, catalogue: Catalogue) -> None:
    """A folder never brings code to run: the user names the same plugins again."""
    if plugin_hashes(catalogue.plugins) != folder.design.plugins:
        names = ", ".join(folder.design.plugins)
        problem = f"it was begun with {names or 'no plugin'}, and needs just that, unchanged."
        raise InputError(f"{problem} Check --plugin.", file=str(folder.path))


def _check_unchanged(folder: SweepFolder, catalogue: Catalogue) -> None:
    check_plugins(folder, catalogue)
    for name, now in versions().items():
        if (then := folder.design.versions.get(name)) != now:
            problem = f"it was begun with {name} {then}, and this is {now}."
            raise InputError(f"{problem} Run the sweep afresh.", file=str(folder.path))
    for name in {inputs.folder for inputs in folder.design.inputs}:
        folder.files(name)
