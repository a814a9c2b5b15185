"""An error in a box, told by the box, the time and the line of the box's own code."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sim.engine.agenda import Agenda
from sim.engine.time import format_duration
from sim.errors import BoxError

_LIBRARIES = {"sim", "simpy", "numpy", "numba", "scipy", *sys.stdlib_module_names}


@contextmanager
def blaming(box: str, agenda: Agenda) -> Iterator[None]:
    """Turn any error into a `BoxError`."""
    try:
        yield
    except Exception as error:
        agenda.limit = agenda.now  # No later instant may begin before SimPy raises it.
        problem = f"{type(error).__name__}: {error}{_where(error)}"
        if "read-only" in str(error) or "readonly" in str(error):
            problem += ". What a box receives is shared with others: change a copy."
        raise BoxError(f"{box} failed at {format_duration(agenda.now)}: {problem}") from error


def _where(error: BaseException) -> str:
    """The last line outside the libraries. SimPy hands a process's parent a copy of its error."""
    while error.__cause__ and repr(error.__cause__) == repr(error):
        error = error.__cause__
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        file, module = Path(frame.f_code.co_filename), frame.f_globals.get("__name__", "")
        if module.partition(".")[0] not in _LIBRARIES and file.name != "<string>":
            return f" ({file.name}, line {line})"
    return ""
