import numpy as np
import pytest

import sim
from components import preference as pm
from components.preference.networks.language import Language
from components.preference.networks.recurrent import Training, _gradient, train

NO_THREE_AS = Language(
    moves={str(n): {"a": str(min(n + 1, 3)), "b": "3" if n == 3 else "0"} for n in range(4)},
    start="0",
    accept=["0", "1", "2"],
)


def trained(language, seed, **training):
    random = sim.stream(seed, "network")
    return train(Training(**training), *language.examples(400, 12, random), 2, random)[0].machine()


@pytest.mark.parametrize("language", [Language(), NO_THREE_AS])
@pytest.mark.parametrize("seed", range(2))
def test_the_extracted_machine_is_the_automaton(language, seed):
    graph = trained(language, seed).extract(language.alphabet())
    assert pm.distinguish(graph, language.automaton()) is None
    assert len(pm.minimise(graph)) == 4


def test_the_network_itself_holds_far_beyond_its_training_length():
    string = sim.stream(1, "string").integers(2, size=1000)
    outputs, _ = trained(Language(), 1).run(np.eye(2)[string])
    even = (np.eye(2)[string].cumsum(axis=0) % 2 == 0).all(axis=1)
    assert np.array_equal(outputs[1:, 0] >= 0.5, even)


def test_an_untrained_network_is_told_apart():
    graph = trained(Language(), 1, updates=0).extract(Language().alphabet())
    assert pm.distinguish(graph, Language().automaton()) is not None


def test_the_gradient_matches_finite_differences():
    random = sim.stream(1, "gradient")
    weights, nudge = random.normal(size=(2, 7, 4))
    batch = *Language().examples(3, 5, random), random.normal(size=(3, 5, 3))
    up, down = (_gradient(weights + step * nudge, *batch)[0] for step in (1e-6, -1e-6))
    assert (up - down) / 2e-6 == pytest.approx((_gradient(weights, *batch)[1] * nudge).sum(), 1e-5)


def test_an_incomplete_automaton_is_refused():
    moves = {"even": {"a": "odd", "b": "even"}, "odd": {"a": "even"}}
    with pytest.raises(sim.InputError, match='"odd" has no move for "b"'):
        Language.parse({"moves": moves})
