"""What is shown of a sweep, in the terminal and on its page."""

import shlex
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from typing import Any, ClassVar

from sim.report.figure import Figure
from sim.report.metric import Metric
from sim.report.page import write_page
from sim.report.sweep_figures import figures, label, short
from sim.scenario.catalogue import Catalogue
from sim.scenario.model import Model, Overview
from sim.sweeps.folder import SweepFolder
from sim.sweeps.means import Means, Spread
from sim.sweeps.point import Outcome
from sim.sweeps.table import verdicts

_MOST_ROWS, _MOST_MESSAGES, _MOST_FIGURES = 200, 8, 8
"""The last is for each metric."""


@dataclass
class SweepReport:
    folder: SweepFolder
    outcomes: Mapping[int, Outcome]
    means: Sequence[Means]
    catalogue: Catalogue

    @cached_property
    def groups(self) -> dict[str, list[Metric]]:
        """Under the model's headings, those of its metrics that some point has."""
        model, groups = self._model, {}
        compared = model.compared or {"Results": dict.fromkeys(model.metrics, "")}
        for heading, names in compared.items():
            metrics = [self.metric(name) for name in names]
            groups[heading] = [metric for metric in metrics if self._found(metric.name)]
        return groups

    @cached_property
    def headline(self) -> list[Metric]:
        """The model's results, and whatever else the scenario has expectations of."""
        shown = {metric.name: metric for metric in next(iter(self.groups.values()))}
        expected = (name for o in self.outcomes.values() for name in verdicts(o.summary))
        for name in dict.fromkeys(name.removeprefix("expect.") for name in expected):
            overall = name.rpartition(".")[2]
            if not (overall in shown and self._same(name, overall)):
                shown[name] = self.metric(name)
        return [metric for metric in shown.values() if self._found(metric.name)]

    @cached_property
    def shown(self) -> list[Metric]:
        return list(dict.fromkeys(chain(self.headline, *self.groups.values())))

    def metric(self, column: str) -> Metric:
        name = column.rpartition(".")[2]
        forms = {key: form for own in self._model.compared.values() for key, form in own.items()}
        return Metric(column, forms.get(name, ".4g"), self._model.metrics.get(name, ""))

    def title(self) -> str:
        return f"Sweep of {self.folder.design.name}"

    def overviews(self, most_rows: int = _MOST_ROWS) -> list[Overview]:
        axes = list(self.folder.design.axes)
        rows = [
            [
                *(short(found.keys[key]) for key in axes),
                *(metric.spread(found.metrics.get(metric.name)) for metric in self.headline),
                *self.counts(found).values(),
            ]
            for found in self.means[:most_rows]
        ]
        names = [metric.name.replace("_", " ") for metric in self.headline]
        title = self.about_seeds()
        if len(self.means) > most_rows:
            title += f"; the first {most_rows} of {len(self.means):,} combinations"
        return [Overview(title, [*axes, *names, *self.counts(self.means[0])], rows)]

    def about_seeds(self) -> str:
        seeds = len(self.folder.design.seeds)
        return f"Mean ± standard deviation over {seeds} seeds" if seeds > 1 else "One seed"

    def counts(self, found: Means) -> dict[str, str]:
        """The seeds that failed to run, and that met the expectations, where either is news."""
        seeds, counts = len(self.folder.design.seeds), {}
        if self._any_failed:
            counts["failed"] = f"{found.failed} of {seeds}" if found.failed else ""
        if self._any_expected:
            counts["as expected"] = "" if found.passed is None else f"{found.passed} of {seeds}"
        return counts

    def warnings(self) -> list[str]:
        """Errors, then the points' own warnings. Those that many points share are said once."""
        errors, warnings = defaultdict(list), defaultdict(list)
        for number, outcome in self.outcomes.items():
            if outcome.error:
                errors[outcome.error].append(number)
            for warning in outcome.summary.get("warnings", ()):
                warnings[_gist(warning)].append((number, warning))
        lines = [f"{self._points(numbers)} failed: {text}" for text, numbers in errors.items()]
        lines += [f"{self._points([n for n, _ in w])}: {w[0][1]}" for w in warnings.values()]
        if (more := len(lines) - _MOST_MESSAGES) > 0:
            lines[_MOST_MESSAGES:] = [f"There are {more} more such messages in points.jsonl."]
        return lines

    def extras(self) -> dict[str, Any]:
        """Further entries of the summary."""
        return {}

    def drawn(self) -> list[Metric]:
        """The first result, and every other result or cause that is not the same throughout."""
        varying = [m for m in self.shown if len(set(map(m.spread, self._found(m.name)))) > 1]
        return list(dict.fromkeys([*self.headline[:1], *varying]))

    def figures(self, metrics: Sequence[Metric]) -> dict[str, Figure]:
        """A metric's further figures have "-2", "-3" and so on after its name."""
        found = {}
        for metric in metrics:
            own = islice(figures(metric, self.folder.design.axes, self.means), _MOST_FIGURES + 1)
            for place, figure in enumerate(own, 1):
                if place <= _MOST_FIGURES:
                    name = metric.name if place == 1 else f"{metric.name}-{place}"
                    found[name] = figure
                else:
                    caption = f"{found[name].caption} Further combinations are only in the table."
                    found[name] = replace(found[name], caption=caption)
        return found

    def write(self) -> None:
        design, path = self.folder.design, self.folder.path
        lines = [
            design.scenario.get("description", ""),
            f"{len(design.numbers):,} points; sweep.csv and sweep.parquet have a row for each.",
            f"To run one alone, with its trace: {self.rerun_command()}",
        ]
        parts = self.overviews(), self.warnings(), self.figures(self.drawn())
        write_page(path / "report.html", self.title(), *parts, list(filter(None, lines)))

    def rerun_command(self) -> str:
        plugins = [word for name in self.folder.design.plugins for word in ("--plugin", name)]
        return shlex.join(["neurosvm", "sweep", str(self.folder.path), "--point", "N", *plugins])

    @cached_property
    def _model(self) -> type[Model]:
        return self.catalogue.models.get(self.folder.design.wirings[0]["model"], _Unknown)

    @cached_property
    def _any_failed(self) -> bool:
        return any(found.failed for found in self.means)

    @cached_property
    def _any_expected(self) -> bool:
        return any(found.passed is not None for found in self.means)

    def _found(self, name: str) -> list[Spread]:
        return [found.metrics[name] for found in self.means if name in found.metrics]

    def _same(self, name: str, other: str) -> bool:
        return all(found.metrics.get(name) == found.metrics.get(other) for found in self.means)

    def _points(self, numbers: list[int]) -> str:
        keys = label(self.folder.design.place(numbers[0])[0].labels)
        first = f"Point {numbers[0]} ({keys})" if keys else f"Point {numbers[0]}"
        return f"{first} and {len(numbers) - 1:,} more" if numbers[1:] else first


class _Unknown(Model):
    """Stands in for a model whose plugin is not loaded."""

    metrics: ClassVar[Mapping[str, str]] = {}


def _gist(warning: str) -> str:
    """Warnings that differ only in their numbers are one."""
    return "".join(letter for letter in warning if letter.isalpha())
