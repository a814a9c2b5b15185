"""What is shown of a comparison: the wirings side by side, and why they differ."""

from dataclasses import replace
from typing import Any

from sim.report.sweep import SweepReport
from sim.scenario.model import Overview
from sim.sweeps.metric import Metric
from sim.wiring.graph import natural


class CompareReport(SweepReport):
    """A comparison is a sweep with a case for each wiring."""

    @property
    def wirings(self) -> list[str]:
        return self.folder.design.axes["case"]

    def title(self) -> str:
        return f"{self.folder.design.name} on {', '.join(self.wirings)}"

    def overviews(self, most_rows: int = 0) -> list[Overview]:
        groups = list(self.groups.items())
        results = self._table(f"{groups[0][0]}. {self.about_seeds()}", self.headline)
        counts = [self.counts(found) for found in self.means]
        counted = [[name, *(own[name] for own in counts)] for name in counts[0]]
        tables = [replace(results, rows=results.rows + counted)]
        tables += [self._table(heading, metrics) for heading, metrics in groups[1:]]
        offsets = self.offsets().values()
        rows = [
            [name, *(_offset(own.get(name)) for own in offsets)]
            for name in sorted({name for own in offsets for name in own}, key=natural)
        ]
        tables.append(Overview("Offsets derived from the wiring", ["", *self.wirings], rows))
        return [table for table in tables if table.rows]

    def extras(self) -> dict[str, Any]:
        return {"wirings": self.wirings, "offsets": self.offsets()}

    def offsets(self) -> dict[str, dict[str, dict[str, str]]]:
        """For each wiring, each offset's `value`, and its `rule` or the wiring it is `held` from.

        Of a bank of boxes, members that have the same value share one entry.
        """
        design = self.folder.design
        found: dict[str, dict[str, dict[str, str]]] = {name: {} for name in self.wirings}
        for number, outcome in self.outcomes.items():
            own = found[design.place(number)[0].labels["case"]]
            for name, offset in outcome.summary.get("offsets", {}).items():
                box, _, key = name.partition(".")
                shared = f"{box.partition('[')[0]}.{key}"
                if own.setdefault(shared, offset)["value"] != offset["value"]:
                    own[name] = offset
        everywhere = design.conditions[0].changes
        for name, condition in zip(self.wirings, design.conditions, strict=True):
            for key in sorted(condition.changes.keys() - everywhere.keys()):
                held = {"value": condition.changes[key], "held": self.wirings[0]}
                found[name][key.removeprefix("boxes.")] = held
        return found

    def _table(self, title: str, metrics: list[Metric]) -> Overview:
        rows = [[m.title, *(self.cell(m, own) for own in self.means)] for m in metrics]
        return Overview(title, ["", *self.wirings], rows)


def _offset(offset: dict[str, str] | None) -> str:
    if offset is None:
        return ""
    return f"{offset['value']} (held)" if "held" in offset else offset["value"]
