import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sim
from sim.sweeps.settings import dotted, parse_vary


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("k=0.2,0.5", [0.2, 0.5]),
        (" k = 1, 2, ", [1, 2]),
        ("k=[1, 2]", [1, 2]),
        ("k=4ms,1h30min", ["4ms", "1h30min"]),
        ("k=true,false", [True, False]),
        ("k=[1,0],[0,1]", [[1, 0], [0, 1]]),
        ('k="a,b.csv",c.csv', ["a,b.csv", "c.csv"]),
    ],
)
def test_values_are_read_as_people_type_them(text, values):
    assert parse_vary([text]) == {"k": values}


@given(st.lists(st.integers(-99, 99) | st.text("ab,[] ", min_size=1), min_size=1))
def test_any_list_of_values_is_read_back(values):
    assert parse_vary(["k=" + ",".join(map(json.dumps, values))]) == {"k": values}


@pytest.mark.parametrize("texts", [["k"], ["k="], ["=1"], ["k=,"], ["k=1", "k=2"]])
def test_a_malformed_option_is_refused(texts):
    with pytest.raises(sim.InputError, match="--vary"):
        parse_vary(texts)


def test_quoted_and_nested_keys_are_the_same():
    nested = {"model": {"nu": [1]}, "boxes": {"CQM+": {"holds": [0]}}}
    quoted = {"model.nu": [1], 'boxes."CQM+".holds': [0]}
    assert list(dotted(nested)) == list(dotted(quoted))
    assert list(dict(dotted(nested))) == ["model.nu", "boxes.CQM+.holds"]
