"""HOBS on a machine that is driven by bursts (2009, sections IV A and B)."""

from statistics import NormalDist
from typing import Annotated, Any, Literal

from pydantic import Field

import sim
from components.svm.voting import vote
from components.world import signals
from components.world.hobs import HOBS
from components.world.roles import World
from components.world.script import Rest, Rows, Scene, Script
from components.world.signals import Mode, Showing, Stage
from components.world.trial import Trial


class BurstingHOBS(HOBS):
    """Answers novel input by triggering bursts, one after another until it has heard enough."""

    class Settings(HOBS.Settings):
        burst: sim.Duration = Field(100 * sim.MS, description="The length of RM's waking burst.")
        refractory: sim.Duration = Field(100 * sim.MS, description="The quiet after it.")
        pause: sim.Duration = Field(0, description="The wait before a trial, until RM is ready.")
        bursts: Annotated[int, Field(ge=1, le=100_000)] | Literal["confident"] = sim.shared(
            1, 'How many bursts a decision adds up, or "confident" to go on until it is clear.'
        )
        confidence: float = sim.shared(0.99, "How sure a confident decision is.", gt=0.5, lt=1)
        most_bursts: int = sim.shared(100, "Where a confident decision gives up.", ge=1, le=100_000)

        @property
        def most(self) -> int:
            return self.most_bursts if self.bursts == "confident" else self.bursts

        @property
        def look(self) -> int:
            return max(self.burst + self.refractory, 1)

    settings: Settings
    novelty = sim.Input(signals.NOVELTY)
    trigger = sim.Output(signals.TICK)

    @classmethod
    def initial_state(cls, settings: Any, world: World) -> dict[str, Any]:
        return super().initial_state(settings, world) | {"in_turn": world.biased}

    @classmethod
    def advice(cls, settings: Any, stage: Stage) -> str:
        key = "most_bursts" if settings.bursts == "confident" else "bursts"
        return f"more `{key}` than {settings.most}" if stage == "awake" else ""

    def start(self) -> None:
        super().start()
        self.in_turn = False
        """Whether the pairings need a burst each, or all hear the same one."""
        self.attended = self.triggered_at = self.ready_at = -1

    @classmethod
    def longest(cls, settings: Any, script: Script, step: Rows | Scene | Rest) -> int:
        if isinstance(step, Rest):
            return int(
                max(settings.patience + settings.straggle + settings.look // 4, settings.look)
            )
        once = settings.pause + settings.perception + settings.look
        if isinstance(step, Rows) and step.purpose == "imprint":
            return int(once + settings.look // 8)
        looks = settings.most * len(script.pairings)
        if isinstance(step, Scene):
            return int(once + step.length + len(step.showings) * looks * settings.look)
        return int(once + (looks - (step.purpose != "live")) * settings.look + settings.look // 8)

    def show(self, showings: list[Showing]) -> None:
        self.scene.put(tag=showings, after=self.settings.pause)

    def watch(self, step: Rows | Scene, trials: list[Trial]) -> int:
        """If nothing novel is reported, the trial passes after one burst's time."""
        settings = self.settings
        if not self.turn:
            self.mode.put(tag=Mode("awake", self.script.pairings[0]))
        shown_for = step.length if isinstance(step, Scene) else settings.perception
        return settings.pause + shown_for + settings.look

    def attend(self) -> None:
        for entry in self.novelty.arrived:
            self.attended = entry.tag.trial
        trial = self.trials.get(self.attended)
        if trial and trial.due < 0 and self.now >= self.ready_at:
            self._look(trial)

    def _look(self, trial: Trial) -> None:
        settings, pairings = self.settings, self.script.pairings
        turns = len(pairings) if self.in_turn else 1
        if turns > 1:
            self.mode.put(tag=Mode("awake", pairings[trial.looks % turns]))
        self.trigger.put(trial.stimulus)
        trial.looks += 1
        self.cycles += 1
        self.triggered_at, self.ready_at = self.now, self.alarm(settings.look)
        if self.next_at >= 0:
            self.next_at = max(self.next_at, self.ready_at)
        if trial.purpose == "imprint":
            trial.due = self.alarm(max(settings.patience, 1))
        elif trial.looks == settings.most * turns:
            trial.due = self.alarm(settings.patience + settings.straggle + settings.look // 4 or 1)

    def has_enough(self, trial: Trial) -> bool:
        settings, evidence = self.settings, trial.evidence
        if min(len(each.sums) for each in evidence.values()) < settings.most:
            if settings.bursts != "confident":
                return False
            leader, reach = vote(trial.scores)[0], NormalDist().inv_cdf(settings.confidence)
            if not all(each.is_clear(reach) for pair, each in evidence.items() if leader in pair):
                return False
        return True

    def imprint(self, trial: Trial) -> None:
        """An order that could no longer reach the burst waits for another one."""
        if trial.purpose == "imprint" or self.now <= self.triggered_at + self.settings.patience:
            super().imprint(trial)
        else:
            self.trials[trial.number] = Trial(
                trial.number, trial.stimulus, "imprint", trial.intensity
            )
