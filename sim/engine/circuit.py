"""A circuit: a wiring that has been checked, with every setting resolved."""

import builtins
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import Field

from sim.engine.box import Box, Director
from sim.engine.time import MS, Duration, PositiveDuration
from sim.settings import Settings


class WireSettings(Settings):
    """The keys of a wire's table in a wiring file."""

    source: str = Field(alias="from", description='The output it leaves, as "Box.port".')
    target: str = Field(alias="to", description='The input it reaches, as "Box.port".')
    delay: PositiveDuration = Field(MS, description="The conduction delay.")
    kind: Literal["driving", "modulatory", "training"] = Field(
        "driving", description="The wire's role, for drawings."
    )
    jitter: Duration = Field(0, description="Each entry is late by up to this much, at random.")
    loss: float = Field(0.0, ge=0, le=1, description="The chance that an entry is lost.")
    channel: int | None = Field(
        None, ge=0, description="Tells its receiver what it carries: in a bank, which class."
    )


@dataclass(frozen=True)
class BoxPlan:
    type: str
    cls: builtins.type[Box]
    region: str
    settings: Any


@dataclass(frozen=True)
class WirePlan:
    source: str
    output: str
    target: str
    input: str
    level: bool
    settings: WireSettings


@dataclass(frozen=True)
class Circuit:
    """Boxes and wires in order of their names, and the wires that lesions have silenced."""

    boxes: dict[str, BoxPlan]
    wires: dict[str, WirePlan]
    silenced: frozenset[str] = frozenset()

    @property
    def directors(self) -> list[str]:
        return [name for name, box in self.boxes.items() if issubclass(box.cls, Director)]

    @property
    def restorable(self) -> bool:
        """Whether a checkpoint holds all of its state. A generator's place cannot be stored."""
        return not any(box.cls.is_generator for box in self.boxes.values())

    @property
    def faulty(self) -> frozenset[str]:
        """The wires that do not simply carry what is sent."""
        wires = self.wires.items()
        return self.silenced | {name for name, w in wires if w.settings.jitter or w.settings.loss}

    def table(self) -> dict[str, Any]:
        """The `boxes` and `wires` tables of a wiring file that resolves to this circuit."""
        return {
            "boxes": {
                name: {"type": box.type, "region": box.region, **box.settings.table()}
                for name, box in self.boxes.items()
            },
            "wires": {name: wire.settings.table() for name, wire in self.wires.items()},
        }
