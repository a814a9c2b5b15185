from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq
from scipy.stats import norm

from components.svm.capacity import default_nu, feasible_nu, nu_floor, of_pairing
from components.svm.kernels import KernelSettings

LINEAR = KernelSettings(kernel="linear", gamma=1.0)
COUNTS = st.tuples(st.integers(1, 500), st.integers(1, 500))


@given(st.floats(0.01, 1), COUNTS, st.integers(0, 2000), st.booleans())
def test_the_stored_patterns_can_carry_a_feasible_nu(asked, counts, met, biased):
    nu, m = feasible_nu(asked, counts, met, biased)
    assert 0 < nu <= asked
    assert m == max(met, sum(counts))
    assert nu <= (2 * min(counts) if biased else sum(counts)) / m + 1e-12


def test_a_memory_of_one_class_carries_nothing():
    assert feasible_nu(0.5, (4, 0), 9, biased=False) == (0, 9)


def bells(distance, positive, negative):
    """Two normal distributions on a line, by their quantiles."""
    x = [norm.ppf((np.arange(n) + 0.5) / n) for n in (positive, negative)]
    y = np.repeat([1.0, -1.0], [positive, negative])
    return (np.concatenate(x) + y * distance / 2)[:, None], y


@pytest.mark.parametrize("distance", [1, 2, 3])
def test_the_floor_is_where_the_means_of_the_inner_tails_meet(distance):
    share = brentq(lambda nu: norm.pdf(norm.ppf(nu)) / nu - distance / 2, 1e-6, 1 - 1e-6)
    assert nu_floor(LINEAR, *bells(distance, 2000, 2000)) == pytest.approx(share, abs=0.01)


def test_the_default_clears_the_floor_and_stays_under_the_ceiling():
    assert [default_nu(least, 1, usual=True) for least in (0.1, 0.6, 1)] == [0.5, 0.66, 0.97]
    assert [default_nu(least, 0.2, usual=False) for least in (0, 0.1, 0.2)] == [0.02, 0.11, 0.19]


@pytest.mark.parametrize("classes", [2, 3, 4, 10, 50])
def test_a_list_has_one_nu_for_each_pairing(classes):
    pairings = list(combinations(range(classes), 2))
    places = list(range(len(pairings)))
    assert [of_pairing(places, pairing) for pairing in pairings] == places
