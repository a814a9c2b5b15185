import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sim
from components import preference as pm

SPIKES = pm.flatten_spikes([[2, 4, 6, 8], [5], [], [10]])


def test_rate():
    assert pm.rate_code(*SPIKES, 4, (0, 10)) == pytest.approx([1, 0.25, 0, 0])
    assert pm.rate_code(*SPIKES, 4, (0, 10), top_rate=0.2) == pytest.approx([1, 0.5, 0, 0])


def test_the_first_to_fire_is_strongest():
    assert pm.first_spike_code(*SPIKES, 4, (0, 10)) == pytest.approx([0.8, 0.5, 0, 0])


def test_synchrony_looks_one_length_either_side_of_the_mean():
    # The mean is 5. Neuron 0 counts by its nearest spike, and neuron 3 fired after the interval.
    assert pm.synchrony_code(*SPIKES, 4, (0, 10)) == pytest.approx([0.9, 1, 0, 0.5])
    assert pm.synchrony_code([5, 16], [0, 1], 2, (0, 10)) == pytest.approx([1, 0])


def test_phase():
    values = pm.phase_code([1, 11, 6, 3.5, 8.5], [0, 0, 1, 2, 3], 5, (0, 20), period=10, peak=1)
    assert values == pytest.approx([1, 0, 0.5, 0.5, 0])


@given(st.lists(st.tuples(st.integers(-20, 60), st.integers(0, 4))), st.integers(-99, 99))
def test_codes_are_levels_whatever_the_order_origin_and_unit(spikes, shift):
    def read(times, cells, start, unit):
        given = times, cells, 5, (start, start + 40 * unit)
        codes = [code(*given) for code in (pm.rate_code, pm.first_spike_code, pm.synchrony_code)]
        return pm.c_preference(*codes, pm.phase_code(*given, 7 * unit, start))

    times, cells = np.reshape(spikes, (-1, 2)).T
    moved = read((times[::-1] + shift) * sim.MS, cells[::-1], shift * sim.MS, sim.MS)
    assert moved.shape == (4, 5)
    assert moved == pytest.approx(read(times, cells, 0, 1), abs=1e-9)


@pytest.mark.parametrize(
    ("times", "cells", "interval"),
    [([1], [2], (0, 5)), ([1], [0, 1], (0, 5)), ([np.nan], [0], (0, 5)), ([1], [0], (5, 5))],
)
def test_bad_spikes_are_refused(times, cells, interval):
    with pytest.raises(sim.InputError):
        pm.rate_code(times, cells, 2, interval)
