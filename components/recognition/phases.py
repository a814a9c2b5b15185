"""The phases of a recognition scenario: how files write each, and the script that HOBS gets."""

from itertools import combinations
from typing import Annotated, ClassVar, Literal, Self

import numpy as np
from numpy.random import Generator
from pydantic import Field, model_validator

import sim
from components.data.settings import Label
from components.recognition import tuning
from components.recognition.task import Task
from components.svm.patterns import Pairing
from components.world.script import Dawn, Equalise, Rest, Rows, Scene, Script, Step
from components.world.signals import Forget, Showing

MOST_DRAWN = 1_000_000


class _OfClasses(sim.Phase):
    classes: list[Label] | None = Field(
        None, min_length=1, description="The classes that the phase is about; by default all."
    )

    def script(self, key: str, task: Task, random: Generator) -> Script:
        """Stimuli that the phase types in are added to the task."""
        if not (pairings := self._pairings(key, task)):
            raise sim.InputError("it takes two classes to tell apart. Name more.", f"{key}.classes")
        return Script(self._steps(key, task, random), pairings)

    def _steps(self, key: str, task: Task, random: Generator) -> list[Step]:
        raise NotImplementedError

    def _classes(self, key: str, task: Task) -> list[int]:
        return task.named_classes(self.classes, f"{key}.classes")

    def _pairings(self, key: str, task: Task) -> list[Pairing]:
        return list(combinations(self._classes(key, task), 2))

    def _of_classes(self, key: str, task: Task, among: sim.Ints) -> sim.Ints:
        if self.classes is None:
            return among
        return among[np.isin(task.class_of[among], self._classes(key, task))]


class _OfRows(_OfClasses):
    rows: list[int] | None = Field(
        None, min_length=1, description="Only these data rows, counted from 0."
    )

    def _rows(self, key: str, task: Task, among: sim.Ints) -> sim.Ints:
        among = self._of_classes(key, task, among)
        if self.rows is None:
            return sim.frozen(among.copy())
        by_row = {task.rows[stimulus]: stimulus for stimulus in among.tolist()}
        for row in self.rows:
            if row not in by_row:
                raise sim.InputError(
                    f"row {row} is not among the rows that this phase shows. Rows count from 0; "
                    "to hold none out of training, set data.test = 0.",
                    f"{key}.rows",
                )
        return sim.frozen(np.array([by_row[row] for row in self.rows]))


class ImprintPhase(_OfRows):
    """Shows and stores every training row. Each valence then starts with equal weights."""

    intensity: float | None = Field(
        None,
        ge=0,
        le=1,
        description="Each row takes this share of its memory's weight, and weights are not evened.",
    )

    def script(self, key: str, task: Task, random: Generator) -> Script:
        classes = set(self._classes(key, task))
        touched = [pairing for pairing in task.pairings if classes.intersection(pairing)]
        pairings, rows = self._pairings(key, task) or touched, self._rows(key, task, task.train)
        steps: list[Step] = [Rows("imprint", rows, self.intensity or 0.0), Rest()]
        if self.intensity is None:
            steps += [Equalise([each for each in touched if each not in pairings]), Rest()]
        return Script(steps, pairings)


class WakePhase(_OfClasses):
    """Lets time pass with nothing to sense, 1 s unless told otherwise."""

    usual: ClassVar[str] = "1s"
    length: sim.PositiveDuration | None = Field(None, alias="for", description="How long.")
    cycles: int | None = Field(None, ge=1, description="How long, in cycles.")

    @model_validator(mode="before")
    @classmethod
    def _one_length(cls, table: dict[str, object]) -> dict[str, object]:
        if "for" in table and "cycles" in table:
            raise ValueError("it has both `for` and `cycles`. Remove one of them.")
        return table if "cycles" in table else {"for": cls.usual, **table}

    def _steps(self, key: str, task: Task, random: Generator) -> list[Step]:
        return [Rest("awake", self.length, self.cycles)]


class SleepPhase(WakePhase):
    """Learns the weights and the bias from dreams, for 8 h unless told otherwise."""

    usual = "8h"
    stage: Literal["deep", "rem"] = Field("deep", description="In REM sleep bursts are rare.")
    tuned: bool = Field(
        False,
        description='Whether `model.replay` is "queued" by default, and over 12 classes sleep two '
        "or three times as long.",
    )

    def _steps(self, key: str, task: Task, random: Generator) -> list[Step]:
        times = tuning.nights(task) if self.tuned else 1
        return [
            Rest(
                self.stage, self.length and times * self.length, self.cycles and times * self.cycles
            )
        ]


class TestPhase(_OfRows):
    """Shows each test row and records the decision."""

    on: Literal["test", "train"] = Field("test", description="Which rows are shown.")

    def _steps(self, key: str, task: Task, random: Generator) -> list[Step]:
        among = task.test if self.on == "test" else task.train
        return [Rows("test", self._rows(key, task, among)), Rest()]


