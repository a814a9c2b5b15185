"""The second layer: 20 clusters of 3 columns of 8 neurons (section 4.2)."""

import numpy as np
from pydantic import Field

import sim
from components.world.spikes import Singles

from ..arrays import Flags, Floats
from ..networks.neurons import Neurons, Synapses
from .cochlea import CHANNELS, UNITS

COLUMN = 8
SIZE = UNITS * COLUMN
CLUSTER = SIZE // CHANNELS
"""Neuron n is in column n // COLUMN, which one input unit feeds, and in cluster n // CLUSTER."""


class Layer(Neurons):
    """The neurons, their connectivity and the constants of their plasticity."""

    tau_m: sim.PositiveDuration = Field(default=30 * sim.MS, description="Membrane time constant.")
    tau_s: sim.PositiveDuration = Field(default=5 * sim.MS, description="Synaptic time constant.")
    refractory: sim.PositiveDuration = Field(
        default=6 * sim.MS, description="Least time between spikes."
    )
    delay: sim.PositiveDuration = Field(
        default=10 * sim.MS, description="From a spike to its targets."
    )
    gain: float = Field(
        default=20.0, ge=0, description="Potential per unit of input; the threshold is 1."
    )
    coupling: float = Field(default=0.9, ge=0, description="Potential per unit of synaptic weight.")
    p_input: float = Field(
        default=0.8, ge=0, le=1, description="Chance of a link from unit to neuron."
    )
    p_within: float = Field(
        default=0.6, ge=0, le=1, description="Chance of a link inside a cluster."
    )
    p_between: float = Field(
        default=0.4, ge=0, le=1, description="Chance of a link between clusters."
    )
    length_within: float = Field(
        default=0.3, ge=0, description="Length of the weights from own cluster."
    )
    length_between: float = Field(
        default=0.2, ge=0, description="Length of the weights from the others."
    )
    random_signs: bool = Field(
        default=False,
        description="Start from random signs, not from + inside and - between clusters.",
    )
    learning_rate: float = Field(
        default=3e-6, ge=0, description="Change per pair of coincident spikes."
    )
    tau_plus: sim.PositiveDuration = Field(
        default=10 * sim.MS, description="Window of potentiation."
    )
    tau_minus: sim.PositiveDuration = Field(
        default=10 * sim.MS, description="Window of depression."
    )
    eligibility: sim.PositiveDuration = Field(
        default=200 * sim.MS, description="A correction credits this much of a response's end."
    )


def same_cluster() -> Flags:
    """Whether each two neurons are in one cluster."""
    clusters = np.arange(SIZE) // CLUSTER
    same: Flags = clusters[:, None] == clusters
    return same


def connect(layer: Layer, random: np.random.Generator) -> Synapses:
    """Draw the links of section 4.2.2 and their first weights."""
    fed = random.random((UNITS, COLUMN)) < layer.p_input
    fed[np.arange(UNITS), random.integers(COLUMN, size=UNITS)] |= ~fed.any(axis=1)
    inputs = np.repeat(np.eye(UNITS, dtype=bool), COLUMN, axis=1) & fed.ravel()

    within = same_cluster()
    linked = random.random((SIZE, SIZE)) < np.where(within, layer.p_within, layer.p_between)
    np.fill_diagonal(linked, False)
    strengths = 1 - random.random((SIZE, SIZE))
    excitatory = random.random((SIZE, SIZE)) < 0.5 if layer.random_signs else within
    weights = np.where(linked, np.where(excitatory, strengths, -strengths), 0.0)
    return Synapses(inputs, normalise(layer, weights))


def normalise(layer: Layer, weights: Floats | Singles) -> Singles:
    """Scale each neuron's incoming weights, from its own cluster and from the others apart."""
    squares = (weights**2).reshape(CHANNELS, CLUSTER, SIZE).sum(axis=1)
    own = np.arange(CHANNELS)[:, None] == np.arange(SIZE) // CLUSTER
    lengths = np.sqrt(np.where(own, squares, (squares * ~own).sum(axis=0)))
    wanted = np.where(own, layer.length_within, layer.length_between)
    scales = np.divide(wanted, lengths, out=np.zeros_like(lengths), where=lengths > 0)
    return np.asarray(weights * np.repeat(scales, CLUSTER, axis=0), np.float32)
