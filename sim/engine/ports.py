"""How a box declares its typed ports."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from sim.engine.line import Line, Outlet, Wakes


@dataclass(frozen=True)
class Signal:
    """The type of a port. A level holds until it is replaced; an event is over at once."""

    name: str
    kind: Literal["level", "event"]


ANY = Signal("any", "event")
"""Takes the type of the wire that it is given. An `ANY` output carries its box's `ANY` input's."""

SPIKES = Signal("spikes", "event")
"""Events whose key is a cell. Reports draw them as rasters, and they can be exported."""


@dataclass(frozen=True)
class Inlet:
    """What `Input` and `Inputs` have in common.

    `wakes` says when the box reacts: at each `"entry"`; when a `"train"` arrives, to pass its
    future on with `ahead`; or `"never"`, if it only looks when something else has woken it.
    """

    signal: Signal
    wakes: Wakes = "entry"
    required: bool = True


class Input(Inlet):
    """An input for one wire. The box reads it as a `Line`."""

    if TYPE_CHECKING:

        def __get__(self, box: Any, owner: Any = None) -> Line: ...


class Inputs(Inlet):
    """An input for many wires. The box reads a list of lines, in order of the wires' names."""

    if TYPE_CHECKING:

        def __get__(self, box: Any, owner: Any = None) -> list[Line]: ...


@dataclass(frozen=True)
class Output:
    """An output, for any number of wires. The box sends on it as an `Outlet`."""

    signal: Signal

    if TYPE_CHECKING:

        def __get__(self, box: Any, owner: Any = None) -> Outlet: ...
