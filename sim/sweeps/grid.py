"""What a sweep crosses: its cases, the values of its keys, and its seeds."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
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
BASE = (CASE, "wiring")
"""The axes that decide which other keys there are."""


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
    others: dict[str, Any] = field(default_factory=dict)
    """The labels of the keys that move with this one."""


Choice = dict[str, Level]
"""A level of each axis."""


@dataclass(frozen=True)
class Grid:
    fixed: dict[str, Change]
    axes: dict[str, list[Level]]
    seeds: int | list[int]
    keep_offsets: bool = False
    metrics: list[str] = field(default_factory=list)
    held: dict[tuple[Any, ...], dict[str, Change]] = field(default_factory=dict)
    """The offsets that are kept, for each `base`."""

    @classmethod
    def of(
        cls,
        scenario: Document,
        fixed: Mapping[str, Any],
        vary: Mapping[str, Any],
        cases: Mapping[str, Mapping[str, Any]] | None,
        seeds: Any,
        **more: Any,
    ) -> "Grid":
        """A scenario's `[sweep]`, with what the caller asks for laid over it.

        `more` has further keys of `[sweep]`. Those that are None are left to the file.
        """
        with scenario.blamed():
            file = SweepSettings.parse(scenario.table.get("sweep", {}), "sweep")
        asked = {"seeds": _listed(seeds), "vary": dict(vary), "cases": dict(cases or {})}
        more = {key: _listed(value) for key, value in more.items() if value is not None}
        caller = SweepSettings.parse(asked | more)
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

        for keys in (caller if "together" in more else file).together:
            _join(axes, [key for key in map(unquoted, keys) if key not in fixed])

        seeds = caller.seeds or file.seeds or 1
        if "seed" in axes:
            if caller.seeds:
                raise InputError("it is varied, and --seeds is given. Leave out one.", "seed")
            seeds = SweepSettings.parse({"seeds": [s.label for s in axes.pop("seed")]}).seeds
        elif "seed" in fixed and isinstance(seeds, list):
            seeds = len(seeds)
        outside = Origin(f"{name} (--set)", here)
        grid = cls(
            {key: Change(as_written(value), outside) for key, value in fixed.items()},
            axes,
            seeds,
            (caller if "keep_offsets" in more else file).keep_offsets,
            caller.metrics or file.metrics,
        )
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

    def bases(self) -> Iterator[Choice]:
        """Each case with each wiring, and the first value of every other key."""
        axes = {key: own if key in BASE else own[:1] for key, own in self.axes.items()}
        return Grid({}, axes, 1).choices()

    @staticmethod
    def base(choice: Choice) -> tuple[Any, ...]:
        return tuple(choice[key].label for key in BASE if key in choice)

    def changes(self, choice: Choice) -> dict[str, Change]:
        changes = self.fixed | self.held.get(self.base(choice), {})
        for level in choice.values():
            changes |= level.changes
        return changes

    def _check(self) -> None:
        if self.size > MOST_POINTS:
            problem = f"it has {self.size:,} points, and the limit is {MOST_POINTS:,}."
            raise InputError(f"{problem} Use fewer values or seeds, or several sweeps.", "sweep")
        varied = {k for axis, own in self.axes.items() if axis != CASE for k in own[0].changes}
        for case in self.axes.get(CASE, ()):
            for key in case.changes.keys() & {*varied, "seed"}:
                problem = "a case cannot set what the sweep varies. Remove it from one of the two."
                raise InputError(problem, key, case.changes[key].origin.name)


def _case(name: str, keys: Mapping[str, Any], origin: Origin) -> Level:
    origin = Origin(f'{origin.name} (case "{name}")', origin.folder)
    return Level(name, {key: Change(as_written(value), origin) for key, value in dotted(keys)})


def _join(axes: dict[str, list[Level]], keys: list[str]) -> None:
    """Put keys on the axis of the first that is varied. One without values takes that one's."""
    if len(keys := list(dict.fromkeys(keys))) < 2:
        return
    if barred := {*BASE, "seed"} & {*keys}:
        raise InputError("it cannot move with other keys. Use [sweep.cases].", min(barred))
    joined = {key for own in axes.values() if own[0].others for key in own[0].changes}
    if twice := joined & {*keys}:
        raise InputError("it is in two groups of `together`. Make them one.", min(twice))
    if (first := next((key for key in keys if key in axes), None)) is None:
        problem = f"none of {', '.join(keys)} is varied. Give the values of one, or of each."
        raise InputError(problem, "sweep.together")
    lead = axes[first]
    for key in (key for key in keys if key != first):
        own = axes.pop(key, None) or [Level(one.label, {key: one.changes[first]}) for one in lead]
        if len(own) != len(lead):
            problem = f"it has {len(own)} values, and moves with {first}, which has {len(lead)}."
            raise InputError(f"{problem} Give as many of each.", key)
        axes[first] = [
            Level(one.label, one.changes | other.changes, one.others | {key: other.label})
            for one, other in zip(axes[first], own, strict=True)
        ]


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
