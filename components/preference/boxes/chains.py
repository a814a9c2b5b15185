"""Synfire chains, and the preference machine that reads them (section 3.2)."""

from typing import Any

import numpy as np

from components.preference.arrays import Floats
from components.preference.boxes.cued import CuedNetwork, IntervalReader, Intervals
from components.preference.boxes.signals import Episode
from components.preference.networks.neurons import Synapses
from components.preference.networks.synfire import ChainLayout, Chains, connect_chains
from components.preference.networks.synfire_machine import (
    chain_machine,
    named_events,
    pool_activity,
    volley_shapes,
)
from components.world.spikes import Spikes


class ChainNetwork(CuedNetwork):
    """Pools that each excite the next of their chain."""

    class Settings(Chains):
        pass

    def connect(self, random: Any) -> Synapses:
        return connect_chains(self.settings, random)


class ChainReader(IntervalReader):
    """A preference Moore machine on the pools' population code. Its final states name events."""

    class Settings(ChainLayout, Intervals):
        pass

    settings: Settings

    @classmethod
    def symbols(cls, settings: Any) -> list[str]:
        return list(settings.chains)

    @classmethod
    def groups(cls, settings: Any) -> list[str]:
        return list(settings.pools)

    def start(self) -> None:
        super().start()
        self.places = np.zeros(0)
        """The machine's state: a preference for each place in each chain."""

    def prepare(self) -> None:
        self._machine = chain_machine(self.settings)

    def begin(self, episode: Episode) -> int:
        self.places = np.array(self._machine.start)
        return super().begin(episode)

    def interpret(self, spikes: Spikes, start: int, end: int) -> tuple[Floats, dict[str, float]]:
        activity = pool_activity(self.settings, spikes, start, end)
        _, self.places = self._machine.step(activity, self.places)
        return self.places, dict(zip(self.settings.pools, (2 * activity - 1).tolist(), strict=True))

    def conclude(self, episode: Episode) -> dict[str, float]:
        for pool, (size, spread, mean) in volley_shapes(self.settings, self.heard()).items():
            if size:
                shape = {"size": size, "spread": float(spread), "mean": float(mean)}
                self.record("volleys", trial=episode.trial, pool=pool, **shape)
        output = np.asarray(self._machine.output(self.places))
        strengths = dict(zip(self.settings.chains, output.tolist(), strict=True))
        return {event: strengths[event] for event in named_events(self.settings, output)}
