import pickle
import subprocess
import sys
import tempfile

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import NuSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from components import NeuralSVC
from components.svm.exact import Problem
from tests.helpers import SVM_WIRINGS, gaussians, rows_of, run, scenario


@parametrize_with_checks([NeuralSVC()])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_importing_the_package_does_not_import_scikit_learn():
    code = "import sim, sys; sim.check('cqm'); sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_f_is_nusvcs_on_the_papers_scale():
    (x, y), (new, _) = gaussians(60), gaussians(40, seed=1)
    solver = NuSVC().fit(x, y)
    expected = solver.decision_function(new) * 0.5 / np.abs(solver.dual_coef_).sum()
    found = NeuralSVC(sleep="3min").fit(x, y).decision_function(new)
    np.testing.assert_allclose(found, expected, atol=0.05 * np.abs(expected).max())


def test_it_answers_as_a_scenario_does():
    x, y = gaussians(12)
    scores = rows_of(run(scenario([{"do": "imprint"}, {"do": "test"}])), "predictions").score
    np.testing.assert_allclose(NeuralSVC(sleep="0s").fit(x, y).decision_function(x), scores)


@pytest.mark.parametrize("wiring", SVM_WIRINGS)
def test_any_wiring_learns_and_pickles_without_files_or_the_exact_solver(wiring, monkeypatch):
    monkeypatch.delattr(Problem, "solve")
    monkeypatch.delattr(tempfile, "mkdtemp")
    x, y = (part[::5] for part in load_iris(return_X_y=True))
    fitted = NeuralSVC(wiring=wiring).fit(x, y)
    stored = pickle.dumps(fitted)
    predicted = fitted.predict(x)
    assert np.mean(predicted == y) >= 0.9
    assert np.array_equal(pickle.loads(stored).decision_function(x).argmax(axis=1), predicted)


def test_it_works_in_a_pipeline_and_a_grid_search():
    pipeline = make_pipeline(StandardScaler(), NeuralSVC())
    search = GridSearchCV(pipeline, {"neuralsvc__gamma": np.array([1e3, 0.1])}, cv=2)
    search.fit(*gaussians(40, apart=1))
    assert search.best_params_ == {"neuralsvc__gamma": 0.1}
    assert search.best_score_ >= 0.9


def test_partial_fit_keeps_surprises_and_ends_near_nusvc():
    (x, y), held_out = gaussians(150, apart=0.8), gaussians(100, seed=1, apart=0.8)
    living = NeuralSVC(nu=0.2, model={"forget": True})
    for day in np.split(np.arange(150), 5):
        living.partial_fit(x[day], y[day], classes=[-1, 1])
    batch = NuSVC(nu=0.2).fit(x, y)
    assert living.score(*held_out) >= batch.score(*held_out) - 0.03
    assert len(living.stored_) <= 1.3 * len(batch.support_)
    assert living.stored_.max() >= 120


def test_partial_fit_can_start_with_one_class_and_leaves_the_callers_rows_alone():
    x, y = gaussians(20, apart=2)
    living = NeuralSVC(nu=0.9).partial_fit(x[:1], y[:1], classes=[-1, 1])
    with pytest.raises(ValueError, match="no decision"):
        living.predict(x)
    assert living.partial_fit(x[1:], y[1:]).score(x, y) == 1
    assert x.flags.writeable
    with pytest.raises(ValueError, match="not among the classes"):
        living.partial_fit(x, y + 5)


@pytest.mark.parametrize(
    ("shape", "classes", "what"),
    [((100_002, 1), 2, "rows"), ((4, 10_001), 2, "features"), ((204, 2), 51, "classes")],
)
def test_input_past_a_limit_is_refused(shape, classes, what):
    with pytest.raises(ValueError, match=f"{what}, and the limit is"):
        NeuralSVC().fit(np.zeros(shape), np.arange(shape[0]) % classes)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"nu": 0.9}, "infeasible"),
        ({"nu": -1}, "model.nu"),
        ({"kernel": "rfb"}, "model.kernel"),
        ({"gamma": None}, "gamma"),
        ({"sleep": 20}, "sleep"),
        ({"wiring": "cmq"}, "cqm"),
        ({"model": {"forgett": True}}, 'Did you mean "forget"'),
        ({"model": {"nu": 0.1}}, "parameter of its own"),
    ],
)
def test_bad_parameters_are_named(parameters, message):
    with pytest.raises(ValueError, match=message):
        NeuralSVC(**parameters).fit(gaussians(8)[0], [0, 0, 1, 1, 1, 1, 1, 1])


def test_the_default_night_lasts_until_a_slow_problem_is_learnt():
    x, y = load_iris(return_X_y=True)
    exact = NuSVC(kernel="linear").fit(x, y).predict(x)
    assert (NeuralSVC(kernel="linear").fit(x, y).predict(x) == exact).mean() >= 0.97


def test_a_night_that_is_cut_off_says_so(monkeypatch):
    monkeypatch.setattr("components.estimator.brain._MOST_DREAMS", 1)
    with pytest.warns(ConvergenceWarning, match="not settled"):
        NeuralSVC(kernel="linear").fit(*load_iris(return_X_y=True))
