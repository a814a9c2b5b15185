import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sim
from components.preference.networks.neurons import Activity, Currents, Neurons, Synapses, advance

SIZE = 21
NEURONS = Neurons(gain=8.0)
RANDOM = sim.stream(1, "test")
SYNAPSES = Synapses(np.eye(SIZE, dtype=bool), RANDOM.normal(0, 0.3, (SIZE, SIZE)).astype("f4"))
CURRENTS = Currents(
    np.sort(RANDOM.integers(60 * sim.MS, size=40)),
    RANDOM.integers(SIZE, size=40),
    RANDOM.random(40),
    np.full(40, 30.0 * sim.MS),
)
END = 100 * sim.MS


def steady(amplitude):
    return Currents(np.array([0]), np.array([0]), np.array([amplitude]), np.array([np.inf]))


def run(neurons, weights, currents, until):
    synapses = Synapses(np.eye(len(weights), dtype=bool), np.array(weights, np.float32))
    return advance(neurons, synapses, Activity.at_rest(neurons, len(weights)), currents, until)


@pytest.mark.parametrize("drive", [1.2, 2.0, 10.0])
def test_a_steady_current_gives_the_period_of_the_closed_form(drive):
    neurons = Neurons(step="10us")
    _, spikes = run(neurons, [[0]], steady(drive), END)
    period = neurons.refractory + neurons.tau_m * np.log(drive / (drive - 1))
    assert len(spikes.times) > 3
    assert np.diff(spikes.times) == pytest.approx(period, abs=2 * neurons.step)


def test_a_spike_arrives_after_the_delay_as_a_difference_of_exponentials():
    neurons = Neurons(step="10us", refractory="50ms")
    weights = [[0, 0.5], [0, 0]]
    sent = run(neurons, weights, steady(2.0), END)[1].times[0]
    assert run(neurons, weights, steady(2.0), sent + neurons.delay)[0].potential[1] < 1e-9
    later, _ = run(neurons, weights, steady(2.0), sent + neurons.delay + 4 * sim.MS)
    assert later.potential[1] == pytest.approx(0.5 * 10 / 8 * (np.exp(-0.4) - np.exp(-2)), rel=0.01)


@given(st.lists(st.integers(0, END) | st.sampled_from(CURRENTS.times.tolist())), st.booleans())
def test_pieces_give_the_same_spikes_as_the_whole(cuts, announced):
    state = Activity.at_rest(NEURONS, SIZE)
    final, whole = advance(NEURONS, SYNAPSES, state, CURRENTS, END)
    pieces, left = [], CURRENTS
    for until in [*sorted(cuts), END]:
        due = (left.times <= until) | announced
        state, spikes = advance(NEURONS, SYNAPSES, state, left[due], until)
        assert (spikes.times <= until).all()
        pieces.append(spikes)
        left = left[~due]
    assert len(whole.times) > 50
    assert np.array_equal(np.hstack(pieces), whole)
    assert np.array_equal(state.potential, final.potential)


def test_a_current_in_the_past_is_refused():
    with pytest.raises(sim.InputError, match="past"):
        advance(NEURONS, SYNAPSES, Activity.at_rest(NEURONS, SIZE, END), CURRENTS, 2 * END)


def test_the_delay_is_whole_steps():
    with pytest.raises(sim.InputError, match="whole number of steps"):
        Neurons.parse({"delay": "0.7ms"})
