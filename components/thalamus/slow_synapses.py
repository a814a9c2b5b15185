"""Slow synapses, which make a brief burst last as long as the paper's (2009, section I)."""

from typing import Any

import numpy as np
from pydantic import Field

import sim
from components.thalamus.cells import Label
from components.thalamus.relay_cells import VOLLEY_GAP
from components.world import signals
from components.world.roles import Part
from components.world.signals import Percept
from components.world.spikes import Spikes

_NEVER = 2**62


class SlowSynapses(Part):
    """Each relay cell that fires early in a volley turns its synapse on, and that then holds.

    The vector is read off the synapses that are on. Spikes in tonic mode are for other parts of
    the brain, and turn none on.
    """

    class Settings(sim.Settings):
        rise: sim.PositiveDuration = Field(
            20 * sim.MS, description="How long after a volley's first spike others still count."
        )
        hold: sim.PositiveDuration = Field(
            100 * sim.MS, description="How long the vector then lasts, unless another follows."
        )

    settings: Settings
    spikes = sim.Input(sim.SPIKES, wakes="train")
    out = sim.Output(signals.PATTERN)

    @classmethod
    def latency(cls, settings: Any, source: str, target: str) -> int:
        return int(settings.rise)

    def start(self) -> None:
        self.last_at = -VOLLEY_GAP
        """The last spike that it has dealt with."""
        self.due = self.rise = -1

    def react(self) -> None:
        line, rise = self.spikes, self.settings.rise
        if self.now < self.due and rise == self.rise:
            return
        line.keep(min(line.mark, self.now))
        self.rise, risen = rise, self.now - rise
        times, cells = Spikes.heard(line, line.mark, _NEVER)
        onset, self.last_at, waiting = _scan(times, self.last_at, risen, VOLLEY_GAP)
        if onset >= 0:
            label = line.entries(onset, onset + 1)[0][1].tag
            if isinstance(label, Label):
                self._hold(
                    label, cells[times.searchsorted(onset) : times.searchsorted(onset + rise)]
                )
        line.keep(max(line.mark, risen + 1))
        if waiting >= 0:
            self.due = self.alarm(waiting - risen)

    def _hold(self, label: Label, cells: sim.Ints) -> None:
        x, hold = label.tuning.decode(cells), self.settings.hold
        held = Percept(label.stimulus, x, label.onset, label.trial, label.dream, self.now, hold)
        self.out.put(held.stimulus, held.dream, held)
        self.out.send(sim.SILENCE, hold)
        self.note("burst", held.stimulus, hold / sim.SECOND, held.text)


@sim.compiled
def _scan(times: sim.Ints, last_at: int, risen: int, gap: int) -> tuple[int, int, int]:
    """Up to `risen`, the onset of the latest volley and the last spike; after it, the next onset."""
    onset, before = -1, last_at
    for time in np.sort(times):
        if time - before >= gap:
            if time > risen:
                return onset, last_at, time
            onset = time
        before, last_at = time, time if time <= risen else last_at
    return onset, last_at, -1
