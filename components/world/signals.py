"""What the wires of both support vector machines carry: the ports' types and the trains' tags."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import AfterValidator

import sim
from components.svm.patterns import Pairing, Patterns

TICK = sim.Signal("ticks", "event")
"""The start of a cycle or a burst. A Clock's tick has the cycle's length as its tag."""
PATTERN = sim.Signal("a pattern", "level")
"""One input vector at a time. Key: the stimulus. Value: a dream's valence. Tag: a `Percept`."""
PROGRAMME = sim.Signal("memories", "level")
"""Stored patterns in turn. Key: the pattern. Value: its α. Tag: a `Programme`."""
SHEET = sim.Signal("memories side by side", "event")
"""Showings that overlap, each lasting cα. Key: the pattern. Value: its α. Tag: a `Round`."""
TERMS = sim.Signal("kernel values", "level")
"""Key: the stored pattern. Value: K. Tag: a `Reading`."""
FEEDBACK = sim.Signal("feedback", "event")
"""One entry for each presentation. As `TERMS`."""
VALENCE = sim.Signal("a valence", "level")
"""Value: y of the dream."""
SUM = sim.Signal("a sum", "event")
"""Key: the stimulus. Value: c·h(x), or c·f(x) once the bias is in. Tag: a `Result`."""
MODE = sim.Signal("a mode", "level")
"""Tag: a `Mode`."""
ORDER = sim.Signal("orders", "event")
"""To a memory. Tag: `Imprint`, `Settle` or `Forget`."""
CENSUS = sim.Signal("a census", "event")
"""Key: a class. Value: how many of its patterns are stored."""
SCENE = sim.Signal("scenes", "event")
"""What the world shows from now on. Tag: a list of `Showing`."""
NOVELTY = sim.Signal("novelty", "event")
"""Key: the stimulus. Tag: its `Percept`."""
AROUSAL = sim.Signal("a modulatory current", "level")
"""Value: the share of it that flows, 1 in tonic mode and 0 in burst mode."""
VOLTAGES = sim.Signal("voltages", "event")
"""Key: a cell. Value: its membrane potential in mV."""
ACCOUNT = sim.Signal("an account", "event")
"""What a summing unit or a memory has just done, for explanations. Tag: `Terms` or `Pushes`."""

Stage = Literal["awake", "deep", "rem"]


def _not_too_brief(time: int) -> int:
    if time < sim.MS // 10:
        raise ValueError('so many repeats would exhaust time and memory. Write "100us" or more.')
    return time


Period = Annotated[sim.Duration, AfterValidator(_not_too_brief)]
"""A setting for how often something is repeated all through a run."""


@sim.plain
@dataclass(slots=True, eq=False)
class Percept:
    """An input vector, and where it came from."""

    stimulus: int
    x: sim.Floats
    onset: int
    """When the senses first showed it, or when the dream was chosen."""
    trial: int = -1
    dream: int = 0
    """The valence of a dream; 0 for what comes from the senses."""
    burst: int = -1
    """When the burst that holds it began; -1 outside a burst."""
    lasts: int = 0
    """The length of that burst."""

    @property
    def text(self) -> str:
        return "dream" if self.dream else "burst" if self.burst >= 0 else "sensed"


@sim.plain
@dataclass(slots=True, eq=False)
class Programme:
    """What a memory says about all the patterns of one train."""

    patterns: Patterns
    pairing: Pairing
    nu: float
    c: float = 0.0
    """Seconds of display per unit of α, (20); 0 from a memory that has no cycle."""
    dream: int = 0
    """The valence that a CQM was told for this cycle's dream."""
    margin: float = 0.0
    round: int = 0
    """How many bursts one round of a tour takes."""

    def dream_of(self, pattern: int, now: int) -> Percept:
        slot = self.patterns.slot(pattern)
        valence = 1 if self.patterns.classes.item(slot) == self.pairing[0] else -1
        return Percept(pattern, self.patterns.x[slot], now, dream=valence)


