"""Static timing analysis: what a wiring's checks come to, without simulating anything."""

import operator
from collections.abc import Sized
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from sim.engine.time import SECOND, format_duration
from sim.errors import InputError
from sim.wiring.paths import Paths
from sim.wiring.rules import Check, Derived

_BOUNDS = {
    "equals": (operator.eq, "exactly"),
    "at_least": (operator.ge, "at least"),
    "at_most": (operator.le, "at most"),
    "below": (operator.lt, "less than"),
}


@dataclass
class Outcome:
    """What one check comes to. Times are in nanoseconds; `terms` add up to `time`."""

    name: str
    description: str
    time: int | None = None
    latest: int | None = None
    """The most that it can be with jitter and waits; None if the run decides its repeats."""
    route: list[str] = field(default_factory=list)
    terms: list[tuple[str, int]] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    warning: str = ""

    @property
    def value(self) -> str:
        if self.time is None:
            return "none"
        if self.latest is None:
            return f"{format_duration(self.time)} or more"
        return " to ".join(map(format_duration, sorted({self.time, self.latest})))

    def table(self) -> dict[str, Any]:
        return {
            "description": self.description,
            "value": self.value,
            "seconds": None if self.time is None else self.time / SECOND,
            "path": self.route,
            "terms": [{"name": name, "seconds": time / SECOND} for name, time in self.terms],
            "remarks": self.remarks,
            "passed": not self.warning,
        }


def work_out(name: str, check: Check, paths: Paths, script: Any = None) -> Outcome:
    """`script` is what the director is handed for the phase in question, if there is one."""
    outcome = Outcome(name, check.description)
    try:
        _measure(outcome, check, paths, script)
        _judge(outcome, check, paths)
    except InputError as error:
        problem = f"{name} cannot be worked out: {error.problem}"
        remedy = "Change the check, or give it `remove = true`."
        return Outcome(name, check.description, warning=f"{problem} {remedy}")
    return outcome


def _measure(outcome: Outcome, check: Check, paths: Paths, script: Any) -> None:
    if check.offset:
        paths.setting(check.offset)
    box, _, key = check.offset.partition(".")
    branches, cuts = [], []
    for branch in [check.time] if check.offset else paths.branches(check.time):
        cut = [wire for wire in paths.route(branch.path) if wire in paths.circuit.silenced]
        cuts += cut
        branches += [] if cut else [branch]
    outcome.remarks += [f"a lesion cuts {wire}" for wire in cuts[:1]]
    span = partial(paths.span, box=box, key=key)
    rule = max(branches, key=span, default=check.time)
    outcome.route = paths.route(rule.path)
    if not branches:
        return
    instead = paths.zeroed(box, key)
    terms = [(leg.name, leg.delay) for leg in paths.legs(rule.path, instead)]
    terms.append((rule.setting, paths.start(rule)))
    terms.append(("jitter", rule.jitter * paths.jitter(rule)))
    terms += [(leg.name, -leg.delay) for leg in paths.legs(rule.minus, instead)]
    terms.append(("its floor", paths.derive(rule, box, key) - paths.span(rule, box, key)))

    count, open_ended = 1, bool(cuts)  # A branch that is cut is waited for in vain.
    for counted in check.repeats:
        value = _count(counted, paths, script)
        if type(value) is int:
            count *= value
        else:
            open_ended = True
            outcome.remarks.append(f'{counted} is "{value}"')
    slack = 0 if rule.jitter else max(span(b) + paths.jitter(b) for b in branches) - span(rule)
    if every := paths.derive(check.every) if check.every else 0:
        terms.append((f"{count - 1} × {check.every}", (count - 1) * every))
        if check.wait:
            slack += -(-paths.derive(check.wait) // every) * every

    outcome.terms = [(name, time) for name, time in terms if time]
    outcome.time = sum(time for _, time in terms)
    outcome.latest = None if open_ended else outcome.time + slack


def _count(name: str, paths: Paths, script: Any) -> Any:
    if not name.startswith("phase."):
        return paths.setting(name)
    if script is None:
        return 1
    if not hasattr(script, key := name.removeprefix("phase.")):
        raise InputError(f'it repeats by "{name}", which the phases do not have.')
    value = getattr(script, key)
    return len(value) if isinstance(value, Sized) else value


def _judge(outcome: Outcome, check: Check, paths: Paths) -> None:
    if outcome.time is None:
        return
    if check.beside is not None:
        time, named = _bound(check.beside, paths)
        outcome.remarks.append(f"{outcome.time / time:.3g} × {named}" if time else named)
    for key, (holds, words) in _BOUNDS.items():
        if (bound := getattr(check, key)) is None:
            continue
        time, named = _bound(bound, paths)
        outcome.remarks.append(f"should be {words} {named}")
        # An exact bound is about the design, which jitter blurs but does not move.
        latest = outcome.time if key == "equals" else outcome.latest or outcome.time
        if holds(outcome.time, time) and holds(latest, time):
            continue
        if key == "equals" and isinstance(bound, Derived):
            found = f"{bound} is {format_duration(time)}, but the wiring gives {outcome.value}."
        else:
            found = f"{outcome.name} is {outcome.value}, and should be {words} {named}."
        outcome.warning = f"{found} {check.otherwise}".strip()


def _bound(bound: int | Derived, paths: Paths) -> tuple[int, str]:
    if isinstance(bound, Derived):
        time = paths.derive(bound)
        return time, f"{bound} ({format_duration(time)})"
    return bound, format_duration(bound)
