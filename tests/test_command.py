"""`neurosvm run`, `list` and `new`, as a user meets them."""

import json
import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from tests.helpers import call

ROOT = Path(__file__).parents[1]
QUICK = ["three-patterns", "--no-report"]


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs the command in an empty folder, and gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    return partial(call, capsys)


def test_a_run_leaves_the_whole_folder_and_prints_its_summary_as_json(command):
    status, out, _ = command("run", "three-patterns", "--out", "here", "--json")
    assert status == 0 and json.loads(out) == json.loads(Path("here/summary.json").read_bytes())
    wanted = {
        "scenario.toml",
        "predictions.csv",
        "weights.csv",
        "trace",
        "checkpoints",
        "report.html",
    }
    assert wanted <= {path.name for path in Path("here").iterdir()}
    assert Path("here/weights.csv").read_text() == "row,label,alpha\n0,1,0.15\n1,1,0.1\n2,-1,0.25\n"


def test_a_failed_expectation_is_status_1(command):
    status, out, _ = command("run", *QUICK, "--set", "expect=[{metric='stored', at_most=2}]")
    assert status == 1 and "FAILED: stored is 3; expected at most 2." in out


def test_a_run_is_never_overwritten_unasked(command):
    command("run", *QUICK)
    command("run", *QUICK)
    assert sorted(path.name for path in Path("runs").iterdir()) == [
        "three-patterns",
        "three-patterns-2",
    ]
    first = Path("runs/three-patterns")
    before, _ = (first / "summary.json").read_bytes(), (first / "notes.txt").write_text("mine")
    status, _, error = command("run", *QUICK, "--out", str(first))
    assert status == 2 and "--force" in error and (first / "summary.json").read_bytes() == before
    assert command("run", *QUICK, "--out", str(first), "--force", "--seed", "7")[0] == 0
    assert json.loads((first / "summary.json").read_bytes())["seed"] == 7
    assert (first / "notes.txt").read_text() == "mine"
    assert command("run", *QUICK, "--out", "runs", "--force")[0] == 2


def test_bad_input_in_any_scenario_stops_all_before_anything_is_simulated(command):
    Path("night.toml").write_text('extends = "thalamus"\n[wires.M4]\ndelay = "4"\n')
    status, _, error = command("run", "three-patterns", "night.toml")
    assert (status, error) == (
        2,
        'night.toml: wires.M4.delay: "4" has no unit. Write it as "4ms".\n',
    )
    assert not Path("runs").exists()


def test_new_writes_a_scenario_that_runs_and_never_replaces_one(command):
    assert command("new", "mine", "--from", "three-patterns")[0] == 0
    assert command("run", "mine.toml", "--no-report")[0] == 0
    assert command("new", "mine")[0] == 2


def test_list_names_scenarios_and_wirings(command):
    status, out, _ = command("list")
    assert status == 0 and {"night", "cqm", "thalamus-cqm"} <= set(out.split())


@pytest.mark.parametrize(
    ("rows", "keys", "status", "said"),
    [
        ("1,1,a\n1,1,b\n2,2,a\n2,2,b\n", [], 0, "margin has collapsed"),
        ("1e200,1,a\n-1e200,2,b\n3,1,a\n4,5,b\n", ["data.scale=none"], 2, "too large"),
        ("1e12,1,a\n-1e12,2,b\n3e12,1,a\n-4e12,5,b\n", ["data.scale=none"], 0, "100.0%"),
        (
            "1e60,1,a\n-1e60,2,b\n3,1,a\n4,5,b\n",
            ["data.scale=none", "model.kernel=linear"],
            2,
            "overflow",
        ),
        (
            "3,1,a\n0.1,0,b\n-2,1,a\n5,5,b\n1,-4,a\n0.3,2,b\n",
            ["model.kernel=sigmoid", "model.gamma=5", "model.coef0=-2"],
            0,
            "not positive definite",
        ),
        ("1,1,a\n2,1,a\n3,1,a\n4,2,b\n", ["model.nu=0.6"], 2, "Set it to 0.5 or less"),
    ],
    ids=["opposite twins", "overflowing", "huge", "huge kernel", "indefinite", "infeasible"],
)
def test_awkward_data_gives_a_result_or_names_its_trouble(command, rows, keys, status, said):
    Path("table.csv").write_text(f"u,v,label\n{rows}")
    Path("it.toml").write_text('wiring = "cqm"\ndata = {train = "table.csv", test = 0}\n')
    changes = [word for key in [*keys, "phase.sleep.for=30s"] for word in ("--set", key)]
    found, out, error = command("run", "it.toml", "--no-report", *changes)
    assert found == status and said in out + error


