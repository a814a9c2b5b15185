"""A sweep as plain data. With its input files, it is all that any machine needs to run a point."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from sim.running.manifest import digest
from sim.scenario.catalogue import Catalogue
from sim.scenario.reading import ParsedScenario, read_scenario
from sim.wiring.document import Origin


@dataclass(frozen=True)
class Inputs:
    """A model's sections, as a run folder stores them, and the hash of each file that they name."""

    sections: dict[str, Any]
    hashes: dict[str, str]

    @property
    def folder(self) -> str:
        """Inputs with the same files share a folder."""
        return digest(json.dumps(self.hashes, sort_keys=True).encode())[:12]


@dataclass(frozen=True)
class Condition:
    """One combination of the grid, which is run with every seed."""

    labels: dict[str, Any]
    changes: dict[str, Any]
    """The keys that are set, apart from the wiring and the model's sections."""
    wiring: int
    inputs: int
    """Places in the design's lists."""
    error: str = ""
    """Why it is known not to run."""


@dataclass(frozen=True)
class Point:
    """One run, complete but for the content of its input files."""

    number: int
    name: str
    scenario: dict[str, Any]
    changes: dict[str, Any]
    inputs: str

    def parsed(
        self, catalogue: Catalogue, inputs: Path, more: Mapping[str, Any] = {}
    ) -> ParsedScenario:
        """The scenario, given the folder that has its input files."""
        parsed = read_scenario(self.scenario, catalogue, overrides=self.changes | dict(more))
        origins = parsed.document.origins
        origins |= dict.fromkeys(origins, Origin("", inputs))
        return replace(parsed, name=self.name)


@dataclass(frozen=True)
class Design:
    name: str
    scenario: dict[str, Any]
    """The table, with all that it extends, but without wiring, `[sweep]` and model's sections."""
    axes: dict[str, list[Any]]
    seeds: list[int]
    conditions: list[Condition]
    wirings: list[dict[str, Any]]
    inputs: list[Inputs]
    plugins: dict[str, str]
    """The hash of each, by its file's name."""
    versions: dict[str, str]
    together: dict[str, list[str]] = field(default_factory=dict)
    """For an axis, the further keys that move along it."""
    keep_offsets: bool = False
    metrics: list[str] = field(default_factory=list)
    """Those that are shown in place of the model's choice."""

    @classmethod
    def from_table(cls, table: Mapping[str, Any]) -> "Design":
        conditions = [Condition(**condition) for condition in table["conditions"]]
        inputs = [Inputs(**inputs) for inputs in table["inputs"]]
        return cls(**{**table, "conditions": conditions, "inputs": inputs})

    def table(self) -> dict[str, Any]:
        table: dict[str, Any] = json.loads(json.dumps(asdict(self)))
        return table

    @property
    def numbers(self) -> range:
        """Points count from 1."""
        return range(1, len(self.conditions) * len(self.seeds) + 1)

    def place(self, number: int) -> tuple[Condition, int]:
        """A point's condition and seed."""
        condition, seed = divmod(number - 1, len(self.seeds))
        return self.conditions[condition], self.seeds[seed]

    def point(self, number: int) -> Point:
        condition, seed = self.place(number)
        inputs = self.inputs[condition.inputs]
        scenario = self.scenario | inputs.sections | {"wiring": self.wirings[condition.wiring]}
        return Point(number, self.name, scenario, condition.changes | {"seed": seed}, inputs.folder)

    def difference(self, other: "Design") -> str:
        """What would make the other's results not this one's; nothing if they may be mixed."""
        parts = {"axes": "grid", "seeds": "seeds", "inputs": "data", "wirings": "wiring"}
        parts |= {"scenario": "scenario", "conditions": "settings", "plugins": "plugins"}
        parts |= {"versions": "versions of the software"}
        ours, theirs = self.table(), other.table()
        return next((word for part, word in parts.items() if ours[part] != theirs[part]), "")
