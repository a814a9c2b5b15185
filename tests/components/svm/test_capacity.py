from hypothesis import given
from hypothesis import strategies as st

from components.svm.capacity import default_nu, feasible_nu

COUNTS = st.tuples(st.integers(1, 500), st.integers(1, 500))


@given(st.floats(0.01, 1), COUNTS, st.integers(0, 2000), st.booleans())
def test_the_stored_patterns_can_carry_a_feasible_nu(asked, counts, met, biased):
    nu, m = feasible_nu(asked, counts, met, biased)
    assert 0 < nu <= asked
    assert m == max(met, sum(counts))
    assert nu <= (2 * min(counts) if biased else sum(counts)) / m + 1e-12


def test_a_memory_of_one_class_carries_nothing():
    assert feasible_nu(0.5, (4, 0), 9, biased=False) == (0, 9)


def test_the_default_is_lowered_only_for_uneven_classes():
    assert [default_nu(largest) for largest in (1, 0.51, 0.2)] == [0.5, 0.5, 0.18]
