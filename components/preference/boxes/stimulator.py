"""The source of the volleys that cue cell assemblies and synfire chains (section 3)."""

from collections.abc import Sequence
from typing import Any

import sim
from components.preference.boxes.roles import Presenter
from components.preference.boxes.signals import CURRENTS, EPISODE, Episode
from components.preference.networks.neurons import Currents
from components.preference.networks.volleys import PULSE, Volley


class Stimulator(Presenter):
    """Gives a trial's volleys. The neurons that they reach are drawn anew each time."""

    currents = sim.Output(CURRENTS)
    episode = sim.Output(EPISODE)

    @classmethod
    def initial_state(cls, stimuli: Sequence[Any]) -> dict[str, Any]:
        return {"stimuli": list(stimuli)}

    @classmethod
    def length(cls, settings: Any, stimulus: Any) -> int:
        return int(stimulus[1])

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
