"""`--set KEY=VALUE`: changing one key of a scenario from outside its file."""

import re
import tomllib
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from sim.errors import InputError, suggest
from sim.wiring.document import DEEPEST, copied

_QUOTED = re.compile("[\"'“”„‘’]([^\"'“”„‘’]*)[\"'“”‘’]")
_STEP = re.compile(r"""(?:"([^"]+)"|'([^']+)'|([^.]+))(?:\.(?=.)|\Z)""", re.DOTALL)

Item = tuple[list[str], dict[str, Any]]
"""A table in a list, and the steps that lead to it."""


def parse_override(text: str) -> tuple[str, Any]:
    """The key and value of "KEY=VALUE"."""
    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        raise InputError(f'"{text}" is not KEY=VALUE. Write it like model.nu=0.3.', "--set")
    return key.strip(), parse_value(value)


def parse_value(text: str) -> Any:
    """A value as TOML reads it, or else as text. Nothing at all is None, which drops the key.

    Text in quotes is taken as it stands, so a backslash in a path is no escape.
    """
    text = text.strip()
    if quoted := _QUOTED.fullmatch(text):
        return quoted[1]
    if re.fullmatch(r"-?\.[0-9]+", text):
        return float(text)
    try:
        # In a list, so that a # cannot cut the value short as a comment.
        ((value,),) = tomllib.loads(f"value = [{text}]").values()
    except (ValueError, RecursionError):
        return text or None
    return value if isinstance(value, int | float | str | list | dict) else text


def split_key(key: str) -> list[str]:
    """The parts of a dotted key. A part in quotes may have dots in it."""
    found = list(_STEP.finditer(key))
    if not 0 < len(found) <= DEEPEST or "".join(step[0] for step in found) != key:
        raise InputError("it is not names joined by dots. Write it like model.nu.", key[:200])
    return [step[1] or step[2] or step[3] for step in found]


def in_full(key: str, phases: Any, top: Collection[str]) -> list[str]:
    """The steps of a key that may start from a phase, or from an item that a phase lists.

    `top` names the keys of the scenario, which come first.
    """
    first, *rest = steps = split_key(key)
    if first == "phases":
        return ["phase", *rest]
    if first in top or not rest or not isinstance(phases, list):
        return steps
    all_phases = list(_items(phases, ["phase"]))
    if any(first in (table.get("name"), table.get("do")) for _, table in all_phases):
        return ["phase", *steps]
    found = [
        [*item, *(rest if name == first else steps)[1:]]
        for at, phase in all_phases
        for name, listed in phase.items()
        if isinstance(listed, list) and name != "phase"
        for item, table in _items(listed, [*at, name])
        if (rest[0] if name == first else first) in (table.get("name"), item[-1])
    ]
    if len(found) > 1:
        problem = f"{len(found)} phases have such an item. Name one, as in {'.'.join(found[0])}."
        raise InputError(problem, key)
    holders = [at for at, phase in all_phases if isinstance(phase.get(first), list)]
    if found:
        return found[0]
    # Nothing has this name. Lead to the list, if there is one, for `override` to say what it has.
    return [*holders[0], *steps] if holders else steps


def override(
    table: dict[str, Any],
    key: str | list[str],
    value: Any,
    alternatives: Iterable[Collection[str]] = (),
) -> str:
    """Set a dotted key. An item of a list goes by its `name`, its `do` or its place from 1.

    In such an item, it takes the place of its `alternatives`. Returns the key as errors spell it.
    """
    *steps, last = split_key(key) if isinstance(key, str) else key
    key = ".".join([*steps, last])
    holder: Any = table
    at: list[str] = []
    listed = False
    for step in steps:
        if listed := isinstance(holder, list):
            at, holder = _item(holder, at, step, key)
        elif isinstance(holder, dict):
            at, holder = [*at, step], holder.setdefault(step, {})
    if isinstance(holder, list):
        problem = "it is a list. Set all of it, or a key of one item, as in phase.NAME.for."
        raise InputError(problem, key)
    if not isinstance(holder, dict):
        raise InputError("the key goes on past a plain value. Shorten it.", key)
    if value is None:
        holder.pop(last, None)
    else:
        for rival in {key for keys in alternatives if listed and last in keys for key in keys}:
            holder.pop(rival, None)
        holder[last] = copied(value)
    return ".".join([*at, last])


def _item(items: list[Any], at: list[str], step: str, key: str) -> Item:
    tables = list(_items(items, at))
    found = [item for item in tables if item[1].get("name") == step]
    found = found or [item for item in tables if item[1].get("do") == step]
    if len(found) > 1:
        problem = f'{len(found)} items answer to "{step}". Give the one a `name` of its own.'
        raise InputError(problem, key)
    if found:
        return found[0]
    if re.fullmatch("[0-9]{1,9}", step) and 1 <= int(step) <= len(items):
        item = items[int(step) - 1]
        return next(((path, each) for path, each in tables if each is item), ([*at, step], item))
    names = [str(table.get("name") or table.get("do", "")) for _, table in tables]
    raise InputError(f'there is no item "{step}". {suggest(step, filter(None, names))}', key)


def _items(items: list[Any], at: list[str]) -> Iterator[Item]:
    """The tables of a list, and those of the phases that it repeats."""
    for place, item in enumerate(items, 1):
        if isinstance(item, dict):
            steps = [*at, str(item.get("name") or place)]
            yield steps, item
            if isinstance(item.get("phase"), list):
                yield from _items(item["phase"], [*steps, "phase"])
