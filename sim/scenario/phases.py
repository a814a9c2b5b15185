"""The simulator's own phases (`repeat`, `set`, `lesion`, `restore`), and their unrolling."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, TypeVar

from pydantic import Field

from sim.engine.circuit import Circuit
from sim.errors import InputError, suggest
from sim.scenario.model import Action, Phase
from sim.wiring.graph import members

MOST_PHASES = 2_000
Kind = TypeVar("Kind", bound=Action)


class Repeat(Phase):
    """Goes through a group of phases several times."""

    times: int = Field(ge=1, le=MOST_PHASES, description="How many times.")
    phase: list[dict[str, Any]] = Field(min_length=1, description="The phases of the group.")


class Set(Phase):
    """Changes settings from here on. Offsets are derived again."""

    values: dict[str, Any] = Field(
        min_length=1, description="Keys under `model`, `boxes` or `wires`, as `--set` has them."
    )


class Lesion(Phase):
    """`lesion` silences boxes, wires or regions. `restore` revives those named, or else all."""

    box: str | list[str] = Field([], description="Boxes: every wire into or out of them.")
    wire: str | list[str] = Field([], description="Wires.")
    region: str | list[str] = Field([], description="Regions: every box in them.")

    def targets(self, circuit: Circuit) -> set[tuple[str, str]]:
        """What is named, as ("box", name) and ("wire", name)."""
        regions = {box.region for box in circuit.boxes.values()} - {""}
        targets = set()
        for kind, known in ("box", circuit.boxes), ("wire", circuit.wires), ("region", regions):
            named = getattr(self, kind)
            for name in [named] if isinstance(named, str) else named:
                if not (found := members(name, known)):
                    problem = f'there is no {kind} "{name}". {suggest(name, known)}'
                    raise InputError(problem, kind)
                if kind == "region":
                    targets |= {("box", n) for n, b in circuit.boxes.items() if b.region == name}
                else:
                    targets |= {(kind, member) for member in found}
        if not targets and self.do == "lesion":
            raise InputError("it silences nothing. Add a `box`, `wire` or `region`.")
        return targets


CHANGES: dict[str, type[Phase]] = {"set": Set, "lesion": Lesion, "restore": Lesion}
OWN_PHASES: dict[str, type[Phase]] = {"repeat": Repeat, **CHANGES}

Unrolled = dict[str, tuple[str, Any]]
"""Each phase's key in the scenario and its settings, by a name that no other phase has."""


def unroll(tables: Sequence[Mapping[str, Any]], kinds: Mapping[str, type[Phase]]) -> Unrolled:
    """The phases in the order they happen. A name that comes again gets "-2", "-3" and so on."""
    walk = _walk(tables, "phase", {**kinds, **OWN_PHASES}, depth=0)
    phases = list(islice(walk, MOST_PHASES + 1))
    if len(phases) > MOST_PHASES:
        raise InputError(f"the limit is {MOST_PHASES} phases, with repeats unrolled.", "phase")
    given = {settings.name for _, settings in phases}
    named: Unrolled = {}
    seen: Counter[str] = Counter()
    for key, settings in phases:
        base = name = settings.name or settings.do
        while name in named or (name in given and name != settings.name):
            seen[base] += 1
            name = f"{base}-{seen[base] + 1}"
        named[name] = key, settings
    return named


def parse_action(
    table: Mapping[str, Any], key: str, kinds: Mapping[str, type[Kind]], what: str
) -> Kind:
    """A table as the settings that its `do` asks for."""
    if not isinstance(do := table.get("do"), str) or do not in kinds:
        problem = "this key is required." if do is None else f'there is no {what} "{do}".'
        raise InputError(f"{problem} {suggest(do, kinds)}", f"{key}.do".lstrip("."))
    return kinds[do].parse(table, key)


def _walk(
    tables: Sequence[Mapping[str, Any]], prefix: str, kinds: Mapping[str, type[Phase]], depth: int
) -> Iterator[tuple[str, Phase]]:
    for place, table in enumerate(tables, 1):
        key = f"{prefix}.{table.get('name') or place}"
        settings = parse_action(table, key, kinds, "phase")
        if not isinstance(settings, Repeat):
            yield key, settings
        elif depth == 10:
            raise InputError("repeats are nested more than ten deep. Flatten them.", key)
        else:
            for _ in range(settings.times):
                yield from _walk(settings.phase, f"{key}.phase", kinds, depth + 1)
