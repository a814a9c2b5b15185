"""The judge, against Clarabel on problems that are written so as to be well scaled."""

from dataclasses import replace

import clarabel
import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import NuSVC

from components.svm import exact
from components.svm.exact import Problem
from components.svm.kernels import KernelSettings
from tests.helpers import gaussians

X, Y = gaussians(40)
X, Y = X * [1, -1, 1, -1], Y.astype(float)  # An offset then leaves a margin without a bias too.
LINEAR, RBF = KernelSettings(kernel="linear", gamma=1.0), KernelSettings(gamma=0.25)


def interior_point(features, biased, m=40, nu=0.4):
    """The least |w|² with w = Σ α y φ, and b. It never forms the kernel matrix."""
    count, size = features.shape
    sums = np.array([np.ones(count), Y][: 1 + biased])
    rows = [[sums, None], [features.T * Y, -np.eye(size)], [np.eye(count), None]]
    options = clarabel.DefaultSettings()
    options.verbose, options.tol_gap_abs = False, 1e-12
    found = clarabel.DefaultSolver(
        sparse.diags([0.0] * count + [1.0] * size, format="csc"),
        np.zeros(count + size),
        sparse.bmat([*rows, [-sparse.eye(count), None]], format="csc"),
        np.array([nu, 0][: len(sums)] + [0] * size + [1 / m] * count + [0] * count),
        [clarabel.ZeroConeT(len(sums) + size), clarabel.NonnegativeConeT(2 * count)],
        options,
    ).solve()
    return 2 * found.obj_val, found.z[1] if biased else 0


@pytest.mark.parametrize("biased", [True, False])
@pytest.mark.parametrize("m", [40, 55])
def test_the_exact_solution_is_that_of_an_interior_point_solver(biased, m):
    objective, bias = interior_point(np.linalg.cholesky(rbf_kernel(X, gamma=0.25)), biased, m)
    solution = Problem(X, Y, 0.4, m, RBF, biased).solve()
    assert solution.objective == pytest.approx(objective, rel=1e-4)
    assert solution.bias == pytest.approx(bias, abs=1e-5)


@pytest.mark.parametrize("biased", [True, False])
@pytest.mark.parametrize("unit", [1e-9, 1e-5, 1e6])
@pytest.mark.parametrize("offset", [0, 1000])
def test_units_and_offsets_do_not_mislead_it(biased, unit, offset):
    objective, bias = interior_point(X + offset, biased, nu=0.6)
    solution = Problem((X + offset) * unit, Y, 0.6, 40, LINEAR, biased).solve()
    assert solution.objective / unit**2 == pytest.approx(objective, rel=1e-3)
    assert solution.bias / unit**2 == pytest.approx(bias, rel=1e-3)


def test_features_of_very_different_sizes_do_not_mislead_it():
    x = X * np.logspace(0, 4, X.shape[1])
    solution = Problem(x, Y, 0.6, 40, LINEAR, biased=True).solve()
    assert solution.objective == pytest.approx(interior_point(x, True, nu=0.6)[0], rel=1e-3)


def test_a_very_wide_rbf_kernel_is_the_linear_one():
    wide = Problem(X, Y, 0.6, 40, KernelSettings(gamma=1e-9), biased=True).solve()
    assert wide.objective / 2e-9 == pytest.approx(interior_point(X, True, nu=0.6)[0], rel=1e-3)


@pytest.mark.parametrize(("kernel", "x"), [(RBF, X), (LINEAR, (X + 1000) * 1e-5)])
def test_too_many_patterns_for_a_kernel_matrix_give_the_same(monkeypatch, kernel, x):
    problem = Problem(x, Y, 0.6, 40, kernel, biased=True)
    expected = problem.solve().f(x)
    monkeypatch.setattr(exact, "_MOST_CENTRED", 10)
    assert problem.solve().f(x) == pytest.approx(expected, abs=1e-3 * np.abs(expected).max())


@pytest.mark.parametrize("nu", [0.5, 0.53, 0.9])
def test_the_bias_is_libsvms_also_if_no_pattern_lies_on_the_margin(nu):
    f = Problem(X, Y, nu, 40, RBF, biased=True).solve().f(X)
    expected = NuSVC(nu=nu, gamma=0.25, tol=1e-7).fit(X, Y).decision_function(X)
    assert f / f.std() == pytest.approx(expected / expected.std(), abs=1e-3)


def test_there_is_no_solution_without_a_margin():
    noise = Problem(np.random.default_rng(0).normal(size=(40, 2)), Y, 0.3, 40, LINEAR, biased=True)
    assert noise.solve() is None
    assert replace(noise, nu=1.0).solve() is not None
