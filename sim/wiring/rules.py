"""What a wiring file says about its own timing: derived durations, and checks on them."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from sim.engine.time import Duration
from sim.settings import Settings


class Derived(Settings):
    """A duration that the wiring decides: `setting` plus `path` less `minus`."""

    setting: str = Field("", description='Another duration to start from, as "Box.key".')
    share: float = Field(1.0, gt=0, le=1000, description="How much of `setting` counts.")
    path: list[str] = Field([], description='Wires, or ports as "Box.port", along a path to add.')
    minus: list[str] = Field([], description="The same along a path whose delay is taken off.")
    jitter: bool = Field(False, description="Whether to wait out the jitter along `path`.")
    at_least: Duration | None = Field(
        None, description="The least that it may come to. A box's setting is never below zero."
    )

    @classmethod
    def describes(cls, value: Any) -> bool:
        """Whether a value in a box's table is one of these, rather than a table of its own."""
        return isinstance(value, dict) and not value.keys().isdisjoint(cls.names())

    def __str__(self) -> str:
        setting = self.setting if self.share == 1 else f"{self.share:g} × {self.setting}"
        added = " + ".join(filter(None, [setting, " → ".join(self.path)]))
        return f"{added} less {' → '.join(self.minus)}" if self.minus else added


Bound = Annotated[
    Duration | Derived | None, BeforeValidator(lambda value: None if value is False else value)
]
"""`false` lifts an inherited bound."""


class Check(Settings):
    """One `[checks.NAME]`: a time that `neurosvm check` works out, and the bounds it must keep."""

    description: str = Field("", description="What the time is.")
    time: Derived = Field(description="How it is worked out.")
    repeats: list[str] = Field(
        [],
        description='Counts, as "Box.key" or "phase.KEY": the path is taken their product times.',
    )
    every: Derived | None = Field(None, description="The time from one repeat to the next.")
    wait: Derived | None = Field(
        None, description="The most it may be put off, rounded up to `every`."
    )
    equals: Bound = Field(None, description="What it should be.")
    at_least: Bound = Field(None, description="The least that it should be.")
    at_most: Bound = Field(None, description="The most that it should be.")
    below: Bound = Field(None, description="What it should be less than.")
    beside: Bound = Field(None, description="A time to show it beside, as a ratio.")
    otherwise: str = Field("", description="What follows if a bound is broken.")

    @property
    def offset(self) -> str:
        """The setting that it is about, if it has the form that `offset_check` gives."""
        floored = self.time.at_least is not None
        return self.equals.setting if floored and isinstance(self.equals, Derived) else ""


def offset_check(setting: str, rule: dict[str, Any]) -> dict[str, Any]:
    """The table of a check that a setting, now written as a duration, still keeps its rule."""
    return {
        "description": "The value that the wiring would derive",
        "time": {"at_least": "0ms"} | rule,
        "equals": {"setting": setting},
        "otherwise": "What it should line up is out of step by the difference.",
    }
