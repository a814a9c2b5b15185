"""A trial: one showing of a stimulus, and the evidence that HOBS gathers about it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import sqrt

import sim
from components.svm.patterns import Pairing, pairings_of
from components.svm.voting import leads, vote
from components.world.script import Purpose
from components.world.signals import Result

_FEWEST_FOR_SPREAD = 5


@sim.plain
@dataclass
class Evidence:
    """The sums heard for one pairing, each with its scale c."""

    sums: list[float] = field(default_factory=list)
    scales: list[float] = field(default_factory=list)
    margin: float = 0.0
    round: int = 0
    samples: int = 0
    owed: dict[int, int] = field(default_factory=dict)
    """By wire, how many of the last sums still lack its part."""

    def add(self, value: float, result: Result, wire: int, wires: Sequence[int]) -> int:
        """Converging wires are summed: the n-th of each is part of the n-th sum. Gives n."""
        self.samples += result.samples
        if behind := self.owed.pop(wire, 0):
            self.owed |= {wire: behind - 1} if behind > 1 else {}
            self.sums[-behind] += value * self.scales[-behind] / result.c
            return len(self.sums) - behind
        self.owed |= {other: self.owed.get(other, 0) + 1 for other in wires if other != wire}
        self.sums.append(value)
        self.scales.append(result.c)
        self.margin, self.round = result.margin * len(wires), result.round
        return len(self.sums) - 1

    @property
    def used(self) -> int:
        """Of a tour only whole rounds count, once there is one: they are exact."""
        heard = len(self.sums)
        return heard - heard % self.round if 0 < self.round <= heard else heard

    @property
    def score(self) -> float:
        """f(x)."""
        return sum(self.sums[: self.used]) / sum(self.scales[: self.used])

    def is_clear(self, standard_errors: float) -> bool:
        """Whether a round is complete, or the score lies this far from zero."""
        heard = len(self.sums)
        if 0 < self.round <= heard:
            return True
        if heard < _FEWEST_FOR_SPREAD:
            return False
        mean = sum(self.sums) / heard
        variance = sum((each - mean) ** 2 for each in self.sums) / (heard - 1)
        return abs(mean) >= standard_errors * sqrt(variance / heard)


@sim.plain
@dataclass
class Trial:
    number: int
    stimulus: int
    purpose: Purpose
    intensity: float
    onset: int = 0
    """When the senses first showed it, as the evidence says."""
    looks: int = 0
    """The bursts that HOBS has spent on it."""
    due: int = -1
    """When HOBS stops waiting for evidence."""
    evidence: dict[Pairing, Evidence] = field(default_factory=dict)

    def hear(self, value: float, result: Result, wire: int = 0, wires: Sequence[int] = (0,)) -> int:
        """Take in a sum from one of the `wires` that serve its pairing, as `Evidence.add` does."""
        self.onset = result.percept.onset
        return self.evidence.setdefault(result.pairing, Evidence()).add(value, result, wire, wires)

    @property
    def scores(self) -> dict[Pairing, float]:
        return {pairing: evidence.score for pairing, evidence in self.evidence.items()}

    def surprises(self, label: int, rule: str, rivals: int) -> bool:
        """Whether the answer was wrong or missing or, by the rule "margin", too close."""
        scores = self.scores
        if not scores or vote(scores)[0] != label:
            return True
        margins = [each.margin for pairing, each in self.evidence.items() if label in pairing]
        close = any(
            lead < margin for lead, margin in zip(leads(scores, label), margins, strict=True)
        )
        return len(margins) < rivals or (rule == "margin" and close)


def wires_by_pairing(channels: Sequence[int | None], classes: int) -> dict[Pairing, list[int]]:
    """The places of the wires that serve each pairing. One with no channel serves all."""
    places = defaultdict(list)
    for place, channel in enumerate(channels):
        places[channel].append(place)
    pairings = pairings_of(classes)
    return {pairing: places[None] + places[n] for n, pairing in enumerate(pairings)}
