"""Running one point, in whichever process has been handed it."""

import json
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sim.errors import NeurosvmError
from sim.running.folder import RunFolder
from sim.running.recording import Recording
from sim.scenario.catalogue import Catalogue
from sim.scenario.plan import Plan, prepare
from sim.sweeps.design import Point

_UNTRACED = {"trace": {"first": "0ms", "samples": 20}}
"""The samples are for curves through a phase."""
_KEPT_LISTS = ("warnings", "expectations")


@dataclass(frozen=True)
class Outcome:
    """What is kept of a point: its summary, or its error."""

    number: int
    summary: dict[str, Any] = field(default_factory=dict)
    error: str = ""
    accident: bool = False
    """Whether the machine may be to blame, so that a resumed sweep tries again."""
    curves: dict[str, dict[str, Any]] = field(default_factory=dict)
    reaction_times: list[list[Any]] = field(default_factory=list)


Observer = Callable[[RunFolder, Plan], dict[str, Any]]
"""Gives an outcome's curves and reaction times, while the point's folder still exists."""


def run_point(
    point: Point, observe: Observer, catalogue: Catalogue, inputs: Path, scratch: Path | None = None
) -> Outcome:
    """Simulate without a trace, in a folder that is deleted afterwards."""
    try:
        plan = prepare(point.parsed(catalogue, inputs, _UNTRACED))
        plan.build.files.clear()  # The sweep has its own copy.
        with tempfile.TemporaryDirectory(prefix="neurosvm-", dir=scratch) as path:
            folder = RunFolder.create(Path(path), plan)
            Recording(plan, folder).complete()
            summary = json.loads((folder.path / "summary.json").read_bytes())
            try:
                observed = observe(folder, plan)
            except Exception as error:
                observed = {}
                summary["warnings"].append(f"It has no curves: {type(error).__name__}: {error}")
    except NeurosvmError as error:
        message = str(error).removeprefix("the scenario (--set): ").removeprefix("the scenario: ")
        return Outcome(point.number, error=message)
    except Exception as error:  # Whatever one point meets, the rest go on.
        accident = isinstance(error, OSError | MemoryError)
        return Outcome(point.number, error=f"{type(error).__name__}: {error}", accident=accident)
    small = {k: v for k, v in summary.items() if not isinstance(v, list) or k in _KEPT_LISTS}
    return Outcome(point.number, small, **observed)


def killed(number: int) -> Outcome:
    problem = "the worker died each time that it ran this point. It may need more memory."
    return Outcome(number, error=problem, accident=True)
