import errno
import json
import multiprocessing
import os
import random
import shutil
import signal
from itertools import count
from pathlib import Path

import pytest

import sim
from components.queuing.kernel import Kernel
from tests.helpers import call
from tests.traced import NIGHT, assert_same_run, night, stopped


@pytest.fixture(scope="module")
def unbroken():
    return night()


@pytest.mark.parametrize("detail", ["train", "event"])
@pytest.mark.parametrize(("wiring", "wire"), [("cqm", "x-"), ("thalamus", "D4")])
def test_after_ctrl_c(tmp_path, wiring, wire, detail):
    changed = {"do": "set", "values": {"model.nu": 0.3}}
    keys = {"wiring": wiring, "detail": detail, f"wires.{wire}.jitter": "2ms"}
    keys["phases"] = [*NIGHT[:2], changed, {"do": "lesion", "wire": wire}, *NIGHT[2:]]
    whole, folder = night(**keys), stopped(tmp_path / "run", "3.2s", **keys)
    assert sim.open_run(folder).trace.events().equals(whole.trace.events(until="3s"))
    assert_same_run(sim.resume(folder, report=False), whole)


def die_at(rename, folder):
    """Be killed with a file written but not yet in its place."""
    replace, calls = Path.replace, count()

    def deadly(*paths):
        if next(calls) == rename:
            os.kill(os.getpid(), signal.SIGKILL)
        return replace(*paths)

    Path.replace = deadly
    night(folder)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_after_a_kill(tmp_path, unbroken):
    files = [path for path in unbroken.path.rglob("*.*") if not path.name.startswith(".")]
    inputs, last = len(unbroken.summary["data_hashes"]) + 2, len(files) - 1
    for rename in 0, inputs, *random.Random(0).sample(range(inputs + 1, last), 4), last:
        folder = tmp_path / str(rename)
        process = multiprocessing.get_context("fork").Process(target=die_at, args=(rename, folder))
        process.start()
        process.join()
        assert process.exitcode == -signal.SIGKILL
        assert folder.exists() == (rename >= inputs)
        if folder.exists():
            so_far = sim.open_run(folder).trace.events()
            assert so_far.equals(unbroken.trace.events().slice(0, len(so_far)))
            assert_same_run(sim.resume(folder, report=False), unbroken)
            assert not list(folder.rglob("*.partial"))


def test_after_a_full_disk(tmp_path, unbroken, monkeypatch):
    write = Path.write_bytes

    def full(path, content):
        if "000003" in path.name:
            write(path, content[:100])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, content)

    with monkeypatch.context() as patch, pytest.raises(OSError, match=r"000003\.zip"):
        patch.setattr(Path, "write_bytes", full)
        night(tmp_path / "run")
    assert "No space" in (tmp_path / "run" / "error.txt").read_text()
    assert_same_run(sim.resume(tmp_path / "run", report=False), unbroken)
    assert not (tmp_path / "run" / "error.txt").exists()


@pytest.fixture
def copy(tmp_path, unbroken):
    return shutil.copytree(unbroken.path, tmp_path / "run")


def truncate(path):
    path.write_bytes(path.read_bytes()[:-40])


@pytest.mark.parametrize(
    "name",
    [
        "checkpoints/000000.zip",
        "checkpoints/000003.zip",
        "trace/000001.parquet",
        "summary.json",
        "weights.csv",
    ],
)
def test_a_truncated_file_is_made_again(copy, unbroken, name):
    truncate(copy / name)
    assert_same_run(sim.resume(copy, report=False), unbroken)


def test_checkpoints_of_a_large_state_hold_only_what_is_new(tmp_path, unbroken, monkeypatch):
    monkeypatch.setattr("sim.running.checkpoint._INCREMENTAL_FROM", 0)
    lean = night(tmp_path / "run")
    last, whole = (each.folder.last_checkpoint() for each in (lean, unbroken))
    assert last.path.stat().st_size < whole.path.stat().st_size
    assert {last.path} < set(last.files()) == {*lean.essentials().values()} & set(last.files())
    window = {"since": "3s", "until": "3500ms"}
    assert lean.trace.events(**window).equals(unbroken.trace.events(**window))
    assert_same_run(lean.branch("3200ms", tmp_path / "branch").finish(), unbroken)
    truncate(holder := last.files()[-1])
    with pytest.raises(sim.InputError, match=holder.name):
        sim.open_run(lean.path).folder.last_checkpoint().restore()
    assert_same_run(sim.resume(lean.path, report=False), unbroken)


def test_a_whole_run_is_left_alone(copy):
    written = {path: path.stat().st_mtime_ns for path in copy.rglob("[!.]*.*")}
    sim.resume(copy, report=False)
    assert written == {path: path.stat().st_mtime_ns for path in copy.rglob("[!.]*.*")}


