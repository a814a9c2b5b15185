from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sim
from sim.sweeps.grid import Grid
from sim.wiring.document import Document, Origin


def grid(table=None, fixed=None, vary=None, cases=None, seeds=None):
    document = Document.of({"sweep": table or {}}, Origin("study.toml", Path()))
    return Grid.of(document, fixed or {}, vary or {}, cases, seeds)


def combinations(found):
    return [{k: c.value for k, c in found.changes(choice).items()} for choice in found.choices()]


@given(st.lists(st.lists(st.integers(0, 9), min_size=1, max_size=4, unique=True), max_size=3))
def test_every_combination_comes_once(axes):
    found = grid(vary={f"k{place}": values for place, values in enumerate(axes)}, seeds=2)
    assert [tuple(keys.values()) for keys in combinations(found)] == list(product(*axes))
    assert found.size == 2 * len(combinations(found))


def test_the_caller_goes_before_the_file():
    table = {"seeds": 5, "vary": {"a": [1, 2], "b": [1, 2], "c": [1, 2]}}
    found = grid(table, fixed={"a": 7}, vary={"b": np.array([3])}, seeds=range(2, 4))
    assert combinations(found) == [{"a": 7, "b": 3, "c": 1}, {"a": 7, "b": 3, "c": 2}]
    assert found.seeds == [2, 3]


def test_a_case_sets_its_keys_together_and_over_the_fixed_ones():
    found = grid({"cases": {"treated": {"m": {"a": 1, "b": 2}}, "control": {}}}, {"m.a": 0})
    assert combinations(found) == [{"m.a": 1, "m.b": 2}, {"m.a": 0}]


def test_a_varied_seed_is_a_list_of_seeds():
    found = grid(vary={"seed": [3, 8]})
    assert (found.axes, found.seeds) == ({}, [3, 8])


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"table": {"seed": 3}}, 'study.toml: sweep.seed: unknown key. Did you mean "seeds"'),
        ({"table": {"vary": {"a": 1}}}, "a: it needs a list"),
        ({"vary": {"a": []}}, "needs a list"),
        ({"vary": {"a": [0.5, 0.50]}}, "comes twice"),
        ({"vary": {"a": [1]}, "fixed": {"a": 2}}, "both set and varied"),
        ({"vary": {"a": [1]}, "cases": {"x": {"a": 2}}}, "a case cannot set"),
        ({"seeds": 0}, "1 or more"),
        ({"seeds": [1, 1]}, "comes twice"),
        ({"seeds": 10**15}, "the limit is 10,000"),
        ({"vary": {"a": range(10**12)}}, "limit of 10,000"),
        ({"vary": dict.fromkeys("abcdefghij", range(10))}, "10,000,000,000 points"),
    ],
)
def test_a_grid_that_makes_no_sense_is_refused(asked, message):
    with pytest.raises(sim.InputError, match=message):
        grid(**asked)
