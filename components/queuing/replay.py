"""How the Switch chooses a dream: at random as in the paper, or in fair turns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

import sim
from components.svm.patterns import Pairing

Sides = Callable[[bool], sim.Line]
"""The wire from the negative memory, or else from the positive."""


class ReplaySettings(sim.Settings):
    replay: Literal["random", "queued"] = sim.shared(
        "random", 'How dreams are chosen: at random as in the paper, or "queued" in fair turns.'
    )


@dataclass
class RandomReplay:
    """Locks on either CQM at a random time in the cycle, and so draws p_i = α_i/ν."""

    random: np.random.Generator

    def wait(self, side: Sides, now: int, cycle: int) -> int:
        """How long into the cycle that begins now the choice is made."""
        return int(self.random.random() * cycle)

    def choose(self, side: Sides, pairing: Pairing) -> sim.Entry | None:
        return side(self.random.random() < 0.5).holding


@sim.plain
@dataclass(eq=False)
class QueuedReplay:
    """Valences alternate. In its valence's cycle each pattern earns its share of the time.

    The pattern with most credit is then dreamt, and its credit falls by one. So a pattern that
    shows for a fifth of the cycle is dreamt in every fifth turn of its valence.
    """

    turns: int = 0
    credit: dict[tuple[Pairing, bool], sim.Floats] = field(default_factory=dict)

    def wait(self, side: Sides, now: int, cycle: int) -> int:
        side(self.turns % 2 == 0).keep(now)
        return cycle

    def choose(self, side: Sides, pairing: Pairing) -> sim.Entry | None:
        negative, self.turns = self.turns % 2 == 0, self.turns + 1
        line = side(negative)
        spans = [span for span in line.take() if span[0] is not sim.SILENCE]
        line.keep(None)
        if not spans:
            return None
        credit = self.credit.get((pairing, negative), _NO_CREDIT)
        needed = max(len(train.tag.patterns.slots) for train, _, _ in spans)
        if len(credit) < needed:
            credit = self.credit[pairing, negative] = np.pad(credit, (0, needed - len(credit)))
        shown = sum(until - since for _, since, until in spans)
        earners = [
            train.at(_earn(credit, train.times, train.keys, since, until, shown))
            for train, since, until in spans
        ]
        chosen = max(reversed(earners), key=lambda entry: (credit[entry.key], -entry.key))
        credit[chosen.key] -= 1
        return chosen


_NO_CREDIT = np.zeros(0)


@sim.compiled
def _earn(
    credit: sim.Floats, times: sim.Ints, keys: sim.Ints, since: int, until: int, cycle: int
) -> int:
    """Credit each pattern with its share of the cycle. Returns the place of the one with most.

    Of equals it is the one of lowest id, at its last showing, however the entries come in trains.
    """
    best = -1
    for i in range(len(times)):
        end = min(times[i + 1], until) if i + 1 < len(times) else until
        if end > max(times[i], since):
            credit[keys[i]] += (end - max(times[i], since)) / cycle
            if best < 0 or (credit[keys[i]], -keys[i]) >= (credit[keys[best]], -keys[best]):
                best = i
    return best
