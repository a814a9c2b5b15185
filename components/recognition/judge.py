"""What a machine has learnt, set beside the exact SVM on the same patterns."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

import sim
from components.svm.exact import Problem, Solution
from components.svm.kernels import KernelSettings
from components.svm.patterns import Pairing, Patterns
from components.svm.store import Store
from components.svm.voting import vote
from components.world.memory import Memory
from components.world.roles import BiasUnit, boxes_of

_FEWEST_STEPS = 4


@dataclass(frozen=True, eq=False)
class Recogniser:
    """One pairing's patterns and weights, gathered from the memories that hold them."""

    patterns: Patterns
    alpha: sim.Floats
    problem: Problem
    steps: int
    """How often it has learnt since its memories last changed."""
    earlier: sim.Floats | None
    """α after a quarter to a half of those steps, if there have been enough."""


def stores(states: Mapping[str, Mapping[str, Any]], circuit: sim.Circuit) -> dict[str, Store]:
    """What each memory holds."""
    found = {name: states[name]["store"] for name in boxes_of(circuit, Memory)}
    for store in found.values():
        store.file()
    return found


def holdings(held: Mapping[str, Store]) -> set[tuple[str, int]]:
    """Which box holds which pattern."""
    return {(box, i) for box, store in held.items() for i in store.patterns.ids.tolist()}


def biases(states: Mapping[str, Mapping[str, Any]], circuit: sim.Circuit) -> dict[Pairing, float]:
    """The b of each pairing: the mean of the bias units', should there be several."""
    units = boxes_of(circuit, BiasUnit).items()
    each = [unit.biases(circuit.boxes[name].settings, states[name]) for name, unit in units]
    pairings = sorted({pairing for own in each for pairing in own})
    return {p: float(np.mean([own[p] for own in each if p in own])) for p in pairings}


def recognisers(
    memories: Iterable[Store], kernel: KernelSettings, biased: bool
) -> dict[Pairing, Recogniser]:
    found, held = {}, defaultdict(list)
    for store in memories:
        for pairing, weights in store.weights.items():
            held[pairing].append((store.patterns, weights))
    for pairing, parts in sorted(held.items()):
        patterns = reduce(Patterns.join, (own for own, _ in parts))
        alpha, earlier = np.zeros((2, len(patterns)))
        for own, weights in parts:
            alpha[patterns.slots[own.ids]] = weights.alpha
            earlier[patterns.slots[own.ids]] = weights.earlier[0] if weights.earlier else np.nan
        nu = min(weights.nu for _, weights in parts)
        m = max(len(patterns), *(weights.m for _, weights in parts))
        problem = Problem(patterns.x, patterns.valences(pairing), nu, m, kernel, biased)
        steps = min(0 if weights.stale else weights.steps for _, weights in parts)
        known = steps >= _FEWEST_STEPS and not np.isnan(earlier).any()
        found[pairing] = Recogniser(patterns, alpha, problem, steps, earlier if known else None)
    return found


class Judge:
    """Solves each problem once, however many phases ask about it."""

    def __init__(self) -> None:
        self._solutions: dict[str, Solution | None] = {}
        self._objectives: dict[tuple[str, bytes], float] = {}

    def solve(self, problem: Problem) -> Solution | None:
        name = _name(problem)
        if name not in self._solutions:
            solvable = problem.nu > 0 and len(set(problem.y)) == 2
            self._solutions[name] = problem.solve() if solvable else None
        return self._solutions[name]

    def objective(self, recogniser: Recogniser) -> float:
        name = _name(recogniser.problem), recogniser.alpha.tobytes()
        if name not in self._objectives:
            self._objectives[name] = recogniser.problem.objective(recogniser.alpha)
        return self._objectives[name]

    def solve_all(self, problems: Mapping[Pairing, Problem]) -> dict[Pairing, Solution]:
        """A solution for each pairing that has weights, or for none if any cannot be solved."""
        solutions = {pairing: self.solve(p) for pairing, p in problems.items() if p.nu}
        solved = {pairing: solution for pairing, solution in solutions.items() if solution}
        return solved if len(solved) == len(solutions) else {}


def classify(solutions: Mapping[Pairing, Solution], inputs: sim.Floats) -> sim.Ints:
    """The exact machines' decisions, by the same vote as HOBS's."""
    scores = np.column_stack([solution.f(inputs) for solution in solutions.values()])
    return np.array([vote(dict(zip(solutions, row, strict=True)))[0] for row in scores.tolist()])


def _name(problem: Problem) -> str:
    digest = hashlib.sha256(repr((problem.nu, problem.m, problem.kernel)).encode())
    digest.update(problem.x.tobytes() + problem.y.tobytes())
    return digest.hexdigest()
