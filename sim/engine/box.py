"""A box: one SimPy process that knows the rest of the brain only by its ports."""

import inspect
from collections import ChainMap
from collections.abc import Generator, Iterable
from dataclasses import dataclass, field
from math import inf
from typing import Any, ClassVar

import numpy as np
from simpy import Event

from sim import settings as validated
from sim.engine.agenda import Agenda, Sleeper
from sim.engine.blame import blaming
from sim.engine.generators import BoxEnvironment
from sim.engine.plain import is_plain
from sim.engine.ports import Inlet, Output
from sim.engine.random import stream
from sim.engine.train import Floats, Ints


@dataclass
class Log:
    """What boxes have said about themselves. No box reads it."""

    records: list[tuple[str, dict[str, Any]]] = field(default_factory=list)
    notes: list[tuple[int, str, str, int, float, str]] = field(default_factory=list)


class Box:
    """Subclass this: declare `Settings` and ports, set the state in `start`, and write `react`.

    The state is every attribute whose name has no leading underscore. It must be plain data.
    An attribute with an underscore is a cache, which `prepare` must be able to make again.
    """

    class Settings(validated.Settings):
        """The keys of this box's table in a wiring file."""

    __slots__ = ("__dict__", "_agenda", "_log", "name", "now", "random", "sleeper", "traced")
    settings: validated.Settings
    _ports: ClassVar[dict[str, Inlet | Output]] = {}
    gathers: ClassVar[dict[str, str]] = {}
    """The inputs at which it waits for every wire, so that the slowest counts in a check. Each
    names the setting that is told how much later than the declared paths the slowest is."""
    merges: ClassVar[tuple[str, ...]] = ()
    """The inputs at which a second wire from the same output tells it nothing new."""
    is_generator: ClassVar[bool] = False
    """Whether it is written as `run` rather than as `react`."""
    env: BoxEnvironment
    """A generator's `simpy.Environment`, in nanoseconds."""

    def __init_subclass__(cls) -> None:
        """Take the ports off the class: an instance's are read faster when they shadow nothing."""
        _check_methods(cls)
        cls.is_generator = "run" in vars(cls) or (cls.is_generator and "react" not in vars(cls))
        own = {name: port for name, port in vars(cls).items() if isinstance(port, Inlet | Output)}
        inherited = ChainMap(*(base._ports for base in cls.__bases__ if issubclass(base, Box)))
        cls._ports = dict(sorted((inherited | own).items()))
        for name in own:
            delattr(cls, name)

    def __init__(
        self, name: str, settings: validated.Settings, seed: int, agenda: Agenda, log: Log
    ) -> None:
        self.__dict__ = {}  # CPython reads it faster than one whose keys the instances share.
        self.name, self.settings, self.now = name, settings, agenda.now
        self.random: np.random.Generator = stream(seed, f"boxes.{name}")
        self.traced = False
        """Whether the trace is listening. Only the work of making notes may depend on it."""
        self._agenda, self._log = agenda, log
        if self.is_generator:
            self.env = BoxEnvironment(agenda.now)
        self.sleeper = Sleeper()
        agenda.env.process(self._live())

    def start(self) -> None:
        """Set the state that the box is born with."""

    def prepare(self) -> None:
        """Make the caches: before the first instant, after a checkpoint, and on new settings."""

    def react(self) -> None:
        """Respond to all that this instant brings: entries, trains and alarms."""
        raise NotImplementedError("it has no `react` method")

    def run(self) -> Generator[Event, Any, None]:
        """A SimPy process, written in place of `react`. It begins at time 0."""
        raise NotImplementedError("it has no `run` method")

    def observe(self) -> Iterable[tuple[str, Ints, Floats]]:
        """The `(name, keys, values)` of the state that the trace samples through a run."""
        return ()

    @classmethod
    def latency(cls, settings: Any, source: str, target: str) -> int | None:
        """The time from an entry at one input to its effect at one output; None if it has none."""
        return 0

    def alarm(self, after: int) -> int:
        """Have `react` called again after this many nanoseconds. Returns that time."""
        if type(after) is not int or after < 1:
            raise ValueError(f"an alarm needs a whole number of nanoseconds from 1, not {after!r}")
        time = self.now + after
        self._agenda.call(time, self.sleeper.alarms)
        return time

    def note(self, event: str, key: int = 0, value: float = 0.0, text: str = "") -> None:
        """Tell the trace, if it is listening, of something that happened inside the box."""
        if self.traced:
            self._log.notes.append((self.now, self.name, event, key, value, text))

    def record(self, table: str, **row: bool | float | str | None) -> None:
        """Add a row to one of the run's results, such as its decisions. These are always kept."""
        self._log.records.append((table, {"time": self.now, "box": self.name, **row}))

    def state(self) -> dict[str, Any]:
        """The attributes that a checkpoint holds. A generator may have others, as resources."""
        fixed = {"settings", *self._ports}
        held = sorted(vars(self).items())
        state = {key: value for key, value in held if key not in fixed and key[0] != "_"}
        return {k: v for k, v in state.items() if is_plain(v)} if self.is_generator else state

    @classmethod
    def inputs(cls) -> dict[str, Inlet]:
        return {name: port for name, port in cls._ports.items() if isinstance(port, Inlet)}

    @classmethod
    def outputs(cls) -> dict[str, Output]:
        return {name: port for name, port in cls._ports.items() if isinstance(port, Output)}

    def _live(self) -> Generator[Event, int, None]:
        env, sleeper = self._agenda.env, self.sleeper
        react = self._play if self.is_generator else self.react
        new, init = Event.__new__, Event.__init__  # CPython calls them sooner than `Event`.
        with blaming(self.name, self._agenda):
            while True:
                sleeper.wakeup = wakeup = new(Event)
                init(wakeup, env)
                self.now = yield wakeup
                react()

    def _play(self) -> None:
        if self.now == 0:
            self.env.process(self.run())
        self.env.play(self.now)
        if (upcoming := self.env.peek()) < inf:
            self.alarm(int(upcoming) - self.now)


