import json

import numpy as np
import pytest

import sim
from sim.engine.plain import Encoder, decode


def copied(value):
    encoder = Encoder()
    return decode(json.loads(json.dumps(encoder.encode(value))), encoder.arrays.__getitem__)


def test_state_comes_back_from_json_as_it_was():
    state = {(0, 1): [1, 0.1, None, "text", (True, 2**70)], "dict": {"array": 3}}
    assert copied(state) == state


def test_equal_arrays_do_not_become_one():
    first, second = copied([np.zeros(3), np.zeros(3)])
    first += 1
    assert second.tolist() == [0, 0, 0]


def test_a_train_comes_back_with_its_tag():
    train = copied(sim.Train(np.array([2, 5]), np.array([1, 0]), np.array([0.5, 1]), ("a", 1)))
    assert (train.first, train.last, train.tag, train.values.tolist()) == (2, 5, ("a", 1), [0.5, 1])


def test_what_is_not_plain_data_is_refused():
    with pytest.raises(sim.NeurosvmError, match="function is not plain data"):
        copied({"hook": lambda: None})


def test_a_stored_state_cannot_name_any_class_it_likes():
    with pytest.raises(sim.NeurosvmError, match=r"subprocess\.Popen"):
        decode({"class": ["subprocess.Popen", {"args": "true"}]}, {}.__getitem__)
