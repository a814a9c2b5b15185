"""The second layer of the auditory network (section 4.2): 480 neurons with plastic links."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from pydantic import Field

import sim
from components.preference.boxes.roles import ClusteredLayer
from components.preference.boxes.signals import ERRORS, LESSON, received
from components.preference.networks.neurons import Synapses
from components.preference.speech.cochlea import CHANNELS
from components.preference.speech.layer import CLUSTER, connect, same_cluster
from components.preference.speech.plasticity import adapt, correct
from components.world.spikes import Spikes


class PulsedLayer(ClusteredLayer):
    """Its links are drawn once, at birth. They change after a word, on a lesson or an error."""

    class Settings(ClusteredLayer.Settings):
        tail: sim.Duration = Field(
            100 * sim.MS, le=10 * sim.SECOND, description="How long it runs on after a word."
        )
        linger: sim.Duration = Field(
            0, le=10 * sim.SECOND, description="How much longer, for watching it die down."
        )

    settings: Settings
    lessons = sim.Input(LESSON, required=False)
    errors = sim.Input(ERRORS, required=False)

    @classmethod
    def initial_state(cls, synapses: Synapses) -> dict[str, Any]:
        return {"synapses": synapses}

    def start(self) -> None:
        super().start()
        self.synapses = connect(self.settings, self.random)

    def links(self) -> Synapses:
        return self.synapses

    def tail(self) -> int:
        return self.settings.tail + self.settings.linger

    def react(self) -> None:
        settings, word = self.settings, self.current
        if word:
            end = word.duration + settings.tail
            for entry in self.lessons.arrived:
                if entry.tag.kind == "adapt" and entry.tag.trial == word.trial:
                    self.synapses = adapt(settings, self.synapses, self._stop(end))
            if entries := [entry for entry in self.errors.arrived if entry.tag == word]:
                errors = received(entries, CHANNELS)
                self.synapses = correct(settings, self.synapses, self._stop(end), end, errors)
        super().react()

    def _stop(self, end: int) -> Spikes:
        """The response until `end`. It goes no further, as new weights would give other spikes."""
        self.spikes.cancel(after=1)
        (self.times, self.cells), self.lasts = self.fired(), 0
        return Spikes(self.times[self.times <= end], self.cells[self.times <= end])

    def observe(self) -> Iterator[tuple[str, sim.Ints, sim.Floats]]:
        weights = self.synapses.weights
        own, total = weights.sum(axis=0, where=same_cluster()), weights.sum(axis=0)
        for name, summed in ("weight from own cluster", own), ("weight from others", total - own):
            yield name, np.arange(CHANNELS), summed.reshape(-1, CLUSTER).mean(axis=1, dtype=float)
