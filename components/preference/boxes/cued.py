"""What cell assemblies and synfire chains share: their cues, their network and their reading."""

from typing import Any

from pydantic import Field

import sim
from components.world.signals import SCENE

from ..arrays import Floats
from ..networks.neurons import Currents, Spikes, Synapses
from ..networks.volleys import PULSE, Volley
from .signals import CURRENTS, EPISODE, PREFERENCE, VERDICT, Episode, Verdict, vector
from .spiking import SpikeReader, SpikingLayer


class Stimulator(sim.Box):
    """Gives a trial's volleys. The neurons that they reach are drawn anew each time."""

    scene = sim.Input(SCENE)
    currents = sim.Output(CURRENTS)
    episode = sim.Output(EPISODE)

    def start(self) -> None:
        self.stimuli: list[tuple[list[Volley], int]] = []
        """The volleys of each kind of trial, and its length."""

    def react(self) -> None:
        for entry in self.scene.arrived:
            for showing in entry.tag:
                volleys, length = self.stimuli[showing.stimulus]
                pulses = sum((volley.pulses(self.random) for volley in volleys), Currents())
                pulses = pulses[pulses.times < length]
                Episode(showing.stimulus, showing.trial, self.now, length).announce(self.episode)
                self.currents.send(sim.Train(pulses.times, pulses.units, pulses.amplitudes, PULSE))


class CuedNetwork(SpikingLayer):
    """A network whose links follow from its settings and one random number, and never learn."""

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
