"""The contest of a sheet's patterns for D5, which carries one at a time to be dreamt."""

from dataclasses import dataclass, field

import numpy as np

import sim
from components.svm.patterns import Patterns
from components.world.signals import Programme

TURN = 100 * sim.MS
"""About one dream."""


@sim.plain
@dataclass(eq=False)
class Contest:
    """At random, as in the paper, a pattern wins each slot with a chance in proportion to α.

    Once it is told of dreams it takes fair turns instead. With each dream every pattern is owed
    its share α/ν of one more, and the dreamt one is owed one less. A `TURN` goes to the
    valence that is owed most, and there to the pattern that is.
    """

    owed: sim.Floats = field(default_factory=lambda: np.zeros(0))

    def winners(
        self,
        living: Patterns,
        alpha: sim.Floats,
        dreamt: list[int],
        beats: sim.Ints,
        random: np.random.Generator,
        tag: Programme,
    ) -> sim.Train:
        """The programme for the slots that begin at these `beats`, given the latest dreams."""
        if len(self.owed) != len(alpha):
            self.owed = np.zeros(len(alpha))
        if places := [place for place in map(living.slot, dreamt) if place >= 0]:
            beats = np.arange(0, beats.item(-1) + 1, TURN)
            won = _take_turns(self.owed, alpha, living.classes, np.array(places), len(beats))
        else:
            reach = alpha.cumsum()
            won = reach.searchsorted((1 - random.random(len(beats))) * reach[-1])
        return sim.Train(beats, living.ids[won], alpha[won], tag)


@sim.compiled
def _take_turns(
    owed: sim.Floats, alpha: sim.Floats, classes: sim.Ints, dreamt: sim.Ints, turns: int
) -> sim.Ints:
    """Settle for the dreams that were, and plan the next as if each winner will be dreamt."""
    shares, first = alpha / alpha.sum(), classes == classes[0]
    for place in dreamt:
        owed += shares
        owed[place] -= 1
    planned, won = owed.copy(), np.empty(turns, np.int64)
    for turn in range(turns):
        planned += shares
        side = (first == (planned[first].sum() >= planned[~first].sum())) & (alpha > 0)
        won[turn] = np.where(side if side.any() else alpha > 0, planned, -np.inf).argmax()
        planned[won[turn]] -= 1
    return won