def test_changed_code_is_not_spliced_in(tmp_path, monkeypatch):
    folder = stopped(tmp_path / "run", "3.2s")
    monkeypatch.setattr(Kernel, "similarity", lambda self, programme, ids, x: ids * 0.0)
    with pytest.raises(sim.InputError, match="differs from the run"):
        sim.resume(folder)


def test_an_edited_scenario_is_refused(tmp_path):
    scenario = stopped(tmp_path / "run", "1s") / "scenario.toml"
    scenario.write_text(scenario.read_text().replace('"4s"', '"5s"'))
    with pytest.raises(sim.InputError, match="has changed since the run"):
        sim.resume(scenario.parent)


def test_a_folder_has_one_writer(tmp_path, unbroken):
    folder, other, refused = tmp_path / "run", sim.load("three-patterns"), []

    def intrude(phase, now, end):
        for attempt in lambda: sim.resume(folder), lambda: other.run(folder, overwrite=True):
            with pytest.raises(sim.InputError, match="another process is writing") as error:
                attempt()
            refused.append(error)

    assert_same_run(night(folder, progress=intrude), unbroken)
    assert refused


def test_replacing_a_damaged_run_spares_the_users_files(copy):
    truncate(copy / "summary.json")
    (copy / "notes.txt").write_text("mine")
    again = sim.load("three-patterns").run(copy, overwrite=True, report=False)
    assert len(again.table("predictions")) == 1
    assert (copy / "notes.txt").read_text() == "mine"


def newer(folder):
    manifest = json.loads((folder / "run.json").read_text())
    (folder / "run.json").write_text(json.dumps(manifest | {"format": 99}))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (shutil.rmtree, "no such run folder"),
        (lambda folder: truncate(folder / "run.json"), "not a run folder"),
        (lambda folder: (folder / "run.json").write_text("[1]"), "not a run folder"),
        (newer, "format 99"),
    ],
)
def test_every_command_refuses_a_foreign_folder(copy, capsys, spoil, message):
    spoil(copy)
    commands = [["resume"], ["report"], ["trace", "diff", copy]]
    for words in *commands, *(["trace", verb] for verb in ("show", "why", "export")):
        status, out, err = call(capsys, *words, copy)
        assert (status, out) == (2, "")
        assert message in err


def test_a_truncated_checkpoint_is_named(copy, capsys):
    truncate(copy / "checkpoints" / "000003.zip")
    status, out, err = call(capsys, "trace", "show", copy, "--from", "3s", "--to", "4s")
    assert (status, out) == (2, "")
    assert "000003.zip: this checkpoint is missing or damaged" in err


@pytest.mark.parametrize(
    ("name", "spoil"),
    [
        ("predictions.csv", truncate),
        ("summary.json", lambda path: path.write_text("{}")),
        ("checkpoints", shutil.rmtree),
        ("trace", shutil.rmtree),
    ],
)
def test_a_damaged_run_keeps_its_report(copy, capsys, name, spoil):
    (copy / "report.html").write_text("earlier")
    spoil(copy / name)
    status, _, err = call(capsys, "report", copy)
    assert (status, (copy / "report.html").read_text()) == (2, "earlier")
    assert "`neurosvm resume`" in err


def test_the_command_finishes_the_run_and_its_report(tmp_path, unbroken, capsys):
    folder = stopped(tmp_path / "run", "2s")
    assert "has not finished" in call(capsys, "trace", "show", folder)[2]
    status, out, _ = call(capsys, "resume", folder, "--json")
    assert (status, json.loads(out)["fingerprint"]) == (0, unbroken.summary["fingerprint"])
    assert (folder / "report.html").exists()


def test_replacing_a_run_deletes_only_what_it_wrote(copy):
    mine = [copy / "trace" / "notes.parquet", copy / "checkpoints" / "best.npy"]
    for path in mine:
        path.write_text("mine")
    sim.resume(copy, report=False)
    sim.load("three-patterns").run(copy, overwrite=True, report=False)
    assert [path.read_text() for path in mine] == ["mine", "mine"]
    assert not (copy / "checkpoints" / "000003.zip").exists()


@pytest.mark.parametrize("refusal", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_file_system_without_flock(copy, unbroken, monkeypatch, refusal):
    def flock(*_):
        raise OSError(refusal, os.strerror(refusal))

    def intrude(phase, now, end):
        with pytest.raises(sim.InputError, match="another process is writing"):
            sim.resume(copy.with_name("new"))

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", flock)
    (copy / "summary.json").unlink()
    assert_same_run(sim.resume(copy, report=False), unbroken)
    assert_same_run(night(copy.with_name("new"), progress=intrude), unbroken)
    assert_same_run(sim.resume(copy.with_name("new"), report=False), unbroken)
