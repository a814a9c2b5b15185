"""Cortical columns as threshold gates and as populations, and pools of columns (section 3)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

import sim

from ..arrays import Flags, Floats, Ints
from .codes import synchrony_code
from .preferences import as_preference
from .spikes import Interval, checked_spikes, within


class Columns:
    """The column of each neuron, counted from 0, and the neurons that are inhibitory."""

    def __init__(self, column_of: ArrayLike, inhibitory: ArrayLike = ()) -> None:
        """`inhibitory` lists neurons by number, or is a mask with an entry for each."""
        self.column_of: Ints = _numbers(column_of, np.inf, "column_of")
        if not len(self.column_of):
            raise sim.InputError("there are no neurons. Give the column of each.", "column_of")
        self.count = int(self.column_of.max()) + 1
        self.inhibitory: Flags = np.zeros(len(self.column_of), bool)
        marked = np.asarray(inhibitory)
        if marked.dtype == bool and marked.shape == self.inhibitory.shape:
            marked = np.flatnonzero(marked)
        self.inhibitory[_numbers(marked, len(self.column_of), "inhibitory")] = True

    def gate_preference(
        self, times: ArrayLike, cells: ArrayLike, interval: Interval, threshold: int = 1
    ) -> Floats:
        """Section 3.1.1: the synchrony of columns that each fire once, or not at all.

        A column fires when `threshold` of its excitatory neurons have fired in the interval.
        """
        if threshold < 1:
            raise sim.InputError(f"{threshold} will not do. Give 1 or more neurons.", "threshold")
        first = np.where(self.inhibitory, np.inf, self._first_spikes(times, cells, interval))
        order = np.lexsort((first, self.column_of))
        columns, first = self.column_of[order], first[order]
        rank = np.arange(1, len(order) + 1) - np.searchsorted(columns, columns)
        deciding = (rank == np.ceil(threshold)) & np.isfinite(first)
        return synchrony_code(first[deciding], columns[deciding], self.count, interval)

    def population_preference(
        self, times: ArrayLike, cells: ArrayLike, interval: Interval
    ) -> Floats:
        """Section 3.1.2: (1 + p/P - q/Q)/2, where p and q count neurons that fired, not spikes.

        A silent column gets ½, which Definition 2 rounds up: read it with `active`.
        """
        fired = np.isfinite(self._first_spikes(times, cells, interval))
        return (1 + self._share(fired, ~self.inhibitory) - self._share(fired, self.inhibitory)) / 2

    def _first_spikes(self, times: ArrayLike, cells: ArrayLike, interval: Interval) -> Floats:
        when, which = checked_spikes(times, cells, len(self.column_of))
        inside = within(when, interval)
        first = np.full(len(self.column_of), np.inf)
        np.minimum.at(first, which[inside], when[inside])
        return first

    def _share(self, fired: Flags, kind: Flags) -> Floats:
        """The share of each column's neurons of one kind that fired; 0 if it has none."""
        total = np.bincount(self.column_of[kind], minlength=self.count)
        return np.bincount(self.column_of[kind & fired], minlength=self.count) / np.maximum(
            total, 1.0
        )


def active(preference: ArrayLike, margin: float = 0.25) -> Floats:
    """The corner of a population code: 1 where it exceeds the ½ of silence by over `margin`."""
    return (as_preference(preference) > 0.5 + margin).astype(np.float64)


def pool_preference(
    preference: ArrayLike, pools: Sequence[ArrayLike], margin: float = 0.25
) -> Floats:
    """Section 3.2.1: (1 + p/P - q/P)/2 for each pool of P columns, from their population code.

    p counts the columns that are over ½ by more than `margin`, and q those as far under it.
    Pools may share columns.
    """
    columns = as_preference(preference)
    signs = active(columns, margin) - active(1 - columns, margin)
    members = [np.unique(_numbers(pool, columns.shape[-1], "pools")) for pool in pools]
    if not members or not all(len(pool) for pool in members):
        raise sim.InputError("give one or more pools, each of one or more columns.", "pools")
    balance: Floats = np.stack([signs[..., pool].mean(axis=-1) for pool in members], axis=-1)
    return (1 + balance) / 2


def _numbers(values: ArrayLike, limit: float, key: str) -> Ints:
    numbers = np.asarray(values)
    whole = numbers.ndim == 1 and numbers.dtype.kind in "iuf" and not (numbers % 1).any()
    if not whole or ((numbers < 0) | (numbers >= limit)).any():
        top = "" if np.isinf(limit) else f" to {limit - 1}"
        raise sim.InputError(f"give a flat list of whole numbers from 0{top}.", key)
    return numbers.astype(np.int64)
