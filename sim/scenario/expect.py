"""`[[expect]]`: bounds on a run's metrics, which make a scenario a test."""

from collections.abc import Mapping
from typing import Any

from pydantic import Field, model_validator

from sim.settings import Settings


class Expect(Settings):
    """One `[[expect]]` of a scenario."""

    metric: str = Field(description="A number of the summary.")
    phase: str | None = Field(
        None, description="The phase it is taken from, at its last repetition; by default the run."
    )
    at_least: float | None = Field(None, description="The lowest value that passes.")
    at_most: float | None = Field(None, description="The highest value that passes.")

    @model_validator(mode="after")
    def _bounded(self) -> "Expect":
        if self.at_least is None and self.at_most is None:
            raise ValueError("it tests nothing. Add `at_least` or `at_most`.")
        if self.at_least is not None and self.at_most is not None and self.at_least > self.at_most:
            raise ValueError("nothing can pass: `at_least` is above `at_most`. Swap them.")
        return self

    def verdict(self, summary: Mapping[str, Any]) -> dict[str, Any]:
        """The expectation with the `value` found and whether it `passed`. No value fails."""
        value = (summary["phases"][self.phase] if self.phase else summary).get(self.metric)
        passed = (
            value is not None
            and (self.at_least is None or value >= self.at_least)
            and (self.at_most is None or value <= self.at_most)
        )
        return self.table() | {"value": value, "passed": passed}
