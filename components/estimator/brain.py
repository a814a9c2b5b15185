"""A machine that is kept between simulations: its circuit, and what it has learnt."""

from copy import deepcopy
from dataclasses import dataclass, field, replace
from math import ceil, inf
from typing import Any

import numpy as np
from sklearn.metrics import pairwise_distances_argmin
from threadpoolctl import threadpool_limits

import sim
from components.recognition import judge, machine, tuning
from components.recognition.task import Task
from components.svm.capacity import USUAL_NU, unequal_spreads
from components.svm.kernels import KernelSettings
from components.svm.patterns import Pairing, pairings_of
from components.svm.store import Store
from components.world.roles import Part, boxes_of
from components.world.script import Equalise, Rest, Rows, Script, Step
from components.world.signals import Forget

_SAMPLE = 1000
"""The rows that are kept to tune the machine by, when more come."""
_GOLDEN = (5**0.5 - 1) / 2
"""Its multiples fall into step with no order of the classes."""
_OF_DATA = "kernel_scale", "span"
"""What boxes are told of the data, rather than learn."""
_OF_KERNEL = "dreams", "margin"
"""What they learn that another kernel makes void, besides the weights."""
_DREAMS = {True: 10, False: 200}
"""The shortest night: dreams for each pattern of a pairing, with and without a bias."""
_SLOW_DREAMS = 60
"""A low rate moves little weight at first. So up to this many for each pattern, or this over it."""
_SETTLED = 0.025
"""The share of the weight that may still move in the second half of a night."""
_EARLY = 1 / 6, 1 / 4, 1 / 3
"""The shares of that night at which the first one may end, if its weights are proven."""
_FEWEST_DREAMS, _FEWEST_CYCLES = 400, 5_000
"""The bias needs so many dreams, and a night of fewer cycles is too brief to be worth cutting."""
_PROVEN = {True: 0.04, False: 0.2}
"""A pairing wakes once its objective is sure to be within this share of the optimum."""
_FASTEST = 2.5
"""The most that a wide margin multiplies the rate of a first night by."""
_MOST_DREAMS = 25_000
"""For each pairing. A night that has passed this is not doubled again."""


