"""The phases of a recognition scenario, as files write them."""

from typing import ClassVar, Literal, Self

from pydantic import Field, model_validator

import sim
from components.data.settings import Label


class _OfClasses(sim.Phase):
    classes: list[Label] | None = Field(
        None, min_length=1, description="The classes that the phase is about; by default all."
    )


class _OfRows(_OfClasses):
    rows: list[int] | None = Field(
        None, min_length=1, description="Only these data rows, counted from 0."
    )


class ImprintPhase(_OfRows):
    """Shows and stores every training row. Each valence then starts with equal weights."""

    intensity: float | None = Field(
        None,
        ge=0,
        le=1,
        description="Each row takes this share of its memory's weight, and weights are not evened.",
    )


class WakePhase(_OfClasses):
    """Lets time pass with nothing to sense, 1 s unless told otherwise."""

    usual: ClassVar[str] = "1s"
    length: sim.PositiveDuration | None = Field(None, alias="for", description="How long.")
    cycles: int | None = Field(None, ge=1, description="How long, in cycles.")

    @model_validator(mode="before")
    @classmethod
    def _one_length(cls, table: dict[str, object]) -> dict[str, object]:
        if "for" in table and "cycles" in table:
            raise ValueError("it has both `for` and `cycles`. Remove one of them.")
        return table if "cycles" in table else {"for": cls.usual, **table}


class SleepPhase(WakePhase):
    """Learns the weights and the bias from dreams, for 8 h unless told otherwise."""

    usual = "8h"
    stage: Literal["deep", "rem"] = Field("deep", description="In REM sleep bursts are rare.")


class TestPhase(_OfRows):
    """Shows each test row and records the decision."""

    on: Literal["test", "train"] = Field("test", description="Which rows are shown.")


class Stimulus(sim.Settings):
    """One timed stimulus of a `present` phase."""

    name: str = Field("", description="Its name in results and in `--set`.")
    x: list[float] | None = Field(
        None, min_length=1, description="Its values, in the data's units."
    )
    row: int | None = Field(None, ge=0, description="A row of the data, or else of the memory.")
    to: list[float] | int | None = Field(
        None, description="The values, or the row, that it turns into while it lasts."
    )
    at: sim.Duration = Field(0, description="When it appears, from the start of the trial.")
    length: sim.PositiveDuration = Field(
        100 * sim.MS, alias="for", description="How long it stays."
    )

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.x is None) == (self.row is None):
            raise ValueError("a stimulus needs either `x` or `row`. Give exactly one.")
        return self


class PresentPhase(_OfClasses):
    """Shows timed stimuli. A later one hides an earlier one while it lasts."""

    trials: int = Field(1, ge=1, le=100_000, description="How many times they are shown.")
    stimuli: list[Stimulus] = Field(min_length=1, max_length=10_000, description="What is shown.")


class LivePhase(_OfRows):
    """Meets the training rows one by one over some days, imprints surprises, sleeps each night."""

    days: int = Field(30, ge=1, le=1000, description="The days that the rows are spread over.")
    sleep: sim.Duration | list[sim.Duration] = Field(
        1200 * sim.SECOND, description="The length of every night, or of each."
    )
    shuffle: bool = Field(True, description="Whether rows come at random or in the file's order.")
    quiz: int = Field(100, ge=0, description="Test rows shown each morning, for a learning curve.")

    @model_validator(mode="after")
    def _night_for_each_day(self) -> Self:
        if isinstance(self.sleep, list) and len(self.sleep) != self.days:
            nights = len(self.sleep)
            raise ValueError(
                f"`sleep` lists {nights} nights for {self.days} days. Make them equal."
            )
        return self


PHASES: dict[str, type[sim.Phase]] = {
    "imprint": ImprintPhase,
    "sleep": SleepPhase,
    "test": TestPhase,
    "present": PresentPhase,
    "live": LivePhase,
    "wake": WakePhase,
}
