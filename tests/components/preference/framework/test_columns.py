import pytest

import sim
from components import preference as pm

COLUMNS = pm.Columns([0, 0, 0, 1, 1, 1, 2, 2], inhibitory=[2, 5])


def test_populations_count_neurons_and_need_no_inhibitory_ones():
    spikes = pm.flatten_spikes([[1, 2, 3], [2], [], [], [], [4], [5, 6], [11]])
    assert COLUMNS.population_preference(*spikes, (0, 10)) == pytest.approx([1, 0, 0.75])


def test_silence_is_a_half_and_is_not_active():
    silence = COLUMNS.population_preference([], [], (0, 10))
    assert silence.tolist() == [0.5] * 3
    assert not pm.active(silence).any()


def test_a_gate_fires_when_enough_excitatory_neurons_have():
    spikes = pm.flatten_spikes([[1], [3], [], [1, 2], [], [2], [7], [4]])
    assert COLUMNS.gate_preference(*spikes, (0, 10), threshold=2) == pytest.approx([0.8, 0, 0.8])


def test_pools_may_share_columns():
    values = pm.pool_preference([1, 0.9, 0.5, 0.1], [[0, 1], [1, 2], [1, 3], [3]])
    assert values == pytest.approx([1, 0.75, 0.5, 0])


def test_inhibitory_neurons_may_be_a_mask():
    assert pm.Columns([0, 0, 1], [False, False, True]).inhibitory.tolist() == [False, False, True]
    with pytest.raises(sim.InputError, match="0 to 2"):
        pm.Columns([0, 0, 1], [3])
