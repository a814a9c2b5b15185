"""`run.json`: what marks a folder as a run's, and what was known before the first instant."""

import hashlib
import os
import platform
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import sim.files
from sim.errors import InputError
from sim.scenario.catalogue import Catalogue
from sim.scenario.plan import Plan

FORMAT = 2
SWEEP_MANIFEST = "sweep.json"
_KINDS = {"scenario": str, "model": str, "plugins": list, "data_hashes": dict}


def describe(plan: Plan, scenario: bytes, inputs: Mapping[str, bytes]) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "scenario": plan.parsed.name,
        "wiring": plan.parsed.wiring.name,
        "model": plan.parsed.model.name,
        "plugins": [plugin.name for plugin in plan.parsed.catalogue.plugins],
        "plugin_hashes": _plugin_hashes(plan.parsed.catalogue),
        "versions": versions(),
        "hardware": machine(),
        "scenario_hash": digest(scenario),
        "data_hashes": {name: digest(data) for name, data in inputs.items()},
        "set": list(plan.parsed.overrides),
        "offsets": plan.offsets,
        "notes": plan.notes,
    }


def read_manifest(folder: Path) -> dict[str, Any]:
    """Refuses what is not a run folder, or is one of a newer format."""
    if not folder.exists():
        raise InputError("there is no such run folder. Check the path.", file=str(folder))
    manifest = sim.files.read_manifest(folder / "run.json", FORMAT)
    if all(isinstance(manifest.get(key), kind) for key, kind in _KINDS.items()):
        return manifest
    problem = "this is not a run folder: its run.json is missing or damaged. Check the path."
    if holds_sweep(folder):
        problem = "it holds a sweep, not one run. `neurosvm sweep DIR --point N` makes a run of it."
    raise InputError(problem, file=str(folder))


def holds_sweep(folder: str | Path) -> bool:
    """Unlike `Path.is_file`, this does not raise on a name that is too long."""
    return os.path.isfile(Path(folder, SWEEP_MANIFEST))  # noqa: PTH113


def versions() -> dict[str, str]:
    """Of all that a fingerprint may depend on."""
    from importlib.metadata import version

    packages = "neurosvm", "simpy", "numpy", "numba", "networkx", "scikit-learn"
    return {"python": platform.python_version()} | {name: version(name) for name in packages}


@cache
def machine() -> dict[str, str]:
    """What decides how arithmetic is rounded, apart from the `versions`."""
    import numpy as np
    from threadpoolctl import threadpool_info

    # Other packages bring a BLAS of their own, which is there or not as they have been imported.
    pools = [pool for pool in threadpool_info() if pool["user_api"] == "blas"]
    blas = [pool for pool in pools if "numpy" in pool["filepath"]] or pools
    exp = np.lib.introspect.opt_func_info("^exp$", "float64")["exp"]["dd"]["current"]
    return {
        "system": f"{platform.system()} {''.join(platform.libc_ver())}".strip(),
        "CPU": f"{platform.machine()} {exp}",
        "BLAS": " ".join(f"{b['internal_api']} {b.get('architecture', '')}" for b in blas[:1]),
    }


def why_different(manifest: Mapping[str, Any], catalogue: Catalogue) -> str:
    """What has changed since a run whose replay differs, and what to do."""

    def changed(key: str, now: Mapping[str, str]) -> dict[str, str]:
        then = manifest.get(key, {}).items()
        return {k: f"{k} {was} (here {now[k]})" for k, was in then if now.get(k, was) != was}

    causes, software = [], changed("versions", versions())
    if plugins := changed("plugin_hashes", _plugin_hashes(catalogue)):
        causes.append(f"The plugin {' and '.join(plugins)} has changed since the run.")
    if software:
        causes.append(f"The run was made with {', '.join(software.values())}.")
    if hardware := changed("hardware", machine()):
        other = ", ".join(hardware.values())
        causes.append(f"The run was made on a machine that may round otherwise: {other}.")
    elif "hardware" not in manifest:
        causes.append("Another kind of CPU may round otherwise; the run did not note its own.")
    if not causes:
        causes.append("Versions, machine and plugins are the run's, so other code has changed.")
    how = f"with neurosvm {manifest['versions']['neurosvm']}" if "neurosvm" in software else ""
    how = how or "as it was made"
    return f"{' '.join(causes)} Replay it {how}, or run its scenario.toml again."


def _plugin_hashes(catalogue: Catalogue) -> dict[str, str]:
    return {path.name: digest(path.read_bytes()) for path in catalogue.plugins if path.is_file()}


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
