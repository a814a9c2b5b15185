"""The command on other people's computers: their encodings, limits, caches and CPUs."""

import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import sim
from sim.cli.main import main
from tests.sweeps import write_study

COMMAND = [sys.executable, "-P", "-c", "from sim.cli.main import main; main()"]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def started(command, **environment):
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_every_command_prints_in_any_encoding_and_data_stays_whole(encoding, monkeypatch):
    def printed(line, status=0):
        out, err = (io.TextIOWrapper(io.BytesIO(), encoding, write_through=True) for _ in range(2))
        for name, value in {"argv": ["", *line.split()], "stdout": out, "stderr": err}.items():
            monkeypatch.setattr(sys, name, value)
        with pytest.raises(SystemExit) as ended:
            main()
        assert (ended.value.code or 0) == status
        return (err if status else out).buffer.getvalue()

    rows = "".join(f"{n},{n % 2},{'α猫'[n % 2]}\n" for n in range(12))
    Path("t.csv").write_text(f"u,v,label\n{rows}", "utf-8")
    phases = 'phase = [{do = "imprint"}, {do = "test", name = "朝"}]'
    Path("s.toml").write_text(f'wiring = "cqm"\ndata.train = "t.csv"\n{phases}', "utf-8")
    assert b"alpha" in printed("run s.toml --out r --no-report")
    for line in "list", "check night", "wiring show thalamus", "trace show r", "figure r", "--help":
        printed(line).decode(encoding)
    assert b'"nu"' in printed("run s.toml --wiring ν", status=2)
    assert "朝" in json.loads(printed("resume r --json --no-report").decode("ascii"))["phases"]
    table = csv.reader(io.StringIO(printed("trace show r --format csv").decode("utf-8")))
    assert any("猫" in cell or "朝" in cell for row in table for cell in row)


@linux_only
def test_under_a_limit_on_addresses_the_report_is_made_and_an_export_costs_one_line(tmp_path):
    limited = ["sh", "-c", 'ulimit -c 0; ulimit -v 6000000; exec "$@"', "sh", *COMMAND]
    ran = started([*limited, "run", "three-patterns", "--out", "r"], XDG_CACHE_HOME=str(tmp_path))
    assert (ran.returncode, ran.stderr) == (0, "")
    assert "window.vegaEmbed=" in Path("r/report.html").read_text("utf-8")
    drawn = started([*limited, "figure", "r", "ramp"])
    if drawn.returncode:  # Older versions of vl-convert reserve less.
        assert (drawn.returncode, drawn.stderr.count("\n")) == (2, 1)
        assert "ulimit -v" in drawn.stderr


@linux_only
def test_a_folder_whose_name_is_not_text_holds_a_run():
    """So is any name beyond ASCII, in the C locale."""
    run = sim.load("three-patterns").run(os.fsdecode(b"r\xf1"), report=False)
    assert len(run.trace.stored()) > 0
    assert len(run.table("weights")) == 3


def test_modules_in_the_working_folder_do_not_reach_the_workers(tmp_path):
    for name in "signal", "random", "numpy":
        Path(f"{name}.py").write_text("raise SystemExit('mine')")
    ended = started([*COMMAND, "sweep", str(write_study(tmp_path)), "--no-report"])
    assert (ended.returncode, ended.stderr) == (0, "")


def flip(content):
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]


DAMAGE = [lambda content: b"", lambda content: content[: len(content) // 2], flip]


def test_a_damaged_or_unwritable_cache_of_compiled_loops_is_done_without(tmp_path, monkeypatch):
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))

    def double(x):
        return 2 * x

    def was_cached():
        loop = sim.compiled(double)
        assert loop(21) == 42
        return bool(loop.__call__.stats.cache_hits)

    assert (was_cached(), was_cached()) == (False, True)
    for pattern in "*.nbi", "*.nbc":
        for damage in DAMAGE[: 2 if pattern == "*.nbi" else 3]:
            for file in tmp_path.rglob(pattern):
                file.write_bytes(damage(file.read_bytes()))
            assert (was_cached(), was_cached()) == (False, True)
    for file in list(tmp_path.rglob("*.nb?")):
        file.unlink()
        file.mkdir()
    assert (was_cached(), was_cached()) == (False, False)


def test_a_damaged_or_unwritable_user_cache_is_done_without(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / name)

    def cached(text):
        return sim.disk_cached("numpy", "text", lambda: text)

    assert (cached("first"), cached("second")) == ("first", "first")
    for number, damage in enumerate(DAMAGE):
        (file,) = (tmp_path / "neurosvm").iterdir()
        file.write_bytes(damage(file.read_bytes()))
        assert (cached(f"ν {number}"), cached("later")) == (f"ν {number}",) * 2
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: file / name)
    assert cached("anew") == "anew"


FINGERPRINTS = """
import sim
from components.preference.speech import synthetic

synthetic.WORDS = ("a", "ia")
for name, keys in [("auditory", {}), ("language", {"boxes.Network.updates": 60})]:
    print(sim.load(name, set=keys).run().summary["fingerprint"])
"""


@linux_only
def test_speech_and_language_have_one_fingerprint_on_another_kind_of_cpu():
    features = np._core._multiarray_umath
    found = [name for name in features.__cpu_dispatch__ if features.__cpu_features__[name]]
    older = {"OPENBLAS_CORETYPE": "Sandybridge", "NPY_DISABLE_CPU_FEATURES": " ".join(found)}
    older["GLIBC_TUNABLES"] = "glibc.cpu.hwcaps=-FMA,-AVX2"
    script = [sys.executable, "-c", FINGERPRINTS]
    ours, theirs = started(script), started(script, NUMBA_CPU_NAME="generic", **older)
    assert len(ours.stdout.split()) == 2, ours.stderr
    assert theirs.stdout == ours.stdout
