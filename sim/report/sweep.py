"""What is shown of a sweep, in the terminal and on its page."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from typing import Any

from sim.errors import InputError, suggest
from sim.report.figure import Figure
from sim.report.page import write_page
from sim.report.reaction_times import reaction_times
from sim.report.sweep_figures import SERIES, Axis, Cell, figures, label, lines, ordered_keys, short
from sim.report.sweep_warnings import warnings
from sim.scenario.catalogue import Catalogue
from sim.scenario.expect import metrics
from sim.scenario.model import Model, Overview
from sim.sweeps.folder import SweepFolder
from sim.sweeps.means import Means, Spread, by_condition, means
from sim.sweeps.metric import Metric
from sim.sweeps.point import Outcome
from sim.sweeps.table import verdicts

_MOST_ROWS, _MOST_FIGURES = 200, 8
"""The second is for each metric or curve."""


@dataclass
class SweepReport:
    folder: SweepFolder
    outcomes: Mapping[int, Outcome]
    catalogue: Catalogue

    @cached_property
    def means(self) -> list[Means]:
        return means(self.folder.design, self.outcomes, self._models)

    @cached_property
    def groups(self) -> dict[str, list[Metric]]:
        """Under the models' headings, those of their metrics that some point has."""
        groups = defaultdict[str, list[str]](list)
        for model in self._models:
            for heading, names in (model.compared or {"Results": model.metrics}).items():
                groups[heading] += names
        return {key: self._metrics(names) for key, names in groups.items()} or {"Results": []}

    @cached_property
    def headline(self) -> list[Metric]:
        """What was asked for; else the model's results, and whatever else is expected of."""
        if self.folder.design.metrics:
            return self._metrics(self.folder.design.metrics)
        shown = [metric.name for metric in next(iter(self.groups.values()))]
        expected = {name for o in self.outcomes.values() for name in verdicts(o.summary)}
        for name in sorted(name.removeprefix("expect.") for name in expected):
            overall = name.rpartition(".")[2]
            if not (overall in shown and self._same(name, overall)):
                shown.append(name)
        return self._metrics([*self._psychometric, *shown])

    @cached_property
    def shown(self) -> list[Metric]:
        return list(dict.fromkeys(chain(self.headline, *self.groups.values())))

    def check_metric(self, name: str) -> None:
        known = {name for outcome in self.outcomes.values() for name in metrics(outcome.summary)}
        if known and name not in known and not self._matches(name):
            raise InputError(f'there is no metric "{name}". {suggest(name, known)}')

    def title(self) -> str:
        return f"Sweep of {self.folder.design.name}"

    def overviews(self, most_rows: int = _MOST_ROWS) -> list[Overview]:
        rows = [
            [
                *map(short, found.keys.values()),
                *(self.cell(metric, found) for metric in self.headline),
                *self.counts(found).values(),
            ]
            for found in self.means[:most_rows]
        ]
        names = [m.name if "." in m.name else m.title for m in self.headline]
        title = self.about_seeds() + "; offsets held" * self.folder.design.keep_offsets
        if len(self.means) > most_rows:
            title += f"; the first {most_rows} of {len(self.means):,} combinations"
        return [Overview(title, [*self.means[0].keys, *names, *self.counts(self.means[0])], rows)]

    @staticmethod
    def cell(metric: Metric, found: Means) -> str:
        """It says so if only some of the seeds that ran have this number."""
        if (spread := found.metrics.get(metric.name)) is None:
            return ""
        return metric.text(spread.mean, spread.sd) + f" (n = {spread.n})" * (spread.n < found.done)

    def about_seeds(self) -> str:
        counts = [found.done for found in self.means if found.done]
        if max(counts, default=0) < 2:
            return "One seed" if counts else "No results"
        seeds = " to ".join(map(str, dict.fromkeys([min(counts), max(counts)])))
        return f"Mean ± standard deviation over {seeds} seeds"

    def counts(self, found: Means) -> dict[str, str]:
        """The seeds that have run, failed and met the expectations, where that is news."""
        seeds, ran, counts = len(self.folder.design.seeds), found.done + found.failed, {}
        if len(self.outcomes) < len(self.folder.design.numbers):
            counts["seeds run"] = f"{ran} of {seeds}"
        if any(each.failed for each in self.means):
            counts["failed"] = f"{found.failed} of {ran}" if found.failed else ""
        if any(each.passed is not None for each in self.means):
            counts["as expected"] = "" if found.passed is None else f"{found.passed} of {ran}"
        return counts

    def warnings(self) -> list[str]:
        empty = [name for name in self.folder.design.metrics if not self._matches(name)]
        lacking = [f'No point has a value of "{name}".' for name in empty]
        return [*warnings(self.folder.design, self.outcomes), *lacking]

    def extras(self) -> dict[str, Any]:
        """Further entries of the summary."""
        return {}

    @cached_property
    def figures(self) -> dict[str, Figure]:
        """What was asked for; else the first result, and all that is not the same throughout."""
        varying = [m for m in self.shown if len({self.cell(m, each) for each in self.means}) > 1]
        usual = [metric.name for metric in [*self.headline[:1], *varying]]
        asked, found = self.folder.design.metrics, dict[str, Figure]()
        # With one line, it would only repeat the figure of that metric.
        psychometric = self._psychometric_figures() if "*" in "".join(self._psychometric) else {}
        if not asked:
            found |= psychometric
            drawn = self._metrics(self._psychometric) if psychometric else []
            usual = [n for n in usual if "." not in n or n not in (m.name for m in drawn)]
        for name in dict.fromkeys(asked or usual):
            found |= _numbered(name, self._of_metric(name)) if self._matches(name) else {}
        found |= psychometric
        for name in dict.fromkeys(name for o in self.outcomes.values() for name in o.curves):
            found |= _numbered(name, self._of_curve(name))
        tallies = [(name, o.reaction_times) for name, own in self._named() for o in own.values()]
        pooled = ", pooled over the seeds" * (len(self.folder.design.seeds) > 1)
        times = reaction_times(tallies, pooled)
        return found | ({"reaction-times": times} if times else {})

    def figure(self, name: str) -> Figure:
        """A metric's further figures have "-2", "-3" and so on after its name."""
        if name in (stock := self.figures | self._psychometric_figures()):
            return stock[name]
        metric = re.sub(r"-\d+$", "", name)
        try:
            self.check_metric(metric)
        except InputError:
            known = [*stock, *(name for found in self.means for name in found.metrics)]
            raise InputError(
                f'there is no figure or metric "{name}". {suggest(name, known)}'
            ) from None
        own = _numbered(metric, self._of_metric(metric)) if self._matches(metric) else {}
        if name not in own:
            raise InputError(f'no point has anything to show in "{name}".')
        return own[name]

    def write(self) -> None:
        design, path = self.folder.design, self.folder.path
        text = [
            design.scenario.get("description", ""),
            f"{len(design.numbers):,} points; sweep.csv and sweep.parquet have a row for each.",
            f"To run one alone, with its trace: {self.rerun_command()}",
        ]
        parts = self.overviews(), self.warnings(), self.figures
        write_page(path / "report.html", self.title(), *parts, list(filter(None, text)))

    def rerun_command(self) -> str:
        plugins = [word for name in self.folder.design.plugins for word in ("--plugin", name)]
        return shlex.join(["neurosvm", "sweep", str(self.folder.path), "--point", "N", *plugins])

    def _of_metric(self, name: str, psychometric: bool = False) -> Iterator[Figure]:
        design, matches = self.folder.design, self._matches(name)
        axes = design.axes | ({SERIES: list(matches)} if "*" in name else {})
        cells: list[Cell] = [
            (found.keys | {SERIES: series}, found.metrics.get(column))
            for series, column in matches.items()
            for found in self.means
        ]
        return figures(Metric.of(name, self._models), axes, cells, design.together, psychometric)

    def _psychometric_figures(self) -> dict[str, Figure]:
        if not self._psychometric or not ordered_keys(self.folder.design.axes):
            return {}
        own = self._of_metric(self._psychometric[0], psychometric=True)
        return _numbered("psychometric", own)

    def _of_curve(self, name: str) -> Iterator[Figure]:
        curves = [o.curves[name] for o in self.outcomes.values() if name in o.curves]
        metric, series = Metric.of(curves[0]["metric"], self._models), {}
        for condition, own in self._named():
            values = defaultdict[float, dict[int, float]](dict)
            for seed, outcome in own.items():
                curve = outcome.curves.get(name, {"x": [], "y": []})
                for x, y in zip(curve["x"], curve["y"], strict=True):
                    if y is not None:
                        values[x][seed] = y
            # At a time that only some seeds have sampled, the mean would jump.
            most = max(map(len, values.values()), default=0)
            kept = {x: v for x, v in values.items() if len(v) == most or not curves[0]["timed"]}
            if kept:
                series[condition] = {x: Spread.of(kept[x]) for x in sorted(kept)}
        places = sorted({x for own in series.values() for x in own})
        return lines(metric, Axis.of(curves[0]["along"], places, timed=curves[0]["timed"]), series)

    def _named(self) -> Iterator[tuple[str, dict[int, Outcome]]]:
        """Each condition's name, and its outcomes by seed."""
        design = self.folder.design
        varied = [key for key, labels in design.axes.items() if len(labels) > 1]
        for keys, own in by_condition(design, self.outcomes):
            yield label({key: keys[key] for key in varied}), own

    @cached_property
    def _models(self) -> list[type[Model]]:
        """In order of their names. One whose plugin is not loaded is left out."""
        names = {wiring["model"] for wiring in self.folder.design.wirings}
        return [self.catalogue.models[n] for n in sorted(names) if n in self.catalogue.models]

    @cached_property
    def _psychometric(self) -> list[str]:
        declared = (name for model in self._models for name in model.psychometric)
        return [name for name in declared if self._matches(name)][:1]

    @cached_property
    def _columns(self) -> list[str]:
        return list(dict.fromkeys(name for found in self.means for name in found.metrics))

    def _matches(self, name: str) -> dict[str, str]:
        """The columns with values that a name stands for, by what its `*`s stand for."""
        pattern = re.compile(re.escape(name).replace(r"\*", "([^.]+)"))
        found = filter(None, map(pattern.fullmatch, self._columns))
        return {", ".join(match.groups()): match[0] for match in found}

    def _metrics(self, names: Iterable[str]) -> list[Metric]:
        columns = (column for name in names for column in self._matches(name).values())
        return [Metric.of(column, self._models) for column in dict.fromkeys(columns)]

    def _same(self, name: str, other: str) -> bool:
        return all(found.metrics.get(name) == found.metrics.get(other) for found in self.means)


def _numbered(name: str, own: Iterable[Figure]) -> dict[str, Figure]:
    found = list(islice(own, _MOST_FIGURES + 1))
    if found[_MOST_FIGURES:]:
        last = found[_MOST_FIGURES - 1]
        caption = f"{last.caption} Further combinations are not drawn."
        found[_MOST_FIGURES - 1 :] = [replace(last, caption=caption)]
    return {f"{name}-{n}" if n > 1 else name: figure for n, figure in enumerate(found, 1)}
