import numpy as np
import pytest

import sim
from tests.helpers import gaussians, scenario
from tests.traced import NIGHT, assert_same_run, night


def weights(states):
    stores = [state["store"] for state in states.values() if "store" in state]
    pairs = (zip(s.patterns.ids.tolist(), s.weights[0, 1].alpha, strict=True) for s in stores)
    return {row: float(alpha) for each in pairs for row, alpha in each}


def assert_runs_again_and_replays(run):
    assert_same_run(sim.load(run.path / "scenario.toml").run(), run)
    assert len(sim.open_run(run.path).trace.events()) > 0


@pytest.mark.parametrize("rule", ["repaired", "printed"])
@pytest.mark.parametrize("wiring", ["cqm", "thalamus"])
def test_a_weight_is_set_and_learning_goes_on_from_it(wiring, rule):
    original = night(wiring=wiring, **{"model.rule": rule, "model.rate": 0.001, "model.nu": 0.5})
    branch = original.branch("4s")
    before = weights(branch.states())
    branch.intervene("weight", row=2, alpha=0.001)
    after = weights(branch.states())
    assert before[2] > 0.04
    assert after[2] == 0.001
    assert sum(after.values()) == pytest.approx(sum(before.values()), abs=1e-12)
    assert max(after.values()) <= 1 / 8
    branch.advance(until=lambda it: weights(it.states()) != after)
    assert weights(branch.states()) == pytest.approx(after, abs=0.005)
    run = branch.finish()
    assert_runs_again_and_replays(run)
    assert "at 4s. That is no push" in run.trace.why_weight(2, "3.5s", "4.5s").text[-1]


def test_a_weight_shows_in_the_decisions_that_follow():
    original = night()
    branch = original.branch(original.trace.history.phase("morning")[0])
    branch.intervene("weight", row=2, alpha=0.03)
    memories = branch.finish().trace.why_decision().tables["memories"]
    assert next(m["weight"] for m in memories if m["row"] == 2) == pytest.approx(0.03, abs=1e-6)


@pytest.mark.parametrize(
    ("at", "keys", "message"),
    [
        (0, {"do": "weight", "row": 2, "alpha": 0}, "no memory has a weight for row 2 at 0ms"),
        ("2s", {"do": "weight", "row": 99, "alpha": 0}, "^row: there is no row 99"),
        ("2s", {"do": "weight", "row": 2, "alpha": 0.5}, "to 0.125"),
        ("2s", {"do": "weight", "row": 2, "alpha": 0, "against": "x"}, "no class"),
        ("2s", {"do": "present", "x": [1, 2]}, "^x: it has 2 values"),
        ("2s", {"do": "present"}, "either `x` or `row`"),
        ("2s", {"do": "set", "values": {"model.nu": [0.1, 0.2]}}, "lists 2 values"),
    ],
)
def test_refusals(at, keys, message):
    with pytest.raises(sim.InputError, match=message):
        night().branch(at).intervene(**keys)


@pytest.mark.parametrize("wiring", ["cqm", "thalamus"])
@pytest.mark.parametrize("into", [0, 1, 130, 250, -1])
def test_a_stimulus_is_answered_and_leaves_the_test_as_it_was(wiring, into):
    """At the start of the test, in the midst of a trial and in its last moment."""
    original = night(wiring=wiring, **{"model.order": "tour"})
    start, stop = original.trace.history.phase("morning")
    branch = original.branch(start + into * sim.MS if into >= 0 else stop - 2)
    branch.intervene("present", x=gaussians(8)[0][1])
    run = branch.finish()
    tested, before = (each.table("predictions").to_pandas() for each in (run, original))
    assert tested.row.tolist() == [0, 1, 2]
    assert tested.score.tolist() == pytest.approx(before.score.tolist(), abs=1e-6)
    (answer,) = (
        run.trace.events().to_pandas().query("event == 'decision' and key == 8").itertuples()
    )
    assert answer.value == pytest.approx(before.score[1], abs=1e-6)
    assert run.trace.why_decision(at=answer.time).values["score"] == answer.value


