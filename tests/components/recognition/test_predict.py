"""A trained run answers new rows as its own test answered the same rows."""

import io
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import sim
from tests.helpers import SVM_WIRINGS, call, gaussians, rows_of, run, scenario

NIGHT = [{"do": "imprint"}, {"do": "sleep", "cycles": 30}, {"do": "test"}]
FEATURES = ["length", "colour", "mass"]
RELEASED = Path(__file__).parents[2] / "released" / "0.1.0"


def cases(rows, seed):
    x, y = gaussians(rows, 2, seed)
    frame = pd.DataFrame({"id": np.arange(rows) + 100, "length": (x[:, 0] * 7 + 50).round(2)})
    frame["colour"] = np.resize(["red", "green", "blue"], rows)
    frame["mass"] = x[:, 1].round(3)
    frame.loc[2, "mass"] = frame.loc[3, "colour"] = None
    return frame.assign(**{"class": np.where(y > 0, "ill", "well")})


NEW = cases(6, seed=1)


@pytest.fixture(scope="module")
def trained():
    return run(scenario(NIGHT, data={"train": cases(30, seed=0), "test": NEW}))


def assert_as_tested(found, finished, rows=slice(None)):
    tested = rows_of(finished, "predictions")[rows]
    assert list(found["row"]) == list(range(len(tested)))
    assert list(found["predicted"]) == tested["predicted"].tolist()
    assert list(found["score"]) == pytest.approx(tested["score"].tolist(), rel=1e-6)


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("columns", [list(NEW), list(NEW)[:-1], FEATURES])
@pytest.mark.parametrize("rows", [slice(None), slice(0, 1), slice(2, 3), slice(3, 5)], ids=str)
def test_tables_as_people_cut_them(trained, tmp_path, header, columns, rows):
    NEW[columns][rows].to_csv(tmp_path / "new.csv", index=False, header=header)
    if not header and len(columns) == 4 and rows == slice(2, 3):  # Its empty cell may be a label.
        with pytest.raises(sim.InputError, match="not clear"):
            trained.predict(tmp_path / "new.csv")
        return
    assert_as_tested(trained.prediction(tmp_path / "new.csv").columns, trained, rows)


def test_the_command_with_columns_in_another_order(trained, tmp_path, capsys):
    NEW[["class", "mass", "colour", "length"]].to_csv(tmp_path / "new.csv", sep=";", decimal=",")
    status, out, errors = call(capsys, "predict", trained.path, tmp_path / "new.csv")
    assert (status, out.splitlines()[0]) == (0, "row,predicted,score")
    assert_as_tested(pd.read_csv(io.StringIO(out)), trained)
    assert "2 missing cells" in errors


def test_a_frame_and_a_run_that_started_from_another(trained):
    later = run({"wiring": "cqm", "memory": {"from": str(trained.path)}})
    with pytest.warns(UserWarning, match="2 missing cells"):
        assert_as_tested(later.predict(NEW[FEATURES]).to_pydict(), trained)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("length,colour\n50,red\n", 'lacks column "mass"'),
        ("50,red,0.1,ill\n51,red,0.2,well\n", "not clear which of its 4 columns"),
        ("length,colour,mass\nlong,red,1\n", 'row 2, column "length": "long" is not a number'),
        ("length,colour,mass\n", "no data rows"),
    ],
)
def test_a_table_that_does_not_fit_is_refused(trained, tmp_path, text, problem):
    (tmp_path / "new.csv").write_text(text)
    with pytest.raises(sim.InputError, match=problem):
        trained.predict(tmp_path / "new.csv")


def test_one_column_of_words(tmp_path):
    frame = pd.DataFrame({"smell": ["sweet", "sour", "foul"] * 4, "class": [1, 1, 0] * 4})
    finished = run(scenario(NIGHT, data={"train": frame, "test": frame[:3].copy()}))
    for text in "smell\nsweet\nsour\nfoul\n", "sweet\nsour\nfoul":
        (tmp_path / "new.csv").write_text(text)
        assert_as_tested(finished.predict(tmp_path / "new.csv").to_pydict(), finished)


@pytest.mark.parametrize("wiring", SVM_WIRINGS)
def test_every_wiring_with_three_classes(wiring, clouds):
    data = clouds(rows=9, tests=3) | {"scale": "standard"}
    model = {"order": "tour", "coding": "graded", "bursts": "confident"}
    finished = run({"wiring": wiring, "data": data, "phase": NIGHT, "model": model})
    found, tested = finished.predict(data["test"][0]), rows_of(finished, "predictions")
    assert found["predicted"].to_pylist() == tested["predicted"].tolist()
    assert found["score"].to_pylist() == pytest.approx(tested["score"].tolist(), abs=0.01)


def test_typed_memories_and_a_lesion():
    assert sim.load("three-patterns").run().predict([[1, 0.2]]).to_pylist() == [
        {"row": 0, "predicted": "1", "score": pytest.approx(0.22)}
    ]
    cut = run(scenario([NIGHT[0], {"do": "lesion", "box": "Integrator"}]))
    with pytest.warns(UserWarning, match="no decision on 12 of 12"):
        assert cut.predict(gaussians(12)[0])["predicted"].null_count == 12


@pytest.mark.parametrize("name", ["queuing", "bank"])
def test_a_run_of_the_first_format(name, tmp_path):
    old = sim.open_run(shutil.copytree(RELEASED / name, tmp_path / name))
    task, tested = old.plan().build.context.task, rows_of(old, "predictions")
    ids = [task.rows.index(row) for row in tested["row"]]
    found = old.predict((task.x * task.spread + task.mean)[ids])
    assert found["score"].to_pylist() == pytest.approx(tested["score"].tolist(), rel=1e-6)


def test_a_family_without_inputs_refuses(tmp_path, capsys):
    folder = shutil.copytree(RELEASED / "synfire", tmp_path / "run")
    status, _, errors = call(capsys, "predict", folder, "new.csv")
    assert status == 2
    assert "makes its own stimuli" in errors
