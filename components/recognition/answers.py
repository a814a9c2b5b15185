"""The answers that HOBS recorded in a phase, matched with the stimuli that were shown."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

import sim
from components.recognition.task import Task


@dataclass(frozen=True)
class Answer:
    """A decision, or a trial that ended without one."""

    stimulus: int
    purpose: str
    day: int
    predicted: int = -1
    score: float | None = None
    time: float | None = None
    latency: float | None = None
    looks: int = 0


def answers(phase: sim.PhaseOutcome) -> list[Answer]:
    decisions = defaultdict(list)
    for row in phase.records["decisions"]:
        timing = row["time"] / sim.SECOND, row["latency"] / sim.SECOND
        decisions[row["trial"]].append((row["predicted"], row["score"], *timing, row["looks"]))
    return [
        Answer(trial["stimulus"], trial["purpose"], trial["day"], *decision)
        for trial in phase.records["trials"]
        for decision in decisions.get(trial["trial"], [()])
    ]


def accuracy(
    task: Task, stimuli: Sequence[int], predicted: Sequence[int] | sim.Ints
) -> float | None:
    """The share right among the stimuli that have a label. No decision counts as wrong."""
    labelled = [task.rows[each] is not None and task.labels[each] != "" for each in stimuli]
    right = (task.class_of[list(stimuli)] == predicted) & (np.asarray(predicted) >= 0)
    return float(right[labelled].mean()) if any(labelled) else None


def scored(task: Task, given: Sequence[Answer]) -> dict[str, float | None]:
    """The metrics of some answers."""
    decided = [answer for answer in given if answer.predicted >= 0]
    return {
        "accuracy": accuracy(task, [a.stimulus for a in given], [a.predicted for a in given]),
        "decisions": len(decided),
        "undecided": len(given) - len(decided),
        "latency": _mean([answer.latency for answer in decided]),
        "bursts": _mean([answer.looks for answer in decided]),
    }


def learning_curve(
    task: Task, phase: sim.PhaseOutcome, given: Sequence[Answer], held: set[tuple[str, int]]
) -> dict[str, list[Any]]:
    """The columns of `days.csv` for a `live` phase, given which box held what at its start."""
    by_day: dict[tuple[int, str], list[Answer]] = defaultdict(list)
    for answer in given:
        by_day[answer.day, answer.purpose].append(answer)
    days = range(1, phase.settings.days + 1)
    surprises = np.bincount([row["day"] for row in phase.records["imprints"]], minlength=days.stop)
    return {
        "phase": [phase.name] * len(days),
        "day": list(days),
        "met": [len(by_day[day, "live"]) for day in days],
        "surprises": surprises[1:].tolist(),
        "stored": _stored_by_day(phase, held),
        "day_accuracy": [scored(task, by_day[day, "live"])["accuracy"] for day in days],
        "morning_accuracy": [scored(task, by_day[day, "quiz"])["accuracy"] for day in days],
    }


def _stored_by_day(phase: sim.PhaseOutcome, held: set[tuple[str, int]]) -> list[int]:
    held, counts = set(held), []
    tables = "imprinted", "forgotten", "dawns"
    rows = [(row, table) for table in tables for row in phase.records[table]]
    for row, table in sorted(rows, key=lambda pair: pair[0]["time"]):
        if table == "dawns":
            counts.append(len({pattern for _, pattern in held}))
        else:
            (held.add if table == "imprinted" else held.discard)((row["box"], row["stimulus"]))
    return [*counts[1:], len({pattern for _, pattern in held})]


def predictions(task: Task, phase: str, given: Sequence[Answer]) -> dict[str, list[Any]]:
    """The columns of `predictions.csv` for one phase."""
    return {
        "phase": [phase] * len(given),
        "row": [task.rows[answer.stimulus] for answer in given],
        "label": [task.labels[answer.stimulus] for answer in given],
        "predicted": [task.classes[a.predicted] if a.predicted >= 0 else None for a in given],
        "score": [answer.score for answer in given],
        "time": [answer.time for answer in given],
        "latency": [answer.latency for answer in given],
    }


def _mean(values: list[Any]) -> float | None:
    return float(np.mean(values)) if values else None
