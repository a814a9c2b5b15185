"""State as plain data: a JSON tree and the arrays that it names. Never a pickle."""

import dataclasses
import difflib
import hashlib
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from sim.errors import NeurosvmError

Class = TypeVar("Class", bound=type)
Value = TypeVar("Value")
_CLASSES: dict[str, type] = {}
_OF_JSON = frozenset([type(None), bool, int, float, str])


def plain(cls: Class) -> Class:
    """Allow a dataclass in a box's state or a message's tag. Only these are ever rebuilt."""
    _CLASSES[_name(cls)] = cls
    return cls


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    """Promise that an array will not change, so that checkpoints hash and store it only once."""
    if isinstance(array.base, np.ndarray) and array.base.flags.writeable:
        array = array.copy("K")
    array.flags.writeable = False
    return array


def _is_frozen(array: NDArray[Any]) -> bool:
    """A read-only view, as in a sealed message, can still change with the array behind it."""
    if array.flags.writeable:
        return False
    return not (isinstance(array.base, np.ndarray) and array.base.flags.writeable)


def _name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"


@cache
def _fields(cls: Any) -> list[str]:
    return [field.name for field in dataclasses.fields(cls) if field.init]


@lru_cache(4096)
def _heading(dtype: np.dtype[Any], shape: tuple[int, ...]) -> bytes:
    return f"{dtype.str}{shape}".encode()


class Encoder:
    """Turns values into JSON trees. Arrays are named by their digest and gathered in `arrays`."""

    def __init__(self, previous: "Encoder | None" = None) -> None:
        self.arrays: dict[str, NDArray[Any]] = {}
        # Each entry holds its array, so that no other object can take over the id.
        self._frozen: dict[int, tuple[NDArray[Any], str]] = {}
        self._frozen_before = previous._frozen if previous else {}

    def encode(self, value: Any) -> Any:
        if type(value) in _OF_JSON:
            return value
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            return self._gather(value)
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, list):
            return [self.encode(item) for item in value]
        if isinstance(value, tuple):
            return {"tuple": [self.encode(item) for item in value]}
        if isinstance(value, dict):
            return {"dict": [[self.encode(key), self.encode(item)] for key, item in value.items()]}
        if (name := _name(value.__class__)) in _CLASSES:
            fields = _fields(value.__class__)
            return {"class": [name, {key: self.encode(getattr(value, key)) for key in fields}]}
        raise NeurosvmError(
            f"{type(value).__name__} is not plain data. Use numbers, text, arrays, lists, tuples, "
            "dicts and dataclasses marked @sim.plain, or start a cache's name with an underscore."
        )

    def _gather(self, array: NDArray[Any]) -> dict[str, str]:
        known = self._frozen.get(id(array)) or self._frozen_before.get(id(array))
        if known:
            digest = known[1]
        else:
            hasher = hashlib.sha256(_heading(array.dtype, array.shape))
            hasher.update(np.ascontiguousarray(array).data)
            digest = hasher.hexdigest()[:24]
        if _is_frozen(array):
            self._frozen[id(array)] = array, digest
            self.arrays.setdefault(digest, array)
            return {"frozen": digest}
        if digest not in self.arrays:
            self.arrays[digest] = array.copy()
        return {"array": digest}


def is_plain(value: Any) -> bool:
    """Whether a checkpoint can hold it."""
    try:
        Encoder().encode(value)
    except NeurosvmError:
        return False
    return True


def copied(value: Value) -> Value:
    """Plain data that shares nothing with the original but its frozen arrays."""
    encoder = Encoder()
    return decode(encoder.encode(value), encoder.arrays.__getitem__)  # type: ignore[no-any-return]


def decode(tree: Any, array: Callable[[str], NDArray[Any]]) -> Any:
    """The value that an `Encoder` made this tree of. `array` finds an array by its digest."""
    if isinstance(tree, list):
        return [decode(item, array) for item in tree]
    if not isinstance(tree, dict):
        return tree
    ((kind, content),) = tree.items()
    match kind:
        case "array":
            return array(content).copy()
        case "frozen":
            return frozen(array(content))
        case "tuple":
            return tuple(decode(content, array))
        case "dict":
            return dict(decode(content, array))
    name, fields = content
    cls = _CLASSES.get(name) or _moved(name)
    return cls(**{key: decode(item, array) for key, item in fields.items()})


def _moved(name: str) -> type:
    """The class of this name in another module: the nearest, if there are several."""
    namesakes = [known for known in _CLASSES if known.split(".")[-1] == name.split(".")[-1]]
    if not namesakes or name.startswith("neurosvm_plugin_"):
        raise NeurosvmError(f"the stored state needs {name}. Load the plugin that defines it.")
    return _CLASSES[difflib.get_close_matches(name, namesakes, n=1, cutoff=0)[0]]