@dataclass(frozen=True)
class Plan:
    """What the estimator's parameters ask for."""

    wiring: Any
    model: dict[str, Any]
    seed: int

    @property
    def asked(self) -> dict[str, Any]:
        wiring = self.wiring.table() if isinstance(self.wiring, sim.Wiring) else self.wiring
        return deepcopy(self.model) | {"wiring": str(wiring)}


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
    asked: dict[str, Any] = field(default_factory=dict)
    """The `[model]` table that it was tuned with, before the data had its say."""
    tuned: int = 0
    """The rows that it had met by then."""
    sample: sim.Floats = field(default_factory=lambda: np.zeros((0, 0)))
    sampled: sim.Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    """The rows that `sample` holds."""
    centre: sim.Floats | float = 0.0
    """It is taken from each row. That changes no linear SVM with a bias, and speeds up sleep."""
    spread: sim.Floats | float = 1.0
    """Each row is then divided by it, if sleep could not learn from the small features."""

    @classmethod
    def fitted_to(
        cls, x: sim.Floats, labels: sim.Ints, classes: int, plan: Plan, bounded: bool
    ) -> "Brain":
        """An empty machine that suits these rows. If `bounded`, they are all, and must carry ν."""
        task = Task.blank(x.shape[1], tuple(map(str, range(classes))))
        task.train = task.add(x, range(len(x)), [""] * len(x), labels.tolist())
        wiring = sim.load_wiring(plan.wiring)
        biased = machine.is_biased(sim.circuit_of(wiring, plan.model))
        usual = {"replay": "queued"} | ({} if biased else {"order": "tour", "bursts": "confident"})
        model = usual | plan.model | {"gamma": tuning.choose_gamma(plan.model["gamma"], x)}
        tuning.check_length(model.get("nu"), task, "model.nu")
        if bounded and "nu" in model:
            tuning.check_nu(plan.model["nu"], task, biased)
        first = sim.circuit_of(wiring, model)
        kernel = tuning.kernel_of(first, model)
        rules = {getattr(box.settings, "bias", "none") for box in first.boxes.values()}
        centred = kernel.kernel == "linear" and rules != {"none"}
        scaled = centred and "nu" not in model and unequal_spreads(x)
        centre = x.mean(axis=0) if centred else 0.0
        spread = np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), 1.0) if scaled else 1.0
        task.x = (task.x - centre) / spread
        # Scaling lifts small features that may be noise. A lower ν lets sleep discount them.
        nu = USUAL_NU / 2 if scaled else USUAL_NU
        fastest = _FASTEST if bounded else 1.0
        model = tuning.complete(model, task, kernel, biased, not bounded, nu, fastest)
        circuit = machine.grow(wiring, lambda more: sim.circuit_of(wiring, more), model, task)
        kept = machine.learnt(machine.initial_states(task, circuit, model), circuit)
        none = np.zeros(0, np.int64)
        brain = cls(circuit, kept, classes, none, plan.seed, True, plan.asked, len(x))
        return replace(brain, centre=centre, spread=spread)

    def is_due(self, plan: Plan, coming: int) -> bool:
        """Whether to tune it again: other parameters are asked for, or the rows have doubled."""
        return plan.asked != self.asked or len(self.labels) + coming >= 2 * self.tuned

    def retuned(self, x: sim.Floats, labels: sim.Ints, plan: Plan) -> "Brain":
        """The same memories, in a machine that suits the rows met and those about to come."""
        if plan.asked["wiring"] != self.asked.get("wiring", plan.asked["wiring"]):
            raise ValueError("The wiring cannot change between calls of partial_fit. Call fit.")
        rows, ids = self._sample_with(x)
        labels = np.concatenate([self.labels, labels])
        new = Brain.fitted_to(rows, labels[ids], self.classes, plan, bounded=False)
        moves = np.any((new.centre != self.centre) | (new.spread != self.spread))
        void = _OF_KERNEL if new.kernel != self.kernel or moves else ()
        kept = deepcopy(self.kept)
        for name, state in kept.items():
            kept[name] = {key: value for key, value in state.items() if key not in void}
            kept[name] |= {key: new.kept[name][key] for key in _OF_DATA if key in state}
        changed = {key: getattr(new, key) for key in ("circuit", "asked", "centre", "spread")}
        brain = replace(self, kept=kept, tuned=len(labels), settled=False, **changed)
        for store in brain.stores if void else ():
            moved = (
                new._sensed(store.patterns.x * self.spread + self.centre) if len(store) else x[:0]
            )
            store.patterns = replace(store.patterns, x=sim.frozen(moved))
            for weights in store.weights.values():
                weights.stale = True
        return brain

    @property
    def pairings(self) -> list[Pairing]:
        return pairings_of(self.classes)

    @property
    def kernel(self) -> KernelSettings:
        return tuning.kernel_of(self.circuit, {})

    @property
    def stores(self) -> list[Store]:
        return list(judge.stores(self.kept, self.circuit).values())

    @property
    def stored(self) -> sim.Ints:
        """The rows in its memories, counted over all that it has met."""
        return np.unique(np.concatenate([store.patterns.ids for store in self.stores]))

    @property
    def margins(self) -> dict[Pairing, float]:
        """|f(x)| on the margin, for each pairing whose dreams have shown it."""
        found = {}
        for name, state in self.kept.items():
            for pairing, dreams in state.get("dreams", {}).items():
                found[pairing] = dreams.bias_and_margin(self.circuit.boxes[name].settings.bias)[1]
            if "margin" in state:
                found |= dict.fromkeys(state["store"].weights, state["margin"].item(0))
        return {pairing: abs(margin) for pairing, margin in found.items() if margin}

    def imprint(self, x: sim.Floats, labels: sim.Ints, night: int | None) -> "Brain":
        """Store every row, and sleep."""
        rows = Rows("imprint", len(self.labels) + np.arange(len(x)), 0.0)
        return self._learn(x, labels, [rows, Rest(), Equalise([])], self.pairings)._sleep(
            night, first=True
        )

    def live(self, x: sim.Floats, labels: sim.Ints, night: int | None) -> "Brain":
        """Meet the rows in one day, and sleep on the surprises."""
        rows = Rows("live", len(self.labels) + np.arange(len(x)))
        brain = self._learn(x, labels, [rows], self.pairings)
        if night is None and self.settled and len(brain.stored) == len(self.stored):
            return brain
        return brain._sleep(night)._unseeing(Forget(tuple(self.pairings)), self.pairings)

    def choose(self, x: sim.Floats) -> sim.Ints:
        """The classes that `decide` gives, in fewer cycles where the pairings take turns.

        A class that wins all its own pairings has won the vote. So each row is first tried in those
        of its nearest memory's class, and in all only if that loses one.
        """
        held = [store.patterns for store in self.stores if len(store.patterns)]
        if len(held) < 4 or not self._is_steady():
            return self.decide(x)[0]
        nearest = pairwise_distances_argmin(self._sensed(x), np.concatenate([p.x for p in held]))
        likely = np.concatenate([p.classes for p in held])[nearest]
        chosen, scores = self.decide(x, likely)
        wins = sum(
            np.where(f >= 0, a, b) == np.where(np.isnan(f), -1, likely)
            for (a, b), f in scores.items()
        )
        if (contested := np.less(wins, self.classes - 1)).any():
            chosen[contested] = self.decide(x[contested])[0]
        return chosen

    def decide(
        self, x: sim.Floats, only: sim.Ints | None = None
    ) -> tuple[sim.Ints, dict[Pairing, sim.Floats]]:
        """HOBS's class for each row, or -1, and f(x) in each pairing, or NaN if it was silent.

        With `only`, each row is tried in the pairings of that class alone.
        """
        unknown, pairings = np.full(len(x), -1), self.pairings
        given = machine.resumed_states(
            self._sensed(x), unknown, self.classes, self.circuit, self.kept
        )
        groups = [(np.arange(len(x)), pairings)]
        if only is not None:
            groups = [
                (np.flatnonzero(only == label), [each for each in pairings if label in each])
                for label in np.unique(only)
            ]
        scripts = [Script([Rows("test", rows), Rest()], own) for rows, own in groups]
        records = sim.simulate(self.circuit, given, scripts, self.seed).records
        row_of = np.concatenate([rows for rows, _ in groups]).tolist()
        chosen = np.full(len(x), -1)
        scores = {pairing: np.full(len(x), np.nan) for pairing in pairings}
        for decision in records["decisions"]:
            chosen[row_of[decision["trial"]]] = decision["predicted"]
            if self.classes == 2:
                scores[0, 1][decision["trial"]] = decision["score"]
        for vote in records["votes"]:
            scores[vote["positive"], vote["negative"]][row_of[vote["trial"]]] = vote["f"]
        return chosen, scores

    def _is_steady(self) -> bool:
        """Whether a cycle's sum is known to owe nothing to chance or to the cycles before."""
        parts = boxes_of(self.circuit, Part).items()
        caveats = (part.caveat(self.circuit.boxes[name].settings, "awake") for name, part in parts)
        return self.asked.get("wiring") == "cqm" and not any(caveats)

    def _sleep(self, night: int | None, first: bool = False) -> "Brain":
        """Unless it is given, the night is doubled until the weights settle or are proven.

        A bias needs dreams of its own. So only in the `first` night, when it remembers no others,
        does a proof wake a biased machine.
        """
        if night is not None:
            brain = self._slept(Rest("deep", night), self.pairings) if night else self
            return replace(brain, settled=True)
        stint = self.circuit.boxes[self.circuit.directors[0]].settings.stint
        biased = machine.is_biased(self.circuit)
        half = self._half_night(stint, biased)
        soonest = inf  # The dreams after which a proof wakes a pairing.
        if not biased:
            soonest = 2 * half
        elif first:
            soonest = max(_FEWEST_DREAMS, _FEWEST_CYCLES / len(self.pairings))
        # Each pairing has had so many dreams when the weights are looked at.
        early = (stint * ceil(2 * half * share / stint) for share in _EARLY)
        ends = [end for end in early if soonest <= end < half]
        ends += [half * 2**doubling for doubling in range(40)]
        brain, asleep, slept = self, self.pairings, 0
        for end in sorted(set(ends)):
            before = brain._alpha(asleep)
            brain = brain._slept(Rest("deep", cycles=(end - slept) * len(asleep)), asleep)
            moved, slept = np.abs(brain._alpha(asleep) - before).sum() / 2, end
            if end > half and moved <= _SETTLED * before.sum():
                break
            if end >= soonest and not (asleep := brain._unproven(asleep, biased)):
                break
            if end > half and end >= _MOST_DREAMS:
                return replace(brain, settled=False)
        return replace(brain, settled=True)

    def _half_night(self, stint: int, biased: bool) -> int:
        """The dreams of each pairing in half of the shortest night."""
        patterns = 2 * len(self.stored) // self.classes
        stints = max(1, ceil(patterns * _DREAMS[biased] / (2 * stint)))
        if biased:
            rate = min(np.min(getattr(b.settings, "rate", 1)) for b in self.circuit.boxes.values())
            slow = _SLOW_DREAMS * min(patterns, 1 / rate if rate else 0)
            stints = max(stints, int(slow / (2 * stint)))
        return stint * stints

    def _unproven(self, pairings: list[Pairing], biased: bool) -> list[Pairing]:
        """Those whose own weights do not show that they are near the optimum. Nothing is solved."""
        found = judge.recognisers(self.stores, self.kernel, biased)
        with threadpool_limits(1, "blas"):
            states = {each: found[each].problem.assess(found[each].alpha) for each in pairings}
        return [each for each, s in states.items() if s and s.slack > _PROVEN[biased] * s.objective]

    def _slept(self, rest: Rest, pairings: list[Pairing]) -> "Brain":
        """The next stretch of the night draws other dreams."""
        return replace(self._unseeing(rest, pairings), seed=self.seed + 1)

    def _sensed(self, x: sim.Floats) -> sim.Floats:
        return (x - self.centre) / self.spread

    def _unseeing(self, step: Step, pairings: list[Pairing]) -> "Brain":
        """After a step that shows it no rows."""
        return self._learn(self.sample[:0], self.labels[:0], [step], pairings)

    def _sample_with(self, x: sim.Floats) -> tuple[sim.Floats, sim.Ints]:
        """The sample after these rows, and its ids. It thins out evenly over all that came."""
        ids = np.concatenate([self.sampled, len(self.labels) + np.arange(len(x))])
        rows = np.concatenate([self.sample, x]) if len(self.sample) else x
        kept = np.sort(np.argsort(ids * _GOLDEN % 1)[:_SAMPLE])
        return rows[kept], ids[kept]

    def _alpha(self, pairings: list[Pairing]) -> sim.Floats:
        held = (store.weights.get(pairing) for store in self.stores for pairing in pairings)
        return np.concatenate([weights.alpha for weights in held if weights])

    def _learn(
        self, x: sim.Floats, labels: sim.Ints, steps: list[Step], pairings: list[Pairing]
    ) -> "Brain":
        """Earlier rows keep their ids, but only the memories know what they were."""
        sample, sampled = self._sample_with(x)
        before, labels = len(self.labels), np.concatenate([self.labels, labels])
        stimuli = np.zeros((len(labels), x.shape[1]))  # Untouched zeros cost no time or memory.
        stimuli[before:] = self._sensed(x)
        script = Script([*steps, Rest()], pairings)
        given = machine.resumed_states(stimuli, labels, self.classes, self.circuit, self.kept)
        states = sim.simulate(self.circuit, given, [script], self.seed + before).states
        kept = machine.learnt(states, self.circuit)
        return replace(self, kept=kept, labels=labels, sample=sample, sampled=sampled)
