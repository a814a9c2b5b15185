"""`NeuralSVC`: a classifier for scikit-learn whose every answer is simulated."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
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
from components.estimator import storage
from components.estimator.brain import Brain, Plan
from components.estimator.cautions import cautions
from components.recognition.build import MOST_PATTERNS

_OF_MODEL = "nu", "kernel", "gamma", "degree", "coef0"


class NeuralSVC(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A ν-SVM that learns in simulated sleep and decides by simulated messages.

    Parameters
    ----------
    nu : float, optional
        ν. By default it is chosen for each pairing of classes, from the training rows.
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
        with self._unchanged_on_failure():
            x, y = self._rows(X, y, first=True)
            classes = _checked(np.unique(y))
            labels = _places(classes, y)
            brain = Brain.fitted_to(x, labels, len(classes), self._plan(), bounded=True)
            return self._keep(brain.imprint(x, labels, self._night()), classes, tuned=True)

    def partial_fit(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """Live one day: meet the rows, imprint the surprises, and sleep.

        The first call needs all the `classes` that will ever come.
        """
        first = not hasattr(self, "brain_")
        if first and classes is None:
            raise ValueError("The first call of partial_fit needs all the classes, in `classes`.")
        with self._unchanged_on_failure():
            x, y = self._rows(X, y, first)
            known = _checked(unique_labels(classes)) if first else self.classes_
            if classes is not None and not np.array_equal(unique_labels(classes), known):
                raise ValueError(f"classes={classes!r} differs from those before, {known!r}.")
            labels, plan = _places(known, y), self._plan()
            tuned = first or self.brain_.is_due(plan, len(x))
            if first:
                # A first batch says little of how even the classes will be, so it does not bound ν.
                brain = Brain.fitted_to(x, labels, len(known), plan, bounded=False)
            else:
                brain = self.brain_.retuned(x, labels, plan) if tuned else self.brain_
            return self._keep(brain.live(x, labels, self._night()), known, tuned)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class that HOBS decides on for each row."""
        x = self._unseen(X)
        chosen = _answered(self.brain_.choose(x))
        return self.classes_.take(chosen)

    def decision_function(self, X: ArrayLike) -> sim.Floats:
        """Of two classes, f(x), positive for `classes_[1]` and ±1 on the margin.

        Of more, each class's votes, with a fraction that ranks equals and puts the winner first.
        """
        x = self._unseen(X)
        chosen, scores = self.brain_.decide(x)
        _answered(chosen)
        for pairing, margin in self.brain_.margins.items():
            scores[pairing] /= margin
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

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        if "brain_" in state:
            state["brain_"] = storage.pack(self.brain_)
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "brain_" in state:
            self.brain_ = storage.unpack(state["brain_"], Plan(self.wiring, self._model(), 0).asked)

    @contextmanager
    def _unchanged_on_failure(self) -> Iterator[None]:
        """scikit-learn notes the new number of features before anything has been learnt."""
        before = dict(vars(self))
        try:
            yield
        except BaseException:
            self.__dict__ = before
            raise

    def _model(self) -> dict[str, Any]:
        model = {key: getattr(self, key) for key in _OF_MODEL} | dict(self.model or {})
        return {k: _plain(value) for k, value in model.items() if k != "nu" or value is not None}

    def _plan(self) -> Plan:
        if twice := sorted({*_OF_MODEL} & {*(self.model or {})}):
            raise ValueError(f"{twice[0]} is a parameter of its own. Take it out of `model`.")
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        return Plan(self.wiring, self._model(), int(seed))

    def _keep(self, brain: Brain, classes: NDArray[Any], tuned: bool) -> Self:
        for caution in cautions(brain, tuned):
            warnings.warn(caution, ConvergenceWarning, stacklevel=3)
        self.brain_, self.classes_, self.stored_ = brain, classes, brain.stored
        return self

    def _unseen(self, X: ArrayLike) -> sim.Floats:
        check_is_fitted(self, "brain_")
        x: sim.Floats = validate_data(self, X, dtype=np.float64, order="C", reset=False)
        return x


class _Night(sim.Settings):
    sleep: sim.Duration | None


def _answered(chosen: sim.Ints) -> sim.Ints:
    if (chosen < 0).any():
        raise ValueError(
            f"{(chosen < 0).sum()} of {len(chosen)} rows got no decision. The machine answers once "
            "it has slept on rows of two classes, if its wiring carries the answer to HOBS."
        )
    return chosen


def _check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise ValueError(f"There are {count:,} {what}, and the limit is {limit:,}. Use fewer.")


def _checked(classes: NDArray[Any]) -> NDArray[Any]:
    if len(classes) < 2:
        raise ValueError("There is only one class. It takes two to tell apart.")
    _check_limit(len(classes), MAX_CLASSES, "classes")
    return classes


def _places(classes: NDArray[Any], y: NDArray[Any]) -> sim.Ints:
    if len(unknown := np.setdiff1d(y, classes)):
        raise ValueError(f"The labels {unknown!r} are not among the classes, {classes!r}.")
    return np.searchsorted(classes, y)


def _plain(value: object) -> object:
    """A grid of parameters is often a NumPy array."""
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value
