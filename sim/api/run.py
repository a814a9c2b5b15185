"""A run, as its folder holds it."""

import json
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from sim.api.trace import Trace
from sim.errors import InputError, suggest
from sim.report.figure import Figures
from sim.study.catalogue import Catalogue
from sim.study.checkpoint import Checkpoint
from sim.study.folder import RunFolder
from sim.study.plan import Plan, prepare
from sim.study.scenario import read_scenario


class Run:
    """Gives a run's summary, tables, figures and trace."""

    def __init__(self, folder: RunFolder, catalogue: Catalogue, plan: Plan | None = None) -> None:
        self.folder, self.catalogue, self._plan = folder, catalogue, plan

    @property
    def path(self) -> Path:
        return self.folder.path

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The contents of `summary.json`."""
        try:
            summary: dict[str, Any] = json.loads((self.path / "summary.json").read_bytes())
        except (OSError, ValueError):
            problem = "the run has no whole summary.json. Finish it with `neurosvm resume`."
            raise InputError(problem, file=str(self.path)) from None
        return summary

    @property
    def passed(self) -> bool:
        """Whether every `[[expect]]` held."""
        return all(verdict["passed"] for verdict in self.summary["expectations"])

    def table(self, name: str) -> Any:
        """One of the run's CSV files, such as "predictions" or "weights", as an Arrow table."""
        import pyarrow.csv

        if name not in self.summary["tables"]:
            raise InputError(f'there is no table "{name}". {suggest(name, self.summary["tables"])}')
        text = dict.fromkeys(["phase", "label", "predicted"], "string")
        options = pyarrow.csv.ConvertOptions(
            column_types=text, null_values=[""], strings_can_be_null=True
        )
        parsing = pyarrow.csv.ParseOptions(newlines_in_values=True)
        return pyarrow.csv.read_csv(self.path / f"{name}.csv", None, parsing, options)

    def states(self) -> dict[str, dict[str, Any]]:
        """The attributes of every box at the end of the run."""
        return self._final().states()

    def essentials(self) -> dict[str, Path]:
        """The files, by relative name, without which another run cannot start from this one."""
        paths = [self.path / name for name in ("run.json", *self.folder.manifest()["data_hashes"])]
        paths += [self.folder.scenario, *self._final().files()]
        return {path.relative_to(self.path).as_posix(): path for path in paths}

    def _final(self) -> Checkpoint:
        last = self.folder.last_checkpoint()
        if last is None or not last.position.finished:
            problem = "the run has not finished. Finish it with `neurosvm resume`."
            raise InputError(problem, file=str(self.path))
        return last

    @property
    def trace(self) -> Trace:
        """The run's events, stored or replayed."""
        return Trace(self.folder, self.catalogue)

    def plan(self) -> Plan:
        """What was run, rebuilt from the folder. `plan().build.context` is the model's context."""
        if self._plan is None:
            self._plan = prepare(read_scenario(self.folder.scenario, self.catalogue))
        return self._plan

    @cached_property
    def figures(self) -> Figures:
        """The run's figures by name, each made on first use.

        A model adds its own with `Model.figures(run)`, which returns a dict from each name to a
        function without arguments. That makes a `sim.Figure`, or None if there is nothing to show.
        """
        return Figures(self.catalogue.models[self.summary["model"]].figures(self))


def open_run(path: str | Path, *, plugins: Iterable[str | Path] = ()) -> Run:
    """The run in a folder. Replaying a run that used plugins needs them again."""
    return Run(RunFolder.open(Path(path)), Catalogue.gather(plugins))
