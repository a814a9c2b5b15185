"""The roles by which the preference models know boxes. A box declares one by deriving from it.

`spiking.py` has those of a spiking layer and its reader, and `cued.py` those of section 3.
"""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import sim
from components.preference.arrays import Floats
from components.preference.boxes.spiking import SpikeReader, SpikingLayer
from components.preference.networks.neurons import Synapses
from components.preference.speech import cochlea, readout
from components.preference.speech.layer import Layer
from components.world.signals import SCENE


class Examiner(sim.Director):
    """Takes a list of `Turn`, and records `trials`, `decisions` and `matches`."""


class Presenter(sim.Box):
    """Holds a run's stimuli, and presents those that a scene asks for."""

    scene = sim.Input(SCENE)

    @classmethod
    def initial_state(cls, stimuli: Sequence[Any]) -> dict[str, Any]:
        """The attributes with which it holds these stimuli."""
        raise NotImplementedError("it has no `initial_state` method")

    @classmethod
    def length(cls, settings: Any, stimulus: Any) -> int:
        """How long it takes to present one."""
        raise NotImplementedError("it has no `length` method")


class Classifier(sim.Box):
    """Gives verdicts on words by their partial references."""

    learnt: ClassVar[tuple[str, ...]] = ()
    """The attributes with which it goes on to judge new recordings."""

    @classmethod
    def references_in(cls, state: Mapping[str, Any]) -> dict[str, Floats]:
        """Table 1, given its attributes."""
        raise NotImplementedError("it has no `references_in` method")


class Acceptor(sim.Box):
    """Gives verdicts on strings, and records `losses`, `corners` and `moves`."""

    @classmethod
    def initial_state(cls, alphabet: list[str]) -> dict[str, Any]:
        """The attributes with which it reads these symbols."""
        raise NotImplementedError("it has no `initial_state` method")


class FilterBank(sim.Box):
    """Turns a sound into the power of each channel (section 4.1)."""

    class Settings(cochlea.Cochlea):
        pass


class EventDetector(sim.Box):
    """Turns power into currents at onsets, peaks and offsets (section 4.2.1)."""

    class Settings(cochlea.Detector):
        pass


class ClusteredLayer(SpikingLayer):
    """A layer with a cluster of neurons for each channel (section 4.2)."""

    learnt: ClassVar[tuple[str, ...]] = ("synapses",)
    """The attributes with which it goes on to hear new recordings."""

    class Settings(Layer):
        pass

    @classmethod
    def initial_state(cls, synapses: Synapses) -> dict[str, Any]:
        """The attributes with which it has these links."""
        raise NotImplementedError("it has no `initial_state` method")


class ClusterReader(SpikeReader):
    """Turns the clusters' spikes into c-preferences (section 4.3)."""

    class Settings(readout.Readout):
        pass
