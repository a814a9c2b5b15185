"""What a machine has learnt, set beside the exact SVM on the same patterns."""

import hashlib
from collections.abc import Mapping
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


@dataclass(frozen=True, eq=False)
class Recogniser:
    """One pairing's patterns and weights, gathered from the memories that hold them."""

    patterns: Patterns
    alpha: sim.Floats
    problem: Problem
    steps: int
    """How often it has learnt since its memories last changed."""


def stores(states: Mapping[str, Mapping[str, Any]]) -> list[Store]:
    found = [s["store"] for s in states.values() if isinstance(s.get("store"), Store)]
    for store in found:
        store.file()
    return found


def holdings(states: Mapping[str, Mapping[str, Any]]) -> set[tuple[str, int]]:
    """Which box holds which pattern."""
    held = {box: state["store"] for box, state in states.items() if "store" in state}
    return {
        (box, i) for box, store in held.items() for i in [*store.patterns.ids.tolist(), *store.new]
    }


def recognisers(
    held: list[Store], kernel: KernelSettings, biased: bool
) -> dict[Pairing, Recogniser]:
    found = {}
    for pairing in sorted({pairing for store in held for pairing in store.weights}):
        parts = [(s.patterns, s.weights[pairing]) for s in held if pairing in s.weights]
        patterns = reduce(Patterns.join, (own for own, _ in parts))
        alpha = np.zeros(len(patterns))
        for own, weights in parts:
            alpha[patterns.slots[own.ids]] = weights.alpha
        nu = min(weights.nu for _, weights in parts)
        m = max(len(patterns), *(weights.m for _, weights in parts))
        problem = Problem(patterns.x, patterns.valences(pairing), nu, m, kernel, biased)
        steps = min(0 if weights.stale else weights.steps for _, weights in parts)
        found[pairing] = Recogniser(patterns, alpha, problem, steps)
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