class Stimulus(sim.Settings):
    """One timed stimulus of a `present` phase."""

    name: str = Field("", description="Its name in results and in `--set`.")
    x: list[float] | None = Field(
        None, min_length=1, description="Its values, in the data's units."
    )
    row: Annotated[int, Field(ge=0)] | Literal["each", "random"] | None = Field(
        None,
        description='A row of the data, or else of the memory; "each" for one trial with each test '
        'row, or "random" for a test row drawn anew in every trial.',
    )
    to: list[float] | int | None = Field(
        None, description="The values, or the row, that it turns into while it lasts."
    )
    at: sim.Duration = Field(0, description="When it appears, from the start of the trial.")
    length: sim.PositiveDuration = Field(
        100 * sim.MS, alias="for", description="How long it stays."
    )

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.x is None) == (self.row is None):
            raise ValueError("a stimulus needs either `x` or `row`. Give exactly one.")
        return self

    def showing(self, key: str, task: Task) -> Showing:
        """One whose row changes from trial to trial has the stimulus -1."""

        def find(given: list[float] | int | str, field: str) -> int:
            if not isinstance(given, list):
                return -1 if isinstance(given, str) else task.id_of_row(given, f"{key}.{field}")
            task.check_length(given, f"{key}.{field}")
            return int(task.add([given], [None], [self.name], [-1])[0])

        shown = find(self.x, "x") if self.x else find(self.row or 0, "row")
        return Showing(
            shown, self.at, self.length, None if self.to is None else find(self.to, "to")
        )


class PresentPhase(_OfClasses):
    """Shows timed stimuli. A later one hides an earlier one while it lasts."""

    trials: int = Field(
        1,
        ge=1,
        le=100_000,
        description='How many times they are shown; with "each", the passes through the test rows.',
    )
    stimuli: list[Stimulus] = Field(min_length=1, max_length=10_000, description="What is shown.")

    def _steps(self, key: str, task: Task, random: Generator) -> list[Step]:
        places = enumerate(self.stimuli, 1)
        showings = [s.showing(f"{key}.stimuli.{s.name or place}", task) for place, s in places]
        if not (rules := [s.row for s in self.stimuli if isinstance(s.row, str)]):
            return [Scene(showings, self.trials), Rest()]
        if not len(rows := self._of_classes(key, task, task.test)):
            problem = f'row = "{rules[0]}" needs test rows, and there are none. Set data.test.'
            raise sim.InputError(problem, f"{key}.stimuli")
        trials = self.trials * (len(rows) if "each" in rules else 1)
        if trials * len(rules) > MOST_DRAWN:
            problem = (
                f"it would show {trials * len(rules):,} rows, and the limit is {MOST_DRAWN:,}."
            )
            raise sim.InputError(f"{problem} Ask for fewer.", f"{key}.trials")
        drawn = [
            np.resize(rows, trials) if rule == "each" else random.choice(rows, trials)
            for rule in rules
        ]
        return [Scene(showings, trials, sim.frozen(np.column_stack(drawn))), Rest()]


class LivePhase(_OfRows):
    """Meets the training rows one by one over some days, imprints surprises, sleeps each night."""

    days: int = Field(30, ge=1, le=1000, description="The days that the rows are spread over.")
    sleep: sim.Duration | list[sim.Duration] = Field(
        1200 * sim.SECOND, description="The length of every night, or of each."
    )
    shuffle: bool = Field(True, description="Whether rows come at random or in the file's order.")
    quiz: int = Field(100, ge=0, description="Test rows shown each morning, for a learning curve.")

    @model_validator(mode="after")
    def _night_for_each_day(self) -> Self:
        if isinstance(self.sleep, list) and len(self.sleep) != self.days:
            nights = len(self.sleep)
            raise ValueError(
                f"`sleep` lists {nights} nights for {self.days} days. Make them equal."
            )
        return self

    def _steps(self, key: str, task: Task, random: Generator) -> list[Step]:
        rows = self._rows(key, task, task.train)
        rows = random.permutation(rows) if self.shuffle else rows
        tests = random.permutation(self._of_classes(key, task, task.test))
        quiz = Rows("quiz", sim.frozen(np.sort(tests[: self.quiz])))
        nights = self.sleep if isinstance(self.sleep, list) else [self.sleep] * self.days
        forget, steps = Forget(tuple(self._pairings(key, task))), list[Step]()
        for day, met in enumerate(np.array_split(rows, self.days)):
            steps += [Dawn(day + 1), Rows("live", sim.frozen(met.copy())), Rest()]
            if nights[day]:
                steps += [Rest("deep", nights[day]), forget]
            steps += [quiz, Rest()]
        return steps


PHASES: dict[str, type[sim.Phase]] = {
    "imprint": ImprintPhase,
    "sleep": SleepPhase,
    "test": TestPhase,
    "present": PresentPhase,
    "live": LivePhase,
    "wake": WakePhase,
}
