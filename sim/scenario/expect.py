"""A run's metrics by name, and `[[expect]]`: bounds on them, which make a scenario a test."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from pydantic import Field, model_validator

from sim.errors import InputError, suggest
from sim.settings import Settings

_NO_METRICS = ("seed", "format", "start_seconds", "phases")


class Expect(Settings):
    """One `[[expect]]` of a scenario."""

    metric: str = Field(
        description="A number of the summary; a nested one with dots, as `stimuli.target.accuracy`."
    )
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
        value = dict(_numbers(summary["phases"][self.phase] if self.phase else summary)).get(
            self.metric
        )
        passed = (
            value is not None
            and (self.at_least is None or value >= self.at_least)
            and (self.at_most is None or value <= self.at_most)
        )
        return self.table() | {"value": value, "passed": passed}


def metrics(summary: Mapping[str, Any]) -> dict[str, Any]:
    """A summary's numbers by name: "accuracy", "stimuli.mask.accuracy", "morning.accuracy"."""
    found = dict(_numbers(summary))
    for phase, own in summary.get("phases", {}).items():
        found |= {f"{phase}.{k}": v for k, v in _numbers(own) if k != "wall_seconds"}
    return found


def locate(
    metric: str, known: Collection[str], phases: Mapping[str, Any], key: str
) -> tuple[str | None, str]:
    """The phase that a metric's name begins with, if any, and the rest. Refuses a mistyped name.

    `phases` has each one's settings. A nested name leads through a list that a phase has, and one
    of its items. `*` stands for any phase or item.
    """
    starts = [name for name in [*phases, "*"] if metric.startswith(f"{name}.")]
    phase = max(starts, key=len, default=None)
    rest = metric.removeprefix(f"{phase}.") if phase else metric
    path, _, last = rest.rpartition(".")
    if last not in known:
        raise InputError(f'there is no metric "{last}". {suggest(last, known)}', key)
    listed, _, item = path.partition(".")
    if path and not item:
        raise InputError(f'there is no phase "{path}". {suggest(path, phases)}', key)
    lists = [getattr(phases[name], listed, ()) for name in phases if phase in (None, "*", name)]
    names = {getattr(each, "name", "") for own in lists if isinstance(own, list) for each in own}
    if path and item != "*" and item not in names:
        hint = suggest(item, filter(None, names))
        raise InputError(f'none of the "{listed}" has the name "{item}". {hint}', key)
    return phase, rest


def _numbers(found: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in found.items():
        if not prefix and name in _NO_METRICS:
            continue
        if isinstance(value, Mapping):
            yield from _numbers(value, f"{prefix}{name}.")
        elif value is None or (isinstance(value, int | float) and not isinstance(value, bool)):
            yield prefix + name, value
