"""The numbers that describe a recognition run, and how each is worked out for one phase."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from statistics import fmean
from typing import Any

import numpy as np

import sim
from components.recognition import judge
from components.recognition.build import Context
from components.recognition.results.answers import (
    Answer,
    accuracy,
    answers,
    d_prime,
    margin,
    scored,
)
from components.recognition.tuning import kernel_of
from components.svm.capacity import feasible_nu, of_pairing
from components.svm.exact import Problem, Solution
from components.svm.patterns import Pairing

OF_DECISIONS = {
    "accuracy": "The share of labelled stimuli decided rightly. No decision counts as wrong.",
    "d_prime": "d′: z(hits) − z(false alarms), averaged over classes. No decision is a guess.",
    "margin": "The mean y·f(x)/‖w‖ of the hardest share ν of decisions, which sleep should widen.",
    "agreement": "The share of test decisions equal to those of the exact SVM.",
    "exact_accuracy": "The accuracy of the exact SVM on the stored patterns.",
    "batch_accuracy": "After a life: the accuracy of the exact SVM on all the rows met.",
    "batch_support_vectors": "After a life: its support vectors.",
    "decisions": "How many decisions were made.",
    "undecided": "How many stimuli got none.",
    "latency": "The mean time from a stimulus's onset to its decision, in seconds.",
    "bursts": "The mean number of sums per pairing that a decision added up.",
    "samples": "The mean number of showings of memories per pairing that a decision rested on.",
}
OF_MEMORY = {
    "stored": "The patterns stored.",
    "support_vectors": "Those of them with α > 0.",
    "outliers": "Those at the bound α = 1/m.",
    "exact_support_vectors": "The support vectors of the exact SVM on the stored patterns.",
    "objective": "α'Qα, summed over pairings.",
    "exact_objective": "Its exact minimum.",
    "objective_gap": "α'Qα over the exact minimum, minus 1. With many classes, the pairings' mean.",
    "worst_gap": "The same for the pairing where it is greatest.",
    "bias": "b, of a machine with two classes and a Bias.",
    "exact_bias": "The exact SVM's b.",
    "dream_departure": "The share of dreams that would have to move for their counts to match α.",
}
COUNTED = {
    "cycles": "The cycles simulated; on the thalamic machine, awake, the bursts ordered.",
    "lost_imprints": "The imprints that HOBS ordered and no memory made.",
    "miscredited": "The share of feedback credited to the wrong memory or dream.",
}
METRICS = OF_DECISIONS | OF_MEMORY | COUNTED


class Assessment:
    """The machine at the end of one phase."""

    def __init__(self, context: Context, phase: sim.PhaseOutcome, exact: judge.Judge) -> None:
        self.context, self.phase, self.judge = context, phase, exact
        self.states = phase.states()
        self.hobs = self.states[phase.circuit.directors[0]]
        self.kernel = kernel_of(phase.circuit, context.parameters)
        self.stores = judge.stores(self.states, phase.circuit)
        self.biases = judge.biases(self.states, phase.circuit)
        self.recognisers = judge.recognisers(self.stores.values(), self.kernel, context.biased)
        self.learning = {pairing: r for pairing, r in self.recognisers.items() if r.problem.nu}
        self.answers = answers(phase, self.hobs["script"].pairings)

    @cached_property
    def solutions(self) -> dict[Pairing, Solution]:
        return self.judge.solve_all({pairing: r.problem for pairing, r in self.recognisers.items()})

    @cached_property
    def gaps(self) -> dict[Pairing, float]:
        """The objective gap of each pairing. In their sum the easy ones hide the hard."""
        return {
            pairing: self.judge.objective(self.recognisers[pairing]) / solution.objective - 1
            for pairing, solution in self.solutions.items()
            if solution.objective > 0
        }

    @cached_property
    def asked(self) -> dict[Pairing, Solution]:
        """The solutions of the pairings that the phase is about."""
        pairings = self.hobs["script"].pairings
        return {pairing: each for pairing, each in self.solutions.items() if pairing in pairings}

    def machine(self, pairings: list[Pairing]) -> dict[Pairing, Solution]:
        """What the machine's own weights and biases would answer, were its sums exact."""
        found = {pairing: self.recognisers[pairing] for pairing in pairings}
        return {p: Solution(r.problem, r.alpha, self.biases.get(p, 0), 0) for p, r in found.items()}

    def tallies(self) -> dict[str, float]:
        """Counts since the run began."""
        keys = "credited", "miscredited", "met_own_dream"
        counts = {key: sum(self.states[name][key] for name in self.stores) for key in keys}
        return counts | {key: self.hobs[key] for key in ("cycles", "samples")}

    def of_memory(self, judged: bool) -> dict[str, Any]:
        found = self.recognisers
        each = [w.dream_departure() for s in self.stores.values() for w in s.weights.values()]
        departures = [departure for departure in each if departure is not None]
        metrics = {
            "stored": _count(r.patterns.ids for r in found.values()),
            "support_vectors": _count(r.patterns.ids[r.alpha > 0] for r in found.values()),
            "outliers": _count(r.patterns.ids[r.alpha >= 1 / r.problem.m] for r in found.values()),
            "dream_departure": float(np.mean(departures)) if departures else None,
            "bias": self.biases.get((0, 1)) if len(found) == 1 else None,
        }
        if judged and (solutions := self.solutions):
            reached = sum(self.judge.objective(found[pairing]) for pairing in solutions)
            best = sum(solution.objective for solution in solutions.values())
            supports = (
                found[pairing].patterns.ids[s.alpha > 0] for pairing, s in solutions.items()
            )
            metrics |= {"objective": reached, "exact_objective": best}
            metrics["objective_gap"] = fmean(self.gaps.values()) if self.gaps else None
            metrics["worst_gap"] = max(self.gaps.values(), default=None)
            metrics["exact_support_vectors"] = _count(supports)
            metrics["exact_bias"] = solutions[0, 1].bias if len(found) == 1 else None
        return metrics

    def of_decisions(self) -> dict[str, Any]:
        task, given = self.context.task, self.answers
        metrics = self._scored(given)
        if self.phase.settings.do == "present":
            return metrics | self._of_stimuli()
        if not given:
            return metrics
        stimuli, asked = [a.stimulus for a in given], self.hobs["script"].pairings
        if solutions := self.asked:
            exact = judge.classify(solutions, task.x[stimuli])
            metrics["agreement"] = float(np.mean(exact == [answer.predicted for answer in given]))
            metrics["exact_accuracy"] = accuracy(task, stimuli, exact)
        if self.hobs["lived"]:
            metrics |= self._of_batch(stimuli, asked)
        return metrics

    def _scored(self, given: list[Answer]) -> dict[str, Any]:
        task = self.context.task
        finer = {"d_prime": d_prime(task, given), "margin": margin(task, given, self._scales)}
        return scored(task, given) | finer

    @cached_property
    def _scales(self) -> dict[Pairing, tuple[float, float]]:
        """ν and ‖w‖. The work grows with the square of the weights, so there is a limit."""
        few = {p: r for p, r in self.learning.items() if np.count_nonzero(r.alpha) <= 20_000}
        squares = {p: (r.problem.nu, self.judge.objective(r)) for p, r in few.items()}
        return {p: (nu, square**0.5) for p, (nu, square) in squares.items() if square > 0}

    def _of_stimuli(self) -> dict[str, Any]:
        """A mean over a target and its mask would mimic masking, so the phase gets none."""
        named = defaultdict(list)
        for answer in self.answers:
            named[answer.name].append(answer)
        each = {name: self._scored(given) for name, given in named.items()}
        means = {"accuracy": ("accuracy", "d_prime", "margin"), "latency": ("latency",)}
        mixed = [k for k in means if sum(own[k] is not None for own in each.values()) > 1]
        each.pop("", None)
        return {key: None for kind in mixed for key in means[kind]} | {"stimuli": each}

    def _of_batch(self, stimuli: list[int], pairings: list[Pairing]) -> Mapping[str, Any]:
        task, biased, problems, members = self.context.task, self.context.biased, {}, {}
        met = np.flatnonzero(self.hobs["seen"])
        asked = self.phase.circuit.boxes[next(iter(self.stores))].settings.nu
        for pairing in pairings:
            members[pairing] = ids = met[np.isin(task.class_of[met], pairing)]
            y = np.where(task.class_of[ids] == pairing[0], 1.0, -1.0)
            counts = [int((y > 0).sum()), int((y < 0).sum())]
            nu, m = feasible_nu(of_pairing(asked, pairing), counts, 0, biased)
            problems[pairing] = Problem(task.x[ids], y, nu, m, self.kernel, biased)
        if not (solutions := self.judge.solve_all(problems)):
            return {}
        return {
            "batch_accuracy": accuracy(task, stimuli, judge.classify(solutions, task.x[stimuli])),
            "batch_support_vectors": _count(members[p][s.alpha > 0] for p, s in solutions.items()),
        }


def _count(ids: Any) -> int:
    return len(np.unique(np.concatenate(list(ids))))
