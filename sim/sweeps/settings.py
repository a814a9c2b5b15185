"""The `[sweep]` table, and `--vary KEY=a,b,c`."""

import os
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from pydantic import Field, field_validator, model_validator

from sim.errors import InputError
from sim.scenario.overrides import parse_value
from sim.settings import Settings

MOST_POINTS = 10_000


class SweepSettings(Settings):
    """The `[sweep]` table. Every case is crossed with every value of every key, and every seed."""

    seeds: Any = Field(
        None, description="How many seeds, counting up from the scenario's; or a list of seeds."
    )
    vary: dict[str, Any] = Field({}, description="For each key, as `--set` has it, its values.")
    cases: dict[str, dict[str, Any]] = Field({}, description="By name, keys that are set together.")
    together: list[list[str]] = Field(
        [], description="Groups of keys that move along one axis, in step with the first."
    )
    keep_offsets: bool = Field(
        False, description="Hold the offsets at what they are before anything is varied."
    )
    metrics: list[str] = Field([], description="What to table and draw, as `morning.accuracy`.")

    @model_validator(mode="before")
    @classmethod
    def _varied_in_their_place(cls, table: Any) -> Any:
        for key, value in dotted(table) if isinstance(table, Mapping) else ():
            if isinstance(value, list) and "." in key and key.split(".")[0] not in cls.names():
                raise ValueError(f"{key} is a key to vary. Put it under [sweep.vary].")
        return table

    @field_validator("together", mode="before")
    @classmethod
    def _groups(cls, groups: Any) -> Any:
        alone = isinstance(groups, list) and groups and all(isinstance(k, str) for k in groups)
        return [groups] if alone else groups

    @field_validator("seeds")
    @classmethod
    def _count_or_list(cls, seeds: Any) -> Any:
        if seeds is None or (type(seeds) is int and seeds >= 1):
            return seeds
        listed = isinstance(seeds, list) and seeds
        if listed and all(type(seed) is int and 0 <= seed < 2**63 for seed in seeds):
            if len(set(seeds)) < len(seeds):
                raise ValueError("a seed comes twice, and would count twice. Remove one.")
            return seeds
        raise ValueError(
            f"{seeds!r:.60} will not do. Give a count of 1 or more, or a list such as [3, 8]."
        )


def dotted(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Keys in one spelling, whether they were quoted ("model.nu") or nested (model.nu)."""
    for written, value in table.items():
        key = prefix + unquoted(str(written))
        if isinstance(value, Mapping) and value and key != "wiring":
            yield from dotted(value, f"{key}.")
        else:
            yield key, value


def unquoted(key: str) -> str:
    return ".".join(step.strip().strip("\"'") for step in key.split("."))


def as_written(value: Any) -> Any:
    """A value from Python as a file would hold it: no paths, ranges or NumPy numbers."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, list | range):
        return [as_written(item) for item in islice(value, 100 * MOST_POINTS)]
    if isinstance(value, dict):
        return {key: as_written(item) for key, item in value.items()}
    return value.tolist() if getattr(value, "ndim", 2) < 2 else value


def parse_vary(texts: list[str]) -> dict[str, list[Any]]:
    """The keys and values of several "KEY=a,b,c"."""
    varied: dict[str, list[Any]] = {}
    for text in texts:
        key, _, written = (part.strip() for part in text.partition("="))
        values = [parse_value(item) for item in _split(written) if item.strip()]
        if written.startswith("[") and len(values) == 1 and isinstance(values[0], list):
            values = values[0]
        if not key or not values:
            problem = f'"{text}" is not KEY=a,b,c. Write it like model.nu=0.2,0.5, without spaces.'
            raise InputError(problem, "--vary")
        if key in varied:
            raise InputError(f"{key} is varied twice. Give all its values at once.", "--vary")
        varied[key] = values
    return varied


def _split(text: str) -> Iterator[str]:
    """Split at the commas that are outside brackets and double quotes."""
    start, depth, quoted = 0, 0, False
    for place, letter in enumerate(text):
        if letter == '"':
            quoted = not quoted
        elif not quoted and letter in "[]{}":
            depth += 1 if letter in "[{" else -1
        elif not quoted and letter == "," and depth == 0:
            yield text[start:place]
            start = place + 1
    yield text[start:]
