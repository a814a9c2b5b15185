"""Cell assemblies, and their reading as c-preferences (section 3.1)."""

from typing import Any, Literal

import numpy as np

import sim
from components.preference.arrays import Floats
from components.preference.boxes.cued import CuedNetwork, IntervalReader, Intervals
from components.preference.boxes.signals import Episode
from components.preference.framework.columns import Columns, active
from components.preference.framework.preferences import next_corner
from components.preference.networks.assembly import Assemblies, AssemblyLayout, connect_assemblies
from components.preference.networks.neurons import Synapses
from components.world.spikes import Spikes


class AssemblyNetwork(CuedNetwork):
    """Neurons that excite each other within an assembly and inhibit all others."""

    class Settings(Assemblies):
        pass

    def connect(self, random: Any) -> Synapses:
        return connect_assemblies(self.settings, random)


class AssemblyReader(IntervalReader):
    """Names the assemblies all of whose columns are active in a trial's last interval."""

    class Settings(AssemblyLayout, Intervals):
        columns: Literal["populations", "gates"] = sim.shared(
            "populations", "Whether columns are read as populations or as threshold gates."
        )

    settings: Settings

    @classmethod
    def symbols(cls, settings: Any) -> list[str]:
        return list(settings.assemblies)

    def start(self) -> None:
        super().start()
        self.named: dict[str, float] = {}

    def interpret(self, spikes: Spikes, start: int, end: int) -> tuple[Floats, dict[str, float]]:
        size, column = self.settings.size, self.settings.column
        columns = Columns(np.arange(size) // column)
        populations = columns.population_preference(*spikes, (start, end))
        preference, corner = populations, active(populations)
        if self.settings.columns == "gates":  # A gate fires with half of its neurons.
            preference = columns.gate_preference(*spikes, (start, end), (column + 1) // 2)
            corner = next_corner(preference)
        assemblies = self.settings.assemblies.items()
        self.named = {
            name: float(preference[own].mean()) for name, own in assemblies if corner[own].all()
        }
        shares = 2 * populations - 1
        return preference, {name: float(shares[own].mean()) for name, own in assemblies}

    def conclude(self, episode: Episode) -> dict[str, float]:
        return self.named
