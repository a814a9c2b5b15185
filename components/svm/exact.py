"""The exact ν-SVM, by LIBSVM. It only judges runs: nothing computed here reaches a box."""

import warnings
from dataclasses import dataclass

import numpy as np

import sim
from components.svm.kernels import KernelSettings

MOST_UNBIASED = 8_000
"""Patterns. The zero-bias problem is solved on its whole kernel matrix."""
_BLOCK = 4_000_000
_ITERATIONS = 1_000_000


@dataclass(frozen=True, eq=False)
class Problem:
    """Minimise α'Qα, with Q = y y' K, under 0 ≤ α ≤ 1/m, Σα = ν and, if biased, Σyα = 0."""

    x: sim.Floats
    y: sim.Floats
    nu: float
    m: int
    kernel: KernelSettings
    biased: bool

    def h(self, alpha: sim.Floats, inputs: sim.Floats) -> sim.Floats:
        """(7) for each input."""
        support = alpha > 0
        x, signed = self.x[support], (alpha * self.y)[support]
        if not len(x) or not len(inputs):
            return np.zeros(len(inputs))
        blocks = np.array_split(inputs, min(len(inputs), 1 + len(inputs) * len(x) // _BLOCK))
        return np.concatenate([self.kernel.gram(block, x) @ signed for block in blocks])

    def objective(self, alpha: sim.Floats) -> float:
        support = alpha > 0
        return float((alpha * self.y)[support] @ self.h(alpha, self.x[support]))

    def solve(self) -> "Solution | None":
        """None if LIBSVM finds no optimum, as when the margin is zero."""
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.svm import NuSVC, OneClassSVM

        # LIBSVM bounds α by the number of patterns, and has no answer at the very edge.
        common = {"nu": self.nu * self.m / len(self.y) * (1 - 1e-9), "tol": 1e-6}
        common["max_iter"] = _ITERATIONS
        if self.biased:
            solver, data = NuSVC(**common, **self.kernel.parameters()), self.x
        elif len(self.y) <= MOST_UNBIASED:
            # Without the bias it is the one-class problem with Q as its kernel.
            solver = OneClassSVM(**common, kernel="precomputed")
            data = np.empty((len(self.y), len(self.y)))
            for start in range(0, len(data), 500):
                data[start : start + 500] = self.kernel.gram(self.x[start : start + 500], self.x)
            data *= self.y
            data *= self.y[:, None]
        else:
            return None
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            try:
                solver.fit(data, self.y)
            except ValueError:
                return None
        if solver.fit_status_:
            return None
        alpha = np.zeros(len(self.y))
        alpha[solver.support_] = np.abs(solver.dual_coef_[0])
        # NuSVC divides α and b by the margin, whose sign rounding decides when it is zero.
        scale = self.nu / alpha.sum()
        sign = np.sign(solver.dual_coef_[0, 0] * self.y[solver.support_[0]])
        bias = float(sign * scale * solver.intercept_[0]) if self.biased else 0.0
        return Solution(self, alpha * scale, bias, self.objective(alpha * scale))


@dataclass(frozen=True, eq=False)
class Solution:
    problem: Problem
    alpha: sim.Floats
    bias: float
    objective: float

    def f(self, inputs: sim.Floats) -> sim.Floats:
        return self.problem.h(self.alpha, inputs) + self.bias
