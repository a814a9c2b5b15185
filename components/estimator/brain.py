"""A machine that is kept between simulations: its circuit, and what it has learnt."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np

import sim
from components.recognition import machine, tuning
from components.recognition.judge import stores
from components.recognition.task import Task
from components.svm.patterns import Pairing
from components.world.script import Equalise, Rest, Rows, Script, Step
from components.world.signals import Forget

_DREAMS = {True: 10, False: 200}
"""The shortest night: dreams for each pattern of a pairing, with and without a bias."""
_SETTLED = 0.025
"""The share of the weight that may still move in the second half of a night."""
_MOST_DREAMS = 25_000
"""For each pairing. A night that has passed this is not doubled again."""


@dataclass(frozen=True)
class Brain:
    """It never changes: each simulation starts from a copy, and learning gives a new one."""

    circuit: sim.Circuit
    kept: machine.States
    classes: int
    labels: sim.Ints
    """The class of each row that it has met."""
    seed: int
    settled: bool = True
    """False if its last night was cut off while the weights still moved."""

    @classmethod
    def born(cls, wiring: sim.Wiring, model: Mapping[str, Any], task: Task, seed: int) -> "Brain":
        """An empty machine, with ν, γ and the senses fitted to a task."""
        model = {key: value for key, value in model.items() if (key, value) != ("nu", None)}
        biased = machine.is_biased(sim.circuit_of(wiring, model))
        usual = {"replay": "queued", "surprise": "margin"}
        if not biased:
            usual |= {"order": "tour", "bursts": "confident"}
        parameters = usual | dict(model)
        parameters["gamma"] = tuning.choose_gamma(model["gamma"], task.x)
        if "nu" in model:
            tuning.check_nu(model["nu"], task, biased)
        kernel = tuning.kernel_of(sim.circuit_of(wiring, parameters), parameters)
        parameters = tuning.complete(parameters, task, kernel, biased)
        circuit = machine.grow(wiring, lambda more: sim.circuit_of(wiring, more), parameters, task)
        kept = machine.learnt(machine.initial_states(task, circuit, parameters), circuit)
        return cls(circuit, kept, len(task.classes), np.zeros(0, np.int64), seed)

    @property
    def pairings(self) -> list[Pairing]:
        return list(combinations(range(self.classes), 2))

    @property
    def stored(self) -> sim.Ints:
        """The rows in its memories, counted over all that it has met."""
        return np.unique(
            np.concatenate(
                [store.patterns.ids for store in stores(self.kept, self.circuit).values()]
            )
        )

    def imprint(self, x: sim.Floats, labels: sim.Ints, night: int | None) -> "Brain":
        """Store every row, and sleep."""
        rows = Rows("imprint", len(self.labels) + np.arange(len(x)), 0.0)
        return self._learn(x, labels, [rows, Rest(), Equalise([])])._sleep(night)

    def live(self, x: sim.Floats, labels: sim.Ints, night: int | None) -> "Brain":
        """Meet the rows in one day, and sleep on the surprises."""
        rows = Rows("live", len(self.labels) + np.arange(len(x)))
        rested = self._learn(x, labels, [rows])._sleep(night)
        return rested._unseeing(Forget(tuple(self.pairings)))

    def decide(self, x: sim.Floats) -> tuple[sim.Ints, dict[Pairing, sim.Floats]]:
        """HOBS's class for each row, or -1, and f(x) in each pairing, or NaN if it was silent."""
        unknown = np.full(len(x), -1)
        given = machine.resumed_states(x, unknown, self.classes, self.circuit, self.kept)
        script = Script([Rows("test", np.arange(len(x))), Rest()], self.pairings)
        records = sim.simulate(self.circuit, given, [script], self.seed).records
        chosen = np.full(len(x), -1)
        scores = {pairing: np.full(len(x), np.nan) for pairing in self.pairings}
        for decision in records["decisions"]:
            chosen[decision["trial"]] = decision["predicted"]
            if self.classes == 2:
                scores[0, 1][decision["trial"]] = decision["score"]
        for vote in records["votes"]:
            scores[vote["positive"], vote["negative"]][vote["trial"]] = vote["f"]
        return chosen, scores

    def _sleep(self, night: int | None) -> "Brain":
        """Unless it is given, the night is doubled until the weights of queuing memories settle."""
        if night is not None:
            return replace(self._slept(Rest("deep", night)) if night else self, settled=True)
        stint = self.circuit.boxes[self.circuit.directors[0]].settings.stint
        biased = machine.is_biased(self.circuit)
        patterns = 2 * len(self.stored) // self.classes
        dreams = stint * max(1, -(-patterns * _DREAMS[biased] // (2 * stint)))
        brain = self._slept(Rest("deep", cycles=dreams * len(self.pairings)))
        while True:
            before = brain._alpha()
            brain = brain._slept(Rest("deep", cycles=dreams * len(self.pairings)))
            moved = np.abs(brain._alpha() - before).sum() / 2
            settled, dreams = not biased or bool(moved <= _SETTLED * before.sum()), 2 * dreams
            if settled or dreams >= _MOST_DREAMS:
                return replace(brain, settled=settled)

    def _slept(self, rest: Rest) -> "Brain":
        """The next stretch of the night draws other dreams."""
        return replace(self._unseeing(rest), seed=self.seed + 1)

    def _unseeing(self, step: Step) -> "Brain":
        """After a step that shows it no rows."""
        return self._learn(np.zeros((0, 0)), self.labels[:0], [step])

    def _alpha(self) -> sim.Floats:
        held = stores(self.kept, self.circuit).values()
        return np.concatenate([each.alpha for store in held for each in store.weights.values()])

    def _learn(self, x: sim.Floats, labels: sim.Ints, steps: list[Step]) -> "Brain":
        """Earlier rows keep their ids, but only the memories know what they were."""
        before, labels = len(self.labels), np.concatenate([self.labels, labels])
        stimuli = np.zeros((len(labels), x.shape[1]))  # Untouched zeros cost no time or memory.
        stimuli[before:] = x
        script = Script([*steps, Rest()], self.pairings)
        given = machine.resumed_states(stimuli, labels, self.classes, self.circuit, self.kept)
        states = sim.simulate(self.circuit, given, [script], self.seed + before).states
        return replace(self, kept=machine.learnt(states, self.circuit), labels=labels)
