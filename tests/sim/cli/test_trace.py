import io
import json
import subprocess
import sys

import pandas as pd
import pytest

import sim
from tests.helpers import call
from tests.traced import NIGHT, night

NAME = "=cmd|[red]\x1b"


@pytest.fixture(scope="module")
def run():
    return night(phases=[*NIGHT[:2], NIGHT[2] | {"name": NAME}])


def show(capsys, run, *words):
    status, out, err = call(capsys, "trace", "show", run.path, *words)
    assert (status, err) == (0, "")
    return out


def test_each_format_has_the_events(run, capsys):
    words = "--from", "2s", "--to", "2.5s", "--box", "Switch", "--wire", "K+"
    events = run.trace.events("2s", "2.5s", ["Switch"], ["K+"])
    lines = show(capsys, run, *words, "--json").splitlines()
    assert [json.loads(line) for line in lines] == events.to_pylist()
    text = io.StringIO(show(capsys, run, *words, "--format", "csv"))
    read = pd.read_csv(text, keep_default_na=False, converters={"value": float})
    assert read.to_dict("records") == events.to_pylist()
    times = [line.split()[0] for line in show(capsys, run, *words).splitlines()[1:]]
    assert list(map(sim.parse_duration, times)) == events["time"].to_pylist()


def test_users_text_stays_text(run, capsys):
    words = "--phase", NAME, "--wire", "cf"
    assert f",'{NAME}," in show(capsys, run, *words, "--format", "csv")
    assert r"=cmd|[red]\x1b" in show(capsys, run, *words)
    assert json.loads(show(capsys, run, *words, "--json").splitlines()[0])["phase"] == NAME


def test_the_limit_on_a_window(run, capsys, monkeypatch):
    monkeypatch.setattr("sim.inspection.window.LONGEST_REPLAY", sim.SECOND)
    status, out, err = call(capsys, "trace", "show", run.path, "--from", "1s")
    assert (status, out) == (2, "")
    assert "at most 1s is replayed" in err
    status, out, err = call(capsys, "trace", "show", run.path, "--json")
    assert (status, len(out.splitlines())) == (0, len(run.trace.stored()))
    assert "what the run stored" in err


SCRIPT = """
import atexit, sys
from sim.cli.main import main
heavy = {"altair", "pandas", "sklearn"}
atexit.register(lambda: sys.stderr.write(" ".join(heavy & sys.modules.keys())))
main()
"""


def test_it_imports_little_and_is_quiet_on_a_closed_pipe(run):
    words = [sys.executable, "-c", SCRIPT, "trace", "show", run.path, "--from", "2s", "--json"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert json.loads(process.stdout.readline())["time"] >= 2 * sim.SECOND
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_why_as_text_and_as_json(run, capsys):
    score = run.table("predictions")["score"][1].as_py()
    _, out, _ = call(capsys, "trace", "why", run.path, "--row", 1, "--top", 2)
    assert f"Score {score:.6g}" in out
    assert "sensed (Sensors -> Switch): key 1" in out
    found = json.loads(call(capsys, "trace", "why", run.path, "--row", 1, "--json")[1])
    assert sum(m["contribution"] for m in found["memories"]) + found["bias"] == pytest.approx(score)
    _, out, _ = call(capsys, "trace", "why", run.path, "--weight", 1, "--phase", "night")
    assert "dreams bore on row 1" in out


@pytest.mark.parametrize(
    ("words", "message"),
    [(["--wire", "cf"], "needs a time"), (["--weight", 1, "--row", 1], "--row: a question about")],
)
def test_why_refuses_a_mixed_question(run, capsys, words, message):
    status, _, err = call(capsys, "trace", "why", run.path, *words)
    assert status == 2
    assert message in err


def test_diff_as_text_and_as_json(run, capsys):
    other = night(**{"wires.cf.delay": "2ms"})
    assert "the same events" in call(capsys, "trace", "diff", run.path, run.path)[1]
    assert "on wire cf" in call(capsys, "trace", "diff", run.path, other.path)[1]
    found = json.loads(call(capsys, "trace", "diff", run.path, other.path, "--json")[1])
    assert (found["same"], found["timing"]["source"]) == (False, "wire cf")
