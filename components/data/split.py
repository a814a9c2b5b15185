"""Stratified draws of rows."""

import numpy as np

from components.data.table import Indices


def draw(rows: Indices, strata: Indices, size: int, random: np.random.Generator) -> Indices:
    """`size` of the rows, ascending: each stratum in proportion, and at least one row of each."""
    rows = random.permutation(rows)
    rows = rows[np.argsort(strata[rows], kind="stable")]
    _, starts, sizes = np.unique(strata[rows], return_index=True, return_counts=True)
    rank = np.arange(len(rows)) - np.repeat(starts, sizes)
    # Sainte-Laguë's rule: a stratum's next row is due when half of it has been earned.
    due = np.where(rank == 0, 0, (rank + 0.5) / np.repeat(sizes, sizes))
    return np.sort(rows[np.argsort(due, kind="stable")[: max(size, len(sizes))]])
