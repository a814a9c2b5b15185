from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sim
from components import preference as pm
from components.preference.networks.language import Language

PARITY = pm.PreferenceMachine([0.1], lambda given, state: 0.1 + 0.8 * (given != (state > 0.5)))
ALPHABET = {"a": [1], "b": [0]}

states = st.sampled_from("012")
languages = st.builds(
    Language,
    moves=st.fixed_dictionaries(
        dict.fromkeys("012", st.fixed_dictionaries({"a": states, "b": states}))
    ),
    start=states,
    accept=st.lists(states),
)


def accepts(language, string):
    state = language.start
    for symbol in string:
        state = language.moves[state][symbol]
    return state in language.accept


def test_a_run_begins_with_the_start():
    outputs, _ = PARITY.run([[1], [0], [1]])
    assert outputs.ravel() == pytest.approx([0.1, 0.9, 0.9, 0.1])


def test_extraction_names_states_by_their_corners():
    graph = PARITY.extract(ALPHABET)
    assert set(graph.edges) == {("0", "1", "a"), ("0", "0", "b"), ("1", "0", "a"), ("1", "1", "b")}
    assert graph.nodes["1"] == {"output": "1", "value": pytest.approx(0.8)}
    with pytest.raises(sim.InputError, match="limit"):
        PARITY.extract(ALPHABET, limit=1)


@given(languages, languages)
def test_distinguishing_agrees_with_trying_every_string(one, other):
    strings = [string for length in range(7) for string in product("ab", repeat=length)]
    differing = [string for string in strings if accepts(one, string) != accepts(other, string)]
    assert pm.distinguish(one.automaton(), other.automaton()) == next(iter(differing), None)


@given(languages)
def test_the_minimal_machine_has_a_state_for_each_residual_language(language):
    strings = [string for length in range(4) for string in product("ab", repeat=length)]
    residuals = {tuple(accepts(language, head + tail) for tail in strings) for head in strings}
    smallest = pm.minimise(language.automaton())
    assert len(smallest) == len(residuals)
    assert pm.distinguish(smallest, language.automaton()) is None
