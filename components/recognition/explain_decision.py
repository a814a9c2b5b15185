"""Why a decision came out as it did: what each memory, and the bias, gave to its score."""

from collections.abc import Sequence
from typing import Any

import sim
from components.recognition.explain_sum import Terms, outputs_needed
from components.recognition.task import Task
from components.svm.patterns import Pairing
from components.svm.voting import vote
from components.world.trial import Trial

Record = dict[str, Any]
_ROUNDING = 1e-12


def explain_decision(task: Task, question: sim.Question, past: sim.Past) -> sim.Explanation:
    *_, decision = decisions = _find(task, question, past)
    stimulus, winner, time = decision["stimulus"], decision["predicted"], decision["time"]
    circuit = past.circuit(time)
    lead = circuit.boxes[decision["box"]].settings.cycle + sim.SECOND
    onset = time - decision["latency"]
    recalled = past.recall(onset, time + 1, circuit.wires, outputs_needed(circuit), lead=lead)
    sums = _sums(decisions, recalled, past.states(time)[decision["box"]]["script"].pairings)
    trial = _hearing(sums)
    pairing, sign = _deciding(trial, winner)
    evidence = trial.evidence[pairing]
    own = [each for each in sums if each.tag.pairing == pairing]
    while sum(each.value for each in own) / sum(each.tag.c for each in own) != evidence.score:
        own.pop()  # Of a tour, only whole rounds count.

    terms, c = Terms(), sum(each.tag.c for each in own)
    for each in own:
        terms.follow(each, recalled)
    memories = [_memory(task, pattern, terms, c, pairing, sign) for pattern in terms.area]
    memories.sort(key=lambda memory: -abs(memory["contribution"]))
    total, bias = sum(memory["contribution"] for memory in memories), sign * terms.bias / c + 0.0
    other = decision["score"] - total - bias
    values = {
        "phase": decision["phase"],
        "row": task.rows[stimulus],
        "label": task.labels[stimulus],
        "predicted": task.classes[winner],
        "time": time,
        "score": decision["score"],
        "from_memories": total,
        "bias": bias,
        "other": other if abs(other) > _ROUNDING * max(1, abs(total)) else 0.0,
        "sums": len(own),
    }
    tables = {"memories": memories}
    if len(trial.scores) > 1:
        values["against"] = task.classes[sum(pairing) - winner]
        tables["pairings"] = [
            {"positive": task.classes[a], "negative": task.classes[b], "score": score}
            for (a, b), score in sorted(trial.scores.items())
        ]
    return sim.Explanation(_text(values, len(memories)), values, tables, past.causes(own[-1]))


def _find(task: Task, question: sim.Question, past: sim.Past) -> list[Record]:
    """The decisions of one trial, up to the one that is asked about."""
    window = question.since, question.until
    stimuli = {trial["trial"]: trial["stimulus"] for trial in past.records("trials", *window)}
    made = [
        each | {"stimulus": stimuli[each["trial"]]} for each in past.records("decisions", *window)
    ]
    fitting = [each for each in made if question.row in (None, task.rows[each["stimulus"]])]
    if not fitting:
        about = "" if question.row is None else f" about row {question.row}"
        raise sim.InputError(f"no decision was made{about} there. predictions.csv lists them.")
    at = question.until if question.at is None else question.at
    chosen = min(fitting, key=lambda each: abs(each["time"] - at))
    return [e for e in made if e["trial"] == chosen["trial"] and e["time"] <= chosen["time"]]


def _sums(
    decisions: list[Record], past: sim.ReplayWindow, pairings: Sequence[Pairing]
) -> list[sim.Event]:
    """The sums that HOBS had heard for the last of a trial's decisions."""
    hobs, trial = decisions[0]["box"], decisions[0]["trial"]
    waiting = [
        event
        for wire in past.wires_into(hobs, "evidence")
        for event in past.events(wire, 0, past.until)
        if event.tag.percept.trial == trial and event.tag.pairing in pairings
    ]
    waiting.sort(key=lambda event: event.time)
    for decision in decisions:
        # HOBS may have decided before it had read all that came in the same instant.
        earlier = sum(event.time < decision["time"] for event in waiting)
        by_then = sum(event.time <= decision["time"] for event in waiting)
        counts = range(by_then, max(earlier - 1, 0), -1)
        made = decision["predicted"], decision["score"]
        count = next((n for n in counts if vote(_hearing(waiting[:n]).scores) == made), by_then)
        heard, waiting = waiting[:count], waiting[count:]
    if not heard:
        raise sim.InputError("HOBS made this decision from no sum that reached it over a wire.")
    return heard


def _hearing(sums: list[sim.Event]) -> Trial:
    trial = Trial(0, 0, "test", 0.0)
    for each in sums:
        trial.hear(each.value, each.tag)
    return trial


def _deciding(trial: Trial, winner: int) -> tuple[Pairing, int]:
    """The pairing whose f(x) is the score, and the sign with which it is."""
    scores = trial.scores
    if len(scores) == 1:
        return next(iter(scores)), 1
    signs = {pairing: 1 if pairing[0] == winner else -1 for pairing in scores if winner in pairing}
    return min(signs.items(), key=lambda signed: signed[1] * scores[signed[0]])


def _memory(
    task: Task, pattern: int, terms: Terms, c: float, pairing: Pairing, sign: int
) -> Record:
    y, shown = 1 if task.class_of[pattern] == pairing[0] else -1, terms.shown[pattern]
    return {
        "row": task.rows[pattern],
        "label": task.labels[pattern],
        "y": sign * y,
        "seconds": shown,
        "weight": shown / c,
        "kernel": y * terms.area[pattern] / shown,
        "contribution": sign * terms.area[pattern] / c,
    }


def _text(values: Record, memories: int) -> list[str]:
    what = f'"{values["label"]}"'
    if values["row"] is not None:
        what = f"row {values['row']} (labelled {what})"
    when = f'At {sim.format_duration(values["time"])}, in "{values["phase"]}"'
    text = [f'{when}, {what} was taken for "{values["predicted"]}".']
    if "against" in values:
        text.append(f'The score is its narrowest lead, which is over "{values["against"]}".')
    parts = f"{values['from_memories']:.6g} from {memories} memories, {values['bias']:+.6g} bias"
    if values["other"]:
        parts += f", {values['other']:+.6g} from what changed the sum on its way"
    text.append(f"Score {values['score']:.6g}: {parts}.")
    return [*text, "Each memory gives y × weight × kernel. Its weight is its time on show over c."]
