"""The answers that HOBS recorded in a phase, matched with the stimuli that were shown."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from math import ceil
from statistics import NormalDist
from typing import Any

import numpy as np

import sim
from components.recognition.task import Task
from components.svm.patterns import Pairing


@dataclass(frozen=True)
class Answer:
    """A decision, or a trial that ended without one."""

    stimulus: int
    purpose: str
    day: int
    trial: int
    """Counted from 0 in each phase. The stimuli of one scene share it."""
    name: str
    predicted: int = -1
    score: float | None = None
    time: float | None = None
    latency: float | None = None
    looks: int = 0
    scores: dict[Pairing, float] = field(default_factory=dict)


def answers(phase: sim.PhaseOutcome, pairings: Sequence[Pairing]) -> list[Answer]:
    votes: dict[tuple[int, int], dict[Pairing, float]] = defaultdict(dict)
    decisions: dict[int, list[Any]] = defaultdict(list)
    for row in phase.records["votes"]:
        votes[row["trial"], row["time"]][row["positive"], row["negative"]] = row["f"]
    for row in phase.records["decisions"]:
        timing = row["time"] / sim.SECOND, row["latency"] / sim.SECOND
        scores = votes[row["trial"], row["time"]] if pairings[1:] else {pairings[0]: row["score"]}
        decisions[row["trial"]] += [(row["predicted"], row["score"], *timing, row["looks"], scores)]
    names = [stimulus.name for stimulus in getattr(phase.settings, "stimuli", ())] or [""]
    found = []
    for count, row in enumerate(_trials(phase)):
        trial, place = divmod(count, len(names))
        shown = row["stimulus"], row["purpose"], row["day"], trial, names[place]
        found += [Answer(*shown, *decision) for decision in decisions.get(row["trial"], [()])]
    return found


def presentations(task: Task, phase: sim.PhaseOutcome) -> list[sim.Presentation]:
    """Each stimulus lasts until the next begins, if that is sooner than it was meant to end."""
    circuit, timed = phase.circuit, getattr(phase.settings, "stimuli", None)
    hobs = circuit.directors[0]
    scenes = [w for w in circuit.wires.values() if (w.source, w.output) == (hobs, "scene")]
    lead = min((wire.settings.delay for wire in scenes), default=0)
    lead += getattr(circuit.boxes[hobs].settings, "pause", 0)
    decisions = {row["trial"]: row for row in reversed(phase.records["decisions"])}
    found = []
    for count, row in enumerate(_trials(phase)):
        trial, place = divmod(count, len(timed) if timed else 1)
        start = row["time"] + lead + (timed[place].at if timed else 0)
        stop = start + timed[place].length if timed else max(phase.end, start + 1)
        name, shown = timed[place].name if timed else "", row["stimulus"]
        each = sim.Presentation(start, stop, trial, name, task.rows[shown], task.labels[shown])
        if made := decisions.get(row["trial"]):
            each = replace(each, predicted=task.classes[made["predicted"]], decided=made["time"])
        found.append(each)
    found.sort(key=lambda each: each.start)
    later = dict(pairwise(dict.fromkeys(each.start for each in found)))
    return [replace(each, stop=min(each.stop, later.get(each.start, each.stop))) for each in found]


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


def d_prime(task: Task, given: Sequence[Answer]) -> float | None:
    """z(hits) − z(false alarms) of each class against the rest, averaged. No decision is a guess.

    Of N answers, a rate r counts as (rN + 1) / (N + 2). That is the log-linear correction (Hautus
    1995), shared out by class so that a constant answer gives 0 however uneven the classes are.
    """
    true = task.class_of[[answer.stimulus for answer in given]]
    said, true = np.array([answer.predicted for answer in given])[true >= 0], true[true >= 0]
    if len(classes := np.unique(true)) < 2:
        return None

    def z(label: int, among: Any) -> float:
        rate = np.where(said < 0, 1 / len(classes), said == label)[among].mean()
        return NormalDist().inv_cdf((rate * len(true) + 1) / (len(true) + 2))

    return _mean([z(label, true == label) - z(label, true != label) for label in classes])


def margin(
    task: Task, given: Sequence[Answer], scales: Mapping[Pairing, tuple[float, float]]
) -> float | None:
    """The mean of y·f(x)/‖w‖ over the hardest share ν of decisions, given each pairing's ν and ‖w‖.

    That is what a ν-SVM maximises. The mean over all of them is greatest before any learning.
    """
    leads = defaultdict(list)
    for answer in given:
        label = task.class_of[answer.stimulus]
        for pairing, f in answer.scores.items():
            if label in pairing and pairing in scales:
                leads[pairing].append((f if label == pairing[0] else -f) / scales[pairing][1])
    hardest = [sorted(own)[: ceil(scales[p][0] * len(own) - 1e-9)] for p, own in leads.items()]
    return _mean([np.mean(each) for each in hardest if each])


def learning_curve(
    task: Task, phase: sim.PhaseOutcome, given: Sequence[Answer], held: set[tuple[str, int]]
) -> dict[str, list[Any]]:
    """The columns of `days.csv` for a `live` phase, given which box held what at its start."""
    by_day: dict[tuple[int, str], list[Answer]] = defaultdict(list)
    for answer in given:
        by_day[answer.day, answer.purpose].append(answer)
    days = range(1, phase.settings.days + 1)
    surprises = np.bincount([row["day"] for row in phase.records["imprints"]], minlength=days.stop)
    memory = _memory_by_day(phase, held)
    return {
        "phase": [phase.name] * len(days),
        "day": list(days),
        "met": [len(by_day[day, "live"]) for day in days],
        "surprises": surprises[1:].tolist(),
        "stored": [stored for stored, _ in memory],
        "day_accuracy": [scored(task, by_day[day, "live"])["accuracy"] for day in days],
        "morning_accuracy": [scored(task, by_day[day, "quiz"])["accuracy"] for day in days],
        "forgotten": [len(gone) for _, gone in memory],
    }


def forgotten(
    task: Task, phase: sim.PhaseOutcome, held: set[tuple[str, int]]
) -> dict[str, list[Any]]:
    """The columns of `forgotten.csv` for a `live` phase."""
    days = enumerate(_memory_by_day(phase, held), 1)
    gone = [(day, pattern) for day, (_, patterns) in days for pattern in sorted(patterns)]
    return {
        "phase": [phase.name] * len(gone),
        "day": [day for day, _ in gone],
        "row": [task.rows[pattern] for _, pattern in gone],
        "label": [task.labels[pattern] for _, pattern in gone],
    }


def _memory_by_day(
    phase: sim.PhaseOutcome, held: set[tuple[str, int]]
) -> list[tuple[int, set[int]]]:
    """How many patterns some box held at the end of each day, and those that none holds now."""
    held, known, days = set(held), set[int](), []
    tables = "imprinted", "forgotten", "dawns"
    rows = [(row, table) for table in tables for row in phase.records[table]]
    for row, table in [*sorted(rows, key=lambda pair: pair[0]["time"]), ({}, "dawns")]:
        if table == "dawns":
            stored = {pattern for _, pattern in held}
            days.append((len(stored), known - stored))
            known = stored
        else:
            (held.add if table == "imprinted" else held.discard)((row["box"], row["stimulus"]))
            known.add(row["stimulus"])
    return days[1:]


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
        "trial": [answer.trial for answer in given],
        "stimulus": [answer.name or None for answer in given],
    }


def _trials(phase: sim.PhaseOutcome) -> list[dict[str, Any]]:
    """What an intervention showed is no part of the phase."""
    return [row for row in phase.records["trials"] if row["purpose"] != "aside"]


def _mean(values: list[Any]) -> float | None:
    return float(np.mean(values)) if values else None
