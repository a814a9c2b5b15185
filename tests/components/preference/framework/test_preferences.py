import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import sim
from components import preference as pm

preferences = arrays(float, array_shapes(max_dims=2), elements=st.floats(0, 1))


def test_a_half_rounds_up():
    assert pm.next_corner([[0.49, 0.5], [0, 1]]).tolist() == [[0, 1], [0, 1]]


@pytest.mark.parametrize(
    ("point", "value"),
    [([0, 1], 1), ([0.5, 0.5], 0), ([0.25, 0.75], 0.5), ([0.5, 1], 1 - 0.5**0.5)],
)
def test_the_surface_of_figure_3(point, value):
    assert pm.preference_value(point) == pytest.approx(value)


@given(preferences)
def test_the_value_is_that_of_definition_3(a):
    distance = np.linalg.norm(np.minimum(a, 1 - a))
    assert pm.preference_value(a) == pytest.approx(1 - distance / (np.sqrt(a.size) / 2), abs=1e-12)
    assert 0 <= pm.preference_value(a) <= 1


@given(preferences)
def test_closeness_stays_in_range_against_the_farthest_corner(a):
    assert 0 <= pm.closeness(a, 1 - pm.next_corner(a)) <= 0.5 <= pm.closeness(a, pm.next_corner(a))


def test_a_class_is_an_arc_about_one_corner():
    arc = pm.preference_class([0.3, 1.0])
    assert all([0.3 * np.cos(t), 1 - 0.3 * np.sin(t)] in arc for t in np.linspace(0, 1.5, 20))
    assert [0.7, 1.0] not in arc
    assert [0.31, 1.0] not in arc
    assert [0.31, 1.0] in pm.preference_class([0.3, 1.0], tolerance=0.05)


def test_a_half_in_a_reference_is_not_examined():
    assert pm.matches([0.9, 0.1, 0.2], [1, 0.5, 0])
    assert pm.matches([0.9, 0.8, 0.2], [1, 0.5, 0])
    assert not pm.matches([0.9, 0.8, 0.5], [1, 0.5, 0])


@pytest.mark.parametrize("bad", [[], [1.1], [np.nan], [[0], [0, 1]], ["x"], 0.5, [[[0]]]])
def test_what_is_no_preference_is_refused(bad):
    with pytest.raises(sim.InputError):
        pm.next_corner(bad)


def test_shapes_must_agree():
    with pytest.raises(sim.InputError, match="one length"):
        pm.c_preference([0, 1], [1])
    with pytest.raises(sim.InputError, match="differ"):
        pm.matches([0, 1], [1])
