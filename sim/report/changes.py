"""What was changed in a run, and when, in words."""

from collections.abc import Iterator, Mapping
from typing import Any

from sim.engine.time import format_duration
from sim.running.history import History
from sim.scenario.model import Action, Overview
from sim.scenario.phases import OWN_PHASES
from sim.scenario.plan import Plan

Changes = list[tuple[int, str]]


def changes(plan: Plan, history: History) -> Changes:
    """The `set`, `lesion` and `restore` phases and the interventions that have been made."""
    starts = {phase["name"]: phase["start"] for phase in history.position.phases}
    found, waiting = [], []
    for phase in plan.schedule:
        if phase.settings.do in OWN_PHASES:
            waiting.append(in_words(phase.settings))
        elif phase.name in starts:
            found += [(starts[phase.name], text) for text in waiting]
            waiting = []
    made = plan.interventions[: history.position.interventions]
    found += [(each.at, in_words(each.action)) for each in made]
    return sorted(found, key=lambda change: change[0])


def overrides(manifest: Mapping[str, Any]) -> list[str]:
    return [f"--set {text}" for text in manifest.get("set", ())]


def overview(manifest: Mapping[str, Any], found: Changes) -> list[Overview]:
    rows = [[text, "the start"] for text in overrides(manifest)]
    rows += [[text, format_duration(time)] for time, text in found]
    return [Overview("Changes", ["what", "at"], rows)] if rows else []


def in_words(action: Action) -> str:
    """As in "lesion box Trap" and "set model.nu = 0.3"."""
    table = action.table()
    keys = {k: v for k, v in table.items() if k not in ("do", "name") and v not in ("", [], None)}
    return f"{action.do} {', '.join(_parts(keys))}".strip()[:200]


def _parts(table: Mapping[str, Any], prefix: str | None = None) -> Iterator[str]:
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from _parts(value, "" if prefix is None else f"{prefix}{key}.")
        else:
            text = " ".join(map(str, value)) if isinstance(value, list) else value
            yield f"{key} {text}" if prefix is None else f"{prefix}{key} = {text}"
