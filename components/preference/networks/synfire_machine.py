"""Synfire chains read as a preference machine whose final states name events (section 3.2.2)."""

import numpy as np

from components.world.spikes import Spikes

from ..arrays import Flags, Floats
from ..framework.columns import Columns, active
from ..framework.machines import PreferenceMachine
from .synfire import ChainLayout

_MARGIN = 0.05  # A tenth of a pool, since a volley may be spread over several intervals.
_FADE = 0.75  # A state stays over ½ for the three intervals in which the next volley can come.


def pool_activity(network: ChainLayout, spikes: Spikes, start: int, end: int) -> Floats:
    """The pools' population code in an interval, which should last one synaptic delay."""
    pools = Columns(np.arange(network.size) // network.pool)
    return pools.population_preference(*spikes, (start, end))


def chain_machine(network: ChainLayout) -> PreferenceMachine:
    """The machine that reads `pool_activity`, one interval after another.

    Its state has an entry for each place in each chain, which is set when that pool fires soon
    after the place before it, and then fades. The last places do not fade; they are the output.
    """
    pools = [network.pools.index(pool) for chain in network.chains.values() for pool in chain]
    final = _final(network)
    first = np.roll(final, 1)

    def transition(activity: Floats, state: Floats) -> Floats:
        expected = first | (np.roll(state, 1) >= 0.5)
        reached = active(activity, _MARGIN)[pools] * expected
        return np.maximum(reached, np.where(final, state, _FADE * state))

    return PreferenceMachine(np.zeros(len(pools)), transition, lambda state: state[final])


def named_events(network: ChainLayout, output: Floats) -> list[str]:
    """The events whose final states the machine has reached."""
    return [name for name, value in zip(network.chains, output, strict=True) if value >= 0.5]


def volley_shapes(network: ChainLayout, spikes: Spikes) -> dict[str, tuple[int, float, float]]:
    """Each pool's first volley: how many neurons fired, their spread and their mean time."""
    cells, firsts = np.unique(spikes.cells, return_index=True)
    shapes = {}
    for number, pool in enumerate(network.pools):
        times = spikes.times[firsts[cells // network.pool == number]]
        shapes[pool] = (len(times), times.std(), times.mean()) if len(times) else (0, 0.0, 0.0)
    return shapes


def _final(network: ChainLayout) -> Flags:
    ends = np.cumsum([len(chain) for chain in network.chains.values()])
    return np.isin(np.arange(ends[-1]), ends - 1)
