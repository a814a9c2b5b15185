import pytest

from tests.helpers import run


def cue(name, share, seed=1, **overrides):
    phase = {"do": "cue", "for": "200ms", "stimuli": [{"name": name, "share": share}]}
    return run({"wiring": "cell-assembly", "seed": seed, "phase": [phase]}, **overrides).summary


@pytest.mark.parametrize("columns", ["populations", "gates"])
@pytest.mark.parametrize(("seed", "name"), list(enumerate(["apple", "pear", "plum"])))
def test_a_partial_cue_is_completed_and_outlasted(name, seed, columns):
    summary = cue(name, 0.4, seed, **{"model.columns": columns})
    assert (summary["accuracy"], summary["lasted"]) == (1, 0.2)


def test_a_small_cue_or_no_recurrence_leaves_nothing():
    for summary in cue("pear", 0.1), cue("pear", 1.0, **{"boxes.Assemblies.excitation": 0.0}):
        assert (summary["recall"], summary["lasted"]) == (0, 0.01)
