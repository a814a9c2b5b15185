"""What a sweep crosses: its cases, the values of its keys, and its seeds."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

import networkx as nx

from sim.errors import InputError
from sim.sweeps.settings import MOST_POINTS, SweepSettings, as_written, dotted, unquoted
from sim.wiring.document import Document, Origin

CASE = "case"
"""The axis of named cases."""


@dataclass(frozen=True)
class Change:
    """A key's new value, and where it was asked for."""

    value: Any
    origin: Origin


@dataclass(frozen=True)
class Level:
    """One place on an axis: a value of its key, or a case."""

    label: Any
    changes: dict[str, Change]


Choice = dict[str, Level]
"""A level of each axis."""


@dataclass(frozen=True)
class Grid:
    fixed: dict[str, Change]
    axes: dict[str, list[Level]]
    seeds: int | list[int]

    @classmethod
    def of(
        cls,
        scenario: Document,
        fixed: Mapping[str, Any],
        vary: Mapping[str, Any],
        cases: Mapping[str, Mapping[str, Any]] | None,
        seeds: Any,
    ) -> "Grid":
        """A scenario's `[sweep]`, with what the caller asks for laid over it."""
        with scenario.blamed():
            file = SweepSettings.parse(scenario.table.get("sweep", {}), "sweep")
        asked = {"seeds": _listed(seeds), "vary": dict(vary), "cases": dict(cases or {})}
        caller = SweepSettings.parse(asked)
        here, name = Path(), scenario.origin("").name
        fixed = {unquoted(key): value for key, value in fixed.items()}

        axes = {}
        if named := (file.cases if cases is None else caller.cases):
            origin = scenario.origin("sweep.cases") if cases is None else Origin(name, here)
            axes[CASE] = [_case(case, keys, origin) for case, keys in named.items()]
        for key, values in dotted(file.vary):
            origin = scenario.origin(f"sweep.vary.{key}")
            if key not in fixed:
                axes[key] = _levels(key, values, Origin(f"{origin.name} [sweep]", origin.folder))
        for key, values in dotted(caller.vary):
            if key in fixed:
                raise InputError("it is both set and varied. Leave out one of the two.", key)
            axes[key] = _levels(key, values, Origin(f"{name} (--vary)", here))

        seeds = caller.seeds or file.seeds or 1
        if "seed" in axes:
            if caller.seeds:
                raise InputError("it is varied, and --seeds is given. Leave out one.", "seed")
            seeds = SweepSettings.parse({"seeds": [s.label for s in axes.pop("seed")]}).seeds
        elif "seed" in fixed and isinstance(seeds, list):
            seeds = len(seeds)
        outside = Origin(f"{name} (--set)", here)
        grid = cls({key: Change(as_written(v), outside) for key, v in fixed.items()}, axes, seeds)
        grid._check()
        return grid

    @property
    def size(self) -> int:
        seeds = self.seeds if isinstance(self.seeds, int) else len(self.seeds)
        return seeds * prod(len(levels) for levels in self.axes.values())

    def choices(self) -> Iterator[Choice]:
        """Every combination. The last axis changes fastest."""
        for levels in product(*self.axes.values()):
            yield dict(zip(self.axes, levels, strict=True))

    def changes(self, choice: Choice) -> dict[str, Change]:
        changes = dict(self.fixed)
        for level in choice.values():
            changes |= level.changes
        return changes

    def _check(self) -> None:
        if self.size > MOST_POINTS:
            problem = f"it has {self.size:,} points, and the limit is {MOST_POINTS:,}."
            raise InputError(f"{problem} Use fewer values or seeds, or several sweeps.", "sweep")
        for case in self.axes.get(CASE, ()):
            for key in case.changes.keys() & {*self.axes, "seed"}:
                problem = "a case cannot set what the sweep varies. Remove it from one of the two."
                raise InputError(problem, key, case.changes[key].origin.name)


def _case(name: str, keys: Mapping[str, Any], origin: Origin) -> Level:
    origin = Origin(f'{origin.name} (case "{name}")', origin.folder)
    return Level(name, {key: Change(as_written(value), origin) for key, value in dotted(keys)})


def _levels(key: str, values: Any, origin: Origin) -> list[Level]:
    if key == CASE:
        problem = "this is not a key. Name the cases in [sweep.cases]."
        raise InputError(problem, key, origin.name)
    values = _listed(values)
    if not isinstance(values, list) or not values:
        raise InputError("it needs a list of values, such as [0.2, 0.5].", key, origin.name)
    if len(values) > MOST_POINTS:
        problem = f"it has more values than the limit of {MOST_POINTS:,} points. Use fewer."
        raise InputError(problem, key, origin.name)
    levels: dict[Any, Level] = {}
    for place, value in enumerate(values, 1):
        if (label := _label(key, value, place)) in levels:
            raise InputError(f"the value {label} comes twice. Remove one.", key, origin.name)
        levels[label] = Level(label, {key: Change(value, origin)})
    return list(levels.values())


def _listed(values: Any) -> Any:
    return as_written(list(values) if isinstance(values, tuple) else values)


def _label(key: str, value: Any, place: int) -> Any:
    """What the table shows: the value if it is plain, else its text or its place."""
    if value is None or isinstance(value, str | int | float):
        return value
    if key == "wiring" and isinstance(value, nx.MultiDiGraph | dict):
        about = value if isinstance(value, dict) else value.graph
        return f"{about.get('name') or key} #{place}"
    try:
        return json.dumps(value, ensure_ascii=False)
    except TypeError:
        return f"#{place}"
