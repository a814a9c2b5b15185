"""The numbers that describe a recognition run, and how each is worked out for one phase."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

import sim
from components.recognition import judge
from components.recognition.answers import accuracy, answers, scored
from components.recognition.build import Context
from components.recognition.machine import boxes_of
from components.recognition.tuning import kernel_of
from components.svm.capacity import feasible_nu, nu_of
from components.svm.exact import Problem, Solution
from components.svm.patterns import Pairing
from components.world.memory import Memory

OF_DECISIONS = {
    "accuracy": "The share of labelled stimuli decided rightly. No decision counts as wrong.",
    "agreement": "The share of test decisions equal to those of the exact SVM.",
    "exact_accuracy": "The accuracy of the exact SVM on the stored patterns.",
    "batch_accuracy": "After a life: the accuracy of the exact SVM on all the rows met.",
    "batch_support_vectors": "After a life: its support vectors.",
    "decisions": "How many decisions were made.",
    "undecided": "How many stimuli got none.",
    "latency": "The mean time from a stimulus's onset to its decision, in seconds.",
    "bursts": "The mean number of sums per pairing that a decision added up.",
}
OF_MEMORY = {
    "stored": "The patterns stored.",
    "support_vectors": "Those of them with α > 0.",
    "outliers": "Those at the bound α = 1/m.",
    "exact_support_vectors": "The support vectors of the exact SVM on the stored patterns.",
    "objective": "α'Qα, summed over pairings.",
    "exact_objective": "Its exact minimum.",
    "objective_gap": "α'Qα over the exact minimum, minus 1.",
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
        self.stores = judge.stores(self.states)
        self.recognisers = judge.recognisers(self.stores, self.kernel, context.biased)
        self.answers = answers(phase)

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

    def tallies(self) -> dict[str, int]:
        """Counts since the run began."""
        memories = [state for state in self.states.values() if "store" in state]
        keys = "credited", "miscredited"
        return {"cycles": self.hobs["cycles"]} | {k: sum(m[k] for m in memories) for k in keys}

    def of_memory(self, judged: bool) -> dict[str, Any]:
        found = self.recognisers
        each = [w.dream_departure() for store in self.stores for w in store.weights.values()]
        departures = [departure for departure in each if departure is not None]
        metrics = {
            "stored": _count(r.patterns.ids for r in found.values()),
            "support_vectors": _count(r.patterns.ids[r.alpha > 0] for r in found.values()),
            "outliers": _count(r.patterns.ids[r.alpha >= 1 / r.problem.m] for r in found.values()),
            "dream_departure": float(np.mean(departures)) if departures else None,
            "bias": self._bias(),
        }
        if judged and (solutions := self.solutions):
            reached = sum(self.judge.objective(found[pairing]) for pairing in solutions)
            best = sum(solution.objective for solution in solutions.values())
            supports = (
                found[pairing].patterns.ids[s.alpha > 0] for pairing, s in solutions.items()
            )
            metrics |= {"objective": reached, "exact_objective": best}
            metrics["objective_gap"] = (reached - best) / abs(best) if best else None
            metrics["worst_gap"] = max(self.gaps.values(), default=None)
            metrics["exact_support_vectors"] = _count(supports)
            metrics["exact_bias"] = solutions[0, 1].bias if len(found) == 1 else None
        return metrics

    def of_decisions(self) -> dict[str, Any]:
        task, given = self.context.task, self.answers
        metrics = scored(task, given)
        if self.phase.settings.do != "test" or not given:
            return metrics
        stimuli, asked = [a.stimulus for a in given], self.hobs["script"].pairings
        if solutions := {p: s for p, s in self.solutions.items() if p in asked}:
            exact = judge.classify(solutions, task.x[stimuli])
            metrics["agreement"] = float(np.mean(exact == [answer.predicted for answer in given]))
            metrics["exact_accuracy"] = accuracy(task, stimuli, exact)
        if self.hobs["lived"]:
            metrics |= self._of_batch(stimuli, asked)
        return metrics

    def _of_batch(self, stimuli: list[int], pairings: list[Pairing]) -> Mapping[str, Any]:
        task, biased, problems, members = self.context.task, self.context.biased, {}, {}
        met = np.flatnonzero(self.hobs["seen"])
        asked = self.phase.circuit.boxes[boxes_of(self.phase.circuit, Memory)[0]].settings.nu
        for pairing in pairings:
            members[pairing] = ids = met[np.isin(task.class_of[met], pairing)]
            y = np.where(task.class_of[ids] == pairing[0], 1.0, -1.0)
            counts = [int((y > 0).sum()), int((y < 0).sum())]
            nu, m = feasible_nu(nu_of(asked, pairing), counts, 0, biased)
            problems[pairing] = Problem(task.x[ids], y, nu, m, self.kernel, biased)
        if not (solutions := self.judge.solve_all(problems)):
            return {}
        return {
            "batch_accuracy": accuracy(task, stimuli, judge.classify(solutions, task.x[stimuli])),
            "batch_support_vectors": _count(members[p][s.alpha > 0] for p, s in solutions.items()),
        }

    def _bias(self) -> float | None:
        for name, state in self.states.items():
            if list(state.get("dreams", ())) == list(self.recognisers) == [(0, 1)]:
                rule = self.phase.circuit.boxes[name].settings.bias
                return float(state["dreams"][0, 1].bias_and_margin(rule)[0])
        return None


def _count(ids: Any) -> int:
    return len(np.unique(np.concatenate(list(ids))))
