"""Why a weight moved: how far each dream pushed it, by (24) and (25).

The rules act on the pattern's activation, where pushes add up exactly. α follows the running
average of that within its bounds.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

import sim
from components.recognition.task import Task
from components.svm.patterns import Pairing, Patterns
from components.svm.weights import ACTIVATION
from components.thalamus.om import OM
from components.world.memory import Memory

_LEAD = 10 * sim.SECOND
"""Feedback from before the window can still be learnt from within it."""


class Standing(NamedTuple):
    alpha: float
    activation: float
    steps: int
    patterns: Patterns


@dataclass
class Influence:
    """What all the dreams of one pattern did."""

    onsets: set[int] = field(default_factory=set)
    push: float = 0.0


def explain_weight(task: Task, question: sim.Question, past: sim.Past) -> sim.Explanation:
    pattern, boxes = _holders(task, question, past)
    circuit = past.circuit(question.since)
    wires = [n for n, w in circuit.wires.items() if w.target in boxes and w.input == "feedback"]
    outputs, probe = [(box, "display") for box in boxes], partial(_standings, pattern)
    recalled = past.recall(question.since, question.until, wires, outputs, probe, _LEAD)
    weights = []
    dreams: list[dict[str, Any]] = []
    for box in boxes:
        before, after = recalled.before[box], recalled.after[box]
        influences = _influences(pattern, box, recalled, question.since)
        for pairing in sorted(before | after):
            against = {"against": task.classes[sum(pairing) - task.class_of[pattern]]}
            ends = [side[pairing].alpha if pairing in side else 0.0 for side in (before, after)]
            own = influences[pairing]
            push = sum(each.push for each in own.values())
            weights.append(against | {"before": ends[0], "after": ends[1], "push": push})
            dreams += [
                {"row": task.rows[dream], "label": task.labels[dream]}
                | (against if len(task.classes) > 2 else {})
                | {"times": len(each.onsets), "push": each.push}
                for dream, each in own.items()
            ]
    dreams.sort(key=lambda dream: -abs(dream["push"]))
    values = {"row": question.row, "label": task.labels[pattern]}
    values |= {"from": question.since, "to": recalled.until}
    span = " to ".join(map(sim.format_duration, (question.since, recalled.until)))
    count = sum(dream["times"] for dream in dreams)
    text = [
        f'From {span}, {count:,} dreams bore on row {question.row} ("{task.labels[pattern]}").',
        "Pushes add up to the change in its activation. α follows a running average of that, "
        "held between 0 and 1/m.",
    ]
    return sim.Explanation(text, values, {"alpha": weights, "dreams": dreams})


def _holders(task: Task, question: sim.Question, past: sim.Past) -> tuple[int, list[str]]:
    """The stored pattern of the row, and the memories that hold it."""
    boxes = past.circuit(question.since).boxes
    memories = [name for name, box in boxes.items() if issubclass(box.cls, Memory)]
    patterns = [pattern for pattern, row in enumerate(task.rows) if row == question.row]
    patterns.sort(key=lambda pattern: pattern < task.first)
    for time in question.until - 1, question.since, question.since - 1:
        states = past.states(time)
        for pattern in patterns:
            held = [name for name in memories if states[name]["store"].patterns.slot(pattern) >= 0]
            if held:
                return pattern, held
    raise sim.InputError(f"row {question.row} is not stored then. weights.csv lists those stored.")


def _standings(pattern: int, memory: Any) -> dict[Pairing, Standing]:
    patterns = memory.store.patterns
    if (slot := patterns.slot(pattern)) < 0:
        return {}
    return {
        pairing: Standing(
            each.alpha.item(slot), each.table.item(ACTIVATION, slot), each.steps, patterns
        )
        for pairing, each in memory.store.weights.items()
    }


def _influences(
    pattern: int, box: str, past: sim.ReplayWindow, since: int
) -> dict[Pairing, dict[int, Influence]]:
    """A memory learns from the feedback since its last programme, just before it sends the next."""
    found: dict[Pairing, dict[int, Influence]] = defaultdict(lambda: defaultdict(Influence))
    feedback = _Feedback(box, past)
    pieces = past.sent[box, "display"].pieces
    programmes = {sent for *_, train, sent in pieces if train is not sim.SILENCE}
    probed = (each for each in past.probed[box] if each[0] in programmes)
    for (start, before), (end, after) in pairwise(probed):
        for pairing in before.keys() & after.keys() if end >= since else ():
            if after[pairing].steps != before[pairing].steps + 1:
                continue
            excess = feedback.excess(pattern, after[pairing].patterns, pairing, start, end)
            moved = after[pairing].activation - before[pairing].activation
            rate = moved / total if (total := sum(excess.values())) else 0.0
            for (dream, onset), share in excess.items():
                found[pairing][dream].onsets.add(onset)
                found[pairing][dream].push += rate * share
    return found


class _Feedback:
    """All that came back to one memory, with the pattern that each entry was credited to."""

    def __init__(self, box: str, past: sim.ReplayWindow) -> None:
        wires, plan = past.wires_into(box, "feedback"), past.circuit.boxes[box]
        trains = [part for wire in wires for part in past.delivered[wire].entries(0)]
        self._readings = [train.tag for _, train in trains]
        times, keys, values, owners = _columns(trains)
        self._by_time = issubclass(plan.cls, OM)
        if self._by_time:
            onsets, visited, _, _ = _columns(past.sent[box, "display"].entries(0))
            visits = onsets.searchsorted(times - plan.settings.eligibility, "right")
            keys = np.append(-1, visited)[visits]
        self._times, self._keys, self._values, self._owners = times, keys, values, owners

    def excess(
        self, pattern: int, patterns: Patterns, pairing: Pairing, start: int, end: int
    ) -> dict[tuple[int, int], float]:
        """By dream and its onset, the pattern's credit y*·y·K less the mean of all patterns'."""
        part = slice(*self._times.searchsorted([start, end]))
        keys, owners = self._keys[part], self._owners[part]
        slots = patterns.slots[np.minimum(keys, len(patterns.slots) - 1)]
        credit = self._values[part] * patterns.valences(pairing)[slots] * (slots >= 0)
        credit *= (keys == pattern) - 1 / len(patterns)
        excess: dict[tuple[int, int], float] = defaultdict(float)
        for owner in np.unique(owners):
            reading = self._readings[owner]
            valence = 1 if self._by_time else reading.programme.dream  # The CL signs its feedback.
            dream = reading.percept.stimulus, reading.percept.onset
            excess[dream] += valence * float(credit[owners == owner].sum())
        return excess


def _columns(
    trains: list[tuple[int, sim.Train]],
) -> tuple[sim.Ints, sim.Ints, sim.Floats, sim.Ints]:
    """The entries' times, keys and values, and the place of each one's train, in order of time."""
    none = np.zeros(0, np.int64)
    times = np.concatenate([none, *(origin + train.times for origin, train in trains)])
    keys = np.concatenate([none, *(train.keys for _, train in trains)])
    values = np.concatenate([np.zeros(0), *(train.values for _, train in trains)])
    owners = np.repeat(np.arange(len(trains)), np.array([len(t.times) for _, t in trains], int))
    order = times.argsort(kind="stable")
    return times[order], keys[order], values[order], owners[order]
