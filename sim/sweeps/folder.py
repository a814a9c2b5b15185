"""The sweep folder: its design, one copy of its inputs, and a line for each finished point."""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from sim.errors import InputError
from sim.files import acquire, read_manifest, remove, write_atomically, write_json
from sim.running.folder import unused_path
from sim.running.manifest import SWEEP_MANIFEST, digest, holds_sweep
from sim.sweeps.design import Design
from sim.sweeps.planning import SweepPlan
from sim.sweeps.point import Outcome

FORMAT = 1
_WRITTEN = ("points.jsonl", "sweep.csv", "sweep.parquet", "summary.json", "report.html")


@dataclass(frozen=True)
class SweepFolder:
    path: Path
    design: Design
    kind: str
    """The command that made it: "sweep" or "compare"."""

    @classmethod
    def open(cls, path: Path) -> "SweepFolder":
        manifest = read_manifest(path / SWEEP_MANIFEST, FORMAT)
        try:
            return cls(path, Design.from_table(manifest["design"]), manifest["kind"])
        except (ValueError, KeyError, TypeError):
            problem = f"this is not a sweep folder: its {SWEEP_MANIFEST} is missing or damaged."
            raise InputError(f"{problem} Check the path.", file=str(path)) from None

    @classmethod
    def begin(
        cls, path: Path, plan: SweepPlan, kind: str, overwrite: bool = False
    ) -> "SweepFolder":
        """A new folder, or the one that this very sweep has left at the path."""
        folder = cls(path, plan.design, kind)
        if path.exists() and (not path.is_dir() or any(path.iterdir())):
            if not holds_sweep(path):
                problem = "it exists and is not a sweep folder. Choose another --out."
                raise InputError(problem, file=str(path))
            before = cls.open(path)
            if overwrite:
                before._clear()
            elif changed := before.design.difference(plan.design):
                raise InputError(
                    f"it holds a sweep that differs in its {changed}, and results are never mixed. "
                    "Choose another --out, or replace it with --force.",
                    file=str(path),
                )
        try:
            path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            problem = f"the sweep folder cannot be made: {error.strerror}. Choose another --out."
            raise InputError(problem, file=str(path)) from None
        with folder.held():
            design = plan.design.table()
            write_json(path / SWEEP_MANIFEST, {"format": FORMAT, "kind": kind, "design": design})
            for inputs in plan.design.inputs:
                files = {name: plan.files[hashed] for name, hashed in inputs.hashes.items()}
                unpack(files, folder.inputs(inputs.folder))
        return folder

    @classmethod
    def choose(cls, stem: Path, design: Design) -> Path:
        """Of `stem`, `stem-2` and so on: where this sweep was interrupted, else the first free."""
        tried: list[Path] = []
        while (path := unused_path(stem, tried, on_disk=False)).exists():
            tried.append(path)
            with suppress(InputError):
                finished = (path / "summary.json").exists()
                if not finished and not cls.open(path).design.difference(design):
                    return path
        return path

    @property
    def scratch(self) -> Path:
        return self.path / "_running"

    def inputs(self, name: str) -> Path:
        return self.path / "inputs" / name

    def files(self, name: str) -> dict[str, bytes]:
        """The content of one folder of inputs, which must be as the sweep began with it."""
        hashes = next(each.hashes for each in self.design.inputs if each.folder == name)
        files = {}
        for file, hashed in hashes.items():
            path = self.inputs(name) / file
            files[file] = path.read_bytes() if path.is_file() else b""
            if digest(files[file]) != hashed:
                problem = "it is missing or changed. Give the sweep's command again to restore it."
                raise InputError(problem, file=str(path))
        return files

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep other processes from writing here. The lock dies with its process."""
        busy = "another process is running this sweep. Wait for it, or choose another --out."
        lock = acquire(self.path / ".lock", busy)
        try:
            self.scratch.mkdir(exist_ok=True)
            yield
        finally:
            shutil.rmtree(self.scratch, ignore_errors=True)
            lock.release()

    def record(self, outcome: Outcome) -> None:
        """Each entry begins a line, so one that was cut short does not spoil the next."""
        with (self.path / "points.jsonl").open("ab") as journal:
            journal.write(b"\n" + json.dumps(asdict(outcome), separators=(",", ":")).encode())
            journal.flush()
            os.fsync(journal.fileno())

    def outcomes(self) -> dict[int, Outcome]:
        """The finished points, in order of their numbers."""
        journal, found = self.path / "points.jsonl", {}
        for line in journal.read_bytes().splitlines() if journal.exists() else ():
            with suppress(ValueError, TypeError):
                outcome = Outcome(**json.loads(line))
                found[outcome.number] = outcome
        return {number: found[number] for number in self.design.numbers if number in found}

    def _clear(self) -> None:
        """Delete what a sweep wrote, and nothing that the user has put beside it."""
        with self.held():
            for name in _WRITTEN:
                (self.path / name).unlink(missing_ok=True)
            for inputs in self.design.inputs:
                remove(self.path, (self.inputs(inputs.folder) / name for name in inputs.hashes))
            # Points that were run alone would pass for those of the new sweep.
            for alone in sorted(self.path.glob("point-[0-9]*")):
                alone.rename(unused_path(self.path / f"earlier-{alone.name}"))


def unpack(files: Mapping[str, bytes], folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / name, content)
