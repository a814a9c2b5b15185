"""What the wires of the preference machines carry: the ports' types and the trains' tags."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

import sim
from components.preference.arrays import Floats, Ints

SOUND = sim.Signal("a sound", "event")
"""Key: the stimulus. Value: its length in seconds. Tag: an `Utterance` of samples."""
POWER = sim.Signal("channel power", "event")
"""As `SOUND`. Tag: an `Utterance` with a row for each frame and a column for each channel."""
EPISODE = sim.Signal("episodes", "event")
"""An input begins. Key: the stimulus. Value: its length in seconds. Tag: an `Episode`."""
CURRENTS = sim.Signal("currents", "event")
"""Key: an input unit. Value: the amplitude. Tag: the decay time of amplitude 1, in nanoseconds."""
SYMBOLS = sim.Signal("symbols", "event")
"""Key: the symbol's place in the alphabet."""
PREFERENCE = sim.Signal("a preference", "event")
"""A vector at one instant. Key: the place in it. Value: the preference, between 0 and 1."""
ASSEMBLY = sim.Signal("an assembly", "event")
"""As `PREFERENCE`, for the clusters at the end of a word. Tag: a `Response`."""
ERRORS = sim.Signal("errors", "event")
"""Key: a cluster. Value: how much more it should have fired. Tag: the `Episode`."""
VERDICT = sim.Signal("verdicts", "event")
"""Key: the stimulus. Value: the score of the best answer. Tag: a `Verdict`."""
LESSON = sim.Signal("lessons", "event")
"""Tag: a `Lesson`."""


@sim.plain
@dataclass(frozen=True)
class Episode:
    """One showing of a stimulus."""

    stimulus: int
    trial: int
    onset: int
    """When the world first showed it."""
    duration: int

    def announce(self, outlet: sim.Outlet) -> None:
        outlet.put(self.stimulus, self.duration / sim.SECOND, self)


@sim.plain
@dataclass(frozen=True, eq=False)
class Utterance:
    episode: Episode
    signal: Floats


@sim.plain
@dataclass(frozen=True, eq=False)
class Response:
    """The counts that a c-preference was made of, and the count that makes a cluster active."""

    episode: Episode
    counts: Ints
    threshold: float


@sim.plain
@dataclass(frozen=True)
class Verdict:
    """Every symbol that fits an episode, and the one answer to give, if there is one."""

    episode: Episode
    matched: list[str]
    best: str | None

    @property
    def text(self) -> str:
        return ", ".join(self.matched) or "no match"


@sim.plain
@dataclass(frozen=True)
class Lesson:
    """What HOBS asks for. A box heeds only the kinds that it knows, and only of its last trial.

    "adapt": change the synapses by the trial's spikes. "remember": keep the trial with its label.
    "derive": learn from all that is remembered. "extract": state the symbolic machine.
    "survey": note how the label is answered. "correct": improve the answer to the label.
    """

    kind: Literal["adapt", "remember", "derive", "extract", "survey", "correct"]
    label: str = ""
    trial: int = -1

    @property
    def text(self) -> str:
        return f"{self.kind} {self.label}".strip()


def vector(values: Floats, tag: object = None) -> sim.Train:
    """A vector as the entries of one instant."""
    size = len(values)
    return sim.Train(np.zeros(size, np.int64), np.arange(size), values, tag)


def received(entries: Iterable[sim.Entry], size: int) -> Floats:
    """The vector that these entries make up. One that was lost on its way reads as 0."""
    values = np.zeros(size)
    for entry in entries:
        values[entry.key] = entry.value
    return values
