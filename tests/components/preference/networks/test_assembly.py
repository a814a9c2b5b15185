import pytest

import sim
from components import preference as pm
from components.preference.networks.assembly import Assemblies, connect_assemblies, read_assemblies
from components.preference.networks.neurons import Activity, advance
from components.preference.networks.volleys import Volley, volley


def recall(network, name, share, seed):
    random = sim.stream(seed, name)
    cue = volley(Volley(share=share), network.members(name), 0, random)
    rested = Activity.at_rest(network, network.size)
    _, spikes = advance(network, connect_assemblies(network, random), rested, cue, 200 * sim.MS)
    return read_assemblies(network, spikes, 190 * sim.MS, 200 * sim.MS)


@pytest.mark.parametrize("name", ["apple", "pear", "plum"])
@pytest.mark.parametrize("seed", range(4))
def test_a_partial_cue_is_completed_and_outlasted(name, seed):
    network = Assemblies()
    late, corner = recall(network, name, 0.4, seed), network.references()[name].tolist()
    assert pm.active(late.populations).tolist() == corner
    assert pm.next_corner(late.gates).tolist() == corner


def test_a_small_cue_or_no_recurrence_leaves_nothing():
    assert not recall(Assemblies(), "pear", 0.1, 1).gates.any()
    assert not recall(Assemblies(excitation=0.0), "pear", 1.0, 1).gates.any()
