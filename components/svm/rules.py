"""Learning rules: (24) and (25) of 2010, which are rules 1 and 2 of 2009, and their repairs."""

from dataclasses import dataclass
from math import isnan
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import PlainSerializer, PlainValidator, WithJsonSchema

import sim
from components.svm.weights import ACTIVATION, ALPHA, AVERAGE, CREDIT, DUE, TRACES, Weights

_AVERAGING = 30
"""α follows about the last thirtieth of the steps."""
_RULES: dict[str, type["Rule"]] = {}


@dataclass(frozen=True)
class Lesson:
    """What a rule learns from in one step. Each array has an entry for each stored pattern."""

    credit: sim.Floats
    """y_i·y_j·K(x_i, x_j), summed over the feedback since the last step; 0 where none came."""
    alpha: sim.Floats
    rate: float
    """η, which falls through the night."""
    traces: sim.Floats
    """The rule's own rows. They start at zero with each new problem, and may be changed."""


class Rule:
    """Subclass this and write `change`. `model.rule` knows a rule by its class name."""

    name: ClassVar[str]
    traces: ClassVar[int] = 0
    """How many rows of state it keeps, in `Lesson.traces`."""
    probes = True
    """Whether patterns of no weight get feedback too."""
    unbounded = True
    """Whether changes add up in an activation that may pass the bounds of α."""
    averaging = True
    """Whether α follows a running average of the activation."""

    def __init_subclass__(cls) -> None:
        cls.name = vars(cls).get("name", cls.__name__)
        _RULES[cls.name] = cls

    def __init__(self, **repairs: bool | None) -> None:
        vars(self).update({key: on for key, on in repairs.items() if on is not None})
        vars(self)["_papers"] = type(self).change is Rule.change

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a checkpoint would lose `{name}`. Keep it in `lesson.traces`.")

    def change(self, lesson: Lesson) -> sim.Floats:
        """How much each weight should move. Their sum and their bounds are kept afterwards."""
        return _depress_and_potentiate(lesson.credit, lesson.rate)

    def begin(self, weights: Weights, nu: float, total: float, m: int) -> None:
        """Make ready for sleep. Learning carries on unless the problem has changed."""
        if not weights.stale and (nu, m) == (weights.nu, weights.m):
            return
        table = weights.table
        table[ACTIVATION] = table[AVERAGE] = weights.alpha * (total / (weights.total or 1))
        table[CREDIT:] = 0
        weights.nu, weights.total, weights.m, weights.earlier = nu, total, m, []
        weights.threshold, weights.steps, weights.stale = 0.0, 0, False
        if total:
            weights.threshold = _follow_papers(table, 0.0, True, 0.0, 0.0, 1 / m, total)
        else:
            table[ALPHA] = 0

    def learn(self, weights: Weights, rate: float) -> None:
        """Use up the credit that has gathered."""
        steps, cap, total = weights.steps, 1 / weights.m, weights.total
        blend = _AVERAGING / (steps + _AVERAGING) if self.averaging else 1.0
        if self._papers:  # type: ignore[attr-defined]
            threshold = _follow_papers(
                weights.table, rate, self.unbounded, blend, weights.threshold, cap, total
            )
        else:
            change = self.push(weights, weights.table[CREDIT], rate, keep=True)
            threshold = _move(
                weights.table, change, self.unbounded, blend, weights.threshold, cap, total
            )
        if isnan(threshold):
            raise ValueError("a kernel value that came as feedback is not a finite number")
        weights.threshold, weights.steps = threshold, steps + 1
        if not steps & (steps + 1):
            weights.earlier = [*weights.earlier[-1:], weights.alpha.copy()]

    def push(self, weights: Weights, credit: sim.Floats, rate: float, keep: bool) -> sim.Floats:
        """The change that this credit asks for. The traces stay as they were unless `keep`."""
        if (missing := TRACES + self.traces - len(weights.table)) > 0:
            weights.table = np.pad(weights.table, ((0, missing), (0, 0)))
        traces = weights.table[TRACES:] if keep else weights.table[TRACES:].copy()
        lesson = Lesson(credit.copy(), weights.alpha.copy(), rate, traces)
        change = np.array(self.change(lesson), np.float64)
        if change.shape != credit.shape or not np.isfinite(change).all():
            raise ValueError(f"{self.name}.change must give one finite number for each pattern")
        return change


class Repaired(Rule):
    """The papers' rule, with all three repairs."""

    name = "repaired"


class Printed(Rule):
    """The papers' rule on α itself, which is put back within its bounds after each step."""

    name = "printed"
    probes = unbounded = averaging = False


def _named(name: Any) -> type[Rule]:
    if not isinstance(name, str) or name not in _RULES:
        hint = f"{sim.suggest(name, _RULES)} A rule of your own needs --plugin."
        raise ValueError(f'there is no rule "{name}". {hint}')
    return _RULES[name]


RuleName = Annotated[
    type[Rule],
    PlainValidator(_named),
    PlainSerializer(lambda rule: rule.name),
    WithJsonSchema({"type": "string", "examples": list(_RULES)}),
]
"""A setting that files write as a name and code reads as a class."""


@sim.compiled
def _depress_and_potentiate(credit: sim.Floats, rate: float) -> sim.Floats:
    """(24) depresses each pattern by its credit, and (25) potentiates all by the mean of that."""
    mean = 0.0
    for i in range(len(credit)):
        mean += credit[i]
    return -rate * (credit - mean / len(credit))


@sim.compiled
def _follow_papers(
    table: sim.Floats,
    rate: float,
    unbounded: bool,
    blend: float,
    threshold: float,
    cap: float,
    total: float,
) -> float:
    """Both in one call, since it is made in every cycle of sleep."""
    change = _depress_and_potentiate(table[CREDIT], rate)
    return _move(table, change, unbounded, blend, threshold, cap, total)


@sim.compiled
def _move(
    table: sim.Floats,
    change: sim.Floats,
    unbounded: bool,
    blend: float,
    threshold: float,
    cap: float,
    total: float,
) -> float:
    """Add the change to the activation, set α, and return the new threshold."""
    alpha, activation, average = table[ALPHA], table[ACTIVATION], table[AVERAGE]
    credit, due = table[CREDIT], table[DUE]
    if not np.isfinite(change[0]):
        return np.nan
    for i in range(len(alpha)):
        activation[i] += change[i]
        due[i] += alpha[i]
        credit[i] = 0.0
    if not unbounded:
        _clip(activation.copy(), activation, 0.0, cap, total)
    for i in range(len(alpha)):
        average[i] += blend * (activation[i] - average[i])
    return _clip(average, alpha, threshold, cap, total)


@sim.compiled
def _clip(
    values: sim.Floats, alpha: sim.Floats, threshold: float, cap: float, total: float
) -> float:
    """α = clip(values - θ, 0, cap), with the θ that keeps the total. Returns θ.

    It is found by Newton's method from the last one, and by bisection when that overshoots.
    """
    low, high, reach = -np.inf, np.inf, cap
    for _ in range(300):
        excess, regular = -total, 0
        for i in range(len(alpha)):
            weight = min(max(values[i] - threshold, 0.0), cap)
            alpha[i] = weight
            excess += weight
            regular += (weight > 0.0) & (weight < cap)
        if abs(excess) <= 1e-11 * total:
            break
        if excess > 0:
            low = threshold
        else:
            high = threshold
        if regular:
            threshold += excess / regular
        else:
            reach *= 2
            threshold += reach if excess > 0 else -reach
        if not low < threshold < high:
            threshold = (low + high) / 2
    return threshold
