"""What HOBS is handed for a phase: a script of steps, which ends with a `Rest`."""

from dataclasses import dataclass, replace
from typing import Literal

import sim
from components.svm.patterns import Pairing
from components.world.signals import Forget, Showing

Purpose = Literal["imprint", "test", "present", "live", "quiz"]


@sim.plain
@dataclass(frozen=True, eq=False)
class Rows:
    """Meet these stimuli one by one. `intensity` overrides HOBS's own."""

    purpose: Purpose
    stimuli: sim.Ints
    intensity: float | None = None


@sim.plain
@dataclass(frozen=True, eq=False)
class Scene:
    """Watch timed stimuli, several times over."""

    showings: list[Showing]
    trials: int
    drawn: sim.Ints | None = None
    """A row for each trial, with a stimulus for each showing that has none of its own."""
    aside: bool = False
    """Whether it interrupts a phase, in whose results it has no part."""

    def of_trial(self, trial: int) -> list[Showing]:
        drawn = iter([] if self.drawn is None else self.drawn[trial].tolist())
        return [s if s.stimulus >= 0 else replace(s, stimulus=next(drawn)) for s in self.showings]

    @property
    def length(self) -> int:
        return max(each.at + (each.lasts or 1) for each in self.showings)


@sim.plain
@dataclass(frozen=True)
class Rest:
    """Sleep or idle for a time or some cycles; with neither, until all answers are in."""

    stage: Literal["awake", "deep", "rem"] = "awake"
    length: int | None = None
    cycles: int | None = None


@sim.plain
@dataclass(frozen=True)
class Equalise:
    """Give the memories of each valence equal weights, in the script's pairings."""

    others: list[Pairing]
    """Pairings that the phase is not about. They get weights only if they are new."""


@sim.plain
@dataclass(frozen=True)
class Dawn:
    """Begin a day, to which the trials that follow belong."""

    day: int


Step = Rows | Scene | Rest | Equalise | Forget | Dawn


@sim.plain
@dataclass(frozen=True)
class Script:
    steps: list[Step]
    pairings: list[Pairing]
    """The distinctions that the phase is about."""
