"""The cell by itself, against closed forms, and the thermometer that the cells make."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from components.thalamus import membrane
from components.thalamus.cells import Span, Tuning

PUBLISHED = np.array([0.07, 0.1, 0.5, 0.97, 0.99])


def spike_times(held, stepped, ms):
    cells = membrane.at_rest(np.array([held]))
    cells[membrane.CURRENT] = stepped
    return membrane.integrate(cells, np.zeros(2), PUBLISHED, np.zeros((10 * ms, 2)), 0)[0] / sim.MS


def test_one_current_gives_a_burst_from_rest_and_nothing_from_above_the_t_threshold():
    burst = spike_times(0.0, 0.6, 500)
    assert 5 <= len(burst) <= 7 and (np.diff(burst, 2) > 0).all()
    assert len(spike_times(0.3, 0.6, 500)) == 0


@pytest.mark.parametrize("current", [1.2, 2.0, 4.0])
def test_tonic_intervals_are_those_of_a_leaky_integrator(current):
    target = -65 + current / 0.035
    interval = 2 / 0.035 * np.log((target + 50) / (target + 35))
    assert np.diff(spike_times(0.3, current, 500)) == pytest.approx(interval, abs=0.11)


@settings(max_examples=200)
@given(st.integers(0, 10**6))
def test_no_inhibition_brings_a_spike_before_the_quiet_is_over(seed):
    random = np.random.default_rng(seed)
    top, current = random.uniform(-90, -36), random.uniform(-1.5, 1.5)
    rows = top - random.exponential(3, 5), random.random(5) ** 3, current - random.random(5) / 9
    cells, synapses = np.array(rows, np.float32), random.exponential([0.01, 0.1])
    quiet = membrane.quiet_for(cells, synapses, PUBLISHED, current)
    arriving = np.zeros((2000, 2))
    arriving[random.integers(0, 2000, seed % 3), membrane.INHIBITING] = random.exponential(0.5)
    times, _ = membrane.integrate(cells, synapses, PUBLISHED, arriving, 0)
    assert 0 < quiet <= times.min(initial=membrane.LONGEST_QUIET)


@pytest.mark.parametrize("cells", [2, 5, 16])
def test_half_of_the_cells_code_any_pattern_as_a_thermometer_would(cells):
    span = Span(np.array([-1.0, 0, 3]), np.array([2.0, 0.1, 3]))
    tuning = Tuning(span, cells)
    for x in np.random.default_rng(0).normal(size=(50, 3)) * [2, 0.1, 0] + [0, 0, 3]:
        driven = np.flatnonzero(tuning.encode(x, 0.8, 0.2))
        assert abs(len(driven) - len(tuning) / 2) <= 3
        assert np.array_equal(tuning.decode(driven.repeat(3)), span.thermometer(x, cells))
