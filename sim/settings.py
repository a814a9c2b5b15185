"""Validated settings, with errors that name the key, the rule and the value received."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from sim.errors import InputError, suggest

_PLAIN_WORDS = {
    "bool_type": "be true or false",
    "dict_type": "be a table of keys and values",
    "float_type": "be a number",
    "int_type": "be a whole number",
    "list_type": "be a list, in square brackets",
    "model_type": "be a table of keys and values",
    "string_type": "be text, in quotes",
}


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
            raise _refusal(cls, table, error.errors(), key) from None

    @classmethod
    def check_one(cls, name: str, value: object, key: str = "") -> None:
        """Validate one key of a table that stands at `key`, whatever the others may be."""
        try:
            cls.model_validate({name: value})
        except ValidationError as error:
            if own := [detail for detail in error.errors() if detail["loc"][:1] == (name,)]:
                raise _refusal(cls, {name: value}, own, key) from None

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


def _refusal(
    settings: type[Settings], table: object, errors: list[ErrorDetails], key: str
) -> InputError:
    """One message out of all that is wrong. A value with several allowed forms fails each."""
    located = [(list(_locate(table, error)), error) for error in errors[:100]]
    # A misspelt key is also a missing one, and the spelling is the better clue.
    steps, _ = min(located, key=lambda found: found[1]["type"] != "extra_forbidden")
    steps = max((other for other, _ in located if other[: len(steps)] == steps), key=len)
    problem = _explain(settings, [error for other, error in located if other == steps])
    return InputError(problem, ".".join(filter(None, [key, *steps])))


def _locate(table: Any, error: ErrorDetails) -> Iterator[str]:
    """The steps to the bad value: items by their name or their place from 1, as `--set` has it."""
    for place, step in enumerate(error["loc"], 1):
        missing = error["type"] == "missing" and place == len(error["loc"])
        if isinstance(table, list) and isinstance(step, int) and step < len(table):
            table = table[step]
            name = table.get("name") if isinstance(table, Mapping) else None
            yield name if name and isinstance(name, str) else str(step + 1)
        elif isinstance(table, Mapping) and (step in table or missing):
            table = table.get(step)
            yield str(step)


def _nested(annotation: Any) -> Iterator[type[Settings]]:
    if isinstance(annotation, type) and issubclass(annotation, Settings):
        yield annotation
    for argument in get_args(annotation):
        yield from _nested(argument)


def _explain(settings: type[Settings], errors: list[ErrorDetails]) -> str:
    first, value = errors[0], errors[0]["input"]
    for error in errors:
        if error["type"] == "value_error":
            return str(error["ctx"]["error"])
    if first["type"] == "missing":
        return "this key is required. Add it."
    if first["type"] == "extra_forbidden":
        for step in first["loc"][:-1]:
            for name, field in settings.model_fields.items():
                if step == (field.alias or name):
                    settings = next(_nested(field.annotation), settings)
        return f"unknown key. {suggest(first['loc'][-1], settings.names())}"
    heading, types = first["loc"][-1] if first["loc"] else "", {error["type"] for error in errors}
    if types == {"list_type"} and isinstance(value, Mapping):
        return f"it is one table, and should be a list of them. Head each with [[{heading}]]."
    if types <= {"model_type", "dict_type"} and isinstance(value, list):
        return "it is a list, and should be one table. Head it with single brackets."
    rules = ", or ".join(dict.fromkeys(_rule(error) for error in errors))
    shown = json.dumps(value, default=str, ensure_ascii=False, skipkeys=True)
    return f"{shown:.60} will not do. It should {rules}.{_slip(value, types)}"


def _rule(error: ErrorDetails) -> str:
    """What follows "It should"."""
    rule = _PLAIN_WORDS.get(error["type"]) or error["msg"].partition("should ")[2] or error["msg"]
    return rule.replace("'", '"').replace(" after validation", "")


def _slip(value: object, types: set[str]) -> str:
    """A further sentence, if the value was meant rightly and written in the wrong form."""
    quoted = isinstance(value, str) and re.fullmatch(r"-?[\d.]+|true|false", value)
    if quoted and types & {"int_type", "float_type", "bool_type"}:
        return " Leave out the quotes."
    if "int_type" in types and isinstance(value, float) and value.is_integer():
        return f" Write it as {value:.0f}."
    return ""
