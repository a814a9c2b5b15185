"""From the phases of a scenario to the scripts that HOBS follows."""

from itertools import combinations
from typing import Any

import numpy as np

import sim
from components.recognition import phases
from components.recognition.task import Task
from components.svm.patterns import Pairing
from components.world.script import Dawn, Equalise, Rest, Rows, Scene, Script, Step
from components.world.signals import Forget, Showing


def write_script(phase: Any, key: str, task: Task, random: np.random.Generator) -> Script:
    """Stimuli that the phase types in are added to the task."""
    classes = task.named_classes(phase.classes, f"{key}.classes")
    pairings = list(combinations(classes, 2))
    if not pairings and not isinstance(phase, phases.ImprintPhase):
        raise sim.InputError("it takes two classes to tell apart. Name more.", f"{key}.classes")

    steps: list[Step]
    match phase:
        case phases.ImprintPhase():
            touched = [pairing for pairing in task.pairings if set(pairing) & set(classes)]
            pairings = pairings or touched
            rows = _rows(phase, key, task, task.train)
            steps = [Rows("imprint", rows, phase.intensity or 0.0), Rest()]
            if phase.intensity is None:
                steps += [Equalise([each for each in touched if each not in pairings]), Rest()]
        case phases.SleepPhase():
            steps = [Rest(phase.stage, phase.length, phase.cycles)]
        case phases.WakePhase():
            steps = [Rest("awake", phase.length, phase.cycles)]
        case phases.TestPhase():
            among = task.test if phase.on == "test" else task.train
            steps = [Rows("test", _rows(phase, key, task, among)), Rest()]
        case phases.PresentPhase():
            places = enumerate(phase.stimuli, 1)
            showings = [
                _showing(s, f"{key}.stimuli.{s.name or place}", task) for place, s in places
            ]
            steps = [Scene(showings, phase.trials), Rest()]
        case _:
            steps = _life(phase, key, task, pairings, random)
    return Script(steps, pairings)


def _rows(phase: Any, key: str, task: Task, among: sim.Ints) -> sim.Ints:
    if phase.classes is not None:
        among = among[np.isin(task.class_of[among], task.named_classes(phase.classes, key))]
    if phase.rows is not None:
        by_row = {task.rows[stimulus]: stimulus for stimulus in among.tolist()}
        for row in phase.rows:
            if row not in by_row:
                raise sim.InputError(
                    f"row {row} is not among the rows that this phase shows. Rows count from 0; "
                    "to hold none out of training, set data.test = 0.",
                    f"{key}.rows",
                )
        among = np.array([by_row[row] for row in phase.rows])
    return sim.frozen(among.copy())


def _showing(stimulus: phases.Stimulus, key: str, task: Task) -> Showing:
    def find(given: list[float] | int, field: str) -> int:
        if isinstance(given, int):
            return task.id_of_row(given, f"{key}.{field}")
        task.check_length(given, f"{key}.{field}")
        return int(task.add([given], [None], [stimulus.name], [-1])[0])

    shown = find(stimulus.x, "x") if stimulus.x else find(stimulus.row or 0, "row")
    to = None if stimulus.to is None else find(stimulus.to, "to")
    return Showing(shown, stimulus.at, stimulus.length, to)


def _life(
    phase: phases.LivePhase,
    key: str,
    task: Task,
    pairings: list[Pairing],
    random: np.random.Generator,
) -> list[Step]:
    rows = _rows(phase, key, task, task.train)
    rows = random.permutation(rows) if phase.shuffle else rows
    tests = _rows(phase.model_copy(update={"rows": None}), key, task, task.test)
    quiz = Rows("quiz", sim.frozen(np.sort(random.permutation(tests)[: phase.quiz])))
    nights = phase.sleep if isinstance(phase.sleep, list) else [phase.sleep] * phase.days
    steps: list[Step] = []
    for day, met in enumerate(np.array_split(rows, phase.days)):
        steps += [Dawn(day + 1), Rows("live", sim.frozen(met.copy())), Rest()]
        if nights[day]:
            steps += [Rest("deep", nights[day]), Forget(tuple(pairings))]
        steps += [quiz, Rest()]
    return steps
