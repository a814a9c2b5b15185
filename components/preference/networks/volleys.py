"""Volleys: one spike from each of some neurons, at about one time."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from pydantic import Field

import sim

from ..arrays import Ints
from .neurons import Currents, Neurons

PULSE = float(sim.MS)
"""The time in which the current of a cue decays."""


class CuedNeurons(Neurons):
    """Neurons that each have an input unit of their own, and fire once for a pulse on it."""

    gain: float = Field(
        default=30.0, ge=0, description="Potential per unit of input; the threshold is 1."
    )


@sim.plain
@dataclass(frozen=True, eq=False)
class Volley:
    """A cue to a `share` of some neurons, which starts `at` a time in its trial."""

    members: Ints
    share: float = 1.0
    spread: int = 0
    at: int = 0

    def pulses(self, random: np.random.Generator) -> Currents:
        """Brief currents into neurons drawn at random, timed at the quantiles of a Gaussian."""
        size = round(self.share * len(self.members))
        quantiles = np.array([NormalDist().inv_cdf((n + 0.5) / size) for n in range(size)])
        times = self.at + (self.spread * (quantiles - quantiles.min(initial=0))).astype(np.int64)
        cells = random.permutation(self.members)[:size]
        return Currents(times, cells, np.ones(size), np.full(size, PULSE))
