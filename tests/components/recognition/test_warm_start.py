"""Starting from the memories of a finished run."""

import shutil

import numpy as np
import pandas as pd
import pytest

import sim
from tests.helpers import rows_of, run, scenario

TEST = {"do": "test"}
NIGHT = [{"do": "imprint"}, {"do": "sleep", "for": "10s"}, TEST]


def frame(seed=0, classes=2, rows=30):
    y = np.arange(rows) % classes
    x = np.random.default_rng(seed).normal(size=(rows, 3)) * [1, 10, 100] + y[:, None] * [3, 0, 50]
    return pd.DataFrame(x, columns=["a", "b", "c"]).assign(label=np.array(["p", "q", "r"])[y])


def train(wiring="cqm", classes=2, phases=NIGHT, out=None):
    model = {"nu": 0.4, "bias": "mean", "order": "tour", "bursts": "confident", "cells": 8}
    table = {"wiring": wiring, "data": {"train": frame(classes=classes)}, "model": model}
    return sim.load(table | {"phase": phases}).run(out)


def child(parent, wiring="cqm", **keys):
    return {"wiring": wiring, "memory": {"from": parent.path}, **keys}


def scores(finished):
    return pytest.approx(rows_of(finished, "predictions").score.tolist(), abs=1e-7)


@pytest.fixture(scope="module")
def parent():
    return train()


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("wiring", ["cqm", "thalamus", "thalamus-cqm"])
def test_a_child_answers_as_its_parent_did(wiring, classes):
    parent = train(wiring, classes)
    found = run(child(parent, wiring, seed=5))
    assert rows_of(found, "predictions").score.tolist() == scores(parent)
    assert rows_of(found, "weights").equals(rows_of(parent, "weights"))


def test_settings_are_those_that_the_parent_ended_with():
    parent = train(phases=[*NIGHT[:2], {"do": "set", "values": {"model.gamma": 2}}, TEST])
    assert rows_of(run(child(parent)), "predictions").score.tolist() == scores(parent)


def test_one_brain_can_be_tested_under_a_lesion_or_on_another_wiring(parent):
    lesioned = run(child(parent, phase=[{"do": "lesion", "box": "Kernel-"}, TEST]))
    assert (rows_of(lesioned, "predictions").score > rows_of(parent, "predictions").score).all()
    moved = run(child(parent, "olfactory"))
    assert rows_of(moved, "predictions").score.tolist() == scores(parent)


def test_descendants_stand_without_their_ancestors(tmp_path):
    first = train(out=tmp_path / "first")
    days = [{"do": "live", "days": 1, "sleep": "5s"}, TEST]
    second = sim.load(child(first, data={"train": frame(1)}, phase=days)).run(tmp_path / "second")
    third = sim.load(child(second)).run(tmp_path / "third")
    assert rows_of(third, "predictions").score.tolist() == scores(second)
    fingerprint = third.summary["fingerprint"]
    shutil.rmtree(first.path)
    shutil.rmtree(second.path)
    moved = third.path.rename(tmp_path / "moved")
    assert run(moved / "scenario.toml").summary["fingerprint"] == fingerprint


def test_the_same_data_keeps_its_split_whatever_the_seed(parent):
    found = run(child(parent, seed=9, data={"train": frame(), "test": 0.5}))
    assert rows_of(found, "predictions").row.equals(rows_of(parent, "predictions").row)


@pytest.mark.parametrize("key", ["train", "test"])
def test_new_rows_are_matched_by_column_and_scaled_like_the_memories(parent, key):
    shuffled = frame().iloc[rows_of(parent, "predictions").row][["label", "c", "a", "b"]]
    found = run(child(parent, data={"train": frame(), "test": 0, key: shuffled}))
    assert rows_of(found, "predictions").score.tolist() == scores(parent)


def test_the_parents_nu_is_not_refused_for_uneven_new_rows(parent):
    uneven = frame(1).iloc[[1, *range(0, 30, 2)]]
    assert run(child(parent, data={"train": uneven, "test": 0})).summary["decisions"] == 16


def test_another_kernel_makes_the_next_night_start_afresh(parent):
    phases = [{"do": "sleep", "cycles": 20}]
    same, other = (
        run(child(parent, model=model, phase=phases)).states()["CQM+"]["store"].weights[0, 1].steps
        for model in ({}, {"gamma": 1})
    )
    assert other <= 20 < 100 < same


def test_typed_memories_can_be_handed_down():
    parent = run("three-patterns")
    phases = [{"do": "present", "stimuli": [{"x": [1, 0.2]}]}]
    assert rows_of(run(child(parent, phase=phases)), "predictions").score[0] == pytest.approx(0.22)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"wiring": "thalamus"}, 'no box OM to take over.*"cqm"'),
        ({"data": {"train": frame(1).drop(columns="b")}}, 'no feature "b"'),
        ({"data": {"train": frame(1, classes=3)}}, 'no class "r"'),
        ({"memory": {"from": "nowhere"}}, "memory.from: .*run folder"),
        ({"memory": {"from": "nowhere", "bias": 1}}, "Remove `bias`"),
    ],
)
def test_what_does_not_fit_is_refused(parent, keys, message):
    with pytest.raises(sim.InputError, match=message):
        sim.load(child(parent) | keys)


def test_a_parent_whose_data_has_changed_is_refused(tmp_path):
    parent = train(out=tmp_path / "run")
    (stored,) = (parent.path / "data").iterdir()
    frame(1).to_parquet(stored)
    with pytest.raises(sim.InputError, match="has changed since that run"):
        sim.load(child(parent))
    stored.unlink()
    with pytest.raises(sim.InputError, match="damaged"):
        sim.load(child(parent))


def test_another_wiring_keeps_its_own_defaults(tmp_path):
    phases, model = [{"do": "imprint"}], {"forget": True}
    table = scenario(phases, 6, "thalamus-columns", model=model)
    sim.load(table).run(tmp_path / "first", report=False)
    later = {"wiring": "thalamus-cells", "phase": [{"do": "test"}]}
    plan = sim.load(later | {"memory": {"from": str(tmp_path / "first")}}).plan()
    boxes = plan.resolved.circuit.boxes
    assert (boxes["CL"].settings.leak, boxes["RM"].settings.cells) == (sim.SECOND, 16)
    assert boxes["HOBS"].settings.forget
