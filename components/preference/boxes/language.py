"""A recurrent network that reads strings and states its own symbolic machine (section 2)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from pydantic import Field

import sim
from components.preference.boxes.roles import Acceptor, Presenter
from components.preference.boxes.shelf import Shelf
from components.preference.boxes.signals import (
    EPISODE,
    LESSON,
    PREFERENCE,
    SYMBOLS,
    VERDICT,
    Episode,
    Verdict,
    vector,
)
from components.preference.networks.recurrent import Network, Training, train

REJECT, ACCEPT = ANSWERS = ("reject", "accept")
_LOSSES = 100
"""About how many points of a learning curve are recorded."""


class Speller(Presenter):
    """Spells out the strings that HOBS asks for, one symbol at a time."""

    class Settings(sim.Settings):
        pace: sim.PositiveDuration = Field(10 * sim.MS, description="From one symbol to the next.")

    settings: Settings
    symbols = sim.Output(SYMBOLS)
    episode = sim.Output(EPISODE)

    @classmethod
    def initial_state(cls, stimuli: Sequence[Any]) -> dict[str, Any]:
        return {"strings": Shelf.of(stimuli)}

    @classmethod
    def length(cls, settings: Any, stimulus: Any) -> int:
        return (len(stimulus) + 1) * int(settings.pace)

    def start(self) -> None:
        self.strings = Shelf()

    def react(self) -> None:
        for entry in self.scene.arrived:
            for showing in entry.tag:
                string, pace = self.strings[showing.stimulus], self.settings.pace
                length = self.length(self.settings, string)
                Episode(showing.stimulus, showing.trial, self.now, length).announce(self.episode)
                times = np.arange(pace, length, pace)
                self.symbols.send(sim.Train(times, string, np.ones(len(string))))


class RecurrentNetwork(Acceptor):
    """A preference Moore machine. It learns by going over the strings that it remembers.

    A string's label has a 1 for each of its prefixes that is accepted, the empty one first.
    """

    class Settings(Training):
        pass

    settings: Settings
    episodes = sim.Input(EPISODE)
    symbols = sim.Input(SYMBOLS)
    lessons = sim.Input(LESSON)
    preference = sim.Output(PREFERENCE)
    verdict = sim.Output(VERDICT)

    @classmethod
    def initial_state(cls, alphabet: list[str]) -> dict[str, Any]:
        return {"alphabet": alphabet}

    def start(self) -> None:
        self.alphabet: list[str] = []
        self.network: Network | None = None
        self.units = np.zeros(0)
        self.current: Episode | None = None
        self.due = -1
        self.read: list[int] = []
        self.remembered: list[tuple[list[int], str]] = []

    def prepare(self) -> None:
        self._machine = self.network.machine() if self.network else None
        self._inputs = np.eye(len(self.alphabet))

    def react(self) -> None:
        for entry in self.lessons.arrived:
            lesson = entry.tag
            if lesson.kind == "remember" and self.current and lesson.trial == self.current.trial:
                if len(lesson.label) == len(self.read) + 1:  # Else a symbol was lost on its way.
                    self.remembered.append((self.read, lesson.label))
            elif lesson.kind == "derive" and self.remembered:
                self._learn()
            elif lesson.kind == "extract":
                self._extract()
        for entry in self.episodes.arrived:
            self.current, self.read, self.due = entry.tag, [], self.alarm(entry.tag.duration)
            self.units = np.array(self._machine.start if self._machine else ())
        for entry in self.symbols.arrived:
            self.read = [*self.read, entry.key]
            if self._machine and len(self.units):
                _, self.units = self._machine.step(self._inputs[entry.key], self.units)
                self.preference.send(vector(self.units))
        if self.current and self.now == self.due:
            self._answer(self.current)

    def _answer(self, episode: Episode) -> None:
        best, output = None, 0.5
        if self._machine and len(self.units):
            output = np.asarray(self._machine.output(self.units)).item()
            best = ANSWERS[output >= 0.5]
        self.verdict.put(episode.stimulus, output, Verdict(episode, [best] if best else [], best))

    def _learn(self) -> None:
        strings = np.array([string for string, _ in self.remembered])
        accepted = np.array([list(label) for _, label in self.remembered]) == "1"
        symbols = len(self.alphabet)
        self.network, losses = train(self.settings, strings, accepted, symbols, self.random)
        self.remembered, self.units = [], np.zeros(0)
        self.prepare()
        stride = len(losses) // _LOSSES or 1
        for first in range(0, len(losses), stride):
            self.record("losses", update=first, loss=float(losses[first : first + stride].mean()))

    def _extract(self) -> None:
        if self._machine:
            graph = self._machine.extract(dict(zip(self.alphabet, self._inputs, strict=True)))
            for corner, about in graph.nodes(data=True):
                self.record("corners", corner=corner, start=corner == graph.graph["start"], **about)
            for corner, target, symbol in graph.edges(keys=True):
                self.record("moves", corner=corner, symbol=symbol, to=target)
