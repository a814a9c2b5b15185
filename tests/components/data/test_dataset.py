"""The whole section: splits, run folders, settings and real tables."""

import dataclasses
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import tomli_w
from sklearn.datasets import load_svmlight_file

import sim
from components.data import Data, load

CELLS = "id,a,kind\n" + "".join(f"{n},{n * 7 % 11 / 4},{'xyyy'[n % 4]}\n" for n in range(40))
PAIR = np.random.default_rng(0).normal(size=(20, 3)), np.arange(20) % 2


def test_a_tested_scenario_holds_out_three_tenths(read):
    data = read(CELLS, tested=True)
    assert np.bincount(data.class_of[data.test]).tolist() == [9, 3]
    assert sorted([*data.train, *data.test]) == list(range(40))
    assert not np.array_equal(data.test, read(CELLS, tested=True, seed=2).test)


@pytest.mark.parametrize("test", [0, "./cells.csv"])
def test_a_score_on_the_training_rows_is_declared(read, test):
    data = read(CELLS, tested=True, test=test)
    assert data.train.tolist() == data.test.tolist() == list(range(len(data.x)))
    assert "test is on the training rows" in data.notes[-1]


@pytest.mark.parametrize(
    ("top", "features", "rows"),
    [("date,a,kind", ("date", "a"), 12), ("0,1,2", ("column 1", "column 2"), 13)],
)
def test_a_copy_that_the_first_release_stored_reads_as_it_did(tmp_path, top, features, rows):
    (tmp_path / "data").mkdir()
    body = "".join(f"{45000.5 + n % 5},{n}.5,{n % 2}\n" for n in range(12))
    (tmp_path / "data/train.csv").write_text(f"{top}\n{body}")
    stored = {"train": "data/train.csv", "test": 0.0, "label": 3}
    new = load(Data.parse(stored), tmp_path, 1, tested=False)
    assert new.features != features
    assert load(Data.parse(new.stored), tmp_path, 1, tested=False).features == new.features
    stored |= {"ignore": [], "keep": [], "scale": "standard"}
    for _ in range(2):  # the second time, as a rerun of it has stored it
        old = load(Data.parse(stored), tmp_path, 1, tested=False)
        assert (old.features, len(old.x)) == (features, rows)
        stored = old.stored


def test_a_cap_samples_the_training_rows_only(read):
    whole, capped = read(CELLS, tested=True), read(CELLS, tested=True, rows=8)
    assert np.bincount(capped.class_of[capped.train]).tolist() == [6, 2]
    assert set(capped.train) < set(whole.train)
    assert np.array_equal(capped.test, whole.test)
    assert "sample of 8" in capped.notes[-1]


@pytest.mark.parametrize(
    "settings",
    [
        {"train": "cells.csv", "rows": 10},
        {"train": "cells.csv", "test": "cells.csv", "positive": ["x"]},
        {"train": "cells.csv", "test": pd.DataFrame({"kind": ["x", "z"], "a": [1.5, None]})},
        {"train": PAIR, "test": (PAIR[0][:5], PAIR[1][:5]), "ignore": [2]},
        {"train": (pd.DataFrame(PAIR[0]), PAIR[1])},
        {"train": "builtin:moons"},
    ],
)
def test_a_run_folder_loads_the_same(tmp_path, settings):
    (tmp_path / "cells.csv").write_text(CELLS)
    first = load(Data.parse(settings), tmp_path, 3, tested=True)
    folder = tmp_path / "run"
    (folder / "data").mkdir(parents=True)
    for name, kept in first.files.items():
        (folder / name).write_bytes(kept.read_bytes() if isinstance(kept, Path) else kept)
    stored = tomllib.loads(tomli_w.dumps(first.stored))
    second = load(Data.parse(stored), folder, 3, tested=True)
    for field in dataclasses.fields(first):
        if field.name not in ("files", "columns"):
            np.testing.assert_equal(getattr(second, field.name), getattr(first, field.name))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"train": "cell.csv"}, 'data.train: cell.csv: there is no such file.*"cells.csv"'),
        ({"train": "iris"}, 'Did you mean "builtin:iris"'),
        ({"train": "builtin:irs"}, 'Did you mean "iris"'),
        ({"train": "."}, "not a file"),
        ({"train": 3}, "data.train: this should be one path"),
        ({"train": "cells.csv", "test": 30}, "data.test: 30 will not do"),
        ({"train": "cells.csv", "test": "30%"}, "without quotes"),
        ({"train": "cells.csv", "positive": {}}, "data.positive: .*a label or a list"),
        ({"train": "cells.csv", "label": 1.5}, "data.label: .*name"),
        ({"train": "builtin:iris", "rows": 2}, "data.rows: .*all 3 labels"),
    ],
)
def test_bad_settings_get_a_message(tmp_path, loaded, settings, message):
    (tmp_path / "cells.csv").write_text(CELLS)
    with pytest.raises(sim.InputError, match=message):
        loaded(**settings)


@pytest.mark.parametrize(
    ("name", "settings", "shape", "positives"),
    [
        ("sonar.csv", {"positive": "M"}, (208, 60), 111),
        ("wisc_bc_data.csv", {}, (569, 30), 212),
        ("biopsy.csv", {}, (699, 9), 241),
        ("synth.tr.csv", {}, (250, 2), 125),
        ("winequality-red.csv", {"positive": [7, 8]}, (1599, 11), 217),
        ("agaricus-lepiota.data", {"label": 1, "positive": "e"}, (8124, 116), 4208),
        ("hc_data.csv", {"positive": 1}, (187, 24), 3),
    ],
)
def test_real_tables(shared, loaded, name, settings, shape, positives):
    data = loaded(shared / "tables" / name, **settings)
    assert (data.x.shape, np.sum(data.class_of == 0)) == (shape, positives)


def test_the_mushrooms_label_must_be_named(shared, loaded):
    with pytest.raises(sim.InputError, match="as in label = 1"):
        loaded(shared / "tables/agaricus-lepiota.data")


@pytest.mark.parametrize(
    "name", ["tables/heart_scale", "tables/svmlight_classification.txt", "gas/batch4.dat"]
)
def test_real_libsvm_files(shared, loaded, name):
    x, y = load_svmlight_file(shared / name, zero_based=False)
    data = loaded(shared / name)
    assert np.array_equal(data.x, x.toarray())
    assert list(map(float, data.labels)) == y.tolist()
