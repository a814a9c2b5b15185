import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from components.svm.store import Store

PAIRINGS = [(0, 1), (0, 2)]


def holding(*alphas):
    """A store whose pairings have slept to these weights."""
    store = Store.empty(PAIRINGS)
    for pattern in range(len(alphas[0])):
        store.add(pattern, np.array([pattern]), 0)
    store.file()
    for weights, alpha in zip(store.weights.values(), alphas, strict=True):
        weights.assign(np.array(alpha, float), 0.5, 4)
        weights.steps, weights.stale = 1, False
    return store


@given(st.lists(st.lists(st.integers(0, 30), min_size=1), min_size=1, max_size=5))
def test_patterns_are_stored_once_and_keep_their_weights(batches):
    store, expected = Store.empty(PAIRINGS), {}
    for batch in batches:
        for pattern in batch:
            store.add(pattern, np.array([pattern]), 0)
            expected.setdefault(pattern, 0)
        store.file()
        ids, alpha = store.patterns.ids.tolist(), store.weights[0, 1].alpha
        assert ids == sorted(expected) == store.patterns.x[:, 0].tolist()
        assert dict(zip(ids, alpha, strict=True)) == expected
        alpha += 1
        expected = {pattern: weight + 1 for pattern, weight in expected.items()}


def test_a_pattern_that_any_pairing_needs_is_kept():
    store = holding([0, 0.25, 0], [0, 0, 0.25])
    assert store.forget([(0, 1)]).tolist() == [0]
    assert store.weights[0, 2].alpha.tolist() == [0, 0.25]


def test_nothing_is_forgotten_before_it_has_been_slept_on():
    store = holding([0, 0.25], [0, 0.25])
    assert not len(store.forget([(1, 2)]))
    store.add(7, np.array([7]), 0)
    assert not len(store.forget(PAIRINGS))
