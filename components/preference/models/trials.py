"""The trials that HOBS recorded, and what every preference model reports of them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import sim

Role = TypeVar("Role", bound=sim.Box)
Table = dict[str, Sequence[Any]]
PREDICTIONS = ("phase", "row", "label", "predicted", "score", "time", "latency")


@dataclass(frozen=True)
class Trial:
    """A stimulus that was shown and the verdict on it, if one came. Times are in seconds."""

    phase: str
    number: int
    stimulus: int
    matched: list[str]
    best: str | None = None
    score: float | None = None
    time: float | None = None
    latency: float | None = None

    def prediction(self, row: int, label: str) -> tuple[Any, ...]:
        """Its line of `predictions.csv`."""
        return self.phase, row, label, self.best, self.score, self.time, self.latency


def trials_of(phase: sim.PhaseOutcome) -> list[Trial]:
    matched = defaultdict(list)
    for row in phase.records["matches"]:
        matched[row["trial"]].append(row["symbol"])
    verdicts = {
        row["trial"]: (
            row["best"],
            row["score"],
            row["time"] / sim.SECOND,
            row["latency"] / sim.SECOND,
        )
        for row in phase.records["decisions"]
    }
    shown = ((row["trial"], row["stimulus"]) for row in phase.records["trials"])
    return [
        Trial(phase.name, number, stimulus, matched[number], *verdicts.get(number, ()))
        for number, stimulus in shown
    ]


def presented(phase: sim.PhaseOutcome) -> Iterator[tuple[int, sim.Presentation]]:
    """Each trial's stimulus, and its times from onset to verdict."""
    circuit, asked = phase.circuit, phase.records["trials"]
    wires = [w for w in circuit.wires.values() if w.source in circuit.directors]
    lead = min((w.settings.delay for w in wires if w.output == "scene"), default=0)
    verdicts = {row["trial"]: row for row in phase.records["decisions"]}
    ends = [*(row["time"] for row in asked[1:]), phase.end]
    for number, (row, end) in enumerate(zip(asked, ends, strict=False)):
        each = sim.Presentation(row["time"] + lead, end + lead, number)
        if made := verdicts.get(row["trial"]):
            each = replace(
                each, stop=made["time"], predicted=made["best"] or "", decided=made["time"]
            )
        yield row["stimulus"], each


def unanswered(phases: Sequence[sim.PhaseOutcome]) -> list[str]:
    """A warning for each phase in which HOBS waited in vain."""
    return [
        f"In {phase.name}, {missing:,} stimuli got no verdict: none reached HOBS in time."
        for phase in phases
        if (missing := len(phase.records["trials"]) - len(phase.records["decisions"]))
    ]


def the_box(circuit: sim.Circuit, role: type[Role]) -> tuple[str, type[Role], Any]:
    """The name, class and settings of the one box that has a role."""
    boxes = circuit.boxes.items()
    found = [(name, box.cls, box.settings) for name, box in boxes if issubclass(box.cls, role)]
    if len(found) != 1:
        problem = f"this model needs one box derived from {role.__module__}.{role.__name__}"
        raise sim.InputError(f"{problem}, and the wiring has {len(found)}.", "boxes")
    return found[0]


def table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> Table:
    lines = list(rows)
    return {name: [line[place] for line in lines] for place, name in enumerate(columns)}


def overview(title: str, columns: Mapping[str, Sequence[Any]]) -> sim.Overview:
    rows = [[_cell(value) for value in row] for row in zip(*columns.values(), strict=True)]
    return sim.Overview(title, list(columns), rows)


def share(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2f}"
    return "" if value is None else str(value)