@pytest.mark.parametrize("wiring", ["cqm", "thalamus"])
def test_a_sleeper_is_woken_and_sleeps_on_for_what_was_left(wiring):
    x, _ = gaussians(9)
    data = {"train": (x + 3 * (np.arange(9) % 3)[:, None], np.arange(9) % 3), "test": 0}
    table = scenario(NIGHT, wiring=wiring, data=data, model={"stint": 7, "order": "tour"})
    original = sim.load(table).run()
    branch = original.branch(original.trace.history.phase("night")[0] + 1234 * sim.MS)
    for row in 4, 5:
        asked = branch.now
        branch.intervene("present", row=row, **{"for": "400ms"})
        (decision,) = branch.advance(until="decision")
        assert (decision["key"], decision["text"]) == (row, str(row % 3))
        assert branch.now - asked < 3 * sim.SECOND
    run = branch.finish()
    assert run.states()["HOBS"]["slept"] == original.states()["HOBS"]["slept"] == 4 * sim.SECOND
    assert_runs_again_and_replays(run)


def three_classes(phases=NIGHT, **keys):
    x, _ = gaussians(9)
    data = {"train": (x + 3 * (np.arange(9) % 3)[:, None], np.arange(9) % 3), "test": 0}
    return sim.load(scenario(phases, data=data, **keys)).run()


@pytest.mark.parametrize("wiring", ["cqm", "thalamus-cqm", "thalamus-columns"])
def test_a_stimulus_stays_until_every_pairing_has_seen_it(wiring):
    original = three_classes(wiring=wiring, model={"stint": 7})
    branch = original.branch(original.trace.history.phase("morning")[0])
    branch.intervene("present", row=1)
    (decision,) = branch.advance(until="decision")
    assert decision["key"] == 1
    assert decision["value"] == pytest.approx(original.table("predictions")["score"][1].as_py())
    assert_runs_again_and_replays(branch.finish())


@pytest.mark.parametrize(("wiring", "enough"), [("cqm", "300ms"), ("thalamus-cqm", "600ms")])
def test_a_stimulus_that_is_too_brief_for_a_bank_is_named(wiring, enough):
    def said(length):
        shown = {"do": "present", "stimuli": [{"row": 1, "for": length}]}
        return three_classes([{"do": "imprint"}, shown], wiring=wiring).summary["warnings"]

    assert f"needs a `for` of {enough}" in said("100ms")[0]
    assert not said(enough)


@pytest.mark.parametrize(
    ("first", "then", "named"),
    [
        ({"do": "lesion", "wire": "K-"}, {"do": "restore"}, "K- was silenced for part of night"),
        (
            {"do": "set", "values": {"boxes.Kernel-.gamma": 5}},
            {"do": "set", "values": {"model.gamma": 0.25}},
            "changed during night",
        ),
    ],
)
def test_what_was_undone_before_morning_is_named_and_no_sleep_advised(first, then, named):
    start, stop = night().trace.history.phase("night")
    branch = night().branch(start + sim.MS)
    branch.intervene(**first)
    branch.advance(to=stop - 300 * sim.MS)
    branch.intervene(**then)
    (said,) = (w for w in branch.finish().summary["warnings"] if "not converged" in w)
    assert named in said
    assert "Sleep longer" not in said


def test_a_run_that_starts_from_a_branch_has_its_settings(tmp_path):
    branch = night().branch("2s", tmp_path / "branch", report=False)
    branch.set({"model.gamma": 0.7})
    branch.intervene("present", x=[0, 0, 0, 0])
    parent = branch.finish()
    child = sim.load({"wiring": "cqm", "memory": {"from": str(parent.path)}}).run()
    assert child.summary["gamma"] == parent.summary["gamma"] == 0.7
