"""From a spoken word to the currents of the input layer (sections 4.1 and 4.2.1)."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import sim
from components.preference.boxes.roles import EventDetector, FilterBank, Presenter
from components.preference.boxes.shelf import Shelf
from components.preference.boxes.signals import CURRENTS, EPISODE, POWER, SOUND, Episode, Utterance
from components.preference.speech import cochlea
from components.preference.speech.sound import sound_length


class Speaker(Presenter):
    """Plays the recordings that HOBS asks for."""

    sound = sim.Output(SOUND)

    @classmethod
    def initial_state(cls, stimuli: Sequence[Any]) -> dict[str, Any]:
        return {"sounds": Shelf.of(stimuli)}

    @classmethod
    def length(cls, settings: Any, stimulus: Any) -> int:
        return sound_length(stimulus)

    def start(self) -> None:
        self.sounds = Shelf()

    def react(self) -> None:
        for entry in self.scene.arrived:
            for showing in entry.tag:
                samples = self.sounds[showing.stimulus]
                length = sound_length(samples)
                episode = Episode(showing.stimulus, showing.trial, self.now + showing.at, length)
                utterance = Utterance(episode, samples)
                self.sound.put(showing.stimulus, length / sim.SECOND, utterance, showing.at)


class Cochlea(FilterBank):
    """Filters a sound into 20 mel channels, and passes the word on when the sound has ended."""

    settings: FilterBank.Settings
    sound = sim.Input(SOUND)
    power = sim.Output(POWER)

    def react(self) -> None:
        for entry in self.sound.arrived:
            heard = entry.tag.episode
            power = cochlea.channel_power(entry.tag.signal, self.settings)
            word = replace(heard, duration=len(power) * cochlea.HOP)
            seconds = word.duration / sim.SECOND
            self.power.put(entry.key, seconds, Utterance(word, power), heard.duration)


class InputLayer(EventDetector):
    """Sixty units. Each starts a decaying current at its channel's onset, peak or offset.

    The events are defined by the peaks of the whole word, so they are played once it is heard.
    """

    settings: EventDetector.Settings
    power = sim.Input(POWER)
    currents = sim.Output(CURRENTS)
    episode = sim.Output(EPISODE)

    def react(self) -> None:
        for entry in self.power.arrived:
            events = cochlea.detect_events(entry.tag.signal, self.settings)
            entry.tag.episode.announce(self.episode)
            self.currents.cancel()
            self.currents.send(
                sim.Train(events.times, events.units, events.amplitudes, self.settings.tau_l)
            )
