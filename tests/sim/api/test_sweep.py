import csv
import json

import numpy as np
import pyarrow.parquet as pq
import pytest

import sim
from tests import helpers
from tests.sweeps import column, write_study

SWEEP = """
[[expect]]
phase = "morning"
metric = "decisions"
at_least = 1

[sweep]
seeds = 2
vary = { wiring = ["cqm", "thalamus"], phase.night.for = ["500ms", "2s"] }

[sweep.cases]
intact = { model.nu = 0.4 }
"=cut" = { "wires.scene.loss" = 1.0 }
"""


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return write_study(tmp_path_factory.mktemp("study"), SWEEP)


@pytest.fixture(scope="module")
def done(study):
    return sim.sweep(study, out=study.parent / "out", jobs=2, report=False)


def test_each_point_is_the_run_that_its_row_describes(study, done):
    rows = done.table().to_pylist()
    assert [row["point"] for row in rows] == list(range(1, 17))
    for row in rows[1:8:2]:
        keys = {"model.nu": 0.4, "phase.night.for": row["phase.night.for"]}
        alone = sim.load(study, wiring=row["wiring"], seed=row["seed"], set=keys).run().summary
        assert row["fingerprint"] == alone["fingerprint"]
        assert row["accuracy"] == alone["accuracy"]
        assert row["night.objective_gap"] == alone["phases"]["night"]["objective_gap"]
        assert row["phase.night.for_seconds"] == pytest.approx(row["night.simulated_seconds"])


def test_expectations_are_judged_at_each_point(done):
    assert column(done, "expect.morning.decisions") == [True] * 8 + [False] * 8
    assert column(done, "passed") == column(done, "expect.morning.decisions")
    assert not done.passed


def test_the_folder_has_one_table_in_two_formats_and_little_else(done):
    assert pq.read_table(done.path / "sweep.parquet") == done.table()
    with (done.path / "sweep.csv").open(encoding="utf-8") as text:
        rows = list(csv.DictReader(text))
    assert [float(row["accuracy"]) for row in rows] == column(done, "accuracy")
    assert rows[-1]["case"] == "'=cut"
    assert json.loads((done.path / "summary.json").read_bytes())["done"] == 16
    files = [file for file in done.path.rglob("*") if file.is_file()]
    assert len(files) <= 7
    assert sum(file.stat().st_size for file in files) < 16 * 12_000


def test_a_mean_is_over_the_seeds_of_one_combination(done):
    where = {"case": "intact", "wiring": "cqm", "phase.night.for": "2s"}
    found = done.mean("night.objective_gap", where)
    assert found.mean == pytest.approx(np.mean(column(done, "night.objective_gap")[2:4]))
    assert found.n == 2
    with pytest.raises(sim.InputError, match="4 combinations"):
        done.mean("accuracy", {"case": "intact"})
    with pytest.raises(sim.InputError, match='Did you mean "accuracy"'):
        done.mean("acuracy", where)


def test_a_point_reruns_alone_with_every_event_to_the_same_fingerprint(done):
    run = sim.open_sweep(done.path).point(8, set={"trace.from": "0s"}).run()
    assert run.summary["fingerprint"] == column(done, "fingerprint")[7]
    assert helpers.events(run)["time"].max() > 0.9 * run.summary["simulated_seconds"] * sim.SECOND
    with pytest.raises(sim.InputError, match="from 1 to 16"):
        done.point(17)


def test_arrays_graphs_and_numpy_values_can_be_swept():
    table = helpers.scenario([{"do": "imprint"}, {"do": "test"}])
    slow = sim.load_wiring("cqm")
    slow.wire("cf")["delay"] = "11ms"
    vary = {"wiring": ["cqm", slow], "model.gamma": np.array([0.5])}
    done = sim.sweep(table, vary=vary, jobs=1)
    assert column(done, "wiring") == ["cqm", "cqm #2"]
    assert np.diff(column(done, "latency")) == pytest.approx(0.010)
    path = done.path
    del done
    assert not path.exists()


def test_keys_move_together_on_one_axis(tmp_path):
    study, delays = write_study(tmp_path), ["wires.ch.delay", "wires.cf.delay", "model.nu"]
    vary = {"wires.ch.delay": ["2ms", "7ms"], "model.nu": [0.3, 0.4]}
    done = sim.sweep(study, vary=vary, together=[delays], jobs=1)
    assert column(done, "wires.cf.delay_seconds") == [0.002, 0.007]
    assert column(done, "nu") == column(done, "model.nu") == [0.3, 0.4]
    assert np.diff(column(done, "latency")) == pytest.approx(0.010)
    assert "wires.ch.delay (ms), with wires.cf.delay, model.nu" in done.figure("latency").to_svg()
    with pytest.raises(sim.InputError, match="as many of each"):
        sim.sweep(study, vary=vary | {"model.nu": [0.3]}, together=[delays])


def test_held_offsets_are_those_of_the_scenario_as_written(tmp_path):
    study = write_study(tmp_path)
    asked = {"wiring": "thalamus", "vary": {"wires.M4.delay": ["14ms", "2ms"]}, "jobs": 1}
    derived, held = (sim.sweep(study, keep_offsets=keep, **asked) for keep in (False, True))
    assert column(derived, "miscredited") == [0, 0]
    assert column(held, "miscredited")[0] > 0.3
    assert column(held, "fingerprint")[1] == column(derived, "fingerprint")[1]
    own = {"model.eligibility": ["0ms", "14ms"]}
    varied = sim.sweep(study, keep_offsets=True, **asked | {"vary": own})
    assert column(varied, "miscredited")[0] > column(varied, "miscredited")[1] == 0
