import numpy as np
import pytest

import sim
from tests.helpers import SVM_WIRINGS, gaussians, rows_of
from tests.traced import NIGHT, night

X, Y = gaussians(8)
GAMMA = {"model.gamma": 0.2}


def rbf(row):
    return np.exp(-0.2 * ((X - X[row]) ** 2).sum(axis=1))


def assert_adds_up(run, decision, **asked):
    found = run.trace.why_decision(**asked)
    given = sum(memory["contribution"] for memory in found.tables["memories"])
    assert given + found.values["bias"] == pytest.approx(decision.score, abs=1e-12)
    assert (found.values["predicted"], found.values["other"]) == (decision.predicted, 0)
    return found


def test_the_terms_of_a_cycle_worked_by_hand():
    found = sim.load("three-patterns").run(report=False).trace.why_decision()
    terms = [
        (m["row"], m["weight"], m["kernel"], m["contribution"]) for m in found.tables["memories"]
    ]
    assert np.allclose(terms, [(0, 0.15, 1, 0.15), (1, 0.1, 1.2, 0.12), (2, 0.25, 0.2, -0.05)])


@pytest.mark.parametrize("wiring", SVM_WIRINGS)
def test_each_term_is_y_alpha_k(wiring):
    """A whole tour and graded coding make the burst machines exact too."""
    exact = {"model.order": "tour", "model.coding": "graded", "model.bursts": 3}
    run = night(wiring=wiring, **GAMMA, **exact)
    decision = rows_of(run, "predictions").iloc[1]
    found = assert_adds_up(run, decision, row=1, phase="morning")
    terms = np.zeros(len(X))
    for memory in found.tables["memories"]:
        terms[memory["row"]] = memory["contribution"]
    alpha = rows_of(run, "weights").sort_values("row").alpha
    assert np.allclose(terms, Y * alpha * rbf(1), atol=1e-7)


@pytest.mark.parametrize(
    ("wiring", "changes"),
    [
        ("cqm", {"detail": "event", "wires.x+.jitter": "4ms", "wires.ch.jitter": "1ms"}),
        ("cqm", {"wires.K-.delay": "9ms", "checkpoint": "130ms"}),
        ("thalamus", {"model.bursts": "confident", "model.most_bursts": 8, "checkpoint": "470ms"}),
        ("thalamus", {"model.bursts": 5, "model.order": "tour", "model.dwell": "20ms"}),
        (
            "thalamus",
            {"detail": "event", "model.holds": False, "model.noise": 0.1, "model.step": "30ms"},
        ),
    ],
)
def test_terms_add_up_whatever_the_timing(wiring, changes):
    run = night(wiring=wiring, **changes)
    decision = rows_of(run, "predictions").iloc[1]
    assert_adds_up(run, decision, at=f"{decision.time}s")


@pytest.mark.parametrize("wiring", ["cqm", "thalamus", "thalamus-summation", "thalamus-cqm"])
def test_terms_add_up_with_many_classes(wiring):
    classes = {"data.train": (gaussians(9)[0], np.arange(9) % 3), "model.bursts": 2}
    run = night(wiring=wiring, **classes, **{"model.stint": 10})
    for decision in rows_of(run, "predictions").itertuples():
        found = assert_adds_up(run, decision, row=decision.row)
        assert len(found.tables["pairings"]) == 3
        labels = {memory["label"] for memory in found.tables["memories"]}
        assert labels <= {decision.predicted, found.values["against"]}


def test_a_stimulus_that_is_decided_in_each_cycle():
    stimuli = [{"x": [1, 0], "to": [0, 1], "for": "300ms"}]
    table = {"extends": "three-patterns", "phase": [{"do": "present", "stimuli": stimuli}]}
    run = sim.load(table).run(report=False)
    decisions = rows_of(run, "predictions")
    assert decisions.score.nunique() == 3
    for decision in decisions.itertuples():
        assert_adds_up(run, decision, at=f"{decision.time}s")


def test_a_slow_synapse_is_not_blamed_on_the_memories():
    run = night(wiring="thalamus", **{"boxes.DecisionRelay.time_constant": "60ms"})
    values = run.trace.why_decision(row=2).values
    assert values["other"] != 0
    assert values["from_memories"] + values["other"] == pytest.approx(values["score"])


def test_a_dream_pushes_as_equations_24_and_25_say():
    run = night(**GAMMA, **{"model.replay": "queued", "model.rate": 0.2})
    states, events = run.states()["CQM+"], run.trace.events(wires=["trapped+"]).to_pandas()
    dreams = events[events.text == "dream"]
    expected = np.zeros(len(X))
    # The last dream is not learnt from: the next reset finds the machine awake.
    for step, dream in enumerate(dreams.key[:-1]):
        rate = 0.2 / len(X) / states["kernel_scale"] / (1 + step / 3000)
        expected[dream] -= rate * Y[dream] * (rbf(dream)[2] - rbf(dream)[Y > 0].mean())
    found = run.trace.why_weight(2, phase="night")
    pushes = np.zeros(len(X))
    for dream in found.tables["dreams"]:
        pushes[dream["row"]] = dream["push"]
    assert expected.any()
    assert np.allclose(pushes, expected, rtol=0, atol=1e-12)


@pytest.mark.parametrize("wiring", ["cqm", "thalamus", "thalamus-cqm"])
def test_pushes_add_up_to_the_change_between_checkpoints(wiring):
    run = night(wiring=wiring)
    history, box = run.trace.history, "OM" if wiring == "thalamus" else "CQM+"
    stretch = history.stretch_at(3 * sim.SECOND)
    stores = [end.states()[box]["store"] for end in (stretch.first, stretch.last)]
    before, after = (store.weights[0, 1].table[:2, store.patterns.slot(4)] for store in stores)
    found = run.trace.why_weight(4, "3s", "4.5s")
    (weight,) = found.tables["alpha"]
    assert (weight["before"], weight["after"]) == (before[0], after[0])
    assert weight["push"] == pytest.approx(after[1] - before[1], rel=1e-9)
    assert sum(dream["push"] for dream in found.tables["dreams"]) == pytest.approx(weight["push"])


def test_questions_without_an_answer():
    trace = night(phases=NIGHT).trace
    with pytest.raises(sim.InputError, match="no decision was made about row 5"):
        trace.why_decision(row=5)
    with pytest.raises(sim.InputError, match="row 50 is not stored"):
        trace.why_weight(50)
