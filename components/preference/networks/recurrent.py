"""A recurrent network as a preference machine: the middle level of Figure 1.

The network is of second order: the input chooses among matrices, s' = σ(Σ x_k W_k [2s - 1, 1]).
It learns by back-propagation through time. Noise on its units during training drives the states
into the corners, where Definition 2 can read them.
"""

from dataclasses import dataclass

import numpy as np
from pydantic import Field

import sim

from ..arrays import Flags, Floats, Ints
from ..framework.machines import PreferenceMachine
from ..portable import dot, exp, log, norm

_exp = sim.compiled(exp)


class Training(sim.Settings):
    """The size of the network and the course of its training."""

    units: int = Field(default=8, ge=1, le=12, description="State units.")
    updates: int = Field(default=2000, ge=0, description="Steps of gradient descent.")
    batch: int = Field(default=32, ge=1, description="Strings in each step.")
    rate: float = Field(default=0.03, gt=0, description="Adam's step size.")
    noise: float = Field(
        default=2.0, ge=0, description="Deviation of the noise, which rises to this."
    )


@sim.plain
@dataclass(frozen=True)
class Network:
    """A matrix for each symbol, and the output's weights. Last in each row is a bias."""

    transitions: Floats
    readout: Floats

    def machine(self) -> PreferenceMachine:
        """The network as a preference Moore machine, which starts with every unit at 0."""

        def transition(given: Floats, state: Floats) -> Floats:
            return _squash(dot(given, dot(self.transitions, np.append(2 * state - 1, 1))))

        def output(state: Floats) -> Floats:
            return _squash(dot(self.readout[None], np.append(2 * state - 1, 1)))

        return PreferenceMachine(np.zeros(len(self.readout) - 1), transition, output)


def _squash(net: Floats) -> Floats:
    squashed: Floats = 1 / (1 + exp(-2 * net))
    return squashed


def train(
    training: Training, strings: Ints, accepted: Flags, symbols: int, random: np.random.Generator
) -> tuple[Network, Floats]:
    """A network that has learnt which prefixes are accepted, and its loss at each update."""
    units, length = training.units, strings.shape[1]
    # One array holds every weight, with the read-out as its last row, so Adam treats all alike.
    weights = random.normal(0, 1 / np.sqrt(units), (symbols * units + 1, units + 1))
    network = Network(weights[:-1].reshape(symbols, units, units + 1), weights[-1])
    mean, square = np.zeros((2, *weights.shape))
    losses = np.zeros(training.updates)
    for update in range(training.updates):
        progress = update / training.updates
        rows = random.integers(len(strings), size=training.batch)
        # Short prefixes come first: long ones alone give parity no gradient to follow.
        span = min(length, 2 + int(3 * progress * length))
        noise = random.normal(0, training.noise * progress, (training.batch, span, units))
        losses[update], slope = _gradient(weights, strings[rows], accepted[rows], noise)
        slope /= max(1.0, norm(slope))
        mean += 0.1 * (slope - mean)
        square += max(0.01, 1 / (update + 1)) * (slope**2 - square)
        weights -= training.rate * mean / (np.sqrt(square) + 1e-8)
    return network, losses


def _gradient(
    weights: Floats, strings: Ints, accepted: Flags, noise: Floats
) -> tuple[float, Floats]:
    """The mean cross-entropy over all prefixes, and its gradient."""
    margins, slope = _backpropagate(weights, strings, accepted, noise)
    losses = np.maximum(-margins, 0) + log(1 + exp(-np.abs(margins)))
    return float(losses.mean()), slope / margins.size


@sim.compiled
def _backpropagate(
    weights: Floats, strings: Ints, accepted: Flags, noise: Floats
) -> tuple[Floats, Floats]:
    """Each prefix's margin, and the summed gradient. States here are 2s - 1, which is tanh."""
    batch, span, units = noise.shape
    margins, slope = np.zeros((batch, span + 1)), np.zeros_like(weights)
    states = np.ones((span + 1, units + 1))
    states[0, :units] = -1
    for row in range(batch):
        for place in range(span):
            for unit in range(units):
                link, net = strings[row, place] * units + unit, noise[row, place, unit]
                for source in range(units + 1):
                    net += weights[link, source] * states[place, source]
                states[place + 1, unit] = 1 - 2 / (1 + _exp(2 * net))

        blame = np.zeros((span + 1, units + 1))
        for place in range(span, -1, -1):
            sign = 1.0 if accepted[row, place] else -1.0
            margin = 2 * sign * (weights[-1] * states[place]).sum()
            margins[row, place] = margin
            error = -2 * sign / (1 + _exp(margin))
            for source in range(units + 1):
                slope[-1, source] += error * states[place, source]
                blame[place, source] += error * weights[-1, source]
            for unit in range(units if place else 0):
                link = strings[row, place - 1] * units + unit
                error = blame[place, unit] * (1 - states[place, unit] ** 2)
                for source in range(units + 1):
                    slope[link, source] += error * states[place - 1, source]
                    blame[place - 1, source] += error * weights[link, source]
    return margins, slope
