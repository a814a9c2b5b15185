"""Living through the data: surprises, forgetting and intensity."""

import numpy as np
import pytest
from sklearn.svm import NuSVC

import sim
from tests.helpers import SVM_WIRINGS, rows_of, run

MODEL = {"nu": 0.3, "gamma": 0.5, "replay": "queued", "order": "tour", "bursts": "confident"}
THRIFTY = {"surprise": "margin", "forget": True}


def life(data, wiring="cqm", model=THRIFTY, **live):
    phases = [{"do": "live", "days": 4, "sleep": "30s", "quiz": 0} | live, {"do": "test"}]
    return {"wiring": wiring, "data": data, "model": MODEL | model, "phase": phases}


@pytest.mark.parametrize("wiring", SVM_WIRINGS)
def test_a_life_ends_near_the_batch_svm_with_few_memories(clouds, wiring):
    data = clouds(2, rows=80, tests=40, spread=0.7)
    found = run(life(data, wiring)).summary
    batch = NuSVC(nu=0.3, gamma=0.5).fit(*data["train"])
    assert found["accuracy"] >= batch.score(*data["test"]) - 0.051
    assert found["stored"] <= 1.4 * len(batch.support_)
    assert found["lost_imprints"] == found["undecided"] == 0
    if "cqm" in wiring:
        assert found["batch_accuracy"] == batch.score(*data["test"])
        assert found["batch_support_vectors"] == len(batch.support_)


def test_the_papers_rule_stores_exactly_what_was_not_answered_rightly(clouds):
    days = rows_of(
        run(life(clouds(2, rows=60, spread=0.9), model={"surprise": "error"}, quiz=5)), "days"
    )
    assert days.met.tolist() == [15] * 4
    assert days.surprises[0] == 15  # An empty memory gives no answer.
    assert days.surprises.tolist() == pytest.approx(days.met * (1 - days.day_accuracy))
    assert days.stored.tolist() == days.surprises.cumsum().tolist()
    assert days.morning_accuracy.notna().all()


def test_the_margin_rule_stores_more_and_forgetting_drops_what_has_no_weight(clouds):
    data = clouds(2, rows=60, spread=0.7)
    rules = {"surprise": "error"}, {"surprise": "margin"}, THRIFTY
    error, margin, thrifty = (rows_of(run(life(data, model=rule)), "weights") for rule in rules)
    assert len(margin) > max(len(error), len(thrifty))
    assert (margin.alpha == 0).any()
    assert (thrifty.alpha > 0).all()


@pytest.mark.parametrize("wiring", ["cqm", "thalamus"])
def test_a_memory_of_one_class_gives_no_answer_and_forgets_nothing(clouds, wiring):
    found = run(life(clouds(2), wiring, rows=[0, 2, 4, 6], sleep="1s")).summary
    assert (found["stored"], found["decisions"], found["accuracy"]) == (4, 0, 0)


def test_each_night_can_have_its_own_length_and_days_can_be_empty(clouds):
    nights = ["0s", "2s", "0s", "5s", "0s"]
    short, long = (
        run(life(clouds(2, rows=4), days=5, sleep=sleep)).summary["phases"]["live"]
        for sleep in ("0s", nights)
    )
    assert long["simulated_seconds"] - short["simulated_seconds"] == pytest.approx(7)
    assert long["days"]["met"] == [1, 1, 1, 1, 0]
    with pytest.raises(sim.InputError, match="5 nights for 4 days"):
        sim.load(life(clouds(2), sleep=nights))


@pytest.mark.parametrize("wiring", ["cqm", "thalamus"])
def test_an_intense_surprise_causes_an_overreaction_that_sleep_corrects(clouds, wiring):
    data = clouds(2, rows=40, tests=20)
    data["train"][0][1] = [1, 0]  # One of class 1 in the midst of class 0.
    phases = [
        {"do": "imprint", "rows": [0, *range(2, 40)]},
        {"do": "sleep", "for": "1min"},
        {"do": "test", "name": "before"},
        {"do": "imprint", "rows": [1], "intensity": 0.9},
        {"do": "test", "name": "shaken"},
        {"do": "sleep", "for": "3min"},
        {"do": "test", "name": "rested"},
    ]
    table = {"wiring": wiring, "data": data, "model": MODEL, "phase": phases}
    found = run(table).summary["phases"]
    assert found["shaken"]["accuracy"] <= found["before"]["accuracy"] - 0.2
    assert found["rested"]["accuracy"] >= found["before"]["accuracy"] - 0.051


def test_a_new_memory_weighs_nothing_unless_it_is_intense(clouds):
    table = life(clouds(2), model={}, days=1, sleep="0s", rows=[0, 1, 2], shuffle=False)
    assert rows_of(run(table), "weights").alpha.tolist() == [0, 0, 0]
    table["phase"][0] = {"do": "imprint", "rows": [0, 1, 2], "intensity": 0.2}
    # Each queue has half of ν. Its first pattern takes it all, and the next a fifth of it.
    assert rows_of(run(table), "weights").alpha.tolist() == pytest.approx([0.12, 0.15, 0.03])


@pytest.mark.parametrize("wiring", SVM_WIRINGS)
def test_a_life_among_three_classes_is_the_same_in_both_detail_modes(clouds, wiring):
    model = THRIFTY | {"intensity": 0.1, "bursts": 2}
    table = life(clouds(rows=12, tests=3), wiring, model, days=2, sleep="3s")
    table["model"]["stint"] = 10
    train, event = (run(table, detail=detail) for detail in ("train", "event"))
    assert train.summary["decisions"] == 3
    for name, exact, close in ("weights", "row", "alpha"), ("predictions", "time", "score"):
        one, other = rows_of(train, name), rows_of(event, name)
        assert one[exact].equals(other[exact])
        np.testing.assert_allclose(one[close], other[close], atol=1e-9, rtol=0)