def _check_methods(cls: type[Box]) -> None:
    """Refuse what would silently never run."""
    own = {name: inspect.unwrap(member) for name, member in vars(cls).items() if callable(member)}
    if "__init__" in own:
        raise TypeError(f"{cls.__name__} has an `__init__`. Set a box's state in `start`.")
    for name in own.keys() & {"react", "start", "prepare", "begin", "conduct"}:
        if inspect.isgeneratorfunction(own[name]) or inspect.iscoroutinefunction(own[name]):
            raise TypeError(
                f"{cls.__name__}.{name} has a `yield` or is `async`, so it would never run. "
                "A box that waits is a generator named `run`, in place of `react`."
            )
    if "run" in own:
        if "react" in own:
            raise TypeError(f"{cls.__name__} has both `react` and `run`. Keep one.")
        if not inspect.isgeneratorfunction(own["run"]):
            raise TypeError(f"{cls.__name__}.run has no `yield`. Add one, or name it `react`.")
        if issubclass(cls, Director):
            raise TypeError(f"{cls.__name__} is a director, so it has `conduct` and no `run`.")


class Director(Box):
    """The one box of a wiring that is handed the scenario's phases, and says when each ends."""

    next_script: Any = None
    """The script of the phase that begins in this instant, as the model built it."""
    ends: int | None = None

    @classmethod
    def duration(cls, settings: Any, phase: Any) -> int:
        """The longest that a phase can take."""
        raise NotImplementedError("it has no `duration` method")

    def begin(self, phase: Any) -> None:
        """Start a phase."""
        raise NotImplementedError("it has no `begin` method")

    def conduct(self) -> None:
        """React, as another box does in `react`."""

    def end_phase(self, after: int) -> None:
        """Let the phase end after this many nanoseconds. The next begins in that instant."""
        self.ends = self.now + max(after, 1)
        self._agenda.limit = min(self._agenda.limit, self.ends)

    def react(self) -> None:
        if self.next_script is not None:
            phase, self.next_script = self.next_script, None
            self.begin(phase)
        self.conduct()
