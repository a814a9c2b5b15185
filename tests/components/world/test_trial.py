import numpy as np
import pytest

from components.world.signals import Percept, Result
from components.world.trial import Evidence, Trial


def heard(scores, margin=0.5):
    trial = Trial(0, 0, "live", 0.0)
    for pairing, f in scores.items():
        trial.hear(2 * f, Result(Percept(0, np.zeros(1), 0), pairing, 2.0, margin))
    return trial


@pytest.mark.parametrize(
    ("f", "by_error", "by_margin"), [(0.6, False, False), (0.4, False, True), (-0.6, True, True)]
)
def test_what_each_rule_finds_surprising(f, by_error, by_margin):
    for label, sign in (0, 1), (1, -1):
        trial = heard({(0, 1): sign * f})
        assert trial.surprises(label, "error", 1) == by_error
        assert trial.surprises(label, "margin", 1) == by_margin


def test_a_missing_answer_is_a_surprise():
    assert heard({}).surprises(0, "error", 1)
    assert heard({(0, 1): 1.0}).surprises(0, "error", rivals=2)


def test_only_the_pairings_of_its_own_class_can_be_too_close():
    assert not heard({(0, 1): 1.0, (0, 2): 1.0, (1, 2): 0.01}).surprises(0, "margin", 2)
    assert heard({(0, 1): 1.0, (0, 2): 0.01, (1, 2): 1.0}).surprises(0, "margin", 2)


def test_of_a_tour_only_whole_rounds_count():
    assert Evidence([1, 3, 100], [1, 1, 1], round=2).score == 2
    assert Evidence([1, 3, 5], [1, 1, 1], round=4).score == 3
