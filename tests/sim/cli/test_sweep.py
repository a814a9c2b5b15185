import json
import subprocess
import sys
import time

import pytest
from typer.testing import CliRunner

import sim
from sim.cli.main import app
from sim.sweeps import local
from tests.sweeps import column, write_study


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    """Commands run beside a study, and leave their workers to the next test."""
    write_study(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(local, "dismiss", lambda: None)


def command(line):
    return CliRunner().invoke(app, line.split(), catch_exceptions=False)


def test_a_sweep_prints_means_and_writes_a_report(tmp_path):
    shown = command("sweep study.toml --vary model.nu=0.3,0.5,0.9 --seeds 2 --jobs 1")
    assert shown.exit_code == 0
    assert "Mean ± standard deviation over 2 seeds" in shown.stdout
    assert "Points 5-6 (model.nu = 0.9) failed" in shown.stdout
    page = (tmp_path / "runs/study-sweep/report.html").read_text(encoding="utf-8")
    assert "accuracy against model.nu" in page
    assert "The figure" not in page.partition("<script")[0]

    alone = command("sweep runs/study-sweep --point 3 --json --no-report")
    assert (
        json.loads(alone.stdout)["fingerprint"]
        == (column(sim.open_sweep("runs/study-sweep"), "fingerprint")[2])
    )
    assert "is that of point 3" in alone.stderr


def test_a_finished_folder_is_left_alone_and_a_failed_expectation_exits_with_1(tmp_path):
    write_study(tmp_path, '[[expect]]\nmetric = "stored"\nat_most = 1')
    line = "sweep study.toml --wiring cqm --wiring thalamus --json --no-report --jobs 1"
    first, second = command(line), command(line)
    assert first.exit_code == 1
    assert json.loads(first.stdout)["axes"] == {"wiring": ["cqm", "thalamus"]}
    assert json.loads(second.stdout)["path"].endswith("study-sweep-2")


def test_a_comparison_shows_results_causes_and_offsets(tmp_path):
    shown = command("compare study.toml --wiring cqm --wiring thalamus --out out --jobs 1")
    assert shown.exit_code == 0
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    results = "over 3 seeds", "accuracy", "agreement", "latency", "objective gap"
    for text in *results, "miscredited", "lost imprints", "dream departure", "OM.eligibility":
        assert text in shown.stdout
        assert text in page


def test_a_killed_command_goes_on_where_it_stopped(tmp_path):
    line = "sweep study.toml --seeds 12 --set phase.night.for=20s --jobs 1 --no-report"
    main = [sys.executable, "-c", "from sim.cli.main import main; main()"]
    journal = tmp_path / "runs/study-sweep/points.jsonl"
    with subprocess.Popen([*main, *line.split()], stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not (journal.exists() and journal.stat().st_size):
            time.sleep(0.01)
        process.kill()
    kept = journal.read_bytes()
    assert "of 12 points are finished already" in command(line).stdout
    assert journal.read_bytes().startswith(kept)
    assert journal.read_bytes().count(b"\n") == 12
