"""What can be done to a support vector machine in the midst of a run: a weight, and a stimulus."""

from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import Field

import sim
from components.data.settings import Label
from components.recognition.phases import Stimulus
from components.recognition.task import Task
from components.svm.weights import ACTIVATION, ALPHA, AVERAGE, Weights
from components.world.memory import Memory
from components.world.roles import boxes_of
from components.world.script import Rest, Rows, Scene, Step

States = dict[str, dict[str, Any]]


class Weight(sim.Action):
    """Sets the weight of a stored row. The others in its memory shift to keep their sum."""

    row: int = Field(ge=0, description="The row of the data, or else of the memory.")
    alpha: float = Field(ge=0, description="Its new weight, at most 1/m.")
    against: Label | None = Field(
        None, description="The other class of the pairing that is meant; by default every one."
    )

    def effect(self, task: Task, circuit: sim.Circuit, states: States, now: int) -> sim.Effect:
        pattern, changed = task.id_of_row(self.row, "row"), {}
        rivals = set(
            task.named_classes(None if self.against is None else [self.against], "against")
        )
        for name in boxes_of(circuit, Memory):
            store = states[name]["store"]
            if (slot := store.patterns.slot(pattern)) >= 0:
                own = int(store.patterns.classes[slot])
                for pairing, weights in store.weights.items():
                    if weights.total and rivals & {*pairing} - {own}:
                        _set_weight(weights, slot, self.alpha)
                        changed[name] = {"store": store}
        if not changed:
            problem = f"no memory has a weight for row {self.row} at {sim.format_duration(now)}."
            raise sim.InputError(f"{problem} Choose a row that has been imprinted.", "row")
        return sim.Effect(changed)


def _set_weight(weights: Weights, slot: int, alpha: float) -> None:
    """The others get the threshold that learning would give them, and learning goes on from it."""
    from scipy.optimize import brentq

    table, rest = weights.table, weights.total - alpha
    cap = max(1 / weights.m, weights.alpha.max())
    others = np.delete(table[ALPHA if weights.stale else AVERAGE], slot)
    least, most = max(weights.total - cap * len(others), 0), min(cap, weights.total)
    if not least - 1e-12 <= alpha <= most + 1e-12:
        problem = f"{alpha:g} is out of reach: the weights keep their sum, and their bound 1/m."
        raise sim.InputError(f"{problem} Give one from {least:.12g} to {most:.12g}.", "alpha")
    if len(others):
        low, high = others.min() - 2 * cap, others.max() + cap
        rest = min(max(rest, 0), np.clip(others - low, 0, cap).sum())
        shift = brentq(lambda s: np.clip(others - s, 0, cap).sum() - rest, low, high, xtol=1e-16)
        table[ALPHA] = np.insert(np.clip(others - shift, 0, cap), slot, alpha)
        table[[ACTIVATION, AVERAGE]] -= shift
        table[[ACTIVATION, AVERAGE], slot], weights.threshold = alpha, 0.0


class Present(sim.Action, Stimulus):
    """Shows one stimulus for a decision, and then lets the phase go on where it left off.

    A sleeper is woken at once, and a stimulus that is being looked at is answered first. The
    decision is in the trace, and counts in none of the phase's results.
    """

    row: int | None = Field(None, ge=0, description="A row of the data, or else of the memory.")
    at: int = Field(0, exclude=True, description="The time of the intervention.")
    length: sim.PositiveDuration | None = Field(  # type: ignore[assignment]
        None, alias="for", description="How long it stays; by default, enough for one decision."
    )

    def effect(self, task: Task, circuit: sim.Circuit, states: States, now: int) -> sim.Effect:
        (director,) = circuit.directors
        wires = circuit.wires.values()
        senses = [w.target for w in wires if (w.source, w.output) == (director, "scene")]
        # The boxes know only the stimuli that have been typed in so far.
        known = next((states[box]["stimuli"] for box in senses if "stimuli" in states[box]), None)
        if known is None:
            raise sim.InputError("no box of this wiring senses rows of a table.")
        task = replace(task, x=known, rows=list(task.rows), labels=list(task.labels))
        box = circuit.boxes[director]
        lasts = self.length or _one_decision(states[director], box, self.to is not None)
        scene = Scene([replace(self.showing("", task), lasts=lasts)], 1, aside=True)
        hobs = _interrupted(states[director], [scene, Rest()], box, now)
        told = {box: {"stimuli": sim.frozen(task.x)} for box in senses if task.x is not known}
        return sim.Effect(told | {director: hobs}, woken=[director])


def _one_decision(hobs: dict[str, Any], box: Any, turning: bool) -> int | None:
    """A clock gives each pairing a cycle. For bursts it stays, as a test's rows do."""
    if not box.cls.decides_again:
        return int(box.settings.cycle) if turning else None
    script = hobs.get("next_script") or hobs["script"]
    return int(box.cls.longest(box.settings, script, Rows("test", np.zeros(1, np.int64))))


def _interrupted(hobs: dict[str, Any], extra: list[Step], box: Any, now: int) -> dict[str, Any]:
    """The attributes with which HOBS takes some more steps as soon as it can."""
    if script := hobs.get("next_script"):
        return {"next_script": replace(script, steps=[*extra, *script.steps])}
    steps, turn, changes = hobs["script"].steps, hobs["turn"], dict[str, Any]()
    done = hobs["step"] + bool(turn)
    match current := steps[done - 1]:
        case Rest():
            unspent = (hobs["ends"] or hobs["next_at"]) - now
            whole = current.length or (current.cycles or 0) * box.settings.cycle
            left = unspent + (whole - turn if turn else 0)
            rest: list[Step] = [Rest(current.stage, left)] if left else []
            # A rest of no stated length waits for answers, which come first.
            extra = [*extra, *rest] if whole else [*rest, *extra]
            changes = {"next_at": now, "ends": None}
            changes["cycles"] = hobs["cycles"] - left // box.settings.cycle
            changes["slept"] = hobs["slept"] - (unspent if current.stage != "awake" else 0)
        case Rows() if turn:
            extra = [Rest(), *extra, replace(current, stimuli=current.stimuli[turn:])]
        case Scene() if turn:
            drawn = None if current.drawn is None else current.drawn[turn:]
            extra = [Rest(), *extra, replace(current, trials=current.trials - turn, drawn=drawn)]
        case _:
            extra = [Rest(), *extra]
    script = replace(hobs["script"], steps=[*steps[:done], *extra, *steps[done:]])
    return changes | {"script": script, "step": done, "turn": 0}


INTERVENTIONS: dict[str, type[sim.Action]] = {"weight": Weight, "present": Present}
