"""Vega: the script that draws a page's charts, and the converter that draws them for a file.

The converter, vl-convert, ends its process when it fails. So it is given a process of its own.
"""

import atexit
import pickle
import subprocess
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from sim.cache import disk_cached
from sim.errors import NeurosvmError

_EXPORTS = "window.vegaEmbed=vegaEmbed; window.vega=vega; window.vegaLite=vegaLite;"
"""Given a snippet, the bundler starts no JavaScript engine, which would reserve 64 GB."""
_SERVER = """
import os, pickle, sys, vl_convert
answers = os.fdopen(os.dup(1), "wb")
os.dup2(2, 1)
while True:
    name, arguments, options = pickle.load(sys.stdin.buffer)
    try:
        answer = getattr(vl_convert, name)(*arguments, **options)
    except Exception as error:
        answer = error
    pickle.dump(answer, answers)
    answers.flush()
"""
_one_at_a_time = threading.Lock()


@cache
def fetch() -> Future[str]:
    """The script, under its licences. The first call begins to get it, which can take seconds."""
    return ThreadPoolExecutor(1).submit(_script)


def _script() -> str:
    licences = Path(__file__).with_name("vega-licences.txt").read_text(encoding="utf-8")
    code = disk_cached("vl-convert-python", "vega", lambda: convert("javascript_bundle", _EXPORTS))
    return f"/*!\n{licences}*/\n{code}"


def convert(function: str, *arguments: Any, **options: Any) -> Any:
    """What this function of vl-convert returns."""
    with _one_at_a_time:
        try:
            process = _converter()
            process.stdin.write(pickle.dumps((function, arguments, options)))
            process.stdin.flush()
            answer = pickle.load(process.stdout)
        except BaseException as error:
            _stop()
            if isinstance(error, EOFError | BrokenPipeError | pickle.UnpicklingError):
                raise NeurosvmError(_why_it_ended()) from None
            raise
    if isinstance(answer, Exception):
        raise answer
    return answer


@cache
def _converter() -> Any:
    pipe, command = subprocess.PIPE, [sys.executable, "-P", "-c", _SERVER]
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)


@atexit.register
def _stop() -> None:
    if _converter.cache_info().currsize:
        with suppress(OSError), _converter() as process:
            process.kill()
        _converter.cache_clear()


def _why_it_ended() -> str:
    problem = "vl-convert, which draws the charts, ended without an answer."
    if sys.platform != "win32":
        import resource

        if (limit := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
            return (
                f"{problem} It reserves about 70 GB of addresses, though it uses little memory, "
                f"and `ulimit -v` allows {limit / 1e9:.1f} GB. Draw it without that limit."
            )
    return problem
