"""A sweep, as its folder holds it."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from sim.api.scenario import Scenario
from sim.errors import InputError, suggest
from sim.files import write_json
from sim.report.compare import CompareReport
from sim.report.figure import Figure
from sim.report.page import results_first
from sim.report.sweep import SweepReport
from sim.scenario.catalogue import Catalogue
from sim.sweeps import execution, table
from sim.sweeps.folder import SweepFolder
from sim.sweeps.means import Means, Spread
from sim.sweeps.point import Outcome


class Sweep:
    """Gives a sweep's table, means and figures, and any one point to run again."""

    def __init__(self, folder: SweepFolder, catalogue: Catalogue) -> None:
        self.folder, self.catalogue = folder, catalogue

    @property
    def path(self) -> Path:
        return self.folder.path

    @cached_property
    def outcomes(self) -> dict[int, Outcome]:
        """By a finished point's number, its `summary` or its `error`."""
        return self.folder.outcomes()

    @cached_property
    def means(self) -> list[Means]:
        """For each combination of the keys, its metrics over the seeds."""
        return self.report.means

    @property
    def passed(self) -> bool:
        """Whether every `[[expect]]` held at every point. A point without results fails them."""
        design = self.folder.design
        for condition, found in zip(design.conditions, self.means, strict=True):
            expected = (design.scenario | condition.changes).get("expect")
            if expected and found.passed != len(design.seeds):
                return False
        return True

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The contents of `summary.json`."""
        design = self.folder.design
        errors = {str(number): o.error for number, o in self.outcomes.items() if o.error}
        return {
            "scenario": design.name,
            "path": str(self.path),
            "axes": design.axes,
            "seeds": design.seeds,
            "points": len(design.numbers),
            "done": len(self.outcomes) - len(errors),
            "failed": len(errors),
            "pending": len(design.numbers) - len(self.outcomes),
            "passed": self.passed,
            "errors": errors,
            "warnings": self.report.warnings(),
            "versions": design.versions,
            **self.report.extras(),
            "means": [self._brief(found) for found in self.means],
        }

    @cached_property
    def report(self) -> SweepReport:
        kind = CompareReport if self.folder.kind == "compare" else SweepReport
        return kind(self.folder, self.outcomes, self.catalogue)

    @property
    def figures(self) -> dict[str, Figure]:
        """The report's figures, by name."""
        return self.report.figures

    def figure(self, name: str) -> Figure:
        """One of `figures`, or that of any metric, such as "morning.accuracy" or "*.accuracy"."""
        return self.report.figure(name)

    def table(self) -> Any:
        """A row for each point, as an Arrow table."""
        return table.arrow(table.columns(self.folder.design, self.outcomes))

    def mean(self, metric: str, where: Mapping[str, Any] = {}) -> Spread | None:
        """A metric over the seeds of the one combination with these keys; None if none has it."""
        axes = self.folder.design.conditions[0].labels
        for key in where.keys() - axes.keys():
            raise InputError(f"the sweep does not vary it. {suggest(key, axes)}", key)
        found = [each for each in self.means if where.items() <= each.keys.items()]
        if len(found) != 1:
            problem = f"{len(found)} combinations have {dict(where)}."
            raise InputError(f"{problem} Give a value of each of: {', '.join(axes)}.")
        if metric not in found[0].metrics:
            self.report.check_metric(metric)
        return found[0].metrics.get(metric)

    def point(self, number: int, *, set: Mapping[str, Any] | None = None) -> Scenario:
        """The scenario of one point, to run alone with its trace. `set` is as in `sim.load`."""
        numbers = self.folder.design.numbers
        if number not in numbers:
            raise InputError(f"there is no point {number}. They go from 1 to {len(numbers)}.")
        execution.check_plugins(self.folder, self.catalogue)
        if error := self.folder.design.place(number)[0].error:
            raise InputError(error)
        point = self.folder.design.point(number)
        self.folder.files(point.inputs)
        inputs = self.folder.inputs(point.inputs).absolute()
        return Scenario(point.parsed(self.catalogue, inputs, set or {}))

    def write_table(self) -> None:
        table.write_table(self.path, table.columns(self.folder.design, self.outcomes))

    def write(self, report: bool) -> None:
        """A folder that has `summary.json` is complete, whatever becomes of the report."""
        self.write_table()
        write_json(self.path / "summary.json", self.summary)
        if report:
            with results_first():
                self.report.write()

    def _brief(self, found: Means) -> dict[str, Any]:
        """Only the metrics that the report shows. The table has them all."""
        names = [metric.name for metric in self.report.shown if metric.name in found.metrics]
        return vars(found) | {"metrics": {name: dict(vars(found.metrics[name])) for name in names}}
