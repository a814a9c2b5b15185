import pytest

import sim
from tests.sweeps import column, results, spied, write_cells, write_study

VARY = {"model.nu": [0.2, 0.3, 0.4, 0.5]}


def interrupt(study, out, **asked):
    """Press Ctrl-C when two points have finished."""

    def progress(done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sim.sweep(study, vary=VARY, out=out, jobs=1, progress=progress, **asked)


def again(study, out, **asked):
    return sim.sweep(study, **{"vary": VARY, "out": out, "jobs": 1, "report": False} | asked)


def test_the_same_call_goes_on_without_repeating_a_point(tmp_path):
    study, out, (spy, starts) = write_study(tmp_path), tmp_path / "out", spied(tmp_path)
    interrupt(study, out, **spy)
    assert (out / "sweep.csv").read_text().count("pending") == 2
    resumed = again(study, out, **spy)
    assert len(starts()) == 4
    assert results(resumed) == results(again(study, None, **spy))


def test_a_moved_folder_resumes_without_the_original_files(tmp_path):
    study = write_study(tmp_path / "study")
    whole = results(again(study, None))
    interrupt(study, tmp_path / "out")
    for file in study.parent.iterdir():
        file.unlink()
    moved = (tmp_path / "out").rename(tmp_path / "moved")
    assert results(sim.resume_sweep(moved, jobs=1, report=False)) == whole


def test_a_line_cut_short_costs_only_its_own_point(tmp_path):
    study, out = write_study(tmp_path), tmp_path / "out"
    whole = results(again(study, out))
    journal = out / "points.jsonl"
    journal.write_bytes(journal.read_bytes()[:-40])
    assert column(sim.open_sweep(out), "status") == ["done", "done", "done", "pending"]
    assert results(again(study, out)) == whole


@pytest.mark.parametrize("changed", ["data", "scenario", "grid", "seeds", "settings", "wiring"])
def test_results_of_something_else_are_never_mixed_in(tmp_path, changed):
    study, out = write_study(tmp_path), tmp_path / "out"
    interrupt(study, out)
    kept = (out / "points.jsonl").read_bytes()
    if changed == "data":
        write_cells(tmp_path / "cells.csv", seed=1)
    elif changed == "scenario":
        study.write_text(study.read_text().replace("2s", "3s"))
    asked = {
        "grid": {"vary": {"model.nu": [0.2]}},
        "seeds": {"seed": 9},
        "settings": {"set": {"model.gamma": 2.0}},
        "wiring": {"wiring": "olfactory"},
    }
    with pytest.raises(sim.InputError, match=f"differs in its {changed}"):
        again(study, out, **asked.get(changed, {}))
    assert (out / "points.jsonl").read_bytes() == kept


def test_a_folder_needs_its_plugin_named_again_and_its_inputs_intact(tmp_path):
    out, (spy, _) = tmp_path / "out", spied(tmp_path)
    interrupt(write_study(tmp_path), out, **spy)
    with pytest.raises(sim.InputError, match=r"begun with spy\.py"):
        sim.resume_sweep(out, jobs=1)
    write_cells(next(out.glob("inputs/*/data/*")), seed=1)
    with pytest.raises(sim.InputError, match="missing or changed"):
        sim.resume_sweep(out, plugins=spy["plugins"], jobs=1)


def test_only_a_sweep_is_overwritten_and_only_when_asked(tmp_path):
    study, out = write_study(tmp_path), tmp_path / "out"
    with pytest.raises(sim.InputError, match="not a sweep folder"):
        again(study, tmp_path, overwrite=True)
    again(study, out)
    mine = [out / "notes.txt", next((out / "inputs").iterdir()) / "notes.txt"]
    for path in mine:
        path.write_text("mine")
    replaced = again(study, out, vary={"model.nu": [0.6]}, overwrite=True)
    assert column(replaced, "nu") == [0.6]
    assert [path.read_text() for path in mine] == ["mine", "mine"]


def test_a_sweep_that_is_running_is_not_joined(tmp_path):
    study, out = write_study(tmp_path), tmp_path / "out"
    with again(study, out).folder.held(), pytest.raises(sim.InputError, match="another process"):
        again(study, out)
