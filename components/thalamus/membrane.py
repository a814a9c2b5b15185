"""The integrate-and-fire-or-burst cell (Smith, Cox, Sherman and Rinzel 2000).

    C V' = I - g_L (V - V_L) - g_T h [V > V_h] (V - V_T) - g_e (V - V_e) - g_i (V - V_i)
    h' = -h / 20 above V_h, and (1 - h) / 100 below it

in mV, ms, mS/cm² and µA/cm². Past the threshold a cell spikes and is reset. Below V_h the
T-current recovers, so a cell that then rises past V_h fires until h has run out: a burst.
All cells of a population share the two synaptic conductances. The scheme is Euler's, and a step
delivers, integrates, fires and resets in that order.
"""

import numpy as np

import sim
from components.world.spikes import FLOOR, Singles

STEP = sim.MS // 10
LONGEST_QUIET = 200 * sim.MS
"""How far ahead `quiet_for` looks for the next spike."""
POTENTIAL, RECOVERY, CURRENT = range(3)
"""The rows of a population's state: V, h and I of each cell."""
EXCITING, INHIBITING = range(2)
"""The columns of the spikes that arrive."""

C, G_L = 2.0, 0.035
V_L, V_H, V_T, V_E, V_I = -65.0, -60.0, 120.0, 0.0, -85.0
THRESHOLD, RESET = -35.0, -50.0
TAU_SPENT, TAU_RECOVERED = 20.0, 100.0
MOST_CONDUCTANCE = 5.0
"""Synapses saturate here, which also keeps Euler's scheme stable."""

_DT = STEP / sim.MS
_K = _DT / C
_SPENDS, _RECOVERS = np.float32(1 - _DT / TAU_SPENT), np.float32(_DT / TAU_RECOVERED)
_FAINT = 1e-7


def at_rest(currents: sim.Floats) -> Singles:
    """Cells that have had these currents for long, or else have just been reset."""
    potential = V_L + currents / G_L
    potential[potential > THRESHOLD] = RESET
    return np.array([potential, potential <= V_H, currents], np.float32)


@sim.compiled
def integrate(
    cells: Singles, synapses: sim.Floats, given: sim.Floats, arriving: sim.Floats, time: int
) -> tuple[sim.Ints, sim.Ints]:
    """Take a step for each row of `arriving`, in place. Gives the spikes' times and cells.

    A row has the shares of their senders that excite and inhibit in that step. `synapses` is g_e
    and g_i. `given` is g_T, what a whole volley adds to each synapse, and the share of each that
    outlasts a step. A spike bears the time at which its step ends, counted on from `time`.
    """
    g_t, excites, inhibits, keeps_e, keeps_i = given
    g_e, g_i = synapses
    potential = cells[POTENTIAL]
    times, fired = [0][:0], [0][:0]
    for step in range(len(arriving)):
        g_e = min(g_e + excites * arriving[step, EXCITING], MOST_CONDUCTANCE)
        g_i = min(g_i + inhibits * arriving[step, INHIBITING], MOST_CONDUCTANCE)
        if _step(cells, g_t, g_e, g_i):
            for cell in range(len(potential)):
                if potential[cell] > np.float32(THRESHOLD):
                    potential[cell] = RESET
                    times.append(time + (step + 1) * STEP)
                    fired.append(cell)
        g_e = g_e * keeps_e if g_e > _FAINT else 0.0
        g_i = g_i * keeps_i if g_i > _FAINT else 0.0
    synapses[0], synapses[1] = g_e, g_i
    return np.array(times), np.array(fired)


@sim.compiled
def _step(cells: Singles, g_t: float, g_e: float, g_i: float) -> bool:
    """Gives whether any cell has passed the threshold. The loop is vectorised: keep it plain."""
    potential, recovery, current = cells[POTENTIAL], cells[RECOVERY], cells[CURRENT]
    leak = np.float32(_K * (G_L + g_e + g_i))
    pull = np.float32(_K * (G_L * V_L + g_e * V_E + g_i * V_I))
    calcium, spiked = np.float32(_K * g_t), np.int32(0)
    for cell in range(len(potential)):
        v, h = potential[cell], recovery[cell]
        above = v > np.float32(V_H)
        opened = calcium * h if above else np.float32(0)
        v += (np.float32(_K) * current[cell] + pull) - leak * v + opened * (np.float32(V_T) - v)
        recovery[cell] = h * _SPENDS + FLOOR if above else h + (np.float32(1) - h) * _RECOVERS
        potential[cell] = v
        spiked = np.int32(spiked | np.int32(v > np.float32(THRESHOLD)))
    return bool(spiked)


@sim.compiled
def quiet_for(cells: Singles, synapses: sim.Floats, given: sim.Floats, current: float) -> int:
    """For how long no cell can spike, whatever inhibition comes; -1 if all are at rest.

    It follows one cell that is ahead of them all in V and h, and is driven by `current`.
    """
    g_t, _, _, keeps_e, keeps_i = given
    g_e, g_i = synapses
    if not g_e and not g_i:
        moved = cells.copy()
        if not _step(moved, g_t, 0.0, 0.0) and (moved == cells).all():
            return -1
    v, h = V_I, 0.0
    for cell in range(cells.shape[1]):
        v, h = max(v, cells[POTENTIAL, cell]), max(h, cells[RECOVERY, cell])
    v += 0.1  # More than rounding can come to.
    for step in range(1, LONGEST_QUIET // STEP):
        opened = g_t * h if v > V_H else 0.0
        pull = current + G_L * V_L + g_e * V_E + g_i * V_I + opened * V_T
        v = max(v * (1 - _K * (G_L + g_e + g_i + opened)) + _K * pull, V_I)
        if v > THRESHOLD:
            return step * STEP
        g_e, g_i, h = g_e * keeps_e, g_i * keeps_i, h + (1 - h) * _DT / TAU_RECOVERED
    return LONGEST_QUIET


@sim.compiled
def gather(
    arriving: sim.Floats,
    kind: int,
    times: sim.Ints,
    shares: sim.Floats,
    since: int,
    until: int,
    start: int,
) -> None:
    """Add the spikes from `since` to just before `until` to steps that begin at `start`."""
    for spike in range(len(times)):
        if since <= times[spike] < until:
            arriving[max(times[spike] - start, 0) // STEP, kind] += shares[spike]
