"""What cell assemblies and synfire chains share: the roles of the network and its reader."""

from typing import Any

from pydantic import Field

import sim
from components.preference.arrays import Floats
from components.preference.boxes.signals import (
    PREFERENCE,
    VERDICT,
    Episode,
    Verdict,
    vector,
)
from components.preference.boxes.spiking import SpikeReader, SpikingLayer
from components.preference.networks.neurons import Synapses
from components.world.spikes import Spikes


class CuedNetwork(SpikingLayer):
    """A network whose links follow from its settings and one random number, and never learn."""

    @classmethod
    def members(cls, settings: Any, name: str) -> Any:
        """The neurons that a cue of this name reaches."""
        return settings.members(name)

    def connect(self, random: Any) -> Synapses:
        raise NotImplementedError

    def start(self) -> None:
        super().start()
        self.salt = int(self.random.integers(2**62))

    def prepare(self) -> None:
        self._synapses = self.connect(sim.stream(self.salt, "links"))

    def links(self) -> Synapses:
        return self._synapses


class Intervals(sim.Settings):
    interval: sim.Duration = Field(
        10 * sim.MS, ge=sim.MS // 10, description="Δt, within which spikes count as synchronous."
    )


class IntervalReader(SpikeReader):
    """Reads one c-preference in each interval, and gives its verdict after the last."""

    settings: Any
    preference = sim.Output(PREFERENCE)
    verdict = sim.Output(VERDICT)

    @classmethod
    def symbols(cls, settings: Any) -> list[str]:
        """What it can name in a verdict."""
        raise NotImplementedError

    @classmethod
    def groups(cls, settings: Any) -> list[str]:
        """The groups of neurons whose activity it records."""
        return cls.symbols(settings)

    def interpret(self, spikes: Spikes, start: int, end: int) -> tuple[Floats, dict[str, float]]:
        """An interval's c-preference, and the share that fired of each group of neurons."""
        raise NotImplementedError

    def conclude(self, episode: Episode) -> dict[str, float]:
        """The symbols that the episode has ended in, each with its strength."""
        raise NotImplementedError

    def begin(self, episode: Episode) -> int:
        return int(self.settings.interval)

    def read(self, episode: Episode) -> int | None:
        interval, end = int(self.settings.interval), self.now - self.began
        preference, shares = self.interpret(self.heard(end - interval), end - interval, end)
        self.preference.send(vector(preference))
        for group, share in shares.items():
            if share:
                self.record("activity", trial=episode.trial, end=end, group=group, share=share)
        if end + interval <= episode.duration:
            return interval
        named = self.conclude(episode)
        best = max(named, key=named.__getitem__, default=None)
        score = max(named.values(), default=0.0)
        self.verdict.put(episode.stimulus, score, Verdict(episode, list(named), best))
        return None
