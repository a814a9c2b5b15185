import io
import pickle
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_diabetes, load_iris, load_wine, make_blobs
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, NuSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from components import NeuralSVC
from components.recognition import judge
from components.svm.exact import Problem
from tests.helpers import SVM_WIRINGS, gaussians, rows_of, run, scenario


@parametrize_with_checks([NeuralSVC()])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(("classes", "met"), [(5, 5), (6, 5)])
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_predict_gives_the_winner_of_the_whole_vote(classes, met):
    """The labels are random, so that the nearest memory's class often loses."""
    random = np.random.default_rng(0)
    x, y, new = random.normal(size=(40, 2)), np.arange(40) % met, random.normal(size=(40, 2))
    model = NeuralSVC(sleep="150s").partial_fit(x, y, classes=range(classes))
    whole = model.decision_function(new).argmax(axis=1)
    assert 0.1 < np.mean(whole == y[((new[:, None] - x) ** 2).sum(axis=2).argmin(axis=1)]) < 0.9
    assert model.predict(new).tolist() == whole.tolist()


def test_importing_the_package_does_not_import_scikit_learn():
    code = "import sim, sys; sim.check('cqm'); sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_f_is_nusvcs_with_the_margin_at_one(kernel):
    (x, y), (new, _) = gaussians(60), gaussians(40, seed=1)
    expected = NuSVC(nu=0.6, kernel=kernel).fit(x + 50, y).decision_function(new + 50)
    found = NeuralSVC(nu=0.6, kernel=kernel, sleep="5min").fit(x + 50, y)
    assert found.decision_function(new + 50) == pytest.approx(expected, abs=0.1, rel=0.15)


def test_it_answers_as_a_scenario_does():
    x, y = gaussians(12)
    scores = rows_of(run(scenario([{"do": "imprint"}, {"do": "test"}])), "predictions").score
    np.testing.assert_allclose(NeuralSVC(sleep="0s").fit(x, y).decision_function(x), scores)


@pytest.mark.parametrize("wiring", SVM_WIRINGS)
def test_any_wiring_learns_and_pickles_without_files_or_the_exact_solver(wiring, monkeypatch):
    monkeypatch.delattr(Problem, "solve")
    monkeypatch.delattr(tempfile, "mkdtemp")
    x, y = make_blobs(30, centers=[[0, 0], [3, 0], [0, 3]], cluster_std=0.8, random_state=0)
    fitted = NeuralSVC(wiring=wiring).fit(x, y)
    loaded = PlainOnly(io.BytesIO(pickle.dumps(fitted))).load()
    predicted = fitted.predict(x)
    assert np.mean(predicted == y) >= 0.9
    assert np.array_equal(loaded.decision_function(x).argmax(axis=1), predicted)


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


def test_pairings_that_are_near_their_optimum_wake_early():
    x, y = make_blobs(720, 8, centers=6, cluster_std=4, random_state=0)
    machine = NeuralSVC().fit(x, y)
    found = judge.recognisers(machine.brain_.stores, machine.brain_.kernel, True).values()
    assert np.median([each.steps for each in found]) <= 600
    for each in found:
        assert each.problem.objective(each.alpha) <= 1.04 * each.problem.solve().objective
    assert np.mean(machine.predict(x) == NuSVC().fit(x, y).predict(x)) >= 0.98


def test_an_om_sleeps_on_in_the_pairing_that_is_slow():
    x, y = (part[::5] for part in load_iris(return_X_y=True))
    machine = NeuralSVC(wiring="thalamus", random_state=4).fit(x, y)
    found = judge.recognisers(machine.brain_.stores, machine.brain_.kernel, False)
    assert found[1, 2].steps > 2 * found[0, 2].steps
    assert machine.score(x, y) >= 0.96  # After the shortest night it is 0.73.


def test_a_night_that_is_cut_off_says_so(monkeypatch):
    monkeypatch.setattr("components.estimator.brain._MOST_DREAMS", 1)
    monkeypatch.setattr("components.estimator.brain._SETTLED", 1e-6)
    with pytest.warns(ConvergenceWarning, match="not settled"):
        NeuralSVC(kernel="linear").fit(*load_iris(return_X_y=True))


def overlapping(over=140, rows=slice(0, None, 2)):
    x, y = load_diabetes(return_X_y=True)
    return StandardScaler().fit_transform(x[:, [2, 8]])[rows], y[rows] > over


@pytest.mark.parametrize("over", [140, 250])
def test_classes_that_overlap_are_learnt_by_default(over):
    train, test = overlapping(over), overlapping(over, slice(1, None, 2))
    assert NeuralSVC().fit(*train).score(*test) >= SVC().fit(*train).score(*test) - 0.03


