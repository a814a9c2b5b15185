"""The exact ν-SVM. It only judges runs: nothing computed here reaches a box.

LIBSVM solves it. Its tolerance is absolute and its cache has single precision, so it is given a
problem without units or offset, and its answer counts only if the duality gap confirms it.
Otherwise Clarabel is asked.
"""

import warnings
from dataclasses import dataclass

import numpy as np

import sim
from components.svm.capacity import nu_floor, spaced, widths
from components.svm.kernels import KernelSettings

MOST_UNBIASED = 8_000
"""Patterns. The zero-bias problem is solved on its whole kernel matrix."""
_MOST_CENTRED = 4_000
"""Patterns. Of more, LIBSVM works out the kernel itself."""
_MOST_REFINED = 1_500
"""Patterns. An interior-point method takes cubic time."""
_TOLERANCE = 1e-3
"""The duality gap that is accepted, as a share of the objective."""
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
        if self.kernel.kernel == "linear":
            return inputs @ (signed @ x)
        blocks = np.array_split(inputs, min(len(inputs), 1 + len(inputs) * len(x) // _BLOCK))
        return np.concatenate([self.kernel.gram(block, x) @ signed for block in blocks])

    def objective(self, alpha: sim.Floats) -> float:
        support = alpha > 0
        return float((alpha * self.y)[support] @ self.h(alpha, self.x[support]))

    def width(self, objective: float) -> float:
        """An objective, over that of ν·m random patterns with random labels."""
        gram = self.kernel.gram(*[spaced(self.x, 400)] * 2)
        variance = gram.diagonal().mean() - gram.mean()
        return float(objective / (self.nu / self.m * variance)) if variance > 0 else 0.0

    def nu_floor(self, least: float) -> float:
        """The ν from which its margin is sure to have the `least` width. It calls no solver."""
        return nu_floor(widths(self.kernel, self.x, self.y), self.m, least)

    def solve(self) -> "Solution | None":
        """None if no optimum can be confirmed, as when the margin is zero."""
        if len(self.y) > MOST_UNBIASED and not self.biased:
            return None
        gram = self._gram() if len(self.y) <= _MOST_CENTRED or not self.biased else None
        solution = self.assess(self._by_libsvm(gram))
        if solution and solution.slack <= _TOLERANCE * abs(solution.objective):
            return solution
        if gram is None or len(gram) > _MOST_REFINED or self.kernel.is_indefinite(self.x):
            return None
        return self.assess(self._by_clarabel(gram))

    @property
    def _fill(self) -> float:
        """The mean α as a share of its bound. Solvers have no answer at the very edge."""
        return self.nu * self.m / len(self.y) * (1 - 1e-9)

    def _gram(self) -> sim.Floats:
        """A matrix of size 1 that has the same optimum: K centred or, without a bias, Q."""
        centred = self.biased and self.kernel.kernel == "linear"
        x = self.x - self.x.mean(axis=0) if centred else self.x
        gram = np.empty((len(x), len(x)))
        for start in range(0, len(x), 500):
            gram[start : start + 500] = self.kernel.gram(x[start : start + 500], x)
        size = abs(gram.diagonal().mean() - gram.mean()) or 1.0
        if self.biased:
            gram -= gram.mean(axis=0)
            gram -= gram.mean(axis=1)[:, None]
        else:
            gram *= self.y
            gram *= self.y[:, None]
        gram /= size
        return gram

    def _by_libsvm(self, gram: sim.Floats | None) -> sim.Floats | None:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.svm import NuSVC, OneClassSVM

        # Without the bias it is the one-class problem with Q as its kernel.
        solver = (NuSVC if self.biased else OneClassSVM)(
            nu=self._fill, kernel="precomputed", tol=1e-6, max_iter=_ITERATIONS
        )
        data = gram
        if data is None:
            stationary = self.kernel.kernel in ("linear", "rbf")
            data = self.x - self.x.mean(axis=0) if stationary else self.x
            sample = self.kernel.gram(*[spaced(data, 200)] * 2)
            size = abs(sample.diagonal().mean() - sample.mean()) or 1.0
            solver.set_params(tol=1e-6 * size, **self.kernel.parameters())
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            try:
                solver.fit(data, self.y)
            except ValueError:
                return None
        alpha = np.zeros(len(self.y))
        alpha[solver.support_] = np.abs(solver.dual_coef_[0])
        return alpha

    def _by_clarabel(self, gram: sim.Floats) -> sim.Floats | None:
        """Slower, but in double precision, which features of very different sizes need."""
        import clarabel
        from scipy import sparse

        count, sums = len(gram), [np.ones(len(gram)), self.y][: 1 + self.biased]
        q = gram * np.outer(self.y, self.y) if self.biased else gram
        options = clarabel.DefaultSettings()
        options.verbose = options.equilibrate_enable = False
        options.max_threads = 1
        options.tol_gap_abs = options.tol_gap_rel = options.tol_feas = 1e-12
        found = clarabel.DefaultSolver(
            sparse.csc_matrix(np.triu(q)),
            np.zeros(count),
            sparse.vstack([np.array(sums), sparse.eye(count), -sparse.eye(count)], format="csc"),
            np.array([self._fill * count, 0][: len(sums)] + [1] * count + [0] * count),
            [clarabel.ZeroConeT(len(sums)), clarabel.NonnegativeConeT(2 * count)],
            options,
        ).solve()
        slack = max(abs(found.obj_val - found.obj_val_dual), 1e-15)
        if not slack < _TOLERANCE * found.obj_val:
            return None
        alpha = np.array(found.x).clip(0, 1)
        return np.where(alpha > 1e-9, alpha, 0)

    def assess(self, alpha: sim.Floats | None) -> "Solution | None":
        """The solution with weights in these proportions, and how much better another could be.

        The objective is convex, so its tangent bounds it: no α does better along the tangent than
        that which fills up the patterns of lowest y·h. The last to be filled lie on the margin.
        """
        if alpha is None or not alpha.sum() > 0:
            return None
        alpha = alpha * (self.nu / alpha.sum())
        leads = self.y * self.h(alpha, self.x)
        objective, lowest, edges = float(alpha @ leads), 0.0, []
        for side in [self.y > 0, self.y < 0] if self.biased else [self.y != 0]:
            ordered, filled = np.sort(leads[side]), alpha[side].sum() * self.m
            lowest += (filled - np.arange(len(ordered))).clip(0, 1) @ ordered / self.m
            last = np.array([filled - 1e-4, filled + 1e-4], int).clip(0, len(ordered) - 1)
            edges.append(float(ordered[last].mean()))
        bias = (edges[-1] - edges[0]) / 2
        return Solution(self, alpha, bias, objective, 2 * (objective - lowest))


@dataclass(frozen=True, eq=False)
class Solution:
    problem: Problem
    alpha: sim.Floats
    bias: float
    objective: float
    slack: float = np.inf
    """The optimum lies no further below the objective than this."""

    def f(self, inputs: sim.Floats) -> sim.Floats:
        return self.problem.h(self.alpha, inputs) + self.bias
