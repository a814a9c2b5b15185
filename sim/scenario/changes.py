"""How phases and interventions change the circuit in the course of a run."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from pydantic import Field

from sim.engine.circuit import Circuit
from sim.engine.time import Duration, format_duration
from sim.errors import InputError, suggest
from sim.scenario.catalogue import Catalogue
from sim.scenario.model import Action, Model
from sim.scenario.overrides import override, split_key
from sim.scenario.phases import CHANGES, Lesion, Set, Unrolled, parse_action
from sim.settings import Settings
from sim.wiring.graph import Wiring, members
from sim.wiring.paths import Paths
from sim.wiring.resolve import resolve
from sim.wiring.rules import Derived

_FIXED = ("type", "from", "to", "channel", "remove")

Rules = Mapping[str, dict[str, Any]]
"""How offsets are derived from the wiring, by "Box.key"."""


class Timed(Settings):
    """One `[[intervention]]`. Its other keys are those of its `do`."""

    at: Duration = Field(description="When it happens, from the start of the run.")


@dataclass(frozen=True)
class Intervention:
    at: int
    action: Action
    key: str
    """Where the scenario has it, if it was not made by hand."""

    @classmethod
    def parse(cls, table: Mapping[str, Any], key: str, model: Model) -> "Intervention":
        timed = Timed.parse({name: table[name] for name in table.keys() & {"at"}}, key)
        rest = {name: value for name, value in table.items() if name != "at"}
        kinds = {**CHANGES, **model.interventions}
        return cls(timed.at, parse_action(rest, key, kinds, "intervention"), key)

    def table(self) -> dict[str, Any]:
        given = {key: value for key, value in self.action.table().items() if value not in ("", [])}
        return {"at": format_duration(self.at), **given}


@dataclass(frozen=True)
class Setup:
    """A circuit, and the lesions that have silenced its wires: ("box", name) or ("wire", name)."""

    circuit: Circuit
    lesions: frozenset[tuple[str, str]] = frozenset()

    def after_lesion(self, lesion: Lesion) -> "Setup":
        named = frozenset(lesion.targets(self.circuit))
        lesions = self.lesions | named if lesion.do == "lesion" else self.lesions - named
        lesions = lesions if named else frozenset()
        silenced = frozenset(
            name
            for name, wire in self.circuit.wires.items()
            if lesions & {("wire", name), ("box", wire.source), ("box", wire.target)}
        )
        return Setup(replace(self.circuit, silenced=silenced), lesions)

    def after_setting(self, values: Mapping[str, Any], rules: Rules, known: Catalogue) -> "Setup":
        """It depends on the circuit alone, so a branch does as its scenario will when run again.

        Offsets that keep their rules are derived anew. `model.KEY` sets every box that has it.
        """
        table, parameters = self.circuit.table(), dict[str, Any]()
        for setting in self.keeping(rules):
            box, _, key = setting.rpartition(".")
            table["boxes"][box][key] = dict(rules[setting])
        for key, value in _flatten(values):
            _set(split_key(key), value, table, parameters, known)
            if (name := key.removeprefix("model.")) in parameters:
                boxes = self.circuit.boxes.items()
                if not (sharing := [n for n, box in boxes if name in box.settings.shared_names()]):
                    raise InputError("no box of this wiring has it. Choose another key.", key)
                for box in sharing:
                    table["boxes"][box].pop(name, None)
        return self._resolved(table, parameters, known)

    def keeping(self, rules: Rules) -> Iterator[str]:
        """The offsets that are what their rules make them."""
        paths, boxes = Paths(self.circuit), self.circuit.boxes
        for setting, rule in rules.items():
            box, _, key = setting.rpartition(".")
            if box in boxes and key in boxes[box].settings.names():
                derived = paths.derive(Derived.parse(rule, f"derived.{setting}"), box, key)
                if derived == getattr(boxes[box].settings, key):
                    yield setting

    def _resolved(self, table: Any, parameters: Mapping[str, Any], known: Catalogue) -> "Setup":
        circuit = resolve(Wiring.from_table({"model": ""} | table), known.boxes, parameters).circuit
        _check_numbers(self.circuit, circuit)
        return Setup(replace(circuit, silenced=self.circuit.silenced), self.lesions)


def follow(
    phases: Unrolled,
    wiring: Wiring,
    circuit: Circuit,
    parameters: Mapping[str, Any],
    catalogue: Catalogue,
) -> Iterator[Setup]:
    """What is in force after each phase, if nobody intervenes."""
    table, parameters, setup = wiring.table(), dict(parameters), Setup(circuit)
    known: dict[str, Setup] = {}  # A repeat comes back to the same settings.
    for at, phase in phases.values():
        if isinstance(phase, Set):
            with under(f"{at}.values"):
                for key, value in _flatten(phase.values):
                    _set(split_key(key), value, table, parameters, catalogue)
                if (state := repr((table, parameters, setup.lesions))) not in known:
                    known[state] = setup._resolved(table, parameters, catalogue)
            setup = known[state]
        elif isinstance(phase, Lesion):
            with under(at):
                setup = setup.after_lesion(phase)
        yield setup


def differences(before: Circuit, after: Circuit) -> dict[str, Any]:
    """The keys to set, to get from the one to the other."""
    old = before.table()
    return {
        f"{section}.{name}.{key}": value
        for section, tables in after.table().items()
        for name, table in tables.items()
        for key, value in table.items()
        if old[section][name].get(key) != value
    }


@contextmanager
def under(key: str) -> Iterator[None]:
    """Place errors under this key."""
    try:
        yield
    except InputError as error:
        raise InputError(error.problem, f"{key}.{error.key.lstrip('.')}".strip(".")) from None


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
