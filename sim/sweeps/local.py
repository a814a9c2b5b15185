"""Running points on this machine's cores, in joblib's worker processes.

`joblib.Parallel` gives up all its tasks when one worker dies, and cannot tell whose fault it was.
So each worker here is a pool of its own, and its death costs only the point that it was running.
"""

import atexit
import gc
import os
import signal
import threading
import time
from collections import Counter, deque
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.errors import InputError

if TYPE_CHECKING:
    from sim.scenario.catalogue import Catalogue
    from sim.sweeps.design import Point
    from sim.sweeps.folder import SweepFolder
    from sim.sweeps.point import Observer, Outcome

TRIES = 3
_IDLE_SECONDS = 60
_LIBRARIES = ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMBA", "NUMEXPR")
_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in _LIBRARIES}
_ONE_THREAD["VECLIB_MAXIMUM_THREADS"] = "1"

_idle: list[Any] = []
"""Workers that have started, and that the next sweep can use."""


def cores() -> int:
    import joblib

    return int(joblib.cpu_count())


def warm(jobs: int) -> None:
    """Start workers, so that they import their libraries while the grid is being checked."""
    while len(_idle) < jobs:
        _idle.append(_worker())


@atexit.register  # Left to the interpreter's teardown, a pool prints a traceback.
def dismiss() -> None:
    """Stop the idle workers now, without waiting for their imports or their clean-up."""
    while _idle:
        _idle.pop().shutdown(kill_workers=True)


def run_locally(
    folder: "SweepFolder",
    numbers: Sequence[int],
    observe: "Observer",
    plugins: list[Path],
    jobs: int,
) -> Generator["Outcome", None, None]:
    """The points' outcomes, as they finish."""
    from sim.sweeps.point import killed

    waiting, deaths = deque(numbers), Counter[int]()
    running: dict[Future[Outcome], tuple[int, Any]] = {}
    loaded = tuple(plugins), frozenset(folder.design.plugins.values())

    def hand_out() -> None:
        while waiting and len(running) < jobs:
            worker = _idle.pop() if _idle else _worker()
            point = folder.design.point(waiting[0])
            places = folder.inputs(point.inputs).absolute(), folder.scratch.absolute()
            with suppress(BrokenExecutor):  # It died while it was idle.
                running[worker.submit(_run, point, observe, loaded, *places)] = point.number, worker
                waiting.popleft()

    try:
        while waiting or running:
            hand_out()
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                number, worker = running.pop(future)
                if not isinstance(future.exception(), BrokenExecutor):
                    _idle.append(worker)
                    yield future.result()
                    continue
                deaths[number] += 1
                if deaths[number] < TRIES:
                    waiting.appendleft(number)
                else:
                    yield killed(number)
    finally:
        for _, worker in running.values():
            worker.shutdown(kill_workers=True)


def _worker() -> Any:
    from joblib.externals.loky import ProcessPoolExecutor

    # Python would look for modules in the working folder first, where a `signal.py` may lie.
    # The pool's own helper processes take their environment from this one's.
    safe, before = "PYTHONSAFEPATH", os.environ.get("PYTHONSAFEPATH", "")
    os.environ[safe] = "1"
    try:
        start = {"initializer": _begin, "initargs": (os.getpid(),)}
        worker = ProcessPoolExecutor(
            1, timeout=_IDLE_SECONDS, env=_ONE_THREAD | {safe: "1"}, **start
        )
        worker.submit(int)  # A pool starts its process with its first task.
    finally:
        os.environ[safe] = before
    return worker


def _begin(parent: int) -> None:
    """Ctrl-C is the parent's to handle, and a worker does not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
    os.dup2(2, 1)  # Standard output may be for JSON.
    gc.set_threshold(100_000)  # Searching for garbage would make the imports a fifth slower.
    import numba  # noqa: F401

    _catalogue((), frozenset())


@lru_cache(maxsize=1)
def _catalogue(plugins: tuple[Path, ...], hashes: frozenset[str]) -> "Catalogue":
    """With `hashes` among the arguments, an edited plugin is loaded again."""
    from sim.sweeps.plugins import load_afresh, plugin_hashes

    if frozenset(plugin_hashes(plugins).values()) != hashes:
        raise InputError("a plugin was edited during the sweep. Undo that to go on.", "--plugin")
    return load_afresh(plugins)


def _run(
    point: "Point", observe: "Observer", plugins: tuple[Any, Any], inputs: Path, scratch: Path
) -> "Outcome":
    from sim.sweeps.point import run_point

    return run_point(point, observe, _catalogue(*plugins), inputs, scratch)
