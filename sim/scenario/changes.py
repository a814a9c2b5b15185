"""How `set`, `lesion` and `restore` phases change the circuit in the course of a run."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from sim.engine.circuit import Circuit
from sim.errors import InputError, suggest
from sim.scenario.catalogue import Catalogue
from sim.scenario.overrides import override, split_key
from sim.scenario.phases import Lesion, Set, Unrolled
from sim.wiring.graph import Wiring, members
from sim.wiring.resolve import resolve

_FIXED = ("type", "from", "to", "channel", "remove")


def follow(
    phases: Unrolled,
    wiring: Wiring,
    circuit: Circuit,
    parameters: Mapping[str, Any],
    catalogue: Catalogue,
) -> Iterator[Circuit]:
    """The circuit that is in force after each phase."""
    table, parameters = wiring.table(), dict(parameters)
    lesions: set[tuple[str, str]] = set()
    known: dict[str, Circuit] = {}  # A repeat comes back to the same settings.
    for at, phase in phases.values():
        if isinstance(phase, Set):
            try:
                for key, value in _flatten(phase.values):
                    _set(split_key(key), value, table, parameters, catalogue)
                if (state := repr((table, parameters))) not in known:
                    changed = Wiring.from_table(table)
                    known[state] = resolve(changed, catalogue.boxes, parameters).circuit
                    _check_numbers(circuit, known[state])
            except InputError as error:
                raise InputError(error.problem, f"{at}.values.{error.key}") from None
            circuit = replace(known[state], silenced=circuit.silenced)
        elif isinstance(phase, Lesion):
            targets = phase.targets(circuit, at)
            if phase.do == "lesion":
                lesions |= targets
            else:
                lesions -= targets or set(lesions)
            silenced = [
                name
                for name, wire in circuit.wires.items()
                if lesions & {("wire", name), ("box", wire.source), ("box", wire.target)}
            ]
            circuit = replace(circuit, silenced=frozenset(silenced))
        yield circuit


def model_changes(phases: Unrolled) -> Iterator[tuple[str, Any]]:
    """The keys of `[model]` that `set` phases change, as errors spell them, and their values."""
    for at, phase in phases.values():
        for key, value in _flatten(phase.values) if isinstance(phase, Set) else ():
            if key.startswith("model."):
                yield f"{at}.values.{key}", value


def _set(
    steps: list[str],
    value: Any,
    table: dict[str, Any],
    parameters: dict[str, Any],
    catalogue: Catalogue,
) -> None:
    match steps:
        case ["model", name]:
            catalogue.check_parameters({name: value})
            parameters[name] = value
        case ["boxes" | "wires" as section, name, setting, *rest] if setting not in _FIXED:
            if not (found := members(name, table[section])):
                problem = f"there is none of this name. {suggest(name, table[section])}"
                raise InputError(problem, f"{section}.{name}")
            for member in found:
                override(table, [section, member, setting, *rest], value)
        case _:
            problem = (
                "only settings can change in a run: model.KEY, boxes.NAME.KEY, wires.NAME.KEY."
            )
            raise InputError(problem, ".".join(steps))


def _check_numbers(before: Circuit, after: Circuit) -> None:
    """A word that stands for a number is worked out from the data, and only before the run."""
    for name, box in after.boxes.items():
        for key, value in box.settings:
            if isinstance(value, str) and type(getattr(before.boxes[name].settings, key)) is float:
                problem = f'"{value}" is worked out only before the run. Give a number.'
                raise InputError(problem, f"boxes.{name}.{key}")


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads `model.nu = 0.3` as a table in a table."""
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
