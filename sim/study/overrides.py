"""`--set KEY=VALUE`: changing one key of a scenario from outside its file."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any

from sim.errors import InputError, suggest

_RIVALS = {"for": "cycles", "cycles": "for"}
"""Two ways to say one thing: setting either drops the other."""


def parse_override(text: str) -> tuple[str, Any]:
    """The key and value of "KEY=VALUE"."""
    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        raise InputError(f'"{text}" is not KEY=VALUE. Write it like model.nu=0.3.', "--set")
    return key.strip(), parse_value(value)


def parse_value(text: str) -> Any:
    """A value as TOML reads it, or else as text. Nothing at all is None, which drops the key."""
    try:
        (value,) = tomllib.loads(f"value = {text}").values()
    except (ValueError, RecursionError):
        return text.strip() or None
    return value if isinstance(value, int | float | str | list | dict) else text.strip()


def override(table: dict[str, Any], key: str, value: Any) -> None:
    """Set a dotted key. An item of a list goes by its `name`, its `do` or its place from 1."""
    *steps, last = (step.strip("\"'") for step in key.split("."))
    if not all([*steps, last]):
        raise InputError("a part of the key is empty. Write it like model.nu.", key)
    holder: Any = table
    for step in steps:
        if isinstance(holder, list):
            holder = _item(holder, step, key)
        elif isinstance(holder, dict):
            holder = holder.setdefault(step, {})
    if isinstance(holder, list):
        problem = "it is a list. Set all of it, or a key of one item, as in phase.NAME.for."
        raise InputError(problem, ".".join(steps))
    if not isinstance(holder, dict):
        raise InputError("the key goes on past a plain value. Shorten it.", key)
    holder.pop(_RIVALS.get(last, ""), None)
    if value is None:
        holder.pop(last, None)
    else:
        holder[last] = value


def _item(items: list[Any], step: str, key: str) -> Any:
    tables = list(_tables(items))
    found = [table for table in tables if table.get("name") == step]
    found = found or [table for table in tables if table.get("do") == step]
    if len(found) > 1:
        raise InputError(f'{len(found)} items answer to "{step}". Give the one a `name`.', key)
    if found:
        return found[0]
    if re.fullmatch("[0-9]{1,9}", step) and 1 <= int(step) <= len(items):
        return items[int(step) - 1]
    names = [str(table.get("name") or table.get("do", "")) for table in tables]
    raise InputError(f'there is no item "{step}". {suggest(step, filter(None, names))}', key)


def _tables(items: list[Any]) -> Iterator[dict[str, Any]]:
    """The tables of a list, and those of the phases that it repeats."""
    for item in items:
        if isinstance(item, dict):
            yield item
            if isinstance(item.get("phase"), list):
                yield from _tables(item["phase"])
