"""The run folder: where its parts lie, how it is begun, and how it is recognised."""

import hashlib
import json
import platform
import shlex
import shutil
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import tomli_w

from sim.errors import InputError
from sim.study.catalogue import Catalogue
from sim.study.checkpoint import Checkpoint
from sim.study.files import write_json, write_whole
from sim.study.freeze import freeze
from sim.study.plan import Plan

FORMAT = 1


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @classmethod
    def create(cls, path: Path, plan: Plan, overwrite: bool = False) -> "RunFolder":
        """Begin a folder with all that is needed to run the plan again."""
        # Read first: the inputs may lie in the very folder that is being replaced.
        files = plan.build.files.items()
        inputs = {name: f.read_bytes() if isinstance(f, Path) else f for name, f in files}
        scenario = tomli_w.dumps(freeze(plan)).encode()
        folder = cls(path)
        if folder.check_free(overwrite):
            folder._clear()
        try:
            for part in folder.trace, folder.checkpoints:
                part.mkdir(parents=True)
        except OSError as error:
            problem = f"the run folder cannot be made: {error.strerror}. Choose another --out."
            raise InputError(problem, file=str(path)) from None
        packages = "neurosvm", "simpy", "numpy", "numba", "networkx", "scikit-learn"
        manifest = {
            "format": FORMAT,
            "scenario": plan.written.name,
            "wiring": plan.written.wiring.name,
            "model": plan.written.model.name,
            "plugins": [plugin.name for plugin in plan.written.catalogue.plugins],
            "versions": {"python": platform.python_version()} | {p: version(p) for p in packages},
            "data_hashes": {
                name: hashlib.sha256(data).hexdigest() for name, data in inputs.items()
            },
            "offsets": plan.offsets,
            "notes": plan.notes,
        }
        write_json(path / "run.json", manifest)
        for name, content in inputs.items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            write_whole(path / name, content)
        write_whole(folder.scenario, scenario)
        return folder

    @classmethod
    def open(cls, path: Path) -> "RunFolder":
        """A folder that is a run's, in a format that this version reads."""
        folder = cls(path)
        found = folder.manifest()["format"]
        if found > FORMAT:
            problem = f"it has format {found}, and this neurosvm reads up to {FORMAT}. Upgrade."
            raise InputError(problem, file=str(path))
        return folder

    @property
    def scenario(self) -> Path:
        return self.path / "scenario.toml"

    @property
    def trace(self) -> Path:
        return self.path / "trace"

    @property
    def checkpoints(self) -> Path:
        return self.path / "checkpoints"

    def manifest(self) -> dict[str, Any]:
        """What was known before the first instant."""
        try:
            manifest: dict[str, Any] = json.loads((self.path / "run.json").read_bytes())
            if isinstance(manifest["format"], int) and "neurosvm" in manifest["versions"]:
                return manifest
        except (OSError, ValueError, KeyError, TypeError):
            pass
        problem = "this is not a run folder: its run.json is missing or damaged. Check the path."
        raise InputError(problem, file=str(self.path))

    def checkpoint(self, number: int) -> Checkpoint:
        return Checkpoint(self.checkpoints, number)

    def last_checkpoint(self) -> Checkpoint | None:
        numbers = [int(path.stem) for path in self.checkpoints.glob("[0-9]" * 6 + ".zip")]
        return self.checkpoint(max(numbers)) if numbers else None

    def check_plugins(self, catalogue: Catalogue, boxes: Mapping[str, Mapping[str, Any]]) -> None:
        """Name the plugins that define these boxes, if they are not loaded. None is run unasked."""
        missing = sorted({box["type"] for box in boxes.values()} - catalogue.boxes.keys())
        given = {plugin.name for plugin in catalogue.plugins}
        plugins = [name for name in self.manifest()["plugins"] if name not in given]
        if plugins and (missing or not given):
            options = " ".join(f"--plugin {shlex.quote(name)}" for name in plugins)
            problem = f"the run was made with a plugin that is not loaded. Add {options}."
            raise InputError(problem, file=str(self.path))
        if missing:
            problem = f"it needs the box type {missing[0]}. Load the plugin or package that has it."
            raise InputError(problem, file=str(self.path))

    def check_free(self, overwrite: bool) -> bool:
        """Refuse a path that holds anything, unless it is a run and that may be overwritten."""
        if not self.path.exists() or (self.path.is_dir() and not any(self.path.iterdir())):
            return False
        try:
            self.manifest()
        except InputError:
            problem = "it exists and is not a run folder. Choose another --out."
            raise InputError(problem, file=str(self.path)) from None
        if not overwrite:
            problem = "it holds a run already. Choose another --out, or replace it with --force."
            raise InputError(problem, file=str(self.path))
        return True

    def _clear(self) -> None:
        """Delete what a run wrote, and nothing that the user has put beside it."""
        names = ["scenario.toml", "summary.json", "report.html", "error.txt"]
        names += self.manifest().get("data_hashes", {})
        summary = self.path / "summary.json"
        if summary.is_file():
            names += [f"{table}.csv" for table in json.loads(summary.read_bytes())["tables"]]
        for path in (self.path / name for name in names):
            if path.resolve().is_relative_to(self.path.resolve()):
                path.unlink(missing_ok=True)
        for part in self.trace, self.checkpoints:
            shutil.rmtree(part, ignore_errors=True)


def unused_path(path: Path, taken: Collection[Path] = (), on_disk: bool = True) -> Path:
    """The first of `path`, `path-2`, `path-3` and so on that is neither taken nor on disk."""
    number, free = 1, path
    while free in taken or (on_disk and free.exists()):
        number += 1
        free = path.with_name(f"{path.name}-{number}")
    return free
