"""Slow synapses, which make a brief burst last as long as the paper's (2009, section I)."""

from typing import Any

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

    def prepare(self) -> None:
        self._due = -1

    def react(self) -> None:
        line, rise = self.spikes, self.settings.rise
        if self.now < self._due or line.horizon < line.mark < _NEVER:
            return
        since = self.now if line.mark == _NEVER else line.mark
        for origin, train in line.entries(since):
            if isinstance(train.tag, Label):
                onset = origin + train.first
                if self.now < onset + rise:
                    line.keep(since)
                    self._due = self.alarm(onset + rise - self.now)
                    return
                self._hold(train.tag, Spikes.heard(line, onset, onset + rise).cells)
                since = onset + rise + VOLLEY_GAP
                break
        line.keep(max(since, self.now))

    def _hold(self, label: Label, cells: sim.Ints) -> None:
        x, hold = label.tuning.decode(cells), self.settings.hold
        held = Percept(label.stimulus, x, label.onset, label.trial, label.dream, self.now, hold)
        self.out.put(held.stimulus, held.dream, held)
        self.out.send(sim.SILENCE, hold)
        self.note("burst", held.stimulus, hold / sim.SECOND, held.text)
