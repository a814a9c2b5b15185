"""Stratified draws."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from components.data.split import draw


@given(sizes=st.lists(st.integers(10, 200), min_size=2, max_size=5), share=st.floats(0.1, 1))
def test_each_stratum_gets_its_share(sizes, share):
    strata = np.repeat(range(len(sizes)), sizes)
    size = round(share * len(strata))
    rows = draw(np.arange(len(strata)), strata, size, np.random.default_rng(0))
    assert len(rows) == size
    assert np.all(np.diff(rows) > 0)
    assert np.abs(np.bincount(strata[rows]) - share * np.array(sizes)).max() <= 2


def test_a_rare_stratum_is_never_left_out():
    strata = np.array([0] * 99 + [1])
    assert 99 in draw(np.arange(100), strata, 2, np.random.default_rng(0))
