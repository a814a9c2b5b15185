"""Refusing a mistyped key or a bad value before any point runs."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from itertools import product, zip_longest

from sim.errors import InputError
from sim.scenario.model import Build, Request
from sim.scenario.plan import Plan, prepare
from sim.scenario.reading import ParsedScenario
from sim.sweeps.grid import CASE, Choice, Grid
from sim.sweeps.reading import Reader

_SETTINGS = ("model", "boxes", "wires")
"""Keys that can be checked without the data."""


class InfeasibleError(Exception):
    """Settings that are valid, but not for this data."""


class _CheckedError(Exception):
    """All that needs no data has passed."""


def check(reader: Reader, grid: Grid) -> list[str]:
    """Try every value with every wiring and case. Returns what the plans have to note."""
    notes: dict[str, None] = {}
    trials = list(_trials(grid))
    for choice, _ in trials:
        check_without_data(reader.parsed(grid.changes(choice)))
    for choice in (choice for choice, needs_data in trials if needs_data):
        try:
            notes |= dict.fromkeys(plan_for(reader.parsed(grid.changes(choice))).notes)
        except InfeasibleError:
            continue
    return list(notes)


def check_without_data(parsed: ParsedScenario) -> None:
    def stop(request: Request) -> Build:
        raise _CheckedError

    model = copy(parsed.model)
    model.build = stop  # type: ignore[method-assign]
    try:
        prepare(replace(parsed, model=model))
    except _CheckedError:
        return


def plan_for(parsed: ParsedScenario) -> Plan:
    """Like `prepare`, but a setting that the model refuses for its data is `InfeasibleError`."""

    def build(request: Request) -> Build:
        try:
            return parsed.model.build(request)
        except InputError as error:
            if error.key.split(".")[0] in ("", *parsed.model.sections):
                raise
            raise InfeasibleError(InputError(error.problem, error.key)) from None

    model = copy(parsed.model)
    model.build = build  # type: ignore[method-assign]
    return prepare(replace(parsed, model=model))


def _trials(grid: Grid) -> Iterator[tuple[Choice, bool]]:
    """One value at a time beside the first of every other key, and whether it needs the data.

    Which keys exist depends on the wiring and the case, so these two are crossed with the rest.
    """
    crossed = {key: levels for key, levels in grid.axes.items() if key in (CASE, "wiring")}
    others = {key: levels for key, levels in grid.axes.items() if key not in crossed}
    first = {key: levels[0] for key, levels in grid.axes.items()}
    bases = [first | dict(zip(crossed, c, strict=True)) for c in product(*crossed.values())]
    yield from ((base, True) for base in bases)
    # The ends of a range are the likeliest to be out of bounds, so the last values come first.
    for row in zip_longest(*(levels[:0:-1] for levels in others.values())):
        for (key, level), base in product(zip(others, row, strict=True), bases):
            if level:
                yield base | {key: level}, key.split(".")[0] not in _SETTINGS
