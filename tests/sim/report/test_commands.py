import shutil

import pytest

import sim
from tests.helpers import call, scenario


@pytest.fixture
def neurosvm(capsys):
    """Runs a command, and returns its exit status and all that it printed."""

    def run(*words):
        status, out, err = call(capsys, *words)
        return status, out + err

    return run


def test_run_names_its_report(neurosvm, tmp_path):
    assert "report.html" in neurosvm("run", "three-patterns", "--out", tmp_path / "a")[1]
    assert (tmp_path / "a" / "report.html").is_file()
    assert "report" not in neurosvm(
        "run", "three-patterns", "--out", tmp_path / "b", "--no-report"
    )[1].replace(str(tmp_path), "")


def test_a_moved_run_is_reported_for_another_window(neurosvm, night, tmp_path):
    moved = shutil.copytree(night.path, tmp_path / "moved")
    assert neurosvm("report", moved, "--from", "12s")[0] == 0
    assert "sleep, from 12s" in (moved / "report.html").read_text("utf-8")


def test_figures_are_listed_and_saved(neurosvm, night, tmp_path):
    status, listing = neurosvm("figure", night.path)
    assert status == 0
    assert all(name in listing for name in night.figures)
    assert neurosvm("figure", night.path, "ramp", "--out", tmp_path, "--format", "svg")[0] == 0
    assert neurosvm("figure", night.path, "wiring", "--out", tmp_path / "new" / "w")[0] == 0
    written = sorted(path.name for path in tmp_path.rglob("*.*"))
    assert written == ["ramp.csv", "ramp.svg", "w.csv", "w.pdf"]


def test_each_view_has_a_file_of_its_own(neurosvm, night, tmp_path):
    for view in "sleep", "test":
        neurosvm("figure", night.path, "ramp", "--view", view, "--out", tmp_path)
    written = sorted(path.name for path in tmp_path.iterdir())
    assert written == ["ramp-sleep.csv", "ramp-sleep.pdf", "ramp-test.csv", "ramp-test.pdf"]


def test_a_sweep_has_a_report_and_figures_too(neurosvm, tmp_path):
    table = scenario([{"do": "imprint"}, {"do": "test", "on": "train"}])
    sim.sweep(table, vary={"model.nu": [0.3, 0.5]}, out=tmp_path / "s", jobs=1, report=False)
    assert neurosvm("report", tmp_path / "s")[0] == 0
    assert neurosvm("figure", tmp_path / "s", "accuracy", "--format", "svg")[0] == 0
    assert (tmp_path / "s" / "report.html").is_file()
    assert "holds a sweep" in neurosvm("trace", "show", tmp_path / "s")[1]
    assert (tmp_path / "s" / "figures" / "accuracy.svg").is_file()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["figure", "wieghts"], 'Did you mean "weights"?'),
        (["figure", "boundary"], "nothing to show"),
        (["figure", "ramp", "--view", "tset"], 'Did you mean "test"?'),
        (["figure", "ramp", "--format", "gif"], "not a format"),
        (["figure", "ramp", "--out", "a.png", "--format", "pdf"], "Drop one"),
        (["report", "--from", "5h"], "outside the run"),
        (["report", "--from", "5"], "no unit"),
        (["report", "--from", "3s", "--to", "2s"], "later"),
        (["report", "--out", "summary.json"], "one HTML file"),
    ],
)
def test_bad_input_is_explained(neurosvm, night, words, message):
    status, printed = neurosvm(words[0], night.path, *words[1:])
    assert status == 2
    assert message in printed


def test_a_long_window_is_refused():
    run = sim.load(scenario([{"do": "wake", "for": "2min"}])).run()
    with pytest.raises(sim.InputError, match="at most 1min"):
        run.report("0s", "2min")
