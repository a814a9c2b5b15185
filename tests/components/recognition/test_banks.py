"""Many classes, and tasks that share their memories."""

import numpy as np
import pytest
from sklearn.svm import NuSVC

import sim
from tests.helpers import SVM_WIRINGS, rows_of, run

MODEL = {"gamma": 0.5, "replay": "queued", "order": "tour", "bursts": "confident"}
NIGHT = [{"do": "imprint"}, {"do": "sleep", "for": "2min"}, {"do": "test"}]


def table(data, phases, wiring="cqm", **model):
    return {"wiring": wiring, "data": data, "model": MODEL | model, "phase": phases}


@pytest.mark.parametrize("wiring", SVM_WIRINGS)
def test_a_bank_decides_like_the_exact_svm(clouds, wiring):
    data = clouds(tests=30)
    biased = wiring in ("cqm", "olfactory", "thalamus-cqm")
    finished = run(table(data, NIGHT, wiring), **{"phase.2.for": "90s" if biased else "15min"})
    predicted = rows_of(finished, "predictions").predicted.astype(int)
    if biased:
        expected = NuSVC(gamma=0.5).fit(*data["train"]).predict(data["test"][0])
        assert np.mean(predicted == expected) >= 0.96
    assert finished.summary["agreement"] >= 0.93
    assert finished.summary["stored"] == 30
    weights = rows_of(finished, "weights")
    pairing = weights.label.astype(int) + weights.against.astype(int)
    assert weights.groupby(pairing).alpha.sum().tolist() == pytest.approx([0.5] * 3)


def test_a_rare_class_lowers_nu_only_in_its_own_pairings(clouds):
    data = clouds(rows=90)
    x, y = data["train"]
    kept = (y < 2) | (np.arange(90) < 6)
    finished = run(table(data | {"train": (x[kept], y[kept])}, NIGHT[:1], nu=0.5))
    weights = rows_of(finished, "weights")
    sums = weights.groupby(weights.label.astype(int) + weights.against.astype(int)).alpha.sum()
    assert sums.tolist() == pytest.approx([0.5, 2 * 2 / 32, 2 * 2 / 32])
    again = run(finished.path / "scenario.toml")
    assert again.summary["fingerprint"] == finished.summary["fingerprint"]


def test_a_nu_that_fairly_even_classes_cannot_carry_is_refused(clouds):
    with pytest.raises(sim.InputError, match="infeasible"):
        sim.load(table(clouds(rows=10), NIGHT, nu=0.9))


def test_each_class_has_one_queue_that_holds_its_patterns_once(clouds):
    states = run(table(clouds(4, rows=12), NIGHT[:1])).states()
    for label in range(4):
        store = states[f"CQM[{label}]"]["store"]
        assert store.patterns.ids.tolist() == [label, label + 4, label + 8]
        assert len(store.weights) == 3


def test_the_recognisers_of_the_thalamus_share_one_relay_matrix(clouds):
    boxes = sim.load(table(clouds(4), NIGHT, "thalamus")).plan().resolved.circuit.boxes
    kinds = [box.type for box in boxes.values()]
    assert [kinds.count(kind) for kind in ("RM", "OM", "CL")] == [1, 6, 6]


@pytest.mark.parametrize(("classes", "pairings"), [(2, 1), (3, 3), (5, 10)])
@pytest.mark.parametrize("rows", [10, 200])
def test_a_decision_takes_one_cycle_for_each_pairing(clouds, classes, pairings, rows):
    finished = run(table(clouds(classes, rows, tests=3), [NIGHT[0], NIGHT[2]]))
    assert rows_of(finished, "predictions").latency.tolist() == pytest.approx(
        [0.1 * pairings + 0.006] * 3
    )


LATER = {
    "imprint": [{"do": "imprint", "classes": [1, 2]}, {"do": "sleep", "for": "20s"}],
    "live": [{"do": "live", "classes": [1, 2], "days": 2, "sleep": "1min", "quiz": 0}],
}


@pytest.mark.parametrize("later", LATER)
@pytest.mark.parametrize("wiring", ["cqm", "thalamus", "thalamus-cqm"])
def test_a_later_task_leaves_the_earlier_one_unchanged(clouds, wiring, later):
    first = {"classes": [0, 1]}
    phases = [
        {"do": "imprint", "rows": [0, 1, 3, 4, 6, 7, 9, 10, 12, 13], **first},
        {"do": "sleep", "for": "20s", **first},
        {"do": "test", "name": "before", **first},
        *(phase | {"classes": [1, 2]} for phase in LATER[later]),
        {"do": "test", "name": "later", "classes": [1, 2]},
        {"do": "test", "name": "after", **first},
    ]
    model = {"intensity": 0.3, "forget": True, "surprise": "margin"}
    finished = run(table(clouds(), phases, wiring, **model))
    scores = rows_of(finished, "predictions").groupby("phase").score.apply(list)
    assert len(scores["before"]) == 8
    assert scores["after"] == pytest.approx(scores["before"], abs=1e-7)
    assert finished.summary["phases"]["later"]["accuracy"] >= 0.85


def test_a_task_among_some_classes_forgets_its_trivial_examples(clouds):
    phases = [{"do": "live", "classes": [1, 2], "days": 1, "sleep": "30s"}]
    found = run(table(clouds(), phases, nu=0.2, forget=True)).summary
    assert found["stored"] == found["support_vectors"] < 20


def test_classes_imprinted_apart_can_be_told_apart(clouds):
    phases = [{"do": "imprint", "classes": [0, 1]}, {"do": "imprint", "classes": [2, 3]}, NIGHT[2]]
    apart, together = (
        rows_of(run(table(clouds(4), each)), "predictions") for each in (phases, NIGHT[::2])
    )
    assert apart.score.tolist() == pytest.approx(together.score.tolist())


def test_pairings_that_cannot_vote_are_reported(clouds):
    found = run(table(clouds(), [{"do": "imprint", "classes": [0, 1]}, NIGHT[2]])).summary
    assert "2 of 3 pairings had no weights" in found["warnings"][0]


@pytest.mark.parametrize(("classes", "message"), [([0], "two classes"), ([0, 7], 'no class "7"')])
def test_bad_classes_are_refused(clouds, classes, message):
    with pytest.raises(sim.InputError, match=message):
        sim.load(table(clouds(), [{"do": "test", "classes": classes}]))


@pytest.mark.parametrize("wiring", ["cqm", "thalamus"])
def test_the_stored_scenario_of_a_bank_runs_again_the_same(clouds, wiring):
    first = run(table(clouds(), [NIGHT[0], {"do": "sleep", "for": "2s"}, NIGHT[2]], wiring))
    assert run(first.path / "scenario.toml").summary["fingerprint"] == first.summary["fingerprint"]
