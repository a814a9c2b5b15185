"""The bundled and generated sets."""

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.svm import SVC


def score(data, kernel):
    model = SVC(kernel=kernel).fit(data.x[data.train], data.class_of[data.train])
    return model.score(data.x[data.test], data.class_of[data.test])


def test_a_real_set_has_its_class_names(loaded):
    data = loaded("builtin:breast_cancer")
    assert np.array_equal(data.x, load_breast_cancer().data)
    assert (data.classes, np.sum(data.class_of == 0)) == (("malignant", "benign"), 212)
    assert not data.files


@pytest.mark.parametrize(("name", "classes"), [("digits", 10), ("iris", 3), ("wine", 3)])
def test_many_classes_need_no_settings(loaded, name, classes):
    assert len(loaded(f"builtin:{name}").classes) == classes


@pytest.mark.parametrize("name", ["blobs", "circles", "moons", "scents", "xor"])
def test_generated_sets_are_seeded_learnable_and_declared(loaded, name):
    data = loaded(f"builtin:{name}", scale="standard", tested=True)
    assert np.array_equal(data.x, loaded(f"builtin:{name}", scale="standard", tested=True).x)
    assert not np.array_equal(loaded(f"builtin:{name}").x, loaded(f"builtin:{name}", seed=2).x)
    assert score(data, "rbf") > 0.9
    assert "synthetic" in data.notes[0]


def test_food_is_positive_unless_told_otherwise(loaded):
    assert loaded("builtin:scents").classes == ("food", "poison")
    assert loaded("builtin:scents", positive="poison").classes == ("poison", "food")


@pytest.mark.parametrize("seed", range(5))
def test_no_plane_parts_food_from_poison(loaded, seed):
    data = loaded("builtin:scents", scale="standard", seed=seed, tested=True)
    assert score(data, "linear") < 0.85 < 0.95 < score(data, "rbf")
