"""Why a decision came out as it did: what each memory, and the bias, gave to its score."""

from collections import defaultdict
from typing import Any

import sim
from components.recognition.explain.terms import outputs_needed, parts_of
from components.recognition.task import Task
from components.svm.patterns import Pairing
from components.world.trial import Trial, wires_by_pairing

Record = dict[str, Any]
_ROUNDING = 1e-12


def explain_decision(task: Task, question: sim.Question, past: sim.Past) -> sim.Explanation:
    *_, decision = decisions = _find(task, question, past)
    stimulus, winner, time = decision["stimulus"], decision["predicted"], decision["time"]
    circuit = past.circuit(time)
    lead = circuit.boxes[decision["box"]].settings.cycle + sim.SECOND
    onset = time - decision["latency"]
    recalled = past.recall(onset, time + 1, circuit.wires, outputs_needed(circuit), lead=lead)
    asked = past.states(time)[decision["box"]]["script"].pairings
    trial, sums = _hearing(decisions, recalled, asked, len(task.classes))
    pairing, sign = _deciding(trial, winner)
    evidence = trial.evidence[pairing]
    own = [(at, each) for at, each in sums if each.tag.pairing == pairing and at < evidence.used]

    # Each is per unit of c, and so on the papers' scale.
    weights: dict[int, float] = defaultdict(float)
    shares: dict[int, float] = defaultdict(float)
    shown: dict[int, float] = defaultdict(float)
    bias, closed = 0.0, set()
    for place, each in own:
        parts = parts_of(each, recalled)
        c = sum(evidence.scales[: evidence.used]) * each.tag.c / evidence.scales[place]
        bias += sign * parts.bias / c
        closed |= set() if parts.terms else {parts.source}
        for terms in parts.terms:
            columns = terms.patterns, terms.lengths, terms.counted(terms.closes_at), terms.values
            for pattern, length, counted, value in zip(*(a.tolist() for a in columns), strict=True):
                if counted:
                    shown[pattern] += length / sim.SECOND
                    weights[pattern] += counted / c
                    shares[pattern] += sign * value * counted / c
    memories = []
    for pattern, share in sorted(shares.items(), key=lambda item: -abs(item[1])):
        y = sign if task.class_of[pattern] == pairing[0] else -sign
        about: Record = {"row": task.rows[pattern], "label": task.labels[pattern], "y": y}
        about |= {"seconds": shown[pattern], "weight": weights[pattern]}
        memories.append(about | {"kernel": y * share / weights[pattern], "contribution": share})
    total = sum(shares.values())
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
        "sums": evidence.used,
    }
    tables = {"memories": memories}
    if len(trial.scores) > 1:
        values["against"] = task.classes[sum(pairing) - winner]
        tables["pairings"] = [
            {"positive": task.classes[a], "negative": task.classes[b], "score": score}
            for (a, b), score in sorted(trial.scores.items())
        ]
    text = _text(values, len(memories), sorted(closed))
    return sim.Explanation(text, values, tables, past.causes(own[-1][1]))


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


def _hearing(
    decisions: list[Record], past: sim.ReplayWindow, asked: list[Pairing], classes: int
) -> tuple[Trial, list[tuple[int, sim.Event]]]:
    """The trial as HOBS had it at the last of its decisions, and each sum with its place there."""
    wires, last = past.wires_into(decisions[0]["box"], "evidence"), decisions[-1]
    serving = wires_by_pairing([past.circuit.wires[w].settings.channel for w in wires], classes)
    since = decisions[-2]["time"] + 1 if decisions[1:] else 0
    arrivals = [
        (place, event)
        for place, wire in enumerate(wires)
        for event in past.events(wire, since, last["time"] + 1)
        if event.tag.percept.trial == last["trial"] and event.tag.pairing in asked
        if place in serving[event.tag.pairing]
    ]
    if not arrivals:
        raise sim.InputError("HOBS made this decision from no sum that reached it over a wire.")
    trial, arrivals = Trial(0, 0, "test", 0.0), sorted(arrivals, key=lambda pair: pair[1].time)
    return trial, [(trial.hear(e.value, e.tag, n, serving[e.tag.pairing]), e) for n, e in arrivals]


def _deciding(trial: Trial, winner: int) -> tuple[Pairing, int]:
    """The pairing whose f(x) is the score, and the sign with which it is."""
    scores = trial.scores
    if len(scores) == 1:
        return next(iter(scores)), 1
    signs = {pairing: 1 if pairing[0] == winner else -1 for pairing in scores if winner in pairing}
    return min(signs.items(), key=lambda signed: signed[1] * scores[signed[0]])


def _text(values: Record, memories: int, closed: list[str]) -> list[str]:
    what = f'"{values["label"]}"'
    if values["row"] is not None:
        what = f"row {values['row']} (labelled {what})"
    when = f'At {sim.format_duration(values["time"])}, in "{values["phase"]}"'
    text = [f'{when}, {what} was taken for "{values["predicted"]}".']
    if "against" in values:
        text.append(f'The score is its narrowest lead, which is over "{values["against"]}".')
    if closed:
        text.append(f"{' and '.join(closed)} gave no account of the terms, as a SummingUnit does.")
    if closed and not memories:
        rest = values["score"] - values["bias"]
        return [
            *text,
            f"Score {values['score']:.6g}: {rest:.6g} summed, {values['bias']:+.6g} bias.",
        ]
    parts = f"{values['from_memories']:.6g} from {memories} memories, {values['bias']:+.6g} bias"
    if values["other"]:
        parts += f", {values['other']:+.6g} from other boxes on its way"
    text.append(f"Score {values['score']:.6g}: {parts}.")
    weight = "Its weight is its time on show, less any leak, over c."
    return [*text, f"Each memory gives y × weight × kernel. {weight}"]
