"""Weights as time: the endurance times T = cα of (20), laid end to end."""

import numpy as np

import sim

_SLOT_BITS = 22
_LEVELS = 2**40


def queue(
    alpha: sim.Floats, ids: sim.Ints, length: int
) -> tuple[sim.Ints, sim.Ints, sim.Floats, sim.Ints]:
    """A programme of this length, strongest first and equals by id.

    Returns the onsets, ids and weights of the patterns shown, and the ids of the silent ones.
    """
    ranks = _rank(alpha)
    ranks.sort()
    return lay_out(ranks, alpha, ids, length)


@sim.compiled
def _rank(alpha: sim.Floats) -> sim.Ints:
    """Weight and slot packed in one integer, which sorts several times faster than by index."""
    ranks = np.empty(len(alpha), np.int64)
    for slot in range(len(alpha)):
        ranks[slot] = (_LEVELS - np.int64(alpha[slot] * _LEVELS) << _SLOT_BITS) + slot
    return ranks


@sim.compiled
def lay_out(
    order: sim.Ints, alpha: sim.Floats, ids: sim.Ints, length: int
) -> tuple[sim.Ints, sim.Ints, sim.Floats, sim.Ints]:
    """As `queue`, for slots in any order. Ends are rounded, so the times add up to the length."""
    count, mask = len(order), 2**_SLOT_BITS - 1
    total = 0.0
    for i in range(count):
        total += alpha[order[i] & mask]
    onsets, keys, weights = np.empty(count, np.int64), np.empty(count, np.int64), np.empty(count)
    shown, silent, onset, so_far, c = 0, count, 0, 0.0, length / total
    for i in range(count):
        slot = order[i] & mask
        so_far += alpha[slot]
        end = np.int64(c * so_far + 0.5)
        if end > onset:
            onsets[shown], keys[shown], weights[shown] = onset, ids[slot], alpha[slot]
            shown, onset = shown + 1, end
        else:
            silent -= 1
            keys[silent] = ids[slot]
    return onsets[:shown], keys[:shown], weights[:shown], keys[shown:]
