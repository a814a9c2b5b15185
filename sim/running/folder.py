"""The run folder: where its parts lie, how it is begun, and how it is recognised."""

import json
import shlex
import shutil
import tomllib
import uuid
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomli_w

from sim.engine.time import format_duration
from sim.errors import InputError, suggest
from sim.files import acquire, remove, write_atomically, write_json
from sim.running.checkpoint import Checkpoint
from sim.running.manifest import FORMAT, describe, digest, read_manifest
from sim.scenario.catalogue import Catalogue
from sim.scenario.freeze import freeze
from sim.scenario.model import Model, Stored
from sim.scenario.plan import Plan, prepare
from sim.scenario.reading import read_scenario

LOCK = ".neurosvm-lock"
EXPORTED = {"perfetto": "events.pftrace", "nwb": "spikes.nwb"}
"""Where in the folder exports go unless told otherwise."""


@dataclass(eq=False)
class RunFolder:
    path: Path
    catalogue: Catalogue = field(default_factory=Catalogue)
    _lock: Any = field(default=None, init=False, repr=False)

    @classmethod
    def create(cls, path: Path, plan: Plan, overwrite: bool = False) -> "RunFolder":
        """Begin a folder with all that is needed to run the plan. It is left locked."""
        # Read first: the inputs may lie in the very folder that is being replaced.
        files = plan.build.files.items()
        inputs = {name: f.read_bytes() if isinstance(f, Path) else f for name, f in files}
        scenario = tomli_w.dumps(freeze(plan)).encode()
        manifest = describe(plan, scenario, inputs)
        inputs["scenario.toml"] = scenario
        return cls._begin(path, plan.parsed.catalogue, inputs, manifest, overwrite)

    def branch(self, path: Path, time: int, overwrite: bool = False) -> "RunFolder":
        """Begin another folder with the same scenario and data."""
        if path.exists() and path.samefile(self.path):
            raise InputError("a branch never replaces its run. Choose another folder.", "out")
        manifest = self.manifest()
        names = "scenario.toml", *manifest["data_hashes"]
        inputs = {name: (self.path / name).read_bytes() for name in names}
        manifest["branch"] = {"of": self.path.resolve().name, "at": format_duration(time)}
        return self._begin(path, self.catalogue, inputs, manifest, overwrite)

    @classmethod
    def _begin(
        cls,
        path: Path,
        catalogue: Catalogue,
        inputs: Mapping[str, bytes],
        manifest: dict[str, Any],
        overwrite: bool,
    ) -> "RunFolder":
        folder = cls(path, catalogue)
        folder.check_free(overwrite)
        if path.exists():
            folder.lock()
            folder._clear(keep=inputs)
            folder._fill(inputs, manifest)
            return folder
        # A new folder appears whole, so that it can be resumed however early it is stopped.
        draft = cls(path.with_name(f".{uuid.uuid4().hex[:12]}.partial"))
        try:
            draft._fill(inputs, manifest)
            draft.path.rename(path)
        except OSError as error:
            shutil.rmtree(draft.path, ignore_errors=True)
            problem = f"the run folder cannot be made: {error.strerror}. Choose another --out."
            raise InputError(problem, file=str(path)) from None
        folder.lock()
        return folder

    @classmethod
    def open(cls, path: Path, catalogue: Catalogue) -> "RunFolder":
        """A folder that is a run's, in a format that this version reads."""
        read_manifest(path)
        return cls(path, catalogue)

    def lock(self) -> None:
        """Keep other writers out until `unlock`."""
        busy = "another process is writing this run, or a paused simulator. Stop or close it."
        self._lock = self._lock or acquire(self.path / LOCK, busy)

    def unlock(self) -> None:
        if self._lock:
            self._lock.release()
        self._lock = None

    def amend(self, interventions: list[dict[str, Any]]) -> None:
        """Write these into the scenario, in place of those that it has."""
        table = tomllib.loads(self.scenario.read_text(encoding="utf-8"))
        table.pop("intervention", None)
        last = {key: table.pop(key) for key in ("wiring", "derived") if key in table}
        scenario = tomli_w.dumps(table | {"intervention": interventions} | last).encode()
        manifest = self.manifest() | {"scenario_hash": digest(scenario)}
        write_atomically(self.scenario, scenario)
        write_json(self.path / "run.json", manifest)

    def drop_after(self, number: int) -> None:
        """Delete what the run wrote after this checkpoint, the latest first."""
        written = [self.path / "summary.json", self.path / "error.txt"]
        written += [path for path in _numbered(self.checkpoints, "zip") if int(path.stem) > number]
        written += [path for path in _numbered(self.trace, "parquet") if int(path.stem) >= number]
        written += self.shared_arrays() if number < 0 else []
        for part in self.path, self.checkpoints, self.trace:
            part.mkdir(exist_ok=True)
            written += part.glob("_*.partial")
        for path in written:
            path.unlink(missing_ok=True)

    def shared_arrays(self) -> list[Path]:
        return list(self.checkpoints.glob("[0-9a-f]" * 24 + ".npy"))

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
        return read_manifest(self.path)

    def summary(self) -> dict[str, Any]:
        """What the run came to."""
        with suppress(OSError, ValueError, KeyError, TypeError):
            summary: dict[str, Any] = json.loads((self.path / "summary.json").read_bytes())
            if list(summary["table_hashes"]) == summary["tables"]:
                return summary
        problem = "the run has no whole summary.json. Finish it with `neurosvm resume`."
        raise InputError(problem, file=str(self.path))

    def table(self, name: str) -> Path:
        """One of the CSV files, as the run wrote it."""
        hashes = self.summary()["table_hashes"]
        if name not in hashes:
            raise InputError(f'there is no table "{name}". {suggest(name, hashes)}')
        return self._unchanged(f"{name}.csv", hashes[name], "`neurosvm resume` makes it again.")

    def plan(self) -> Plan:
        """What was run, rebuilt from the folder's scenario and data."""
        manifest = self.manifest()
        hashes = {"scenario.toml": manifest.get("scenario_hash"), **manifest["data_hashes"]}
        for name, expected in hashes.items():
            self._unchanged(name, expected, "Put it back, or run afresh.")
        self.check_plugins({})
        wiring = None
        if manifest["format"] < FORMAT:
            wiring = tomllib.loads(self.scenario.read_text(encoding="utf-8"))["wiring"]
            self.catalogue.models.get(manifest["model"], Model)().migrate(Stored(wiring))
        return prepare(read_scenario(self.scenario, self.catalogue, wiring))

    def part(self, number: int) -> Path:
        """The trace's file for the time from this checkpoint to the next."""
        return self.trace / f"{number:06}.parquet"

    def checkpoint(self, number: int) -> Checkpoint:
        return Checkpoint(self.checkpoints, number, self.catalogue)

    def last_checkpoint(self) -> Checkpoint | None:
        found = _numbered(self.checkpoints, "zip")
        return self.checkpoint(int(found[0].stem)) if found else None

    def check_plugins(self, boxes: Mapping[str, Mapping[str, Any]]) -> None:
        """Name the plugins that define these boxes, if they are not loaded. None is run unasked."""
        missing = sorted({box["type"] for box in boxes.values()} - self.catalogue.boxes.keys())
        given = {plugin.name for plugin in self.catalogue.plugins}
        plugins = [name for name in self.manifest()["plugins"] if name not in given]
        if plugins and (missing or not given):
            options = " ".join(f"--plugin {shlex.quote(name)}" for name in plugins)
            problem = f"the run was made with a plugin that is not loaded. Add {options}."
            raise InputError(problem, file=str(self.path))
        if missing:
            problem = f"it needs the box type {missing[0]}. Load the plugin or package that has it."
            raise InputError(problem, file=str(self.path))

    def check_free(self, overwrite: bool) -> None:
        """Refuse a path that holds anything, unless it is a run and that may be overwritten."""
        if not self.path.exists() or (self.path.is_dir() and not any(self.path.iterdir())):
            return
        try:
            self.manifest()
        except InputError:
            if not (self.path / LOCK).exists() or (self.path / "run.json").exists():
                problem = "it exists and is not a run folder of this format. Choose another --out."
                raise InputError(problem, file=str(self.path)) from None
        if not overwrite:
            problem = "it holds a run already. Choose another --out, or replace it with --force."
            raise InputError(problem, file=str(self.path))

    def _unchanged(self, name: str, expected: str, remedy: str) -> Path:
        path = self.path / name
        if not path.is_file() or digest(path.read_bytes()) != expected:
            problem = f"it is missing or has changed since the run. {remedy}"
            raise InputError(problem, file=str(path))
        return path

    def _fill(self, files: Mapping[str, bytes], manifest: dict[str, Any]) -> None:
        for part in self.trace, self.checkpoints:
            part.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self.path / name, content)
        write_json(self.path / "run.json", manifest)

    def _clear(self, keep: Collection[str]) -> None:
        """Delete what a run wrote, and nothing that the user has put beside it."""
        names = ["run.json", "report.html", *EXPORTED.values()]
        with suppress(InputError):
            names += self.manifest()["data_hashes"]
        with suppress(InputError):
            names += [f"{table}.csv" for table in self.summary()["tables"]]
        remove(self.path, (self.path / name for name in names if name not in keep))
        self.drop_after(-1)


def _numbered(folder: Path, suffix: str) -> list[Path]:
    """The latest first."""
    return sorted(folder.glob(f"{'[0-9]' * 6}.{suffix}"), reverse=True)


def unused_path(path: Path, taken: Collection[Path] = (), on_disk: bool = True) -> Path:
    """The first of `path`, `path-2`, `path-3` and so on that is neither taken nor on disk."""
    number, free = 1, path
    while free in taken or (on_disk and free.exists()):
        number += 1
        free = path.with_name(f"{path.name}-{number}")
    return free
