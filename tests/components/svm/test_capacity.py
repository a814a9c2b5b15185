from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq
from scipy.stats import norm

from components.svm.capacity import (
    default_nu,
    feasible_nu,
    nu_floor,
    of_pairing,
    unequal_spreads,
    widths,
)
from components.svm.exact import Problem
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
    found = widths(LINEAR, *bells(distance, 2000, 2000))
    assert nu_floor(found, 4000, least=1e-9) == pytest.approx(share, abs=0.01)


@pytest.mark.parametrize("kernel", [LINEAR, KernelSettings(gamma=0.2)])
@pytest.mark.parametrize("k", [15, 25, 35])
def test_the_exact_margin_is_at_least_as_wide_as_promised_and_not_far_wider(kernel, k):
    y = np.repeat([1.0, -1.0], [40, 60])
    x = np.random.default_rng(k).normal(size=(100, 4)) + 0.6 * y[:, None]
    problem = Problem(x, y, 2 * k / 100, 100, kernel, biased=True)
    exact = problem.width(problem.solve().objective)
    assert exact / 3 < widths(kernel, x, y)[k - 1] <= exact


def test_the_floor_sees_past_a_wide_direction_that_says_little():
    """The means differ mostly along the diagonal, but only x1 - x2 tells the classes apart."""
    random, y = np.random.default_rng(0), np.repeat([1.0, -1.0], 100)
    x = random.normal(0.5 * y, 1)[:, None] + np.outer(0.2 * y, [1, -1])
    assert nu_floor(widths(LINEAR, x + random.normal(0, 0.03, x.shape), y), 200, 0.01) < 0.1


def test_the_default_is_the_floor_rounded_up_and_stays_under_the_ceiling():
    assert [default_nu(least, 1, usual=0.5) for least in (0.1, 0.601, 1)] == [0.5, 0.61, 0.97]
    assert [default_nu(least, 0.2, usual=0) for least in (0, 0.1, 0.2)] == [0.01, 0.1, 0.19]


@pytest.mark.parametrize(
    ("sizes", "ratio"), [([1, 3, 9], None), ([0, 1, 1], None), ([1, 50, 50], 50), ([0, 0], None)]
)
def test_unequal_spreads_leave_constant_features_out(sizes, ratio):
    assert unequal_spreads(0.1 + np.outer(range(20), sizes)) == pytest.approx(ratio)


@pytest.mark.parametrize("classes", [2, 3, 4, 10, 50])
def test_a_list_has_one_nu_for_each_pairing(classes):
    pairings = list(combinations(range(classes), 2))
    places = list(range(len(pairings)))
    assert [of_pairing(places, pairing) for pairing in pairings] == places
