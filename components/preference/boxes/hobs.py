"""HOBS for a preference machine: it shows stimuli in turn, hears verdicts and gives lessons."""

from dataclasses import dataclass, replace
from typing import Any

from pydantic import Field

import sim
from components.preference.boxes.roles import Examiner
from components.preference.boxes.signals import LESSON, VERDICT, Lesson
from components.world.signals import SCENE, Showing


@sim.plain
@dataclass(frozen=True)
class Turn:
    """A stimulus that takes at most `lasts` to present, then a lesson. Either may be missing."""

    stimulus: int | None = None
    lasts: int = 0
    lesson: Lesson | None = None


class TrialHOBS(Examiner):
    """Goes on to the next turn when it has the verdict on this one, or has waited in vain."""

    class Settings(sim.Settings):
        rest: sim.PositiveDuration = sim.shared(50 * sim.MS, "The time between trials.")
        patience: sim.PositiveDuration = Field(
            sim.SECOND, description="How long it waits for a verdict once a stimulus is over."
        )

    settings: Settings
    verdicts = sim.Input(VERDICT)
    scene = sim.Output(SCENE)
    lessons = sim.Output(LESSON)

    @classmethod
    def duration(cls, settings: Any, phase: list[Turn]) -> int:
        return sum(turn.lasts + settings.patience + settings.rest for turn in phase)

    def start(self) -> None:
        self.turns: list[Turn] = []
        self.done = 0
        self.trial = self.next_at = self.due = -1

    def begin(self, phase: list[Turn]) -> None:
        self.turns, self.done, self.next_at = phase, 0, self.now

    def conduct(self) -> None:
        for entry in self.verdicts.arrived:
            if entry.tag.episode.trial == self.trial and self.due >= self.now:
                self._decide(entry)
                self.due = self.now
        if self.now == self.due:
            self._finish()
        if self.now == self.next_at:
            self._show(self.turns[self.done])

    def _show(self, turn: Turn) -> None:
        if turn.stimulus is None:
            self._finish()
            return
        self.trial += 1
        self.record("trials", trial=self.trial, stimulus=turn.stimulus)
        self.scene.put(turn.stimulus, tag=[Showing(turn.stimulus, trial=self.trial)])
        self.due = self.alarm(turn.lasts + self.settings.patience)

    def _decide(self, entry: sim.Entry) -> None:
        verdict, trial = entry.tag, self.trial
        latency = self.now - verdict.episode.onset
        self.record("decisions", trial=trial, best=verdict.best, score=entry.value, latency=latency)
        for symbol in verdict.matched:
            self.record("matches", trial=trial, symbol=symbol)
        self.note("decision", entry.key, entry.value, verdict.text)

    def _finish(self) -> None:
        if lesson := self.turns[self.done].lesson:
            self.lessons.put(tag=replace(lesson, trial=self.trial))
        self.done, self.due = self.done + 1, -1
        if self.done == len(self.turns):
            self.end_phase(self.settings.rest)
        else:
            self.next_at = self.alarm(self.settings.rest)
