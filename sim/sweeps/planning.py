"""From a scenario and a grid to a design: everything is checked, and the inputs are gathered."""

from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import product, zip_longest
from pathlib import Path
from typing import Any

from sim.errors import InputError
from sim.running.manifest import digest, versions
from sim.scenario.expect import locate
from sim.scenario.model import Build, Request
from sim.scenario.plan import RUN_METRICS, Plan, prepare
from sim.scenario.reading import ParsedScenario
from sim.sweeps.design import Condition, Design, Inputs
from sim.sweeps.grid import BASE, Change, Choice, Grid
from sim.sweeps.plugins import plugin_hashes
from sim.sweeps.reading import Reader
from sim.sweeps.settings import as_written
from sim.wiring.document import Origin

Changes = dict[str, Change]
_SETTINGS = ("model", "boxes", "wires")
"""Keys that can be checked without the data."""


class InfeasibleError(Exception):
    """Settings that are valid, but not for this data."""


class _CheckedError(Exception):
    """All that needs no data has passed."""


@dataclass
class SweepPlan:
    design: Design
    files: dict[str, bytes] = field(repr=False)
    """The content of every input file, by its hash."""
    notes: list[str]


def plan_sweep(reader: Reader, grid: Grid) -> SweepPlan:
    notes = _check(reader, grid)
    catalogue, choices = reader.catalogue, list(grid.choices())
    changes = [grid.changes(choice) for choice in choices]
    sections = {name for model in catalogue.models.values() for name in model.sections}
    packed = {"wiring", "sweep", *sections}

    wirings: list[dict[str, Any]] = []
    wiring_of: dict[int, int] = {}
    for group in _groups(changes, {"wiring"}):
        wiring_of |= dict.fromkeys(group, len(wirings))
        wirings.append(as_written(reader.wiring(changes[group[0]])))

    inputs: list[Inputs] = []
    inputs_of: dict[int, int] = {}
    errors: dict[int, InputError] = {}
    files: dict[str, bytes] = {}
    for group in _groups(changes, sections):
        inputs_of |= dict.fromkeys(group, len(inputs))
        found, refusals = _gather(reader, [changes[place] for place in group], files)
        inputs.append(found or Inputs({}, {}))
        errors |= {} if found else dict(zip(group, refusals, strict=True))
    if len(errors) == len(choices):
        with reader.parsed(changes[0]).document.blamed():
            raise errors[0]

    conditions = [
        Condition(
            labels={
                key: label
                for axis, level in choice.items()
                for key, label in ({axis: level.label} | level.others).items()
            },
            changes={k: c.value for k, c in changes[place].items() if _top(k) not in packed},
            wiring=wiring_of[place],
            inputs=inputs_of[place],
            error=str(errors.get(place, "")),
        )
        for place, choice in enumerate(choices)
    ]
    design = Design(
        name=reader.name,
        scenario=as_written({k: v for k, v in reader.document.table.items() if k not in packed}),
        axes={key: [level.label for level in levels] for key, levels in grid.axes.items()},
        seeds=_seeds(grid, reader.parsed(changes[0]).settings.seed),
        conditions=conditions,
        wirings=wirings,
        inputs=inputs,
        plugins=plugin_hashes(catalogue.plugins),
        versions=versions(),
        together={key: list(own[0].others) for key, own in grid.axes.items() if own[0].others},
        keep_offsets=grid.keep_offsets,
        metrics=grid.metrics,
    )
    return SweepPlan(design, files, notes)


def hold_offsets(reader: Reader, grid: Grid, wiring: Change | None = None) -> Grid:
    """The grid with every offset held at what it is before anything is varied.

    That is on each point's own wiring, or else on this one, wherever both have the box and key.
    An offset that the sweep or the scenario sets is left to them.
    """
    held = {}
    for choice in grid.bases():
        changes = grid.changes(choice)
        before = wiring or changes.get("wiring")
        if wiring and wiring is changes["wiring"]:
            continue
        intact = reader.parsed(grid.fixed | ({"wiring": before} if before else {}))
        ours, theirs = intact.resolved(), reader.parsed(changes).resolved()
        boxes, origin = theirs.circuit.boxes, Origin(f"{reader.name} (--keep-offsets)", Path())
        held[grid.base(choice)] = {
            f"boxes.{box}.{key}": Change(ours.circuit.boxes[box].settings.table()[key], origin)
            for box, key in ours.derived
            if (box, key) in theirs.derived
            or (wiring and box in boxes and key in boxes[box].settings.names())
        }
    return replace(grid, held=held)


def _check(reader: Reader, grid: Grid) -> list[str]:
    """Try every value with every wiring and case. Returns what the plans have to note."""
    notes: dict[str, None] = {}
    trials = list(_trials(grid))
    for choice, _ in trials:
        check_without_data(reader.parsed(grid.changes(choice)))
    known, phases = set(RUN_METRICS), dict[str, Any]()
    for choice in (choice for choice, needs_data in trials if needs_data):
        try:
            plan = _plan_point(reader.parsed(grid.changes(choice)))
        except InfeasibleError:
            continue
        notes |= dict.fromkeys(plan.notes)
        known |= plan.parsed.model.metrics.keys()
        phases |= {phase.name: phase.settings for phase in plan.phases}
    for metric in grid.metrics if phases else ():
        locate(metric, known, phases, "sweep.metrics")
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


def _plan_point(parsed: ParsedScenario) -> Plan:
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
    others = {key: levels for key, levels in grid.axes.items() if key not in BASE}
    bases = list(grid.bases())
    yield from ((base, True) for base in bases)
    # The ends of a range are the likeliest to be out of bounds, so the last values come first.
    for row in zip_longest(*(levels[:0:-1] for levels in others.values())):
        for (key, level), base in product(zip(others, row, strict=True), bases):
            if level:
                yield base | {key: level}, any(_top(key) not in _SETTINGS for key in level.changes)


def _groups(changes: list[Changes], sections: set[str]) -> list[list[int]]:
    """The places of the combinations that are alike in these parts of the scenario.

    What a model reads may depend on which phases there are, but not on their settings.
    """
    groups = defaultdict(list)
    for place, each in enumerate(changes):
        keys = [k for k in each if _top(k) in sections or k == "phase" or k.endswith(".do")]
        groups[tuple(id(each[key]) for key in keys)].append(place)
    return list(groups.values())


def _gather(
    reader: Reader, group: list[Changes], files: dict[str, bytes]
) -> tuple[Inputs | None, list[InputError]]:
    """The inputs of the first combination that its data allows, else why none is allowed."""
    refusals = []
    for changes in group:
        try:
            build = _plan_point(reader.parsed(changes)).build
        except InfeasibleError as error:
            refusals.append(error.args[0])
            continue
        hashes = {}
        for name, file in build.files.items():
            content = file.read_bytes() if isinstance(file, Path) else file
            hashes[name] = digest(content)
            files[hashes[name]] = content
        return Inputs(build.sections, hashes), refusals
    return None, refusals


def _seeds(grid: Grid, first: int) -> list[int]:
    return grid.seeds if isinstance(grid.seeds, list) else list(range(first, first + grid.seeds))


def _top(key: str) -> str:
    return key.split(".")[0]
