import numpy as np
import pytest

import sim
from components.preference import portable

RANDOM = np.random.default_rng(0)


def test_the_functions_are_numpy_s_to_within_rounding():
    x, positive = RANDOM.uniform(-40, 40, 2000), np.exp(RANDOM.uniform(-50, 50, 2000))
    assert portable.exp(x) == pytest.approx(np.exp(x), rel=1e-15, abs=0)
    assert portable.log(positive) == pytest.approx(np.log(positive), rel=1e-15, abs=0)
    assert portable.power(positive, 0.45) == pytest.approx(positive**0.45, rel=1e-13, abs=0)
    assert portable.sine(x) == pytest.approx(np.sin(2 * np.pi * x), abs=1e-13)
    assert portable.hann(256) == pytest.approx(np.hanning(256), abs=1e-15)
    assert portable.exp(np.array([-np.inf, 0])).tolist() == [0, 1]
    assert portable.power(np.array([0, 1]), 1.5).tolist() == [0, 1]


def test_the_compiled_exponential_has_the_same_bits():
    x, compiled = RANDOM.uniform(-40, 40, 200), sim.compiled(portable.exp)
    assert [compiled(each) for each in x] == portable.exp(x).tolist()
