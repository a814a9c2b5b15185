"""What a run is measured against. None of it uses the simulator's own mathematics."""

import numba
import numpy as np
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.neural_network import MLPClassifier
from sklearn.svm import NuSVC

from components.world.script import Rows

TRIVIAL, REGULAR, OUTLIER = range(3)


class Machine:
    """The patterns and weights that a run with two classes ended with."""

    def __init__(self, run):
        self.task, weights = run.plan().build.context.task, run.table("weights").to_pandas()
        self.x, self.alpha = self.task.x[weights.row], weights.alpha.to_numpy()
        self.y, self.nu = self.valences(weights.label), run.summary["nu"]
        self.kernel = {key: run.summary[key] for key in ("kernel", "gamma", "degree", "coef0")}

    def valences(self, labels):
        return np.where(labels == self.task.classes[0], 1.0, -1.0)

    def gram(self, inputs):
        parameters = dict(self.kernel)
        metric = parameters.pop("kernel")
        return pairwise_kernels(inputs, self.x, metric, filter_params=True, **parameters)

    def h(self, rows):
        return self.gram(self.task.x[rows]) @ (self.alpha * self.y)

    def objective(self, alpha):
        return (alpha * self.y) @ self.gram(self.x) @ (alpha * self.y)

    def libsvm(self):
        """The exact weights, bias and margin, on the papers' scale."""
        solved = NuSVC(nu=self.nu, tol=1e-8, **self.kernel).fit(self.x, self.y)
        alpha = np.bincount(solved.support_, np.abs(solved.dual_coef_[0]), len(self.y))
        margin = self.nu / alpha.sum()
        return alpha * margin, solved.intercept_[0] * margin, margin


def kinds(alpha, m):
    return np.select([alpha <= 1e-9 / m, alpha >= (1 - 1e-6) / m], [TRIVIAL, OUTLIER], REGULAR)


@numba.njit
def printed_rules(gram, y, nu, dreams, random):
    """(24) and (25) of 2010 on α itself, for the patterns that are displayed.

    The paper gives no learning rate, so this has the simulator's.
    """
    m, sides = len(y), (np.flatnonzero(y > 0), np.flatnonzero(y < 0))
    alpha = np.where(y > 0, nu / 2 / len(sides[0]), nu / 2 / len(sides[1]))
    first_rate = 0.2 / m / np.diag(gram).mean()
    for dream in range(dreams):
        j = min(np.searchsorted(np.cumsum(alpha), random.random() * nu), m - 1)
        for side in sides:
            credit = y[side] * y[j] * gram[j][side] * (alpha[side] > 0)
            step = first_rate / (1 + dream / 1200) * (credit - credit.mean())
            alpha[side] = _project(alpha[side] - step, nu / 2, 1 / m)
    return alpha


@numba.njit
def _project(weights, total, cap):
    """The nearest weights that keep the bounds and the sum, by bisection on a common shift."""
    low, high = weights.min() - cap, weights.max()
    for _ in range(36):
        shift, reached = (low + high) / 2, 0.0
        for weight in weights:
            reached += min(max(weight - shift, 0.0), cap)
        low, high = (shift, high) if reached > total else (low, shift)
    return np.clip(weights - shift, 0.0, cap)


def perceptron(run, epochs=100):
    """By phase, the test accuracy of an MLP that learns the rows that the run imprints, in turn."""
    plan = run.plan()
    task, accuracies = plan.build.context.task, {}
    network = MLPClassifier(random_state=plan.parsed.settings.seed)
    names = [name for name, phase in run.summary["phases"].items() if phase["do"] in _SCRIPTED]
    for name, script in zip(names, plan.build.scripts, strict=True):
        for step in (step for step in script.steps if isinstance(step, Rows)):
            x, y = task.x[step.stimuli], task.class_of[step.stimuli]
            if step.purpose == "test":
                pair = np.array(script.pairings[0])
                predicted = pair[network.predict_proba(x)[:, pair].argmax(axis=1)]
                accuracies[name] = np.mean(predicted == y)
            else:
                for _ in range(epochs):
                    network.partial_fit(x, y, classes=np.arange(len(task.classes)))
    return accuracies


_SCRIPTED = ("imprint", "sleep", "test")
