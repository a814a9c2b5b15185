"""The preference analysis (section 4.3): from the layer's spikes to c-preferences."""

from typing import Any

import sim
from components.preference.boxes.roles import ClusterReader
from components.preference.boxes.signals import ASSEMBLY, Episode, Response, vector
from components.preference.speech import readout
from components.world.signals import PATTERN, Percept


class PreferenceAnalysis(ClusterReader):
    """Gives the paper's c-preference of 20 clusters, and a multi-window one that holds."""

    settings: ClusterReader.Settings
    assembly = sim.Output(ASSEMBLY)
    windows = sim.Output(PATTERN)

    @classmethod
    def latency(cls, settings: Any, source: str, target: str) -> int:
        """Beyond the word's own length. A spike at the very end of the count is waited for."""
        return int(settings.after) + 1

    def begin(self, episode: Episode) -> int:
        return episode.duration + self.latency(self.settings, "episodes", "assembly")

    def read(self, episode: Episode) -> None:
        settings, spikes = self.settings, self.heard()
        if self.assembly.heard:
            counts = readout.cluster_counts(spikes, episode.duration, settings)
            preference = readout.cluster_preference(counts, settings.threshold)
            self.assembly.send(vector(preference, Response(episode, counts, settings.threshold)))
        if self.windows.heard:
            levels = readout.window_preference(spikes, episode.duration, settings)
            percept = Percept(episode.stimulus, levels.ravel(), episode.onset, episode.trial)
            self.windows.put(episode.stimulus, 0.0, percept)
