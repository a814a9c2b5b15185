import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest

import sim
from sim.running.manifest import versions
from sim.sweeps import cluster
from sim.sweeps.plugins import plugin_files
from tests.sweeps import column, results, spied, with_helpers, write_study


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


@pytest.fixture
def scheduler(tmp_path):
    """The address of a scheduler with two workers, each a process in a folder of its own."""
    distributed = pytest.importorskip("distributed")
    address = free_address()
    worker = ["dask_worker", address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny"]
    head = ["dask_scheduler", "--host", address, "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:
        for place, (module, *words) in enumerate([head, worker, worker]):
            (home := tmp_path / f"machine{place}").mkdir()
            command = [sys.executable, "-m", f"distributed.cli.{module}", *words, "--no-dashboard"]
            process = subprocess.Popen(command, cwd=home, stderr=subprocess.DEVNULL)
            stack.callback(process.wait)
            stack.callback(process.kill)
        with distributed.Client(address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        yield address


def test_a_cluster_gives_the_local_results_from_shipped_files_though_a_worker_dies(
    tmp_path, scheduler
):
    home = tmp_path / "client"
    study = write_study(home, '[sweep.vary]\nwiring = ["cqm", "slow.toml"]')
    (home / "slow.toml").write_text('extends = "cqm"\nwires.ch.delay = "9ms"')
    spy, _ = spied(home)
    log = (home / "starts.log").rename(tmp_path / "starts.log")
    spy["set"]["boxes.Trap.log"] = str(log)
    asked = {"vary": {"boxes.Trap.does": ["nothing", "die once"]}, "seeds": 2, **spy}

    def hide_the_clients_files(done, total):
        if done == 1:
            home.rename(tmp_path / "hidden")
            (tmp_path / "out" / "inputs").rename(tmp_path / "hidden" / "inputs")

    out = {"out": tmp_path / "out", "report": False, "progress": hide_the_clients_files}
    there = sim.sweep(study, scheduler=scheduler, **out, **asked)
    assert column(there, "status") == ["done"] * 8
    (tmp_path / "hidden").rename(home)
    assert results(there) == results(sim.sweep(study, jobs=1, **asked))


def test_helpers_travel_with_a_plugin_and_other_versions_are_refused(tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    study, asked = write_study(tmp_path), with_helpers(tmp_path)
    sent = set(plugin_files(*asked["plugins"]))
    assert sent == {"helped.py", "number.txt", "aid/__init__.py", "aid/words.py"}
    small = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(host="127.0.0.1", **small) as local:
        asked["scheduler"] = local.scheduler_address
        assert "first 7" in column(sim.sweep(study, **asked), "error")[0]
        older = versions() | {"numpy": "1.0"}
        for module in "planning", "execution":
            monkeypatch.setattr(f"sim.sweeps.{module}.versions", lambda: older)
        with pytest.raises(sim.NeurosvmError, match=r"a worker has numpy .*this machine 1\.0"):
            sim.sweep(study, **asked)


def test_an_address_without_a_scheduler_is_refused(tmp_path, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with pytest.raises(sim.InputError, match="no Dask scheduler answers"):
        sim.sweep(write_study(tmp_path), scheduler=free_address(), out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_without_dask_the_message_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(sim.InputError, match=r"neurosvm\[dask\]"):
        sim.sweep(write_study(tmp_path), scheduler=free_address())
