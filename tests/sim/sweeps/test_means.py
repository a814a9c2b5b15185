import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from sim.sweeps.means import Spread
from sim.sweeps.metric import Metric


@given(st.lists(st.integers(-1000, 1000), min_size=2, max_size=30, unique=True))
def test_the_interval_is_that_of_a_t_test(values):
    found, expected = Spread.of(values), stats.ttest_1samp(values, 0).confidence_interval(0.95)
    assert (found.low, found.high) == pytest.approx(tuple(expected), abs=1e-6)
    assert found.sd == pytest.approx(stats.tstd(values))


def test_one_seed_has_no_interval_and_equal_seeds_no_spread():
    assert Spread.of([0.1]) == Spread(0.1, 1)
    assert Spread.of([0.1] * 3) == Spread(0.1, 3, 0.0, 0.1, 0.1)


def test_an_interval_stays_within_what_is_possible():
    assert Spread.of([0.83, 0.93], Metric("accuracy", ".1%")).high == 1
    assert Spread.of([0.1, 0.9], Metric("latency", "time")).low == 0
    assert Spread.of([0.1, 0.9], Metric("gap", ".1%", limits=(0, math.inf))).high > 1
    assert Spread.of([0.1, 0.9], Metric("bias")).low < 0