@sim.plain
@dataclass(slots=True, eq=False)
class Round(Programme):
    """The programme of a sheet of columns."""

    period: int = 1
    """The time in which every pattern is shown once."""


@sim.plain
@dataclass(slots=True, eq=False)
class Reading:
    """The two inputs that kernel values were computed from."""

    percept: Percept
    programme: Programme

    @property
    def text(self) -> str:
        percept = self.percept
        return f"dream {percept.stimulus} ({percept.dream:+})" if percept.dream else "sensed"


@sim.plain
@dataclass(slots=True, eq=False)
class Result:
    """What a sum was taken of. Divided by `c`, its value is on the papers' scale."""

    percept: Percept
    pairing: Pairing
    c: float
    margin: float = 0.0
    round: int = 0
    samples: int = 0
    """How many showings of memories went into it."""

    @property
    def text(self) -> str:
        return f"{self.percept.text}, c = {self.c:.9g}"


@sim.plain
@dataclass(frozen=True, slots=True, eq=False)
class Terms:
    """Terms of the sum whose window opened at `opened_at`: when, how long and what each showed."""

    opened_at: int
    onsets: sim.Ints
    lengths: sim.Ints
    patterns: sim.Ints
    values: sim.Floats
    """y·K of each."""
    leak: int
    closes_at: int

    def counted(self, time: int | sim.Ints) -> sim.Floats:
        """The seconds for which each counts in the sum at this time, or at a column of times."""
        ends = np.minimum(np.maximum(time, self.onsets), self.onsets + self.lengths)
        seconds: sim.Floats = (ends - self.onsets) / sim.SECOND
        if not self.leak:
            return seconds
        tau, age = self.leak / sim.SECOND, np.maximum(time - ends, 0) / self.leak
        return -tau * np.expm1(-seconds / tau) * np.exp(-age)  # type: ignore[no-any-return]

    @property
    def areas(self) -> sim.Floats:
        """What each gives to the sum that is sent, in seconds."""
        return self.values * self.counted(self.closes_at)


@sim.plain
@dataclass(frozen=True, slots=True, eq=False)
class Pushes:
    """One step of learning. Each array has an entry for each of the `patterns`."""

    pairing: Pairing
    patterns: Patterns
    dreams: tuple[tuple[Percept, sim.Floats], ...]
    """Each dream that was learnt from, and the change that its feedback asked for."""
    moved: sim.Floats
    """The change in the activation."""


@sim.plain
@dataclass(frozen=True, slots=True)
class Mode:
    stage: Stage = "awake"
    pairing: Pairing = (0, 1)

    @property
    def text(self) -> str:
        return f"{self.stage}, pairing {self.pairing[0]}:{self.pairing[1]}"


def mode_of(line: sim.Line, awake: Mode = Mode()) -> Mode:
    """The mode that a line holds. A box that is told nothing is awake."""
    entry = line.holding
    return entry.tag if entry else awake


@sim.plain
@dataclass(frozen=True, slots=True)
class Imprint:
    """Store the stimulus, if it is still held. `intensity` is its share of the weight."""

    stimulus: int
    label: int
    intensity: float = 0.0
    pairings: tuple[Pairing, ...] = ()
    """The distinctions in which it takes that share."""
    text = "imprint"


@sim.plain
@dataclass(frozen=True, slots=True)
class Settle:
    """Make a pairing's weights equal, or else ready for sleep."""

    pairing: Pairing
    counts: tuple[int, int]
    """The patterns stored of each valence, by the last census."""
    met: int
    equal: bool
    text = "settle"


@sim.plain
@dataclass(frozen=True, slots=True)
class Forget:
    """Drop the examples that are trivial in these pairings and weigh nothing in others."""

    pairings: tuple[Pairing, ...] = ()
    text = "forget"


@sim.plain
@dataclass(frozen=True, slots=True)
class Showing:
    """A stimulus that appears `at` a time from now, and stays or `lasts` a while."""

    stimulus: int
    at: int = 0
    lasts: int | None = None
    to: int | None = None
    """Another stimulus that it turns into as it lasts."""
    trial: int = -1
