"""The second layer of the auditory network (section 4.2): 480 neurons with plastic links."""

from collections.abc import Iterator

import numpy as np
from pydantic import Field

import sim

from ..networks.neurons import Synapses
from ..speech.cochlea import CHANNELS
from ..speech.layer import CLUSTER, Layer, connect, learn, same_cluster
from .signals import LESSON
from .spiking import SpikingLayer


class PulsedLayer(SpikingLayer):
    """Its links are drawn once, at birth. They adapt to a word when HOBS says so."""

    class Settings(Layer):
        tail: sim.Duration = Field(
            100 * sim.MS, le=10 * sim.SECOND, description="How long it runs on after a word."
        )
        linger: sim.Duration = Field(
            0, le=10 * sim.SECOND, description="How much longer, for watching it die down."
        )

    settings: Settings
    lessons = sim.Input(LESSON, required=False)

    def start(self) -> None:
        super().start()
        self.synapses = connect(self.settings, self.random)

    def links(self) -> Synapses:
        return self.synapses

    def tail(self) -> int:
        return self.settings.tail + self.settings.linger

    def react(self) -> None:
        for entry in self.lessons.arrived:
            if entry.tag.kind == "adapt" and self.current and entry.tag.trial == self.current.trial:
                self._adapt()
        super().react()

    def _adapt(self) -> None:
        """The word is over for the neurons, since new weights would not give the spikes sent."""
        self.spikes.cancel(after=1)
        self.times, self.cells = spikes = self.fired()
        self.synapses, self.lasts = learn(self.settings, self.synapses, spikes), 0

    def observe(self) -> Iterator[tuple[str, sim.Ints, sim.Floats]]:
        weights = self.synapses.weights
        own, total = weights.sum(axis=0, where=same_cluster()), weights.sum(axis=0)
        for name, summed in ("weight from own cluster", own), ("weight from others", total - own):
            yield name, np.arange(CHANNELS), summed.reshape(-1, CLUSTER).mean(axis=1, dtype=float)
