"""The shared mathematics, against scikit-learn and closed forms."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.pairwise import pairwise_kernels

from components.svm.bias import Dreams
from components.svm.endurance import queue
from components.svm.kernels import KernelRows, KernelSettings
from components.svm.patterns import Patterns
from components.svm.rules import Repaired
from components.svm.weights import CREDIT, Weights
from tests.helpers import gaussians


@pytest.mark.parametrize("kind", ["linear", "poly", "rbf", "sigmoid"])
def test_kernels_are_scikit_learns(kind):
    x, _ = gaussians(9)
    parameters = {"gamma": 0.3, "degree": 4, "coef0": 0.7}
    kernel = KernelSettings.parse({"kernel": kind, **parameters})
    expected = pairwise_kernels(x, metric=kind, filter_params=True, **parameters)
    patterns, rows = Patterns.of(range(0, 18, 2), x, [0] * 9), KernelRows(kernel)
    simulated = [rows.values(patterns, patterns.ids, each) for each in x]
    np.testing.assert_allclose(simulated, expected, rtol=1e-12)
    np.testing.assert_allclose(kernel.gram(x, x), expected, rtol=1e-12)


@pytest.mark.parametrize(
    ("kind", "coef0", "expected"),
    [("sigmoid", 0.0, True), ("poly", -3.0, True), ("poly", 0.0, False), ("rbf", 0.0, False)],
)
def test_a_kernel_that_is_not_positive_definite_is_known(kind, coef0, expected):
    kernel = KernelSettings(kernel=kind, gamma=0.25, coef0=coef0, degree=2)
    assert kernel.is_indefinite(gaussians(50)[0] + 2) == expected


def test_the_kernel_cache_is_bounded_and_changes_no_bit():
    x, _ = gaussians(3000)
    kernel, patterns = KernelSettings.parse({"gamma": 0.5}), Patterns.of(range(5), x[:5], [0] * 5)
    rows = KernelRows(kernel)
    first = [rows.values(patterns, patterns.ids, each) for each in x]
    assert len(rows._rows) < 2500
    assert np.array_equal(first, [rows.values(patterns, patterns.ids, each) for each in x])


weights = st.lists(st.sampled_from([0, 0, 1e-12, 0.01]) | st.floats(0, 0.01), min_size=1)


def test_a_pattern_that_is_not_stored_has_no_kernel_value():
    patterns = Patterns.of([1, 3], np.eye(2), [0, 0])
    for stranger in -1, 2, 99:
        with pytest.raises(IndexError, match="does not store"):
            KernelRows(KernelSettings.parse({"gamma": 1})).values(
                patterns, np.array([1, stranger]), np.ones(2)
            )


@given(weights, st.sampled_from([1, 100]), st.integers(1, 10**10), st.booleans())
def test_a_queue_shows_the_strongest_first_for_times_that_fill_the_cycle(
    alpha, copies, length, probed
):
    alpha = np.tile([*alpha, 0.005], copies)
    train = queue(alpha, np.arange(len(alpha)), length, None, probed)
    times = np.diff(train.times, append=length)
    shown = train.keys[times > 0]
    assert train.times[0] == 0 and times.min() >= (0 if probed else 1)
    assert np.abs(times - length * alpha[train.keys] / alpha.sum()).max() < 1.001
    assert np.diff(alpha[shown]).max(initial=0) < 1e-12
    assert (np.diff(shown)[np.diff(alpha[shown]) == 0] > 0).all()
    assert not probed or sorted(train.keys) == list(range(len(alpha)))


@given(st.integers(1, 60), st.floats(0.01, 1), st.floats(1e-6, 1e3), st.integers(0, 99))
def test_any_feedback_leaves_the_bounds_and_the_sum(count, filled, rate, seed):
    rule = Repaired(unbounded=seed % 2 == 0, averaging=seed % 4 < 2)
    random, m = np.random.default_rng(seed), 2 * count
    held = Weights(np.zeros((6, count)))
    rule.begin(held, filled, filled / 2, m)
    for _ in range(5):
        held.table[CREDIT] = random.normal(size=count)
        rule.learn(held, rate)
        assert held.alpha.min() >= 0 and held.alpha.max() <= 1 / m
        assert held.alpha.sum() == pytest.approx(filled / 2, rel=1e-9)


@pytest.mark.parametrize("rule", ["checked", "edges", "clusters", "mean"])
def test_regular_support_vectors_give_the_bias_by_any_rule(rule):
    dreams = Dreams()
    for _ in range(700):
        dreams.add(0.5, 1)
        dreams.add(0.1, -1)
    assert dreams.bias_and_margin(rule) == pytest.approx((-0.3, 0.2))


def test_outliers_mislead_the_mean_but_not_edges_or_clusters():
    dreams = Dreams()
    for outlier in np.linspace(-0.5, 0.4, 200):
        for h, valence in (0.5, 1), (outlier, 1), (0.1, -1), (0.1, -1):
            dreams.add(h, valence)
    found = {rule: dreams.bias_and_margin(rule)[0] for rule in ("edges", "clusters", "mean")}
    assert found == pytest.approx({"edges": -0.3, "clusters": -0.3, "mean": -0.1625})


def dreamt(positive, negative, rounds=3):
    """Valences alternate, and the patterns of each take turns."""
    dreams = Dreams()
    for turn in range(rounds * max(len(positive), len(negative))):
        for valence, values in (1, positive), (-1, negative):
            place = turn % len(values)
            dreams.add(values[place], valence, 2 * place + (valence > 0))
    return dreams


def test_the_checked_rule_finds_the_edge_among_many_outliers():
    inside = np.linspace(0.1, 0.5, 95)
    dreams = dreamt([*inside, *[0.5] * 5], [0.1] * 100)
    assert dreams.bias_and_margin("checked")[1] == pytest.approx(0.2)
    assert dreams.bias_and_margin("edges")[1] < 0.195


@pytest.mark.parametrize("rare", [20, 2000])
def test_without_a_margin_the_checked_rule_answers_the_common_class(rare):
    random = np.random.default_rng(0)
    common = random.normal(size=3 * rare)
    dreams = dreamt(random.normal(size=rare), common)
    assert np.mean(common + dreams.bias_and_margin("checked")[0] < 0) > 0.9
    assert np.mean(common + dreams.bias_and_margin("edges")[0] < 0) < 0.7


def test_a_short_night_s_bias_owes_nothing_to_its_first_half():
    dreams = Dreams()
    for number in range(600):
        valence = 1 - number % 2 * 2
        dreams.add(5.0 * (valence > 0) if number < 300 else 0.25 + valence, valence, number % 40)
    assert dreams.bias_and_margin("checked") == (-0.25, 1)
