"""The path from a sound to the layer's spikes in one piece, for use outside a simulation."""

from dataclasses import dataclass, field

from components.world.spikes import Spikes

from ..arrays import Floats
from ..networks.neurons import Activity, Synapses, advance
from .cochlea import Cochlea, Detector, Events, channel_power, detect_events, input_currents
from .layer import SIZE, Layer
from .readout import Readout


@dataclass(frozen=True)
class Listener:
    """The settings of each stage of Figure 4."""

    cochlea: Cochlea = field(default_factory=Cochlea)
    detector: Detector = field(default_factory=Detector)
    layer: Layer = field(default_factory=Layer)
    readout: Readout = field(default_factory=Readout)

    def hear(self, sound: Floats) -> Events:
        """The input layer's events."""
        return detect_events(channel_power(sound, self.cochlea), self.detector)

    def respond(self, events: Events, synapses: Synapses) -> Spikes:
        """The spikes of a rested layer, from the start of the word until counting stops."""
        currents = input_currents(
            events.times, events.units, events.amplitudes, self.detector.tau_l
        )
        rested, until = Activity.at_rest(self.layer, SIZE), events.duration + self.readout.after
        return advance(self.layer, synapses, rested, currents, until)[1]
