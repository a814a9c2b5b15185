import subprocess
import sys

import pytest

import sim
from sim.sweeps.local import TRIES
from tests.sweeps import column, results, spied, with_helpers, write_study


def test_results_do_not_depend_on_the_number_of_workers(tmp_path):
    asked = {"vary": {"wiring": ["cqm", "thalamus"], "model.nu": [0.3, 0.5]}, "seeds": 2}
    one, two = (sim.sweep(write_study(tmp_path), jobs=jobs, **asked) for jobs in (1, 2))
    assert results(one) == results(two)
    assert len(set(column(one, "fingerprint"))) == 8


def test_a_script_that_sweeps_ends_in_silence(tmp_path):
    script = "import sim, sys; done = sim.sweep(sys.argv[1])"
    command = [sys.executable, "-c", script, write_study(tmp_path)]
    ended = subprocess.run(command, capture_output=True)
    assert (ended.returncode, ended.stderr) == (0, b"")


def test_a_worker_that_dies_costs_only_the_point_that_it_was_running(tmp_path):
    spy, starts = spied(tmp_path)
    vary = {"boxes.Trap.does": ["nothing", "die once", "rest"]}
    done = sim.sweep(write_study(tmp_path), vary=vary, seeds=2, jobs=2, **spy)
    assert column(done, "status") == ["done"] * 6
    assert len(starts()) == 7


def test_a_point_that_raises_or_always_kills_its_worker_is_recorded(tmp_path):
    spy, starts = spied(tmp_path)
    vary = {"boxes.Trap.does": ["raise", "die", "nothing"]}
    done = sim.sweep(write_study(tmp_path), vary=vary, jobs=2, **spy)
    raised, died, none = column(done, "error")
    assert "no snapshot" in raised
    assert "the worker died" in died
    assert none is None
    assert len(starts()) == 2 + TRIES


def test_an_edited_helper_is_loaded_again_and_never_mixed_in(tmp_path):
    asked = with_helpers(tmp_path) | {"out": tmp_path / "out", "jobs": 1, "report": False}
    assert "first 7" in column(sim.sweep(write_study(tmp_path), **asked), "error")[0]
    (tmp_path / "aid" / "words.py").write_text('WORD = "the second"')
    with pytest.raises(sim.InputError, match="differs in its plugins"):
        sim.sweep(write_study(tmp_path), **asked)
    again = sim.sweep(write_study(tmp_path), overwrite=True, **asked)
    assert "the second 7" in column(again, "error")[0]
