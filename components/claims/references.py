"""What a run is measured against. None of it uses the simulator's own mathematics."""

from typing import Any

import numpy as np
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.neural_network import MLPClassifier
from sklearn.svm import NuSVC

import sim
from components.world.script import Rows

TRIVIAL, REGULAR, OUTLIER = range(3)
_NEARLY = 0.05
"""A weight is at a bound if it is nearer than this share of 1/m."""


class Machine:
    """The patterns and weights that a run with two classes ended with."""

    def __init__(self, run: sim.Run) -> None:
        self.task, weights = run.plan().build.context.task, run.table("weights").to_pydict()
        self.x, self.alpha = self.task.x[weights["row"]], np.array(weights["alpha"])
        self.y, self.nu = self.valences(weights["label"]), run.summary["nu"]
        self.kernel = {key: run.summary[key] for key in ("kernel", "gamma", "degree", "coef0")}

    def valences(self, labels: Any) -> sim.Floats:
        return np.where(np.array(labels, str) == self.task.classes[0], 1.0, -1.0)

    def h(self, x: sim.Floats, alpha: sim.Floats | None = None) -> Any:
        parameters = dict(self.kernel)
        metric = parameters.pop("kernel")
        gram = pairwise_kernels(x, self.x, metric, filter_params=True, **parameters)
        return gram @ ((self.alpha if alpha is None else alpha) * self.y)

    def objective(self, alpha: sim.Floats) -> float:
        return float((alpha * self.y) @ self.h(self.x, alpha))

    def libsvm(self) -> tuple[sim.Floats, float, float]:
        """The exact weights, bias and margin, on the papers' scale."""
        solved = NuSVC(nu=self.nu, tol=1e-8, max_iter=10**7, **self.kernel).fit(self.x, self.y)
        alpha = np.bincount(solved.support_, np.abs(solved.dual_coef_[0]), len(self.y))
        margin = self.nu / alpha.sum()
        return alpha * margin, solved.intercept_[0] * margin, margin


def kinds(alpha: Any, m: Any, nearly: float = _NEARLY) -> Any:
    return np.select([m * alpha <= nearly, m * alpha >= 1 - nearly], [TRIVIAL, OUTLIER], REGULAR)


def perceptron(run: sim.Run, epochs: int = 100) -> list[float]:
    """At each test, the accuracy of an MLP that learns the rows that the run imprints, in turn."""
    plan, accuracies = run.plan(), []
    task, network = plan.build.context.task, MLPClassifier(random_state=run.summary["seed"])
    for step in (s for script in plan.build.scripts for s in script.steps if isinstance(s, Rows)):
        x, y = task.x[step.stimuli], task.class_of[step.stimuli]
        if step.purpose == "test":
            accuracies.append(network.score(x, y))
        else:
            for _ in range(epochs):
                network.partial_fit(x, y, classes=[0, 1])
    return accuracies
