"""The run folder: where its parts lie, how it is begun, and how it is recognised."""

import json
import shlex
import shutil
import tomllib
import uuid
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomli_w

from sim.errors import InputError, suggest
from sim.files import write_atomically, write_json
from sim.running.checkpoint import Checkpoint
from sim.running.lock import LOCK, acquire
from sim.running.manifest import FORMAT, describe, digest, read_manifest
from sim.scenario.catalogue import Catalogue
from sim.scenario.freeze import freeze
from sim.scenario.model import Model, Stored
from sim.scenario.plan import Plan, prepare
from sim.scenario.reading import read_scenario

EXPORTED = {"perfetto": "events.pftrace", "nwb": "spikes.nwb"}
"""Where in the folder exports go unless told otherwise."""


@dataclass(eq=False)
class RunFolder:
    path: Path
    catalogue: Catalogue = field(default_factory=Catalogue)
    _lock: Any = field(default=None, init=False, repr=False)

    @classmethod
    def create(cls, path: Path, plan: Plan, overwrite: bool = False) -> "RunFolder":
        """Begin a folder with all that is needed to run the plan. It is locked for `writing`."""
        # Read first: the inputs may lie in the very folder that is being replaced.
        files = plan.build.files.items()
        inputs = {name: f.read_bytes() if isinstance(f, Path) else f for name, f in files}
        scenario = tomli_w.dumps(freeze(plan)).encode()
        manifest = describe(plan, scenario, inputs)
        inputs["scenario.toml"] = scenario
        folder = cls(path, plan.parsed.catalogue)
        folder.check_free(overwrite)
        if path.exists():
            folder._lock = acquire(path)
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
        folder._lock = acquire(path)
        return folder

    @classmethod
    def open(cls, path: Path, catalogue: Catalogue) -> "RunFolder":
        """A folder that is a run's, in a format that this version reads."""
        read_manifest(path)
        return cls(path, catalogue)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Keep other writers out. The lock is given up when the first such block ends."""
        self._lock = lock = self._lock or acquire(self.path)
        try:
            with lock:
                yield
        finally:
            if lock.lock_counter == 1:
                lock.release()
                self._lock = None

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
        numbers = [int(path.stem) for path in self.checkpoints.glob("[0-9]" * 6 + ".zip")]
        return self.checkpoint(max(numbers)) if numbers else None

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
            part.mkdir(parents=True)
        for name, content in files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self.path / name, content)
        write_json(self.path / "run.json", manifest)

    def _clear(self, keep: Collection[str]) -> None:
        """Delete what a run wrote, and nothing that the user has put beside it."""
        names = ["run.json", "summary.json", "report.html", "error.txt", *EXPORTED.values()]
        with suppress(InputError):
            names += self.manifest()["data_hashes"]
        with suppress(InputError):
            names += [f"{table}.csv" for table in self.summary()["tables"]]
        for path in (self.path / name for name in names if name not in keep):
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
