"""Volleys: one spike from each of some neurons, at about one time."""

from statistics import NormalDist

import numpy as np
from pydantic import Field

import sim

from ..arrays import Floats, Ints
from .neurons import Currents, Neurons

PULSE = float(sim.MS)
"""The time in which the current of a cue decays."""


class CuedNeurons(Neurons):
    """Neurons that each have an input unit of their own, and fire once for a pulse on it."""

    gain: float = Field(
        default=30.0, ge=0, description="Potential per unit of input; the threshold is 1."
    )


class Volley(sim.Settings):
    """A cue given to part of an assembly or a pool."""

    share: float = Field(
        default=1.0, ge=0, le=1, description="The share of the neurons that are cued."
    )
    spread: sim.Duration = Field(default=0, description="Standard deviation of their times.")


def volley(cue: Volley, members: Ints, start: int, random: np.random.Generator) -> Currents:
    """Pulses for a random share of the members, at the quantiles of a Gaussian, from `start` on."""
    cells = random.permutation(members)[: round(cue.share * len(members))]
    quantiles = np.array([NormalDist().inv_cdf((n + 0.5) / len(cells)) for n in range(len(cells))])
    times = start + (cue.spread * (quantiles - quantiles.min(initial=0))).astype(np.int64)
    return pulses(times, cells, np.ones(len(cells)))


def pulses(times: Ints, cells: Ints, amplitudes: Floats) -> Currents:
    """Currents that are over in about a millisecond."""
    return Currents(times, cells, amplitudes, np.full(len(times), PULSE))
