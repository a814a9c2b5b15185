"""Stimuli that change in time, seen through a machine whose f(x) is a tenth of x."""

import numpy as np
import pytest

from tests.helpers import rows_of, run

MEMORY = {"patterns": [{"x": [0.2], "y": 1}, {"x": [-0.2], "y": -1}]}


def sniffs(stimulus, **model):
    phases = [{"do": "present", "stimuli": [stimulus]}]
    model |= {"kernel": "linear", "step": "20ms"}
    finished = run({"wiring": "cqm", "memory": MEMORY, "model": model, "phase": phases})
    return 10 * rows_of(finished, "predictions").score.to_numpy()


@pytest.mark.parametrize("to", [[-0.2], 1])
def test_the_trap_samples_a_changing_stimulus_once_a_cycle(to):
    assert sniffs({"row": 0, "to": to, "for": "400ms"}) == pytest.approx([0.2, 0.1, 0, -0.1])


def test_noise_has_the_stated_deviation():
    found = sniffs({"x": [3], "for": "40s"}, noise=0.5)
    assert (found.mean(), found.std()) == pytest.approx((3, 0.5), abs=0.07)


def test_turbulence_scales_a_stimulus_by_a_lognormal_factor():
    found = np.log(sniffs({"x": [3], "for": "40s"}, turbulence=0.4) / 3)
    assert (found.mean(), found.std()) == pytest.approx((0, 0.4), abs=0.06)
