"""A trial: one showing of a stimulus, and the evidence that HOBS gathers about it."""

from dataclasses import dataclass, field
from math import sqrt

import sim
from components.svm.patterns import Pairing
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

    @property
    def score(self) -> float:
        """f(x). Of a tour only whole rounds count, once there is one: they are exact."""
        heard = len(self.sums)
        used = heard - heard % self.round if 0 < self.round <= heard else heard
        return sum(self.sums[:used]) / sum(self.scales[:used])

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

    def hear(self, value: float, result: Result) -> None:
        evidence = self.evidence.setdefault(result.pairing, Evidence())
        evidence.sums.append(value)
        evidence.scales.append(result.c)
        evidence.margin, evidence.round = result.margin, result.round
        self.onset = result.percept.onset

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
