import numpy as np
import pytest

import sim
from components.preference.speech.layer import Layer, connect, same_cluster
from components.preference.speech.plasticity import adapt, correct
from components.world.spikes import Spikes

WITHIN = same_cluster()


def assert_normalised(weights):
    assert np.linalg.norm(weights * WITHIN, axis=0) == pytest.approx(0.3, rel=1e-5)
    assert np.linalg.norm(weights * ~WITHIN, axis=0) == pytest.approx(0.2, rel=1e-5)


def test_the_connectivity_is_the_papers():
    synapses = connect(Layer(), sim.stream(1, "layer"))
    units, cells = np.nonzero(synapses.inputs)
    assert np.array_equal(units, cells // 8)
    assert len(cells) / 480 == pytest.approx(0.8, abs=0.05)
    assert (synapses.weights[WITHIN] != 0).mean() == pytest.approx(0.6 * 23 / 24, abs=0.02)
    assert (synapses.weights[~WITHIN] != 0).mean() == pytest.approx(0.4, abs=0.01)
    assert_normalised(synapses.weights)


def test_every_input_unit_reaches_a_neuron():
    assert connect(Layer(p_input=0.0), sim.stream(1, "layer")).inputs.any(axis=1).all()


@pytest.mark.parametrize(("gap", "change"), [(15, np.exp(-0.5)), (0, -np.exp(-1))])
def test_a_link_follows_the_order_of_arrival_and_firing(gap, change):
    layer = Layer(learning_rate=0.5, p_within=1.0)
    before = connect(layer, sim.stream(1, "layer"))
    after = adapt(layer, before, Spikes(np.array([0, gap * sim.MS]), np.array([0, 1])))
    scale = after.weights[2, 1] / before.weights[2, 1]
    assert after.weights[0, 1] / scale - before.weights[0, 1] == pytest.approx(change / 2, 1e-4)
    assert np.array_equal(after.weights != 0, before.weights != 0)
    assert_normalised(after.weights)


def test_a_correction_moves_the_links_from_recent_senders_into_the_erring_clusters():
    layer = Layer(p_between=1.0)
    before = connect(layer, sim.stream(1, "layer"))
    spikes, errors = Spikes(np.array([1, 250]) * sim.MS, np.array([100, 200])), np.zeros(20)
    errors[:2] = 0.1, -0.1
    after = correct(layer, before, spikes, 300 * sim.MS, errors)
    change = after.weights - before.weights
    assert (change[200, :24] > 0.05).all()
    assert (change[200, 24:48] < -0.05).all()
    assert np.abs(change[100]).max() < 0.01
    assert np.allclose(change[:, 48:], 0, atol=1e-7)
    assert_normalised(after.weights)
