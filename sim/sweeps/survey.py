"""From a scenario and a grid to a design: everything is checked, and the inputs are gathered."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sim.errors import InputError
from sim.running.manifest import digest, versions
from sim.scenario.catalogue import Catalogue
from sim.sweeps.checks import InfeasibleError, check, plan_for
from sim.sweeps.design import Condition, Design, Inputs
from sim.sweeps.grid import Change, Grid
from sim.sweeps.reading import Reader
from sim.sweeps.settings import as_written

Changes = dict[str, Change]


@dataclass
class Survey:
    design: Design
    files: dict[str, bytes] = field(repr=False)
    """The content of every input file, by its hash."""
    notes: list[str]


def survey(reader: Reader, grid: Grid) -> Survey:
    notes = check(reader, grid)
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
            labels={key: level.label for key, level in choice.items()},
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
        plugins=plugin_hashes(catalogue),
        versions=versions(),
    )
    return Survey(design, files, notes)


def plugin_hashes(catalogue: Catalogue) -> dict[str, str]:
    return {plugin.name: digest(plugin.read_bytes()) for plugin in catalogue.plugins}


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
            build = plan_for(reader.parsed(changes)).build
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
