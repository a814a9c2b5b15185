"""Partial next corner references, and matching against them (sections 4.3 and 4.4)."""

from collections.abc import Mapping
from typing import Any

import numpy as np

import sim
from components.preference.arrays import Floats, Ints
from components.preference.boxes.roles import Classifier
from components.preference.boxes.signals import (
    ASSEMBLY,
    LESSON,
    VERDICT,
    Lesson,
    Response,
    Verdict,
    received,
)
from components.preference.speech.cochlea import CHANNELS
from components.preference.speech.matching import best_word, matching_words, relative_rates
from components.preference.speech.readout import cluster_preference
from components.preference.speech.references import Derivation, derive_references


class Matcher(Classifier):
    """Holds Table 1. It derives it from the responses that HOBS has had it remember."""

    class Settings(Derivation):
        pass

    learnt = "references", "typical"
    settings: Settings
    assembly = sim.Input(ASSEMBLY)
    lessons = sim.Input(LESSON)
    verdict = sim.Output(VERDICT)

    @classmethod
    def references_in(cls, state: Mapping[str, Any]) -> dict[str, Floats]:
        return dict(state["references"])

    def start(self) -> None:
        self.last: Response | None = None
        self.remembered: list[tuple[Ints, str]] = []
        self.references: dict[str, Floats] = {}
        self.typical: dict[str, Floats] = {}
        """Each word's mean rates, which decide the one answer."""

    def react(self) -> None:
        for entry in self.lessons.arrived:
            if self.last:
                self._heed(entry.tag, self.last)
        if entries := self.assembly.arrived:
            self.last = response = entries[-1].tag
            self._match(received(entries, CHANNELS), response)

    def _match(self, preference: Floats, response: Response) -> None:
        best, score = best_word(preference, self.typical) if self.typical else (None, 0.0)
        verdict = Verdict(response.episode, matching_words(preference, self.references), best)
        self.verdict.put(response.episode.stimulus, score, verdict)

    def _heed(self, lesson: Lesson, last: Response) -> None:
        if lesson.kind == "remember" and lesson.trial == last.episode.trial:
            self.remembered.append((last.counts, lesson.label))
        elif lesson.kind == "derive" and self.remembered:
            self._derive(last.threshold)

    def _derive(self, threshold: float) -> None:
        counts = np.array([counts for counts, _ in self.remembered])
        words = [word for _, word in self.remembered]
        self.references = derive_references(counts, words, threshold, self.settings)
        rates, spoken = relative_rates(cluster_preference(counts, threshold)), np.array(words)
        self.typical = {word: rates[spoken == word].mean(axis=0) for word in self.references}
        self.remembered = []
