"""What all spiking networks share: a whole layer as one box, and a box that reads its spikes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import sim
from components.preference.boxes.signals import CURRENTS, EPISODE, Episode
from components.preference.networks.neurons import Activity, Currents, Synapses, advance
from components.world.spikes import Spikes

_STRIDE = 20 * sim.MS
"""How far spikes are projected while no later input is known, which may yet undo them."""


class SpikingLayer(sim.Box):
    """Integrate-and-fire neurons, which start each episode at rest.

    It sends its spikes ahead as one train, and takes them back if other input arrives. Only
    currents that have begun change `activity`. Its times count from the start of the episode.
    """

    settings: Any
    episodes = sim.Input(EPISODE)
    currents = sim.Input(CURRENTS, wakes="train")
    spikes = sim.Output(sim.SPIKES)
    episode = sim.Output(EPISODE)

    def links(self) -> Synapses:
        raise NotImplementedError

    def tail(self) -> int:
        """How long the neurons are followed after their input has ended."""
        return 0

    def start(self) -> None:
        self.current: Episode | None = None
        self.began = self.lasts = 0
        self.activity = Activity.at_rest(self.settings, 0)
        self.times = self.cells = np.zeros(0, np.int64)
        """The episode's spikes, those that are projected included."""

    def react(self) -> None:
        for entry in self.episodes.arrived:
            self._begin(entry.tag)
        if self.now < self.began + self.lasts:
            self._catch_up()
            self._project()

    def fired(self) -> Spikes:
        """The episode's spikes so far."""
        count = self.times.searchsorted(self.now - self.began, "right")
        return Spikes(self.times[:count], self.cells[:count])

    def _begin(self, episode: Episode) -> None:
        self.current, self.began, self.lasts = episode, self.now, episode.duration + self.tail()
        self.activity = Activity.at_rest(self.settings, len(self.links().weights))
        self.times = self.cells = np.zeros(0, np.int64)
        self.currents.keep(self.now)
        episode.announce(self.episode)

    def _catch_up(self) -> None:
        if self.now > self.began:
            begun = _gather(self.currents.entries(self.currents.mark, self.now), -self.began)
            self.currents.keep(self.now)
            age = self.now - self.began
            self.activity, _ = advance(self.settings, self.links(), self.activity, begun, age)

    def _project(self) -> None:
        age, reach = self.now - self.began, self.lasts
        coming = _gather(self.currents.ahead(), age)
        if not (coming.times > age).any():
            reach = min(reach, age - age % _STRIDE + _STRIDE)
        if reach < self.lasts:
            self.alarm(reach - age)
        _, spikes = advance(self.settings, self.links(), self.activity, coming, reach)
        self.spikes.cancel(after=1)
        spikes.send(self.spikes, age)
        self.times, self.cells = map(np.concatenate, zip(self.fired(), spikes, strict=True))


def _gather(trains: Sequence[tuple[int, sim.Train]], shift: int) -> Currents:
    currents = Currents()
    for origin, train in trains:
        times = train.times + (origin + shift)
        currents += Currents(times, train.keys, train.values, train.tag * train.values)
    return currents


class SpikeReader(sim.Box):
    """Reads the spikes of an episode, at times of its own choosing."""

    episodes = sim.Input(EPISODE)
    spikes = sim.Input(sim.SPIKES, wakes="never")

    def begin(self, episode: Episode) -> int:
        """Get ready for an episode. Returns the time until the first reading."""
        raise NotImplementedError

    def read(self, episode: Episode) -> int | None:
        """Take a reading. Returns the time until the next, if there is to be one."""
        raise NotImplementedError

    def start(self) -> None:
        self.current: Episode | None = None
        self.began = self.due = -1

    def react(self) -> None:
        if self.current and self.now == self.due:
            if wait := self.read(self.current):
                self.due = self.alarm(wait)
            else:
                self.spikes.keep(None)
        for entry in self.episodes.arrived:
            self.current, self.began = entry.tag, self.now
            self.spikes.keep(self.now)
            self.due = self.alarm(self.begin(entry.tag))

    def heard(self, since: int = 0) -> Spikes:
        """The spikes from `since` until just before now, in the episode's own time."""
        return Spikes.heard(self.spikes, self.began + since, self.now, self.began)
