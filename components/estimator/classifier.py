"""`NeuralSVC`: a classifier for scikit-learn whose every answer is simulated."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets, unique_labels
from sklearn.utils.validation import check_is_fitted, validate_data

import sim
from components.data.table import MAX_CLASSES, MAX_FEATURES
from components.estimator.brain import Brain
from components.recognition.build import MOST_PATTERNS
from components.recognition.task import Task

_OF_MODEL = "nu", "kernel", "gamma", "degree", "coef0"


class NeuralSVC(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A ν-SVM that learns in simulated sleep and decides by simulated messages.

    Parameters
    ----------
    nu : float, optional
        ν. By default 0.5, lowered where the classes are too uneven for it.
    kernel, gamma, degree, coef0
        As in `sklearn.svm.NuSVC`.
    wiring : str, path or dict
        A bundled wiring, a wiring file, or the table that one holds.
    sleep : str, optional
        The night that ends each fit, such as "20min". By default it lasts until the weights settle.
    model : dict, optional
        Further keys of a scenario's `[model]` table, such as `{"forget": True}`.
    random_state : int, RandomState or None
        Decides the dreams and visits that are drawn at random.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    stored_ : ndarray
        The rows that are in memory, counted over all calls since `fit`.
    brain_ : Brain
        The circuit and what it has learnt.
    """

    def __init__(
        self,
        *,
        nu: float | None = None,
        kernel: str = "rbf",
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        wiring: str | Path | Mapping[str, Any] = "cqm",
        sleep: str | None = None,
        model: Mapping[str, Any] | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.nu, self.kernel, self.gamma, self.degree, self.coef0 = nu, kernel, gamma, degree, coef0
        self.wiring, self.sleep, self.model, self.random_state = wiring, sleep, model, random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Imprint every row in an empty machine, and let it sleep."""
        x, y = self._rows(X, y, first=True)
        classes = np.unique(y)
        labels = _places(classes, y)
        brain = self._newborn(x, labels, classes)
        return self._keep(brain.imprint(x, labels, self._night()), classes)

    def partial_fit(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """Live one day: meet the rows, imprint the surprises, and sleep.

        The first call needs all the `classes` that will ever come.
        """
        first = not hasattr(self, "brain_")
        if first and classes is None:
            raise ValueError("The first call of partial_fit needs all the classes, in `classes`.")
        x, y = self._rows(X, y, first)
        known = unique_labels(classes) if first else self.classes_
        if classes is not None and not np.array_equal(unique_labels(classes), known):
            raise ValueError(f"classes={classes!r} differs from those before, {known!r}.")
        labels = _places(known, y)
        # A first batch says little of how even the classes will be, so it does not bound ν.
        brain = self._newborn(x, np.zeros_like(labels), known) if first else self.brain_
        return self._keep(brain.live(x, labels, self._night()), known)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class that HOBS decides on for each row."""
        chosen, _ = self._decide(X)
        return self.classes_.take(chosen)

    def decision_function(self, X: ArrayLike) -> sim.Floats:
        """Of two classes, f(x) on the papers' scale, positive for `classes_[1]`.

        Of more, each class's votes, with a fraction that ranks equals and puts the winner first.
        """
        chosen, scores = self._decide(X)
        if len(self.classes_) == 2:
            return -scores[0, 1]
        votes, leads = np.zeros((2, len(chosen), len(self.classes_)))
        for pairing, f in scores.items():
            votes[:, pairing] += np.column_stack([f >= 0, f < 0])
            leads[:, pairing] += np.nan_to_num(np.column_stack([f, -f]))
        votes[np.arange(len(chosen)), chosen] += 0.5
        ranks: sim.Floats = votes + leads / (1 + np.abs(leads)) / 4
        return ranks

    def _rows(self, X: ArrayLike, y: ArrayLike, first: bool) -> tuple[sim.Floats, NDArray[Any]]:
        x, labels = validate_data(self, X, y, dtype=np.float64, order="C", reset=first)
        check_classification_targets(labels)
        _check_limit(len(x), MOST_PATTERNS, "rows")
        _check_limit(x.shape[1], MAX_FEATURES, "features")
        return x, labels

    def _night(self) -> int | None:
        return _Night.parse({"sleep": self.sleep}).sleep

    def _newborn(self, x: sim.Floats, labels: sim.Ints, classes: NDArray[Any]) -> Brain:
        if len(classes) < 2:
            raise ValueError("There is only one class. It takes two to tell apart.")
        _check_limit(len(classes), MAX_CLASSES, "classes")
        task = Task.blank(x.shape[1], tuple(map(str, classes)))
        task.train = task.add(x, range(len(x)), [""] * len(x), labels.tolist())
        model = {key: getattr(self, key) for key in _OF_MODEL}
        if twice := sorted(model.keys() & (self.model or {})):
            raise ValueError(f"{twice[0]} is a parameter of its own. Take it out of `model`.")
        model = {key: _plain(value) for key, value in {**model, **(self.model or {})}.items()}
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        return Brain.born(sim.load_wiring(self.wiring), model, task, int(seed))

    def _keep(self, brain: Brain, classes: NDArray[Any]) -> Self:
        if not brain.settled:
            problem = "The weights had not settled. Scale the data, raise nu, or set `sleep`."
            warnings.warn(problem, ConvergenceWarning, stacklevel=3)
        self.brain_, self.classes_, self.stored_ = brain, classes, brain.stored
        return self

    def _decide(self, X: ArrayLike) -> tuple[sim.Ints, dict[tuple[int, int], sim.Floats]]:
        check_is_fitted(self, "brain_")
        x = validate_data(self, X, dtype=np.float64, order="C", reset=False, copy=True)
        chosen, scores = self.brain_.decide(x)
        if (chosen < 0).any():
            raise ValueError(
                f"{(chosen < 0).sum()} of {len(x)} rows got no decision. The machine answers once "
                "it has slept on rows of two classes, if its wiring carries the answer to HOBS."
            )
        return chosen, scores


class _Night(sim.Settings):
    sleep: sim.Duration | None


def _check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise ValueError(f"There are {count:,} {what}, and the limit is {limit:,}. Use fewer.")


def _places(classes: NDArray[Any], y: NDArray[Any]) -> sim.Ints:
    if len(unknown := np.setdiff1d(y, classes)):
        raise ValueError(f"The labels {unknown!r} are not among the classes, {classes!r}.")
    return np.searchsorted(classes, y)


def _plain(value: object) -> object:
    """A grid of parameters is often a NumPy array."""
    return value.item() if isinstance(value, np.generic) else value
