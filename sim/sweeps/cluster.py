"""Running points on a Dask cluster, whose workers need share no folder with this machine."""

import sys
import tempfile
import threading
import warnings
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from sim.errors import InputError, NeurosvmError
from sim.running.manifest import versions
from sim.scenario.catalogue import Catalogue
from sim.sweeps.design import Point
from sim.sweeps.folder import SweepFolder, unpack
from sim.sweeps.plugins import load_afresh, plugin_files
from sim.sweeps.point import Observer, Outcome, killed, run_point

CONNECT_SECONDS = 10
_AHEAD = 1_000
"""The most points that the scheduler holds at a time."""
_loading = threading.Lock()

Plugins = tuple[tuple[tuple[str, bytes], ...], ...]
"""For each plugin, its own file and then its helpers, by name."""


@contextmanager
def connect(address: str) -> Iterator[Any]:
    """A client of the scheduler at this address."""
    try:
        from distributed import Client
    except ImportError:
        problem = "a cluster needs Dask. Install it with: pip install 'neurosvm[dask]'"
        raise InputError(problem, "--scheduler") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        problem = f'no Dask scheduler answers at "{address}" ({error}).'
        raise InputError(f"{problem} Write it like tcp://HOST:8786.", "--scheduler") from None
    with client:
        yield client


def run_on_cluster(
    folder: SweepFolder, numbers: Sequence[int], observe: Observer, plugins: list[Path], client: Any
) -> Generator[Outcome, None, None]:
    """The points' outcomes, as they finish. Dask gives a dead worker's points to another."""
    from distributed import KilledWorker, as_completed

    design, waiting = folder.design, iter(numbers)
    code = tuple(tuple(plugin_files(plugin).items()) for plugin in plugins)
    common = _send(client, (code, design.versions, observe))
    parcels: dict[str, Any] = {}
    running: dict[Any, int] = {}
    finished = as_completed(loop=client.loop)

    def hand_out(count: int) -> None:
        for point in map(design.point, islice(waiting, count)):
            if point.inputs not in parcels:
                parcels[point.inputs] = _send(client, folder.files(point.inputs))
            task = point, parcels[point.inputs], common
            running[future := client.submit(_run, *task, pure=False)] = point.number
            finished.add(future)

    try:
        hand_out(_AHEAD)
        for future in finished:
            number = running.pop(future)
            try:
                outcome = future.result()
            except KilledWorker:
                outcome = killed(number)
            yield outcome
            hand_out(1)
    except (CancelledError, OSError, RuntimeError, ImportError) as error:
        raise NeurosvmError(
            f"The cluster failed: {type(error).__name__}: {error}\nIts scheduler and workers must "
            "be up, with this machine's versions of neurosvm and its libraries. Finished points "
            f"are kept in {folder.path}; give the same command again to go on."
        ) from None


class _Parcel:
    """Content that Dask passes on without looking inside for keys and tasks."""

    def __init__(self, content: Any) -> None:
        self.content = content


def _send(client: Any, files: Any) -> Any:
    """Files go as a task's result. Scattered data would be lost with the worker that has it."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        return client.submit(getattr, _Parcel(files), "content", pure=False)


def _run(
    point: Point, files: dict[str, bytes], common: tuple[Plugins, dict[str, str], Observer]
) -> Outcome:
    from threadpoolctl import threadpool_limits

    plugins, wanted, observe = common
    for name, found in versions().items():
        if found != (ours := wanted.get(name)):
            raise RuntimeError(f"a worker has {name} {found}, and this machine {ours}.")
    with _loading:
        catalogue, _ = _catalogue(plugins)
    with tempfile.TemporaryDirectory(prefix="neurosvm-") as inputs, threadpool_limits(1):
        unpack(files, Path(inputs))
        return run_point(point, observe, catalogue, Path(inputs))


@lru_cache(maxsize=1)
def _catalogue(plugins: Plugins) -> tuple[Catalogue, object]:
    """The plugins' folder is returned too, since it lasts as long as it is held."""
    folder = tempfile.TemporaryDirectory(prefix="neurosvm-")
    paths = []
    for place, files in enumerate(plugins):
        unpack(dict(files), home := Path(folder.name, str(place)))
        paths.append(home / files[0][0])
        sys.path.append(str(home))
    return load_afresh(paths), folder
