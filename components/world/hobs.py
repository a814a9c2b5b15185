"""Higher-order brain systems (HOBS): they receive classifications and control the processes.

This is what HOBS does on either machine. How long it looks at a stimulus, and when it orders an
imprint, follows from the machine's rhythm and is left to a subclass.
"""

from dataclasses import replace
from math import isfinite
from typing import Any, ClassVar, Literal

import numpy as np
from pydantic import Field

import sim
from components.svm.patterns import Pairing
from components.svm.voting import vote
from components.world import signals
from components.world.roles import Part, World
from components.world.script import Dawn, Equalise, Purpose, Rest, Rows, Scene, Script
from components.world.signals import Forget, Imprint, Mode, Period, Settle, Showing
from components.world.trial import Trial, wires_by_pairing


class HOBS(sim.Director, Part):
    class Settings(sim.Settings):
        cycle: Period = Field(100 * sim.MS, description="One cycle of sleep.")
        patience: sim.Duration = Field(0, description="From the start of a look to its result.")
        straggle: sim.Duration = Field(
            0, description="How much later the slowest converging sum comes. The wiring decides."
        )
        perception: sim.Duration = Field(
            0, description="How long the senses need before a stimulus can be looked at."
        )
        surprise: Literal["error", "margin"] = sim.shared(
            "margin", 'What is imprinted in life: answers inside the margin, or only each "error".'
        )
        forget: bool = sim.shared(False, "Whether trivial examples are dropped after each night.")
        intensity: float = sim.shared(
            0.0, "The share of its memory's weight that a surprise takes at once.", ge=0, le=1
        )
        stint: int = sim.shared(100, "Cycles of sleep that each pairing gets in turn.", ge=5)

        @property
        def look(self) -> int:
            """The time that one pairing takes to evaluate a stimulus."""
            return self.cycle

    learnt = "stored", "seen", "lived", "slept"
    gathers: ClassVar = {"evidence": "straggle"}
    merges = ("census",)
    decides_again: ClassVar[bool] = False
    """Whether a stimulus that is presented gets a decision each time that it is evaluated."""
    settings: Settings
    evidence = sim.Inputs(signals.SUM)
    census = sim.Inputs(signals.CENSUS, required=False)
    scene = sim.Output(signals.SCENE)
    mode = sim.Output(signals.MODE)
    orders = sim.Output(signals.ORDER)

    @classmethod
    def initial_state(cls, settings: Any, world: World) -> dict[str, Any]:
        seen = np.zeros(len(world.labels), bool)
        return {"labels": world.labels, "names": list(world.classes), "seen": seen}

    @classmethod
    def inherit_state(cls, initial: dict[str, Any], learnt: dict[str, Any]) -> dict[str, Any]:
        """The stimuli of both runs share their ids, and the later may have more."""
        seen = np.flatnonzero(learnt.get("seen", ()))
        return initial | learnt | {"seen": np.isin(np.arange(len(initial["seen"])), seen)}

    def start(self) -> None:
        self.labels: sim.Ints = np.zeros(0, np.int64)
        """The class of each stimulus: what life teaches once an answer has been given."""
        self.names: list[str] = []
        """What the trace calls each class."""
        self.seen = np.zeros(0, bool)
        self.stored: dict[int, int] = {}
        self.script = Script([], [])
        self.step = self.turn = self.day = self.shown = self.cycles = self.slept = 0
        self.next_at = -1
        self.trials: dict[int, Trial] = {}
        self.lived = False
        self.familiar: list[int] = []
        """The classes that were met before this phase."""
        self.samples = 0.0
        """The showings of memories that its decisions have rested on, for each pairing."""

    def prepare(self) -> None:
        self._wires = wires_by_pairing([line.channel for line in self.evidence], len(self.names))

    def begin(self, phase: Script) -> None:
        self.script, self.step, self.turn, self.day = phase, 0, 0, 0
        self.trials, self.next_at = {}, self.now
        self.familiar = np.unique(self.labels[self.seen]).tolist()

    def conduct(self) -> None:
        for line in self.census:
            for entry in line.arrived:
                self.stored[entry.key] = int(entry.value)
        self._listen()
        for trial in [trial for trial in self.trials.values() if trial.due == self.now]:
            self._conclude(trial)
        self.attend()
        while self.next_at == self.now:
            self._advance()

    # What a machine's own HOBS decides.

    @classmethod
    def longest(cls, settings: Any, script: Script, step: Rows | Scene | Rest) -> int:
        """The most time that one row, one trial of a scene, or waiting for answers can take."""
        raise NotImplementedError

    def watch(self, step: Rows | Scene, trials: list[Trial]) -> int:
        """Begin to look at stimuli that have just been asked for. Returns for how long."""
        raise NotImplementedError

    def attend(self) -> None:
        """React to the machine's own signals."""

    def has_enough(self, trial: Trial) -> bool:
        """Whether to decide now, given that every pairing has been heard."""
        return True

    def imprint(self, trial: Trial) -> None:
        label = int(self.labels[trial.stimulus])
        order = Imprint(trial.stimulus, label, trial.intensity, tuple(self.script.pairings))
        self.orders.put(trial.stimulus, label, order)
        self.record("imprints", stimulus=trial.stimulus, day=self.day)

    # Deciding.

    def _listen(self) -> None:
        """All the sums of one instant are heard before any decision, and late wires waited for."""
        pairings, heard = self.script.pairings, {}
        for wire, line in enumerate(self.evidence):
            for entry in line.arrived:
                result = entry.tag
                trial, wires = self.trials.get(result.percept.trial), self._wires[result.pairing]
                usable = wire in wires and result.pairing in pairings and isfinite(entry.value)
                if usable and trial and trial.purpose != "imprint":
                    trial.hear(entry.value, result, wire, wires)
                    heard[trial.number] = trial
        for trial in heard.values():
            if len(trial.evidence) == len(pairings) and self.has_enough(trial):
                if not any(evidence.owed for evidence in trial.evidence.values()):
                    self._conclude(trial)
                elif trial.due < 0:
                    trial.due = self.alarm(self.settings.cycle // 2)

    def _conclude(self, trial: Trial) -> None:
        if trial.evidence:
            self._decide(trial)
        if trial.purpose == "present" and self.decides_again:
            trial.evidence, trial.due = {}, -1
            return
        del self.trials[trial.number]
        if trial.purpose in ("imprint", "live"):
            label = int(self.labels[trial.stimulus])
            self.seen[trial.stimulus], self.lived = True, self.lived or trial.purpose == "live"
            rivals = sum(label in pairing for pairing in self.script.pairings)
            if trial.surprises(label, self.settings.surprise, rivals):
                self.imprint(trial)

    def _decide(self, trial: Trial) -> None:
        scores = trial.scores
        label, score = vote(scores)
        looks = max(len(evidence.sums) for evidence in trial.evidence.values())
        self.samples += sum(each.samples for each in trial.evidence.values()) / len(scores)
        found = {"predicted": label, "score": score, "latency": self.now - trial.onset}
        self.record("decisions", trial=trial.number, looks=looks, **found)
        self.note("decision", trial.stimulus, score, self.names[label])
        if len(self.script.pairings) > 1 and trial.purpose in ("test", "present"):
            for (positive, negative), f in scores.items():
                self.record("votes", trial=trial.number, positive=positive, negative=negative, f=f)

    # Following the script.

    @classmethod
    def duration(cls, settings: Any, phase: Script) -> int:
        total = 0
        for step in phase.steps:
            if isinstance(step, Rest):
                total += cls._rest_length(settings, phase, step)
            elif isinstance(step, Rows | Scene):
                total += cls.longest(settings, phase, step) * _turns(step)
        return total

    @classmethod
    def _rest_length(cls, settings: Any, script: Script, rest: Rest) -> int:
        if rest.length is None and rest.cycles is None:
            return cls.longest(settings, script, rest)
        return rest.length or (rest.cycles or 0) * int(settings.cycle)

    def _advance(self) -> None:
        step = self.script.steps[self.step]
        length, done = 0, True
        match step:
            case Rows() | Scene() if _turns(step):
                length = self._show(step)
                self.turn += 1
                done = self.turn == _turns(step)
            case Rest():
                length, done = self._rest(step)
            case Equalise():
                new = [pair for pair in step.others if not set(pair) <= set(self.familiar)]
                self._settle([*self.script.pairings, *new], equal=True)
            case Forget() if self.settings.forget:
                self.orders.put(tag=step)
            case Dawn():
                self.day = step.day
                self.record("dawns", day=step.day)
        if done:
            self.step, self.turn = self.step + 1, 0
        if self.step == len(self.script.steps):
            self.end_phase(length)
            self.next_at = -1
        elif length:
            self.next_at = self.alarm(length)

    def _show(self, step: Rows | Scene) -> int:
        purpose: Purpose = "present"
        intensity = self.settings.intensity
        if isinstance(step, Rows):
            showings, purpose = [Showing(int(step.stimuli[self.turn]))], step.purpose
            intensity = intensity if step.intensity is None else step.intensity
        else:
            showings = step.of_trial(self.turn)
        numbered = list(enumerate(showings, self.shown))
        self.shown += len(showings)
        trials = [Trial(number, each.stimulus, purpose, intensity) for number, each in numbered]
        recorded = "aside" if isinstance(step, Scene) and step.aside else purpose
        for trial in trials:
            self.trials[trial.number] = trial
            about = {"stimulus": trial.stimulus, "purpose": recorded, "day": self.day}
            self.record("trials", trial=trial.number, **about)
        self.show([replace(each, trial=number) for number, each in numbered])
        return self.watch(step, trials)

    def show(self, showings: list[Showing]) -> None:
        self.scene.put(tag=showings)

    def _rest(self, rest: Rest) -> tuple[int, bool]:
        """`turn` counts the time rested. Pairings take turns by the time slept in all."""
        settings, pairings = self.settings, self.script.pairings
        length = left = self._rest_length(settings, self.script, rest) - self.turn
        asleep = rest.stage != "awake"
        if not self.turn:
            self.scene.put(tag=[])
            self.cycles += left // settings.cycle
            if asleep:
                self._settle(pairings, equal=False)
        turns, into = divmod(self.slept, settings.stint * settings.cycle)
        if asleep and len(pairings) > 1:
            length = min(left, settings.stint * settings.cycle - into)
        self.mode.put(tag=Mode(rest.stage, pairings[turns % len(pairings) if asleep else 0]))
        self.slept += length if asleep else 0
        self.turn += length
        return length, length == left

    def _settle(self, pairings: list[Pairing], equal: bool) -> None:
        taught = self.labels[self.seen]
        for pairing in pairings:
            counts = self.stored.get(pairing[0], 0), self.stored.get(pairing[1], 0)
            met = int(np.isin(taught, pairing).sum()) if self.lived else 0
            self.orders.put(tag=Settle(pairing, counts, met, equal))


def _turns(step: Rows | Scene) -> int:
    return len(step.stimuli) if isinstance(step, Rows) else step.trials
