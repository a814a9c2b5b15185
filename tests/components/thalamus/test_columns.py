"""The sheet of columns, judged by its messages, a closed form and the exact SVM."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.pairwise import rbf_kernel

import sim
from components.thalamus.columns import Columns
from components.thalamus.seats import Seats
from tests.helpers import EVERYTHING, assert_same_events, events, gaussians, rows_of, run, scenario
from tests.traced import assert_same_run, night, stopped

COLUMNS = "thalamus-columns"
IMPRINT, TEST = {"do": "imprint"}, {"do": "test"}
NAP = {"do": "sleep", "for": "20s"}


def sheet(*phases, rows=40, **model):
    model = {"coding": "graded", "gamma": 0.25} | model
    return scenario([IMPRINT, *phases], rows, COLUMNS, model=model)


def setting(**model):
    return {"do": "set", "values": {"model": model}}


def f_of(finished, spared=True):
    """(1), from the weights at the end of a run."""
    alpha = rows_of(finished, "weights").alpha.to_numpy()
    x, y = gaussians(len(alpha))
    return rbf_kernel(x, gamma=0.25) @ (alpha * y * spared)


def scores(finished, phase="test"):
    return rows_of(finished, "predictions").query("phase == @phase").score.to_numpy()


def spared(finished):
    seats = finished.states()["OM"]["seats"]
    return ~np.isin(np.arange(40), seats.table[list(seats.lesioned)])


@pytest.mark.parametrize(
    "overrides",
    [
        {},
        {"wires.D4.delay": "3ms", "wires.D2.delay": "1234us"},
        {"model.burst": "250ms"},
        {"model.slots": 2, "model.dwell": "13ms"},
        {"model.bursts": "confident", "model.order": "tour"},
    ],
)
def test_one_burst_sums_to_f(overrides):
    finished = run(sheet(NAP, TEST), **overrides)
    np.testing.assert_allclose(scores(finished), f_of(finished), atol=1e-8)
    assert finished.summary["bursts"] == 1
    assert finished.summary["samples"] % finished.summary["support_vectors"] == 0


def test_typed_weights_may_pass_the_bound():
    phase = {"do": "present", "stimuli": [{"x": [1, 0.2]}]}
    table = {"extends": "three-patterns", "wiring": COLUMNS, "phase": [phase]}
    (decision,) = run(table, **{"model.coding": "graded"}).table("predictions").to_pylist()
    assert (decision["score"], decision["latency"]) == pytest.approx((0.22, 0.111))


def test_each_column_shows_a_pattern_every_ten_milliseconds():
    finished = run(sheet({"do": "wake", "for": "1s"}, rows=18) | {"trace": EVERYTHING})
    shown = events(finished).query("wire == 'D4' and phase == 'wake'")
    columns = finished.states()["OM"]["seats"].table
    assert columns.shape == (2, 9)
    for column in columns:
        own = shown[shown.key.isin(column)]
        assert set(own.time.diff()[1:]) == {10 * sim.MS}
        assert own.key[:9].tolist() == own.key[9:18].tolist()


@pytest.mark.parametrize(("replay", "within"), [("random", 0.03), ("queued", 0.003)])
def test_dreams_follow_alpha_and_each_pattern_hears_each_once(replay, within):
    phases = [{"do": "sleep", "cycles": 2000}]
    table = {"extends": "three-patterns", "wiring": COLUMNS, "phase": phases, "trace": EVERYTHING}
    finished = run(table | {"model": {"rate": 0, "replay": replay}})
    trace = events(finished)
    dreams = np.bincount(trace[trace.event == "burst"].key)
    assert dreams / dreams.sum() == pytest.approx([0.3, 0.2, 0.5], abs=within)
    assert np.bincount(trace[trace.wire == "M5"].key) == pytest.approx([dreams.sum()] * 3, abs=1)


@pytest.mark.parametrize(
    "overrides",
    [
        {},
        {"model.eligibility": "11ms"},
        {"model.eligibility": "17ms"},
        {"wires.M5.jitter": "2ms"},
        {"wires.M5.delay": "400ms"},
    ],
)
def test_sleep_finds_the_weights_despite_errors_of_timing(overrides):
    found = run(sheet({"do": "sleep", "for": "2min"}), **overrides).summary
    assert found["objective_gap"] < 0.01 and found["miscredited"] == 0


def test_without_an_eligibility_sleep_fails():
    found = run(sheet(NAP, eligibility="0ms")).summary
    assert found["objective_gap"] > 0.3 and found["miscredited"] == 1


@pytest.mark.parametrize("model", [{"most_columns": 2}, {"sleep_burst": "55ms"}])
def test_a_rhythm_does_not_lock_on_rounds_that_outlast_a_dream(model):
    sleep = {"do": "sleep", "for": "2min"}
    heard = events(run(sheet(sleep, **model) | {"trace": EVERYTHING})).query("wire == 'M5'")
    counts, positive = np.bincount(heard.key), np.bincount(heard.key, heard.value > 0)
    assert counts.min() > 0.85 * counts.max()
    assert np.ptp(positive / counts) < 0.15


def test_too_few_columns_keep_every_pattern_and_show_a_part_in_each_burst():
    finished = run(sheet(NAP, TEST, most_columns=1))
    found = finished.summary
    assert (found["stored"], finished.states()["OM"]["seats"].table.shape) == (40, (1, 40))
    assert found["samples"] < found["support_vectors"] / 3
    assert "`most_columns` above 1" in found["warnings"][-1]


def test_a_lesion_in_the_morning_takes_its_columns_out_of_the_sum():
    finished = run(sheet(NAP, setting(lesioned=0.4), TEST))
    assert len(finished.states()["OM"]["seats"].lesioned) == 2
    np.testing.assert_allclose(scores(finished), f_of(finished, spared(finished)), atol=1e-8)


def test_a_lesion_can_be_lifted():
    again = TEST | {"name": "again"}
    finished = run(sheet(NAP, setting(lesioned=1.0), TEST, setting(lesioned=0), again))
    assert finished.summary["phases"]["test"]["decisions"] == 0
    np.testing.assert_allclose(scores(finished, "again"), f_of(finished), atol=1e-8)


@pytest.mark.parametrize("rule", ["repaired", "printed"])
def test_lesioned_columns_keep_their_weights_while_the_others_retune(rule):
    lesioned = [NAP, setting(lesioned=0.4), {"do": "wake"}]
    before, after = (run(sheet(*lesioned, *more, rule=rule)) for more in ([], [NAP] * 6))
    living, (x, y) = spared(after), gaussians(40)
    old, new = (rows_of(each, "weights").alpha.to_numpy() for each in (before, after))
    assert new[~living].tolist() == old[~living].tolist() and new.sum() == pytest.approx(0.5)
    gram = rbf_kernel(x, gamma=0.25)
    first, last = (each @ gram @ each for each in (old * y * living, new * y * living))
    assert last < 0.9 * first


def test_a_run_goes_on_from_the_memories_of_one_om(tmp_path):
    first = sim.load(sheet(NAP) | {"wiring": "thalamus"}).run(tmp_path / "om", report=False)
    later = run({"wiring": COLUMNS, "memory": {"from": str(first.path)}, "phase": [TEST]})
    np.testing.assert_allclose(scores(later), f_of(first), atol=1e-8)


DAMAGED = [
    IMPRINT,
    {"do": "sleep", "for": "2050ms"},
    setting(lesioned=0.3, dwell="7ms"),
    {"do": "sleep", "for": "4s"},
    setting(most_columns=2),
    TEST | {"rows": [0, 1, 2]},
]


def test_the_detail_modes_agree_on_a_damaged_sheet():
    table = sheet(*DAMAGED[1:], rows=12, slots=3) | {"trace": EVERYTHING}
    assert_same_events(run(table), run(table, detail="event"))


def test_a_damaged_sheet_is_resumed_and_its_weights_explained(tmp_path):
    keys = {"wiring": COLUMNS, "phases": DAMAGED, "model.slots": 2}
    whole = night(tmp_path / "whole", **keys)
    assert_same_run(sim.resume(stopped(tmp_path / "cut", "5s", **keys), report=False), whole)
    moves = [whole.trace.why_weight(row, "5s", "7s").tables["alpha"][0] for row in range(8)]
    assert sorted(move["push"] != 0 for move in moves) == [False] * 2 + [True] * 6
    assert not any(move["other"] for move in moves)


@given(
    st.lists(st.sets(st.integers(0, 60)), min_size=1, max_size=5),
    st.integers(1, 9),
    st.none() | st.integers(1, 6),
)
def test_each_pattern_has_one_seat_and_columns_are_recruited_only_when_needed(days, slots, most):
    seats, random, busiest = Seats(), np.random.default_rng(0), 0
    for day in days:
        before, busiest = seats.table, max(busiest, len(day))
        seats = seats.seat(np.array(sorted(day), np.int64), slots, most, random)
        assert sorted(seats.table[seats.table >= 0]) == sorted(day)
        assert len(seats.table) <= min(-(-busiest // slots), most or 99)
        if not most:
            stayed = np.isin(before, list(day))
            assert all(seats.table[at] == before[at] for at in zip(*stayed.nonzero(), strict=True))


def test_a_cap_is_not_blamed_for_slow_sleep():
    settings = Columns.Settings(most_columns=50)
    assert Columns.advice(settings, "deep") == ""
