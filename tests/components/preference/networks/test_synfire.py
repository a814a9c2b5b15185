from itertools import pairwise

import pytest

import sim
from components.preference.networks import synfire_machine as reading
from components.preference.networks.neurons import Activity, Currents, advance
from components.preference.networks.synfire import Chains, connect_chains
from components.preference.networks.volleys import Volley

CHAINS = Chains()
END = 150 * sim.MS


def run(starts, seed=1, chains=CHAINS, share=1.0, spread=0):
    random, currents = sim.stream(seed, "chains"), Currents()
    for name, start in starts.items():
        volley = Volley(chains.members(name), share, spread * sim.MS, start * sim.MS)
        currents += volley.pulses(random)
    rested = Activity.at_rest(chains, chains.size)
    _, spikes = advance(chains, connect_chains(chains, random), rested, currents, END)
    intervals = pairwise(range(0, END + 1, chains.delay))
    inputs = [reading.pool_activity(chains, spikes, *interval) for interval in intervals]
    outputs, states = reading.chain_machine(chains).run(inputs)
    return reading.named_events(chains, outputs[-1]), reading.volley_shapes(chains, spikes), states


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("share", "spread", "survives"),
    [
        (0.6, 0, True),
        (0.3, 0, False),
        (1.0, 6, True),
        (0.6, 6, False),
        (1.0, 14, False),
    ],
)
def test_a_volley_survives_or_dies_with_its_size_and_spread(share, spread, survives, seed):
    events, shapes, _ = run({"greeting": 0}, seed, share=share, spread=spread)
    assert shapes["g1"][0] == share * CHAINS.pool
    assert events == (["greeting"] if survives else [])
    assert shapes["g5"][0] == (CHAINS.pool if survives else 0)
    assert shapes["g5"][1] < 0.3 * sim.MS


def test_a_shared_pool_gives_no_crosstalk_unless_the_veto_is_removed():
    _, shapes, _ = run({"warning": 0})
    assert (shapes["w5"][0], shapes["g4"][0]) == (50, 0)
    _, shapes, _ = run({"warning": 0}, chains=Chains(inhibition=0.0))
    assert shapes["g4"][0] == 50


def test_several_events_give_several_final_states():
    assert run({"greeting": 0, "warning": 50, "rhythm": 7})[0] == list(CHAINS.chains)


def test_a_cyclic_chain_repeats_its_states():
    events, _, states = run({"rhythm": 0})
    assert events == ["rhythm"]
    assert (states[:, -2] == 1).sum() >= 5


@pytest.mark.parametrize(
    "chains",
    [{"x": list("astb"), "y": list("cstd")}, {"x": list("sa"), "y": list("sb")}, {"x": ["a"]}],
)
def test_chains_that_a_volley_cannot_follow_are_refused(chains):
    with pytest.raises(sim.InputError):
        Chains.parse({"chains": chains})
