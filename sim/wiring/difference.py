"""How two circuits differ, in their boxes, wires and resolved settings."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from sim.engine.circuit import Circuit
from sim.wiring.graph import natural


class Difference(NamedTuple):
    """A key as `--set` spells it, and its value on each side: None where it has none."""

    key: str
    first: Any
    second: Any


def differences(first: Circuit, second: Circuit) -> Iterator[Difference]:
    """A box or wire that only one side has is one difference, and so is a box of another type."""
    ours, theirs = first.table(), second.table()
    for section in ours:
        for name in sorted(ours[section].keys() | theirs[section].keys(), key=natural):
            one, other = ours[section].get(name), theirs[section].get(name)
            if one is None or other is None:
                yield Difference(f"{section}.{name}", _outline(one), _outline(other))
                continue
            retyped = one.get("type") != other.get("type")
            for key in one | other:
                shared = key in one and key in other
                if one.get(key) != other.get(key) and (shared or not retyped):
                    yield Difference(f"{section}.{name}.{key}", one.get(key), other.get(key))


def _outline(table: dict[str, Any] | None) -> str | None:
    if table is None:
        return None
    if "type" in table:
        return " in ".join(filter(None, [table["type"], table["region"]]))
    return f"{table['from']} → {table['to']}, {table['delay']}"
