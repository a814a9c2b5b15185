"""The kernel function K, with scikit-learn's parameters, and a bounded cache of its rows."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

import sim
from components.svm.patterns import Patterns

_KINDS = ("linear", "poly", "rbf", "sigmoid")
_MOST_ROWS, _MOST_BYTES = 2048, 150_000_000


class KernelSettings(sim.Settings):
    kernel: Literal["linear", "poly", "rbf", "sigmoid"] = sim.shared(
        "rbf", "x·z, (γ x·z + coef0)^degree, exp(-γ|x - z|²) or tanh(γ x·z + coef0)."
    )
    gamma: Annotated[float, Field(gt=0)] | Literal["scale", "auto"] = sim.shared(
        "scale", 'γ. "scale" is 1/(features × variance of the training values), "auto" 1/features.'
    )
    degree: int = sim.shared(3, "The degree of the polynomial kernel.", ge=1, le=50)
    coef0: float = sim.shared(0.0, "The constant of the polynomial and sigmoid kernels.")

    def row(self, columns: sim.Floats, x: sim.Floats) -> sim.Floats:
        """K(x_i, x) for the patterns x_i that stand side by side as `columns`."""
        kind = _KINDS.index(self.kernel)
        return _row(columns, x, kind, float(self.gamma), self.degree, self.coef0)

    def gram(self, left: sim.Floats, right: sim.Floats) -> sim.Floats:
        """The whole matrix, by NumPy. It is for judging: `row` differs in the last bits."""
        with np.errstate(all="ignore"):
            if self.kernel == "rbf":
                left, right = left - right.mean(axis=0), right - right.mean(axis=0)
                squares: sim.Floats = (left**2).sum(axis=1)[:, None] + (right**2).sum(axis=1)
                squares -= 2 * left @ right.T
                np.exp(-float(self.gamma) * squares.clip(min=0), out=squares)
                return squares
            products = left @ right.T
            if self.kernel == "linear":
                return products
            products = float(self.gamma) * products + self.coef0
            return products**self.degree if self.kernel == "poly" else np.tanh(products)

    def is_indefinite(self, x: sim.Floats) -> bool:
        """Whether K on these rows is so far from positive definite that α'Qα has no one minimum.

        An offset is taken out first: it would hide the rest, and a bias cancels it.
        """
        if self.kernel in ("linear", "rbf") or (self.kernel == "poly" and self.coef0 >= 0):
            return False
        gram = self.gram(*[x[:: -(-len(x) // 400)]] * 2)
        gram -= gram.mean(axis=0)
        spectrum = np.linalg.eigvalsh(gram - gram.mean(axis=1)[:, None])
        return bool(spectrum[0] <= -1e-2 * spectrum[-1])

    def parameters(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in KernelSettings.model_fields}


class KernelRows:
    """A value is computed in one way only, so a result never depends on what is cached."""

    def __init__(self, settings: KernelSettings) -> None:
        self._settings = settings
        self._patterns: Patterns | None = None
        self._input: sim.Floats | None = None
        self._rows: dict[bytes, sim.Floats] = {}

    def values(self, patterns: Patterns, ids: sim.Ints, x: sim.Floats) -> sim.Floats:
        """K(x_i, x) for the patterns of these ids."""
        if patterns is not self._patterns:
            self._patterns, self._input, self._rows = patterns, None, {}
            self._columns = np.ascontiguousarray(patterns.x.T)
            self._room = min(_MOST_ROWS, _MOST_BYTES // (8 * (len(patterns) + len(x))))
        if x is not self._input:
            self._input, key = x, x.tobytes()
            if key not in self._rows:
                if len(self._rows) >= self._room:
                    self._rows.popitem()
                self._rows[key] = self._settings.row(self._columns, np.array(x))
            self._row = self._rows[key]
        values = np.empty(len(ids))
        _pick(values, self._row, patterns.slots, ids)
        return values


@sim.compiled
def _row(
    columns: sim.Floats, x: sim.Floats, kind: int, gamma: float, degree: int, coef0: float
) -> sim.Floats:
    features, count = columns.shape
    row = np.zeros(count)
    for k in range(features):
        column, value = columns[k], x[k]
        if kind == 2:
            for i in range(count):
                row[i] += (column[i] - value) * (column[i] - value)
        else:
            for i in range(count):
                row[i] += column[i] * value
    for i in range(count):
        if kind == 1:
            row[i] = (gamma * row[i] + coef0) ** degree
        elif kind == 2:
            row[i] = np.exp(-gamma * row[i])
        elif kind == 3:
            row[i] = np.tanh(gamma * row[i] + coef0)
    return row


@sim.compiled
def _pick(values: sim.Floats, row: sim.Floats, slots: sim.Ints, ids: sim.Ints) -> None:
    last = np.uint64(len(slots) - 1)
    for i in range(len(ids)):
        slot = slots[min(np.uint64(ids[i]), last)]  # The last stands for every unknown id.
        if slot < 0:
            raise IndexError("a memory has shown a pattern that it does not store")
        values[i] = row[np.uint32(slot)]
