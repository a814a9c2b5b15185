"""A teacher for the pulsed layer. The paper trains its network but gives no rule."""

import numpy as np
from pydantic import Field

import sim
from components.preference.arrays import Ints
from components.preference.boxes.signals import ASSEMBLY, ERRORS, LESSON, Response, vector


class Tutor(sim.Box):
    """Tells each cluster how far it fell short of a clear answer to a word.

    A cluster should be active for the words that drove it more than the average word did in the
    survey, and quiet for the rest. So every cluster comes to divide the words.
    """

    class Settings(sim.Settings):
        margin: float = Field(
            0.7, ge=0, le=1, description="How far from the threshold is clear, as a share of it."
        )
        rate: float = Field(
            0.5, ge=0, le=100, description="The step in the first pass; in the nth, this over n."
        )

    settings: Settings
    assembly = sim.Input(ASSEMBLY)
    lessons = sim.Input(LESSON)
    errors = sim.Output(ERRORS)

    def start(self) -> None:
        self.last: Response | None = None
        self.surveyed: dict[str, list[Ints]] = {}
        self.corrections = 0

    def react(self) -> None:
        for entry in self.lessons.arrived:
            lesson, last = entry.tag, self.last
            if last and lesson.trial == last.episode.trial:
                if lesson.kind == "survey":
                    self._survey(lesson.label, last)
                elif lesson.kind == "correct" and lesson.label in self.surveyed:
                    self._correct(lesson.label, last)
        for entry in self.assembly.arrived:
            self.last = entry.tag

    def _survey(self, word: str, response: Response) -> None:
        if self.corrections:  # The links have changed since the last survey.
            self.surveyed, self.corrections = {}, 0
        self.surveyed.setdefault(word, []).append(response.counts)

    def _correct(self, word: str, response: Response) -> None:
        means = {name: np.mean(takes, axis=0) for name, takes in self.surveyed.items()}
        sides = np.sign(means[word] - np.mean([*means.values()], axis=0))
        clearance = sides * (response.counts / response.threshold - 1)
        errors = sides * np.clip(self.settings.margin - clearance, 0, 1)
        passes = 1 + self.corrections // sum(map(len, self.surveyed.values()))
        self.errors.send(vector(self.settings.rate / passes * errors, response.episode))
        self.corrections += 1
