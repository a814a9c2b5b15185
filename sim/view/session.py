"""The run that is being looked at and its one branch, either of which may still be simulated."""

import shutil
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

from sim.engine.time import MS, SECOND
from sim.errors import InputError, NeurosvmError
from sim.running.folder import RunFolder, unused_path
from sim.scenario.overrides import parse_value
from sim.settings import Settings
from sim.view.viewer import Viewer

if TYPE_CHECKING:
    from sim.api.run import Run
    from sim.api.scenario import Scenario
    from sim.api.simulator import Experiment

_NEAR = 3 * SECOND
_TURN = 0.03
"""Seconds of simulating, after which the page's questions are heard again."""


class Change(Settings):
    """An intervention as the page asks for it."""

    at: int = Field(ge=0)
    do: Literal["set", "lesion", "restore"]
    key: str = Field(max_length=500)
    """A setting, or else "box" or "wire"."""
    value: str = Field(max_length=500)

    def keys(self) -> dict[str, Any]:
        if self.do != "set":
            return {self.key: self.value} if self.key in ("box", "wire") else {"box": []}
        if (value := parse_value(self.value)) is None:
            raise InputError("it has no value. Type one.", self.key)
        return {"values": {self.key: value}}


class Side:
    """A run, and the experiment that is still making it, if there is one."""

    def __init__(self, run: "Run", experiment: "Experiment[Run] | None" = None) -> None:
        self.run, self.experiment, self.problem = run, experiment, ""
        self._stride = 10 * MS
        if experiment:
            self.reach(experiment.now)
        self.viewer = Viewer(run)

    def grow(self) -> None:
        """Simulate for one turn. If a box fails, what there is can still be looked at."""
        assert self.experiment
        try:
            if self.experiment.finished:
                self.experiment.finish()
                self.experiment = None
                return
            began = time.perf_counter()
            self.experiment.advance(self._stride)
            quick = time.perf_counter() - began < _TURN
            self._stride = self._stride * 2 if quick else max(self._stride // 2, 1)
        except (NeurosvmError, OSError) as error:
            self.experiment, self.problem = None, str(error)

    def reach(self, now: int) -> None:
        """Go on until a checkpoint lies beyond this time."""
        while self.experiment and self.run.trace.history.position.now <= now:
            self.grow()
        if self.problem and self.run.trace.history.position.now <= now:
            raise InputError(self.problem)

    def close(self) -> None:
        if self.experiment:
            self.experiment.close()


class Session:
    """All that it simulates lies in a temporary folder until it is saved.

    `opened` makes a run of a folder.
    """

    def __init__(self, subject: "Run | Scenario", opened: "Callable[[RunFolder], Run]") -> None:
        self._opened, self._scratch = opened, Path(tempfile.mkdtemp(prefix="neurosvm-view-"))
        self._changes: list[Change] = []
        self.branch: Side | None = None
        self.looked_at: tuple[Viewer, int] | None = None
        try:
            if hasattr(subject, "start"):
                self.name, self.home = subject.name, Path("runs")  # type: ignore[union-attr]
                experiment = subject.start(self._folder(), report=False)
                self.original = Side(opened(experiment.folder), experiment)
            else:
                self.name, self.home = subject.path.resolve().name, subject.path.resolve().parent
                self.original = Side(subject)
        except BaseException:
            shutil.rmtree(self._scratch, ignore_errors=True)
            raise

    def side(self, changes: list[Change]) -> Side:
        """The original, or the branch with these changes. If one is refused, nothing is lost."""
        if not changes:
            return self.original
        if self.branch is None or changes != self._changes:
            parent, change = self.side(changes[:-1]), changes[-1]
            parent.reach(change.at)
            experiment = parent.run.branch(change.at, folder := self._folder(), report=False)
            try:
                experiment.intervene(change.do, **change.keys())
                branch = Side(self._opened(experiment.folder), experiment)
            except BaseException:
                experiment.close()
                shutil.rmtree(folder.parent)
                raise
            self.discard()
            self.branch, self._changes = branch, changes
        return self.branch

    def discard(self) -> None:
        if self.branch:
            self.branch.close()
            shutil.rmtree(self.branch.run.path.parent)
        self.branch = self.looked_at = None

    def grow(self) -> bool:
        """Simulate a little of what is unfinished. Returns whether anything was."""
        growing = [side for side in (self.original, self.branch) if side and side.experiment]
        for side in growing:
            side.grow()
        return bool(growing)

    def look_ahead(self) -> None:
        """Verify the stretch next to the last moment shown, if a few steps would lead into it."""
        if self.looked_at:
            (viewer, now), self.looked_at = self.looked_at, None
            stretch, end = viewer.history.stretch_at(now), viewer.history.position.now
            for near in max(now - _NEAR, 0), min(now + _NEAR, end - 1):
                if not stretch.start <= near < stretch.end:
                    with suppress(NeurosvmError):
                        viewer.moments.at(near)

    def unsaved(self, side: Side) -> bool:
        return side.run.path.is_relative_to(self._scratch)

    def free_name(self, side: Side) -> str:
        return unused_path(self.home / (self.name + "-branch" * (side is self.branch))).name

    def save(self, side: Side, name: str) -> Path:
        """Copy a finished side to a new folder beside the run, with its report."""
        if (
            not (name := name.strip())
            or name[0] == "."
            or not name.isprintable()
            or {*name} & {*'/\\:*?"<>|'}
        ):
            raise InputError(
                "give a folder's name, with no dot first and none of /\\:*?\"<>|.", "name"
            )
        if side.experiment or side.problem:
            raise InputError(
                side.problem or "it is still being simulated. Save it when it has ended."
            )
        try:
            shutil.copytree(side.run.path, path := self.home / name)
        except FileExistsError:
            raise InputError("it exists already. Choose another name.", file=name) from None
        self._opened(RunFolder(path, side.run.folder.catalogue)).try_report()
        return path

    def close(self) -> None:
        self.discard()
        self.original.close()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._scratch), self.name)