def test_classes_that_overlap_are_learnt_day_by_day():
    (x, y), test, living = overlapping(), overlapping(rows=slice(1, None, 2)), NeuralSVC()
    for day in np.array_split(np.arange(len(x)), 5):
        living.partial_fit(x[day], y[day], classes=[False, True])
    assert living.score(*test) >= SVC().fit(x, y).score(*test) - 0.03


@pytest.mark.parametrize("days", [1, 3])
def test_a_linear_kernel_learns_from_features_of_very_different_sizes(days):
    x, y = load_wine(return_X_y=True)
    found = NeuralSVC(kernel="linear")
    for day in range(days):
        rows = slice(2 * day, None, 2 * days)
        found.partial_fit(x[rows], y[rows], [0, 1, 2]) if day else found.fit(x[rows], y[rows])
    reference = NuSVC(kernel="linear").fit(x[::2], y[::2]).score(x[1::2], y[1::2])
    assert pickle.loads(pickle.dumps(found)).score(x[1::2], y[1::2]) >= reference


@pytest.mark.parametrize(
    ("parameters", "data", "words"),
    [
        ({"nu": 0.3, "sleep": "5min"}, overlapping(), "nu = 0.3 is too small"),
        ({"kernel": "sigmoid", "sleep": "1s"}, load_iris(return_X_y=True), "positive definite"),
        (
            {"kernel": "linear", "nu": 0.5, "sleep": "1s"},
            load_wine(return_X_y=True),
            "Scale the data",
        ),
    ],
)
def test_a_problem_that_sleep_cannot_solve_is_named(parameters, data, words):
    with pytest.warns(ConvergenceWarning, match=words):
        NeuralSVC(**parameters).fit(*data)


def test_a_small_nu_that_leaves_a_margin_gets_no_warning():
    with warnings.catch_warnings(action="error"):
        NeuralSVC(nu=0.1).fit(*gaussians(60, apart=1))


def test_one_row_a_call_ends_near_nusvc():
    (x, y), (new, truth) = gaussians(40, apart=1), gaussians(100, seed=1, apart=1)
    x[0] = 1e-3 * x[0]  # It alone would suggest a γ a million times too large.
    living = NeuralSVC()
    for row in range(len(x)):
        living.partial_fit(x[[row]], y[[row]], classes=[-1, 1])
    assert living.score(new, truth) >= NuSVC().fit(x, y).score(new, truth) - 0.03


def test_set_params_takes_effect_in_the_next_partial_fit():
    x, y = gaussians(40)
    living = NeuralSVC(kernel="linear", sleep="0s").fit(x[1:] + 3, y[1:])
    living.set_params(kernel="rbf", gamma=0.1, nu=0.7, sleep="3min").partial_fit(x[:1] + 3, y[:1])
    expected = NuSVC(gamma=0.1, nu=0.7).fit(x, y).decision_function(x)
    assert living.decision_function(x + 3) == pytest.approx(expected, abs=0.15)
    with pytest.raises(ValueError, match="wiring cannot change"):
        living.set_params(wiring="thalamus").partial_fit(x, y)


def test_a_failed_refit_leaves_the_estimator_as_it_was():
    x, y = gaussians(20)
    fitted = NeuralSVC().fit(x, y)
    before = fitted.decision_function(x)
    with pytest.raises(ValueError, match="one class"):
        fitted.fit(x[:, :2], np.ones(20))
    assert np.array_equal(fitted.decision_function(x), before)
    with pytest.raises(ValueError, match="features"):
        fitted.predict(x[:, :2])


class PlainOnly(pickle.Unpickler):
    def find_class(self, module, name):
        assert name == "NeuralSVC" or module.partition(".")[0] == "numpy"
        return super().find_class(module, name)


@pytest.mark.parametrize(("name", "score"), [("iris", 0.94), ("iris-thalamus", 128 / 150)])
def test_a_released_pickle_goes_on_and_is_stored_again_as_plain_data(name, score):
    x, y = load_iris(return_X_y=True)
    old = pickle.loads((Path(__file__).parents[2] / f"released/0.1.0/{name}.pickle").read_bytes())
    new = PlainOnly(io.BytesIO(pickle.dumps(old))).load()
    assert new.score(x, y) == pytest.approx(score)
    assert new.set_params(gamma=0.3).partial_fit(x[1::30], y[1::30]).score(x, y) > 0.85


def test_a_pickle_of_a_later_format_is_refused():
    state = NeuralSVC(sleep="0s").fit(*gaussians(4)).__getstate__()
    state["brain_"]["format"] += 1
    with pytest.raises(ValueError, match="Upgrade"):
        NeuralSVC().__setstate__(state)
