"""Trials with a row of their own, and the metrics of each named stimulus."""

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.metrics.pairwise import rbf_kernel

import sim
from tests.helpers import gaussians, rows_of, run, scenario

IMPRINT = {"do": "imprint"}


def masked(at, wiring="thalamus", **phase):
    target = {"name": "target", "row": "each", "for": "20ms"}
    mask = {"name": "mask", "row": "random", "at": at, "for": "20ms"}
    phases = [IMPRINT, {"do": "present", "stimuli": [target, mask], **phase}]
    return scenario(phases, wiring=wiring, model={"order": "tour"})


def test_each_row_has_a_trial_and_random_rows_follow_the_seed():
    first, again, other = (
        rows_of(run(masked("300ms", trials=2), seed=seed), "predictions") for seed in (1, 1, 2)
    )
    target, mask = (first[first.stimulus == name] for name in ("target", "mask"))
    assert target.row.tolist() == [*range(12)] * 2
    assert target.trial.tolist() == mask.trial.tolist() == [*range(24)]
    assert mask.row.nunique() > 5
    assert first.row.tolist() == again.row.tolist() != other.row.tolist()


def test_a_mask_that_is_shut_out_does_not_lower_the_targets_accuracy():
    near, far = (run(masked(at)) for at in ("60ms", "300ms"))
    shut, seen = near.summary["stimuli"], far.summary["stimuli"]
    assert (shut["mask"]["undecided"], shut["mask"]["d_prime"]) == (12, 0)
    assert seen["mask"]["decisions"] == 12
    rows = rows_of(near, "predictions").query("stimulus == 'target'")
    assert shut["target"]["accuracy"] == (rows.label == rows.predicted).mean() > 0.7
    assert shut["target"]["latency"] == pytest.approx(rows.latency.mean())
    assert near.summary["accuracy"] is far.summary["accuracy"] is far.summary["latency"] is None
    named = near.summary["overviews"][0]
    assert [row[1:3] for row in named["rows"]] == [["target", "12"], ["mask", "0"]]


def test_trials_of_each_row_answer_as_a_test_does(clouds):
    shown = {"do": "present", "stimuli": [{"name": "it", "row": "each", "for": "300ms"}]}
    two = {"classes": [0, 2]}
    phases = [IMPRINT, {"do": "test", **two}, shown | two]
    summary = run({"wiring": "cqm", "data": clouds(), "phase": phases}).summary
    assert summary["stimuli"]["it"]["decisions"] == 3 * 8
    for metric in "accuracy", "margin":
        assert summary["stimuli"]["it"][metric] == pytest.approx(summary[metric], rel=0.05)


def test_d_prime_and_margin_by_their_definitions():
    phases = [IMPRINT, {"do": "test"}, {"do": "sleep", "cycles": 2000}, {"do": "test"}]
    finished = run(scenario(phases, rows=40, model={"nu": 0.3, "gamma": 0.2, "replay": "queued"}))
    x, y = gaussians(40)
    f = rows_of(finished, "predictions").score.to_numpy()[40:]
    hits, alarms = ((np.sum(f[y == side] > 0) + 0.5) / 21 for side in (1, -1))
    assert finished.summary["d_prime"] == pytest.approx(norm.ppf(hits) - norm.ppf(alarms))
    w = rows_of(finished, "weights").sort_values("row").alpha.to_numpy() * y
    distances = np.sort(y * f) / np.sqrt(w @ rbf_kernel(x, gamma=0.2) @ w)
    assert finished.summary["margin"] == pytest.approx(distances[:12].mean())
    assert finished.summary["margin"] > finished.summary["phases"]["test"]["margin"] + 0.02


def test_too_many_trials_are_refused():
    with pytest.raises(sim.InputError, match="2,400,000 rows, and the limit"):
        sim.load(masked("1s", trials=100_000)).run()
