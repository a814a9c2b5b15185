"""`run.json`: what marks a folder as a run's, and what was known before the first instant."""

import hashlib
import json
import os
import platform
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sim.errors import InputError
from sim.scenario.plan import Plan

FORMAT = 1
SWEEP_MANIFEST = "sweep.json"
_KINDS = {"scenario": str, "model": str, "plugins": list, "data_hashes": dict}


def describe(plan: Plan, scenario: bytes, inputs: Mapping[str, bytes]) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "scenario": plan.parsed.name,
        "wiring": plan.parsed.wiring.name,
        "model": plan.parsed.model.name,
        "plugins": [plugin.name for plugin in plan.parsed.catalogue.plugins],
        "versions": versions(),
        "scenario_hash": digest(scenario),
        "data_hashes": {name: digest(data) for name, data in inputs.items()},
        "offsets": plan.offsets,
        "notes": plan.notes,
    }


def read_manifest(folder: Path) -> dict[str, Any]:
    """Refuses what is not a run folder, or is one of a newer format."""
    if not folder.exists():
        raise InputError("there is no such run folder. Check the path.", file=str(folder))
    try:
        manifest: dict[str, Any] = json.loads((folder / "run.json").read_bytes())
        found = manifest["format"]
        newer = found > FORMAT
        if not newer and all(isinstance(manifest[key], kind) for key, kind in _KINDS.items()):
            return manifest
    except (OSError, ValueError, KeyError, TypeError):
        newer = False
    problem = "this is not a run folder: its run.json is missing or damaged. Check the path."
    if holds_sweep(folder):
        problem = "it holds a sweep, not one run. `neurosvm sweep DIR --point N` makes a run of it."
    if newer:
        problem = f"it has format {found}, and this neurosvm reads up to {FORMAT}. Upgrade it."
    raise InputError(problem, file=str(folder))


def holds_sweep(folder: str | Path) -> bool:
    """Unlike `Path.is_file`, this does not raise on a name that is too long."""
    return os.path.isfile(Path(folder, SWEEP_MANIFEST))  # noqa: PTH113


def versions() -> dict[str, str]:
    """Of all that a fingerprint may depend on."""
    from importlib.metadata import version

    packages = "neurosvm", "simpy", "numpy", "numba", "networkx", "scikit-learn"
    return {"python": platform.python_version()} | {name: version(name) for name in packages}


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
