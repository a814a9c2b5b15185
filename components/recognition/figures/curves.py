"""What the stock figures are drawn from: a run's learning curves, and its trials."""

from typing import Any

import sim
from components.recognition.figures import sleep

_OF_DAYS = {
    "learning": "morning_accuracy",
    "day-accuracy": "day_accuracy",
    "memories": "stored",
}


def curves(run: sim.Run) -> dict[str, sim.Curve]:
    phases = run.summary["phases"].values()
    lives = [phase["days"] for phase in phases if phase["do"] == "live"]
    found = {"tests": _tests(phases), "convergence": _convergence(run)}
    for name, column in _OF_DAYS.items():
        y = [value for days in lives for value in days[column]]
        found[name] = sim.Curve(column, "day", list(range(1, len(y) + 1)), y)
    return {name: c for name, c in found.items() if sum(y is not None for y in c.y) > 1}


def _tests(phases: Any) -> sim.Curve:
    """The first test after each sleep, and one before any."""
    asleep, accuracy = 0.0, dict[float, float | None]()
    for phase in phases:
        if phase["do"] == "sleep":
            asleep = round(asleep + phase["simulated_seconds"], 6)
        elif phase["do"] == "test":
            accuracy.setdefault(asleep, phase.get("accuracy"))
    return sim.Curve("accuracy", "time asleep", [*accuracy], [*accuracy.values()], timed=True)


def _convergence(run: sim.Run) -> sim.Curve:
    """Through the last night."""
    figure = sleep.convergence(run, sleep.history(run))
    columns = figure.table() if figure else {"phase": [], "seconds": [], "gap": []}
    last = [phase == columns["phase"][-1] for phase in columns["phase"]]
    x, y = (
        [v for v, kept in zip(columns[k], last, strict=True) if kept] for k in ("seconds", "gap")
    )
    several = len(set(columns["phase"])) > 1
    return sim.Curve(
        "objective_gap", "time asleep" + " in the last night" * several, x, y, timed=True
    )


def trials(run: sim.Run) -> list[sim.Trial]:
    names = run.plan().build.context.task.class_names
    first: dict[Any, dict[str, Any]] = {}  # A later decision on the same showing is no reaction.
    for place, row in enumerate(run.table("predictions").to_pylist()):
        first.setdefault(
            (row["phase"], row.get("trial", place), row.get("stimulus"), row["row"]), row
        )
    return [
        sim.Trial(
            ", ".join(filter(None, [row["phase"], str(row.get("stimulus") or "")])),
            row["predicted"] == names.get(row["label"]),
            row["latency"],
        )
        for row in first.values()
        if row["label"] and row["row"] is not None
    ]
