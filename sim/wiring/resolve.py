"""From a wiring as written to a circuit: types, settings, connections and offsets."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from sim.engine.box import Box
from sim.engine.circuit import BoxPlan, Circuit, WireSettings
from sim.engine.time import format_duration
from sim.errors import InputError, suggest
from sim.wiring.connections import connect
from sim.wiring.graph import Wiring, natural
from sim.wiring.paths import Paths
from sim.wiring.rules import Check, Derived


@dataclass(frozen=True)
class Resolved:
    circuit: Circuit
    derived: dict[tuple[str, str], Derived]
    """The settings that were worked out from the wiring, by box and key."""
    overruled: dict[tuple[str, str], Derived]
    """Those that would have been, had `[model]` not set them."""
    taken: dict[str, list[str]]
    """For each key of `[model]`, the boxes that follow it because they do not set it themselves."""

    @staticmethod
    def distinct(rules: Mapping[tuple[str, str], Derived]) -> list[tuple[str, str]]:
        """The box and key of each rule. Of a bank's boxes, the first stands for all."""
        first: dict[tuple[str, ...], tuple[str, str]] = {}
        for (box, key), rule in rules.items():
            first.setdefault((box.partition("[")[0], key, repr(rule)), (box, key))
        return list(first.values())


def resolve(
    wiring: Wiring, types: Mapping[str, type[Box]], parameters: Mapping[str, Any] = {}
) -> Resolved:
    """Check a wiring and settle every setting.

    A box's own value comes first, then `parameters` (the `[model]` table), then a value derived
    from paths, then the default.
    """
    table = Wiring.from_table(wiring.table()).table()
    wires = {
        name: WireSettings.parse(table["wires"][name], f"wires.{name}")
        for name in sorted(table["wires"], key=natural)
    }
    boxes = {name: _Written(name, box, types, parameters) for name, box in table["boxes"].items()}
    plans = connect({name: box.cls for name, box in boxes.items()}, wires)
    circuit = Circuit({name: box.plan() for name, box in boxes.items()}, plans)
    if len(circuit.directors) != 1:
        found = ", ".join(circuit.directors) or "none"
        problem = f"exactly one box must direct the phases, but there are: {found}."
        raise InputError(f"{problem} Add or remove one.", "boxes")
    derived = {(name, key): d for name, box in boxes.items() for key, d in box.derived.items()}
    overruled = {(name, key): d for name, box in boxes.items() for key, d in box.overruled.items()}
    taken: dict[str, list[str]] = {}
    for name, box in boxes.items():
        for key in box.follows:
            taken.setdefault(key, []).append(name)
    circuit = _settle(circuit, boxes, derived)
    timed = [Check.parse(check, "checks").time for check in table["checks"].values()]
    return Resolved(_await_stragglers(circuit, boxes, timed), derived, overruled, taken)


class _Written:
    """One box's table, sorted into what is given, what `[model]` decides and what is derived."""

    def __init__(
        self,
        name: str,
        table: dict[str, Any],
        types: Mapping[str, type[Box]],
        parameters: Mapping[str, Any],
    ) -> None:
        self.key = f"boxes.{name}"
        self.type, self.region = table.pop("type"), table.pop("region", "")
        if not isinstance(self.type, str) or self.type not in types:
            hint = f"{suggest(self.type, types)} A box of your own needs --plugin."
            raise InputError(f'there is no box type "{self.type}". {hint}', f"{self.key}.type")
        if not isinstance(self.region, str):
            raise InputError("write the region's name in quotes.", f"{self.key}.region")
        self.cls = types[self.type]
        self.values = {key: value for key, value in table.items() if not isinstance(value, dict)}
        self.derived: dict[str, Derived] = {}
        self.overruled: dict[str, Derived] = {}
        shared = self.cls.Settings.shared_names()
        for key in sorted(table.keys() - self.values.keys()):
            if key in self.cls.Settings.names() and Derived.describes(table[key]):
                rules = self.overruled if key in parameters and key in shared else self.derived
                rules[key] = Derived.parse(table[key], f"{self.key}.{key}")
            else:
                self.values[key] = table[key]
        self.follows = [key for key in shared if key not in self.values | self.derived]
        self.values |= {key: parameters[key] for key in self.follows if key in parameters}

    def plan(self) -> BoxPlan:
        try:
            settings = self.cls.Settings.parse(self.values, self.key)
        except InputError as error:
            key = error.key.removeprefix(f"{self.key}.")
            if key.split(".")[0] in self.follows:
                raise InputError(error.problem, f"model.{key}") from None
            if key in self.derived and key in self.values:
                problem = f"{self.derived[key]} comes to {self.values[key]}, and {error.problem}"
                raise InputError(problem, error.key) from None
            raise
        return BoxPlan(self.type, self.cls, self.region, settings)


def _await_stragglers(
    circuit: Circuit, boxes: dict[str, _Written], timed: list[Derived]
) -> Circuit:
    """Tell each box that gathers wires how late the slowest is, unless the wiring says."""
    paths, plans = Paths(circuit), dict(circuit.boxes)
    for name, box in boxes.items():
        for key in set(box.cls.gathers.values()) - box.values.keys():
            late = 0
            for rule in [*box.derived.values(), *timed]:
                with suppress(InputError):  # `check` tells of a check that cannot be worked out.
                    late = max(late, paths.straggle(rule, name))
            box.values[key] = format_duration(late)
            plans[name] = box.plan()
    return replace(circuit, boxes=plans)


def _settle(
    circuit: Circuit, boxes: dict[str, _Written], derived: dict[tuple[str, str], Derived]
) -> Circuit:
    """Derive the offsets again and again until none changes: one may lie on another's path."""
    for _ in range(min(len(derived), 20) + 1):
        paths = Paths(circuit)
        for (name, key), rule in derived.items():
            try:
                boxes[name].values[key] = format_duration(paths.derive(rule, name, key))
            except InputError as error:
                raise InputError(error.problem, f"boxes.{name}.{key}") from None
        plans = circuit.boxes | {name: box.plan() for name, box in boxes.items() if box.derived}
        moved = [
            (name, key)
            for name, key in derived
            if getattr(plans[name].settings, key) != getattr(circuit.boxes[name].settings, key)
        ]
        if not moved:
            return circuit
        circuit = replace(circuit, boxes=plans)
    problem = "it is derived from a path that depends on it. Give a duration."
    raise InputError(problem, "boxes.{}.{}".format(*moved[0]))
