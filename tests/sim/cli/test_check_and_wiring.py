import json
import subprocess
import sys
from pathlib import Path

import pytest

import sim
from tests.helpers import call


@pytest.fixture
def neurosvm(tmp_path, monkeypatch, capsys):
    """Runs a command line, and gives its exit status with what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        status, out, err = call(capsys, *line.split())
        return status, out + err

    return run


def test_findings_are_warnings_and_bad_input_is_status_2(neurosvm):
    status, text = neurosvm("check three-patterns --set wires.x+.delay=3ms")
    assert status == 0
    assert "Critical path: restart → tick-Integrator → ch → cf" in text
    assert "Warning: skew at Kernel+ is -2ms" in text
    status, text = neurosvm("check --wiring thalamus --set wires.M4.delay=4")
    assert (status, text) == (2, '--set: wires.M4.delay: "4" has no unit. Write it as "4ms".\n')


@pytest.mark.parametrize("what", ["olfactory", "--wiring olfactory", "own.toml", "own.graphml"])
def test_a_wiring_alone_is_checked(neurosvm, what):
    Path("own.toml").write_text('extends = "olfactory"')
    neurosvm("wiring export own.toml --out own.graphml")
    found = json.loads(neurosvm(f"check {what} --json")[1])
    assert (found["latency"], found["phases"]) == (0.117, {})


def test_show_lists_by_region_and_draws(neurosvm):
    text = neurosvm("wiring show thalamus")[1]
    assert text.index("TRN\n") < text.index("M4") < text.index("cortex\n")
    for suffix, start in ("svg", b"<svg"), ("png", b"\x89PNG"), ("pdf", b"%PDF"):
        assert neurosvm(f"wiring show cqm --out w.{suffix}")[0] == 0
        assert Path(f"w.{suffix}").read_bytes().startswith(start)
    assert neurosvm("wiring show cqm --out w.jpg")[0] == 2


def test_diff_lists_changes_and_the_offsets_that_follow(neurosvm):
    Path("own.toml").write_text('extends = "thalamus"\nwires.M4.delay = "5ms"')
    assert json.loads(neurosvm("wiring diff thalamus own.toml --json")[1]) == [
        {"key": "boxes.OM.eligibility", "first": "14ms", "second": "17ms"},
        {"key": "wires.M4.delay", "first": "2ms", "second": "5ms"},
    ]
    assert "boxes.Kernel+.kernel  rbf  linear" in neurosvm("wiring diff cqm three-patterns")[1]


def test_export_overwrites_nothing_unasked(neurosvm):
    Path("own.toml").write_text("# mine")
    assert neurosvm("wiring export cqm --out own.toml")[0] == 2
    assert Path("own.toml").read_text() == "# mine"
    assert neurosvm("wiring export cqm --out own.toml --force")[0] == 0
    assert "the same" in neurosvm("wiring diff cqm own.toml")[1]
    assert neurosvm("wiring export cqm --format dot")[1].startswith("digraph")


def test_a_failing_plugin_is_named_with_its_line(neurosvm):
    Path("box.py").write_text("import sim\nsim.Bx\n")
    status, text = neurosvm("check cqm --plugin box.py")
    assert status == 2
    assert "box.py: the plugin failed at line 2: AttributeError" in text


def test_new_copies_a_bundled_file_that_checks(neurosvm):
    assert neurosvm("new mine --from wirings/thalamus")[0] == 0
    assert "Every check holds" in neurosvm("check mine.toml")[1]
    assert neurosvm("new mine")[0] == 2
    assert "thalamus-summation" in neurosvm("list")[1]


@pytest.mark.parametrize(
    ("line", "spared"),
    [("--help", "numpy networkx pydantic rich"), ("check s.toml", "numba sklearn pandas rich")],
)
def test_heavy_libraries_are_not_imported(tmp_path, line, spared):
    (tmp_path / "d.csv").write_text(
        "x,y\n" + "".join(f"{i / 7},{'ab'[i % 2]}\n" for i in range(20))
    )
    (tmp_path / "s.toml").write_text('wiring = "cqm"\ndata.train = "d.csv"')
    code = "import atexit, sys, sim.cli.main as m; atexit.register(lambda: print(*sys.modules))"
    command = [sys.executable, "-c", f"{code}; m.main()", *line.split()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    assert set(spared.encode().split()).isdisjoint(done.stdout.splitlines()[-1].split())


def test_a_run_tells_only_of_offsets_that_have_moved():
    assert sim.load("masking").plan().moved_offsets() == {}
    slower = sim.load("masking", set={"wires.M4.delay": "5ms"})
    assert slower.plan().moved_offsets() == {"OM.eligibility": "17ms"}
