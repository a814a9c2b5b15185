"""C-preferences, their corners, values and classes (Definitions 1 to 4)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

import sim

from ..arrays import Floats

UNEXAMINED = 0.5
"""In a partial reference, the entry that matches both 0 and 1."""


def as_preference(values: ArrayLike) -> Floats:
    """Check a simple preference (m values in [0, 1]) or a c-preference (l levels of them)."""
    try:
        preference = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError):
        raise sim.InputError("a preference holds numbers, in levels of one length.") from None
    if preference.ndim not in (1, 2) or not preference.size:
        raise sim.InputError(
            f"a preference cannot have the shape {preference.shape}. Give a vector or a matrix."
        )
    outside = preference[~((preference >= 0) & (preference <= 1))]
    if len(outside):
        raise sim.InputError(f"a preference cannot hold {outside[0]}. Scale it to between 0 and 1.")
    return preference


def c_preference(*levels: ArrayLike) -> Floats:
    """Definition 1: the l × m matrix of these levels, such as one for each neural code."""
    rows = [np.atleast_2d(as_preference(level)) for level in levels]
    if len({row.shape[1] for row in rows}) != 1:
        raise sim.InputError("a c-preference needs one or more levels, all of one length.")
    return np.vstack(rows)


def next_corner(preference: ArrayLike) -> Floats:
    """Definition 2: the nearest corner of the hypercube. Exactly ½ goes to 1."""
    return (as_preference(preference) >= 0.5).astype(np.float64)


def preference_value(preference: ArrayLike) -> float:
    """Definition 3: 1 at a corner and 0 at the centre."""
    return 2 * closeness(preference, next_corner(preference)) - 1


def closeness(preference: ArrayLike, reference: ArrayLike) -> float:
    """1 - distance/√(lm), which stays in [0, 1] for any reference, as Definition 3 does not."""
    a, r = _pair(preference, reference)
    return 1 - float(np.sqrt(np.mean((a - r) ** 2)))


def matches(preference: ArrayLike, reference: ArrayLike) -> bool:
    """Section 4.4: whether the next corner agrees with a partial reference wherever it is not ½."""
    a, r = _pair(preference, reference)
    if not np.isin(r, (0, UNEXAMINED, 1)).all():
        raise sim.InputError("a partial reference holds only 0, 1 and 0.5 (do not look).")
    return bool(np.all((r == UNEXAMINED) | (r == next_corner(a))))


def _pair(preference: ArrayLike, reference: ArrayLike) -> tuple[Floats, Floats]:
    a, r = c_preference(preference), c_preference(reference)
    if a.shape != r.shape:
        raise sim.InputError(f"the shapes {a.shape} and {r.shape} differ. Compare like with like.")
    return a, r


@dataclass(frozen=True, eq=False)
class PreferenceClass:
    """Definition 4: the preferences with one corner and one value. Test them with `in`."""

    corner: Floats
    value: float
    tolerance: float

    def __contains__(self, preference: ArrayLike) -> bool:
        return (
            np.array_equal(next_corner(c_preference(preference)), np.atleast_2d(self.corner))
            and abs(preference_value(preference) - self.value) <= self.tolerance
        )


def preference_class(preference: ArrayLike, tolerance: float = 1e-9) -> PreferenceClass:
    """The class of a preference. Values within `tolerance` of its own count as equal."""
    return PreferenceClass(next_corner(preference), preference_value(preference), tolerance)
