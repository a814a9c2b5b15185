"""Validated settings, with errors that name the key, the rule and the value received."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from sim.errors import InputError, suggest


class Settings(BaseModel):
    """One table of a scenario or wiring file. A field states its default and its bounds once."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        strict=True,
        allow_inf_nan=False,
        defer_build=True,
    )

    @classmethod
    def parse(cls, table: object, key: str = "") -> Self:
        """Validate a table that stands at `key` in its file."""
        try:
            return cls.model_validate(table)
        except ValidationError as error:
            # A misspelt key is also a missing one, and the spelling is the better clue.
            first = min(error.errors(), key=lambda detail: detail["type"] != "extra_forbidden")
            where = [key, *_locate(table, first)]
            raise InputError(_explain(cls, first), ".".join(filter(None, where))) from None

    @classmethod
    def names(cls) -> list[str]:
        """The keys, as files spell them."""
        return [field.alias or name for name, field in cls.model_fields.items()]

    @classmethod
    def shared_names(cls) -> list[str]:
        """The keys that a scenario's `[model]` table can set."""
        return [name for name, field in cls.model_fields.items() if field.json_schema_extra]

    def table(self) -> dict[str, Any]:
        """The table that `parse` reads back as these settings."""
        return self.model_dump(mode="json", by_alias=True, exclude_none=True)


def shared(default: Any, description: str, **bounds: Any) -> Any:
    """A box's setting that `[model]` sets for every box that has it, whatever the wiring."""
    return Field(default, description=description, json_schema_extra={"shared": True}, **bounds)


def _locate(table: Any, error: ErrorDetails) -> Iterator[str]:
    """The steps to the bad value: items by their name or their place from 1, as `--set` has it."""
    for step in error["loc"]:
        if isinstance(table, list) and isinstance(step, int):
            table = table[step]
            named = isinstance(table, Mapping) and isinstance(table.get("name"), str)
            yield table["name"] if named else str(step + 1)
        elif isinstance(table, Mapping) and (step in table or error["type"] == "missing"):
            table = table.get(step)
            yield str(step)


def _nested(annotation: Any) -> Iterator[type[Settings]]:
    if isinstance(annotation, type) and issubclass(annotation, Settings):
        yield annotation
    for argument in get_args(annotation):
        yield from _nested(argument)


def _explain(settings: type[Settings], error: ErrorDetails) -> str:
    match error["type"]:
        case "extra_forbidden":
            for step in error["loc"][:-1]:
                for name, field in settings.model_fields.items():
                    if step == (field.alias or name):
                        settings = next(_nested(field.annotation), settings)
            return f"unknown key. {suggest(error['loc'][-1], settings.names())}"
        case "missing":
            return "this key is required. Add it."
        case "value_error":
            return str(error["ctx"]["error"])
        case "model_type" | "dict_type":
            rule = "It should be a table of keys and values"
        case _:
            rule = error["msg"].replace("Input should", "It should")
    return f"{json.dumps(error['input'], default=str, ensure_ascii=False):.60} will not do. {rule}."
