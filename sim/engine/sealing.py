"""Messages that their receivers cannot change."""

import dataclasses
import inspect
from collections.abc import Iterable
from functools import cache, cached_property
from typing import Any, NoReturn

import numpy as np

_ASSIGNMENTS = ["__setattr__", "__delattr__", "__setitem__", "__delitem__"]
_UPDATES = ["__iadd__", "__imul__", "__ior__", "append", "clear", "extend", "insert", "pop"]
_UPDATES += ["popitem", "remove", "reverse", "setdefault", "sort", "update"]
_SEALED: set[type] = {type(None), bool, int, float, str}
_TRUSTED: set[str] = set()


def trust(boxes: Iterable[str]) -> None:
    """Vouch that these boxes, as "module:Class", change nothing that they receive.

    What only they receive is not sealed, which saves time. Their subclasses are not trusted.
    """
    _TRUSTED.update(boxes)


def is_trusted(box: type) -> bool:
    return f"{box.__module__}:{box.__qualname__}" in _TRUSTED


def seal(value: Any) -> Any:
    """The same plain data, read-only throughout. Copies of it can be changed again.

    A dataclass is sealed in place, so caches still know it. An array gets a read-only view,
    which leaves the sender's own array as it was.
    """
    kind = type(value)
    if kind in _SEALED:
        return value
    if isinstance(value, np.ndarray):
        if value.flags.writeable:
            value = value.view()
            value.setflags(write=False)
    elif kind is tuple:
        value = tuple(map(seal, value))
    elif kind is list:
        value = _read_only(list)(map(seal, value))
    elif kind is dict:
        value = _read_only(dict)((key, seal(item)) for key, item in value.items())
    elif dataclasses.is_dataclass(kind):
        for name in getattr(value, "__dict__", None) or kind.__dataclass_fields__:
            if type(item := getattr(value, name, None)) not in _SEALED:
                object.__setattr__(value, name, seal(item))
        object.__setattr__(value, "__class__", _read_only(kind))
    return value


@cache
def _read_only(cls: Any) -> type:
    """A subclass that refuses changes, and passes for `cls` in comparisons and copies."""

    def refuse(*_: Any, **__: Any) -> NoReturn:
        raise TypeError(f"this {cls.__name__} is part of a message, and read-only")

    def reduce(self: Any, protocol: int) -> Any:
        make, (_, *arguments), *state = cls.__reduce_ex__(self, protocol)
        return make, (cls, *arguments), *state

    changes = _ASSIGNMENTS + (_UPDATES if cls in (list, dict) else [])
    members: dict[str, Any] = {name: refuse for name in changes if hasattr(cls, name)}
    for name, member in inspect.getmembers(cls, lambda m: isinstance(m, cached_property)):
        members[name] = cached_property(lambda self, work=member.func: seal(work(self)))  # type: ignore[misc]
    members |= {"__slots__": (), "__class__": cls, "__reduce_ex__": reduce}
    _SEALED.add(sealed := type(cls.__name__, (cls,), members))
    return sealed
