"""Why a weight moved: how far each dream pushed it, by its memory's own account.

A rule acts on the pattern's activation, where pushes add up exactly. α follows from that.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import sim
from components.recognition.task import Task
from components.svm.patterns import Pairing
from components.world.memory import Memory
from components.world.roles import boxes_of

_ROUNDING = 1e-9


@dataclass
class Influences:
    """What moved one pattern in one pairing. The dicts are by the pattern that was dreamt."""

    onsets: dict[int, set[int]] = field(default_factory=lambda: defaultdict(set))
    pushes: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    moved: float = 0.0


def explain_weight(task: Task, question: sim.Question, past: sim.Past) -> sim.Explanation:
    pattern, boxes = _holders(task, question, past)
    outputs, probe = [(box, "account") for box in boxes], partial(_alphas, pattern)
    recalled = past.recall(question.since, question.until, (), outputs, probe)
    weights: list[dict[str, Any]] = []
    dreams: list[dict[str, Any]] = []
    for box in boxes:
        before, after = recalled.before[box], recalled.after[box]
        influences = _influences(pattern, box, recalled)
        for pairing in sorted(before | after):
            against = {"against": task.classes[sum(pairing) - task.class_of[pattern]]}
            own = influences[pairing]
            push, size = sum(own.pushes.values()), sum(map(abs, own.pushes.values()))
            other = own.moved - push if abs(own.moved - push) > _ROUNDING * size else 0.0
            ends = {"before": before.get(pairing, 0.0), "after": after.get(pairing, 0.0)}
            weights.append(against | ends | {"push": push, "other": other})
            dreams += [
                {"row": task.rows[dream], "label": task.labels[dream]}
                | (against if len(task.classes) > 2 else {})
                | {"times": len(own.onsets[dream]), "push": push}
                for dream, push in own.pushes.items()
            ]
    dreams.sort(key=lambda dream: -abs(dream["push"]))
    values = {"row": question.row, "label": task.labels[pattern]}
    values |= {"from": question.since, "to": recalled.until}
    span = " to ".join(map(sim.format_duration, (question.since, recalled.until)))
    count = sum(dream["times"] for dream in dreams)
    text = [
        f'From {span}, {count:,} dreams bore on row {question.row} ("{task.labels[pattern]}").',
        "A push is the change that the rule asked for. Pushes add up to the change in the "
        "pattern's activation, from which α follows between 0 and 1/m.",
    ]
    if any(weight["other"] for weight in weights):
        text.append('"other" is the rest: what the bounds took back, or dreams did only together.')
    times = {t for box in boxes for t in past.alterations(box, question.since, recalled.until)}
    if times:
        when = ", ".join(map(sim.format_duration, sorted(times)))
        text.append(f"An intervention also set weights of its memory, at {when}. That is no push.")
    return sim.Explanation(text, values, {"alpha": weights, "dreams": dreams})


def _holders(task: Task, question: sim.Question, past: sim.Past) -> tuple[int, list[str]]:
    """The stored pattern of the row, and the memories that hold it."""
    memories = boxes_of(past.circuit(question.since), Memory)
    patterns = [pattern for pattern, row in enumerate(task.rows) if row == question.row]
    patterns.sort(key=lambda pattern: pattern < task.first)
    for time in question.until - 1, question.since, question.since - 1:
        states = past.states(time)
        for pattern in patterns:
            held = [name for name in memories if states[name]["store"].patterns.slot(pattern) >= 0]
            if held:
                return pattern, held
    raise sim.InputError(f"row {question.row} is not stored then. weights.csv lists those stored.")


def _alphas(pattern: int, memory: Any) -> dict[Pairing, float]:
    slot, weights = memory.store.patterns.slot(pattern), memory.store.weights
    return {pairing: each.alpha.item(slot) for pairing, each in weights.items() if slot >= 0}


def _influences(pattern: int, box: str, past: sim.ReplayWindow) -> dict[Pairing, Influences]:
    found: dict[Pairing, Influences] = defaultdict(Influences)
    for _, train in past.sent[box, "account"].entries(0):
        step = train.tag
        if (slot := step.patterns.slot(pattern)) >= 0:
            own = found[step.pairing]
            own.moved += step.moved.item(slot)
            for dream, push in step.dreams:
                own.onsets[dream.stimulus].add(dream.onset)
                own.pushes[dream.stimulus] += push.item(slot)
    return found
