"""How the layer's links change. The paper says only that they learn and stay normalised."""

from dataclasses import replace

import numpy as np

import sim
from components.world.spikes import Spikes

from ..arrays import Floats, Ints
from ..networks.neurons import Synapses
from ..portable import exp, norm
from .layer import CLUSTER, SIZE, Layer, normalise, same_cluster

_exp = sim.compiled(exp)
_BASELINE = 0.8  # Of the mean count. Under 1, so that a cluster's overall inhibition can change.


def adapt(layer: Layer, synapses: Synapses, spikes: Spikes) -> Synapses:
    """The synapses after one utterance's spikes, normalised again.

    A link gains for each spike that arrives before its target fires and loses for each that
    arrives after, by an amount that falls exponentially with the gap. It may change its sign.
    """
    if not layer.learning_rate:
        return synapses
    arrivals = spikes.times + layer.delay
    gained = _pairings(arrivals, spikes.cells, spikes.times, spikes.cells, layer.tau_plus)
    lost = _pairings(spikes.times, spikes.cells, arrivals, spikes.cells, layer.tau_minus)
    change = layer.learning_rate * (gained.T - lost) * (synapses.weights != 0)
    return replace(synapses, weights=normalise(layer, synapses.weights + change))


def correct(layer: Layer, synapses: Synapses, spikes: Spikes, end: int, errors: Floats) -> Synapses:
    """The synapses after the delta rule, for a response that is over at `end`.

    A link from another cluster changes by its sender's activity times its target cluster's error.
    """
    counts = np.bincount(spikes.cells[spikes.times > end - layer.eligibility], minlength=SIZE)
    activity = counts - _BASELINE * counts.mean()
    change = np.outer(activity / max(norm(activity), 1.0), np.repeat(errors, CLUSTER))
    change *= (synapses.weights != 0) & ~same_cluster()
    return replace(synapses, weights=normalise(layer, synapses.weights + change))


@sim.compiled
def _pairings(earlier: Ints, senders: Ints, later: Ints, receivers: Ints, tau: int) -> Floats:
    """For each receiver and sender, the sum of exp(-gap/τ) over pairs with the sender first."""
    sums = np.zeros((SIZE, SIZE))
    trace = np.zeros(SIZE)
    taken = 0
    for spike in range(len(later)):
        now = later[spike]
        if spike and now > later[spike - 1]:
            trace *= _exp((later[spike - 1] - now) / tau)
        while taken < len(earlier) and earlier[taken] < now:
            trace[senders[taken]] += _exp((earlier[taken] - now) / tau)
            taken += 1
        row = sums[receivers[spike]]
        for sender in range(SIZE):
            row[sender] += trace[sender]
    return sums