def test_it_runs_where_numba_can_cache_nothing(tmp_path):
    """A file in the place of each cache folder stands for a read-only install, even for root."""
    for package in "sim", "components", "scenarios":
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("__py*"))
    for marker in list(tmp_path.rglob("__init__.py")):
        (marker.parent / "__pycache__").touch()
    (tmp_path / "home").touch()
    environment = os.environ | dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(tmp_path / "home"))
    score = "sim.load('three-patterns').run().table('predictions')['score'][0]"
    code = f"import sim; print(sim.__file__, {score})"
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment)
    where, score = printed.decode().rsplit(maxsplit=1)
    assert Path(where).is_relative_to(tmp_path) and float(score) == pytest.approx(0.22)


@pytest.mark.parametrize(
    ("method", "body", "said"),
    [
        ("__init__(self)", "pass", "Set a box's state in `start`"),
        ("prepare(self)", "1 / 0", "Kernel+ failed at 0ms: ZeroDivisionError"),
        ("similarity(self, programme, ids, x)", "return ids * float('nan')", "not a finite number"),
    ],
)
def test_a_mistake_in_a_plugin_is_named(command, method, body, said):
    stock = "from components.queuing.kernel import Kernel"
    Path("mine.py").write_text(f"{stock}\nclass Mine(Kernel):\n  def {method}: {body}")
    changes = ["--set", "boxes.Kernel+.type=Mine", "--set", "phase=[{do='sleep', cycles=9}]"]
    status, _, error = command("run", *QUICK, "--plugin", "mine.py", *changes)
    assert status == 2 and said in error


@pytest.mark.parametrize("words", [["figure", "it", "ramp"], ["report", "it"]])
def test_a_file_is_replaced_only_by_force(command, words):
    command("run", *QUICK, "--out", "it")
    mine = Path("mine.svg" if "figure" in words else "mine.html")
    mine.write_text("precious")
    assert command(*words, "--out", str(mine))[0] == 2 and mine.read_text() == "precious"
    assert command(*words, "--out", str(mine), "--force")[0] == 0 and mine.stat().st_size > 100


def test_a_life_is_quizzed_on_rows_that_it_has_not_met(command):
    rows = "".join(f"{n % 5},{n % 7},CS{'+-'[n % 2]},{n % 10}\n" for n in range(20))
    Path("table.csv").write_text(f"u,v,label,trial\n{rows}")
    phase = 'phase = [{do = "live", days = 1, sleep = "1s"}]'
    Path("it.toml").write_text(f'wiring = "cqm"\ndata.train = "table.csv"\n{phase}')
    _, out, _ = command("run", "it.toml", "--no-report")
    assert "2 features: 14 to train on and 6 to test" in out and '"CS+" is positive' in out


def test_a_replaced_sweep_sets_aside_the_points_that_were_run_alone(command):
    sweep = ["sweep", *QUICK, "--seeds", "1", "--jobs", "1", "--out", "grid", "--force"]
    assert command(*sweep)[0] == command("sweep", "grid", "--point", "1", "--no-report")[0] == 0
    command(*sweep)
    assert [path.name for path in Path("grid").glob("*point-1*")] == ["earlier-point-1"]


def test_a_key_to_vary_is_shown_its_place(command):
    Path("it.toml").write_text('extends = "night"\n[sweep]\n"model.nu" = [0.3, 0.5]')
    status, _, error = command("sweep", "it.toml")
    assert status == 2 and "Put it under [sweep.vary]" in error
