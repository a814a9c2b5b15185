"""The thalamocortical machine, judged from its trace."""

import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel

import sim
from tests.helpers import EVERYTHING, events, gaussians, rows_of, run, scenario

IMPRINT, TEST = {"do": "imprint"}, {"do": "test"}
TARGET = {"name": "target", "x": [1, 0.2], "at": "0ms", "for": "20ms"}
ON_OM = ["thalamus", "thalamus-higher-order", "thalamus-summation"]


def typed(*phases, wiring="thalamus", **model):
    table = {"extends": "three-patterns", "wiring": wiring, "phase": list(phases)}
    return run(table | {"model": model, "trace": EVERYTHING})


def present(*stimuli, trials=1):
    return {"do": "present", "stimuli": list(stimuli), "trials": trials}


def bursts(trace, phase):
    """The onset and length in milliseconds of each burst, as CL is sent it."""
    sent = trace[(trace.wire == "D2") & (trace.phase == phase)]
    held = sent.text.isin(["burst", "dream"])
    return sent.time[held] / sim.MS, -sent.time.diff(-1)[held].dropna() / sim.MS


def test_bursts_refractory_times_and_the_rhythm_are_as_set():
    timing = {"burst": "70ms", "refractory": "45ms", "sleep_burst": "60ms", "bursts": 4}
    phases = present(TARGET | {"for": "1s"}), {"do": "sleep", "cycles": 20}
    trace = events(typed(*phases, **timing))
    onsets, lengths = bursts(trace, "present")
    assert (onsets.diff().tolist()[1:], set(lengths)) == ([115] * 3, {70})
    onsets, lengths = bursts(trace, "sleep")
    assert (onsets.diff().tolist()[1:], set(lengths)) == ([100] * 19, {60})


def test_bursts_are_rare_in_rem_sleep():
    onsets, _ = bursts(events(typed({"do": "sleep", "stage": "rem", "cycles": 1000})), "sleep")
    assert 5 < len(onsets) < 50


def test_shares_of_time_and_of_dreams_are_proportional_to_alpha():
    trace = events(typed({"do": "sleep", "cycles": 4000}, rate=0))
    visits = trace[trace.wire == "D4"]
    dwell = np.bincount(visits.key[:-1], np.diff(visits.time))
    dreams = np.bincount(trace[trace.event == "burst"].key)
    assert dwell.sum() / len(visits) == pytest.approx(10 * sim.MS, rel=0.02)
    assert dwell / dwell.sum() == pytest.approx([0.3, 0.2, 0.5], abs=0.01)
    assert dreams / dreams.sum() == pytest.approx([0.3, 0.2, 0.5], abs=0.025)


def test_a_burst_shields_its_stimulus_from_a_mask():
    mask = {"name": "mask", "row": 2, "at": "60ms", "for": "50ms"}
    finished = typed(present(TARGET, mask), order="tour", coding="graded")
    target, masked = finished.table("predictions").to_pylist()
    assert (target["score"], masked["predicted"]) == (pytest.approx(0.22), None)
    trace = events(finished)
    assert trace[trace.event == "lost"].text.tolist() == ["input came during a burst"]


def test_a_mask_does_reach_a_relay_that_stays_tonic():
    mask = {"name": "mask", "row": 2, "at": "30ms", "for": "80ms"}
    finished = typed(present(TARGET | {"for": "30ms"}, mask), order="tour", holds=False)
    assert rows_of(finished, "predictions").score.dropna().tolist() != [
        pytest.approx(0.22, abs=0.05)
    ]


def test_input_in_the_refractory_time_is_lost_and_later_input_is_not():
    later = [TARGET | {"name": name, "at": name} for name in ("150ms", "250ms")]
    finished = typed(present(TARGET, *later))
    assert rows_of(finished, "predictions").predicted.isna().tolist() == [False, True, False]
    assert "input came during the refractory time" in set(events(finished).text)


def test_the_sleeping_relay_matrix_is_deaf_to_the_senses():
    # A scene that is 300 ms late arrives in the sleep that follows it.
    table = {"extends": "three-patterns", "wiring": "thalamus", "trace": EVERYTHING}
    table["phase"] = [present(TARGET | {"for": "2s"}), {"do": "sleep", "for": "3s"}]
    trace = events(run(table, **{"wires.D1.delay": "3s"}))
    asleep = trace[trace.phase == "sleep"]
    assert "sensed" in set(asleep[asleep.wire == "D1"].text)
    assert set(asleep[asleep.wire == "D2"].text) == {"dream", ""}


def test_a_trn_lesion_abolishes_decisions_and_the_rhythm_and_spares_tonic_relay():
    phases = {"do": "lesion", "region": "TRN"}, present(TARGET), {"do": "sleep", "for": "2s"}
    finished = typed(*phases, {"do": "restore"}, present(TARGET))
    assert rows_of(finished, "predictions").predicted.isna().tolist() == [True, False]
    trace = events(finished)
    assert "sensed" in set(trace[(trace.wire == "D3") & (trace.phase == "present")].text)
    assert "burst" not in set(trace[trace.phase == "sleep"].event)


@pytest.mark.parametrize("wiring", [*ON_OM, "thalamus-cqm"])
def test_a_late_m3_loses_the_imprint(wiring):
    table = scenario([IMPRINT], wiring=wiring)
    assert run(table, **{"wires.M3.delay": "30ms"}).summary["lost_imprints"] == 0
    late = run(table, **{"wires.M3.delay": "150ms"}).summary
    assert (late["stored"], late["lost_imprints"]) == ((6, 6) if "cqm" in wiring else (0, 12))


@pytest.mark.parametrize("wiring", ON_OM)
def test_whole_rounds_of_a_tour_sum_to_f(wiring):
    model = {"order": "tour", "bursts": 20, "coding": "graded", "gamma": 0.25}
    finished = run(
        scenario([IMPRINT, {"do": "sleep", "for": "20s"}, TEST], 30, wiring, model=model)
    )
    x, y = gaussians(30)
    f = rbf_kernel(x, gamma=0.25) @ (rows_of(finished, "weights").alpha * y)
    np.testing.assert_allclose(rows_of(finished, "predictions").score, f, atol=1e-8)


def test_random_visits_estimate_f_and_more_bursts_do_it_better():
    def scores(count):
        stimulus = TARGET | {"for": f"{200 * count}ms"}
        finished = typed(present(stimulus, trials=40), bursts=count, coding="graded")
        return rows_of(finished, "predictions").score

    one, many = scores(1), scores(16)
    assert many.mean() == pytest.approx(0.22, abs=0.015)
    assert 2.5 < one.std() / many.std() < 6


def test_hard_stimuli_take_longer_to_decide_with_confidence():
    hard = {"name": "hard", "x": [0.05, 1], "at": "30s", "for": "30s"}
    easy = TARGET | {"x": [1, -1], "for": "30s"}
    decided = rows_of(typed(present(easy, hard, trials=3), bursts="confident"), "predictions")
    latency = decided.groupby("label").latency.mean()
    assert latency["hard"] > latency["target"]


@pytest.mark.parametrize("wiring", ON_OM[:2])
def test_sleep_finds_the_weights_only_with_the_right_eligibility(wiring):
    table = scenario([IMPRINT, {"do": "sleep", "for": "20min"}], 24, wiring)
    right, wrong = run(table).summary, run(table, **{"model.eligibility": "0ms"}).summary
    assert right["objective_gap"] < 0.05 and right["miscredited"] == 0
    assert wrong["objective_gap"] > 0.3 and wrong["miscredited"] > 0.5
    assert "eligibility" in wrong["warnings"][0]


def test_relay_cells_fire_in_proportion_when_tonic_and_all_or_nothing_in_a_burst():
    stimulus = {"name": "half", "x": [1, 0.5], "for": "1213ms"}
    trace = events(typed(present(stimulus), spikes=True, cells=4))
    spikes = trace[trace.wire == "spikes"]
    in_burst = np.bincount(spikes[spikes.text == "burst"].key, minlength=8)
    assert in_burst.tolist() == [34] * 6 + [0] * 2
    tonic = np.bincount(spikes[spikes.text == "tonic"].key)
    assert tonic == pytest.approx([101] * 4 + [51] * 4, abs=1)


def test_a_slow_relay_passes_only_the_states_that_last():
    table = {"extends": "three-patterns", "wiring": "thalamus-higher-order", "trace": EVERYTHING}
    table["phase"] = [{"do": "wake", "for": "20s"}]
    trace = events(run(table, **{"boxes.HigherOrderRelay.time_constant": "8ms"}))
    # Pear's dwell is 6 ms, apple's 9 ms and mould's 15 ms.
    assert set(trace[trace.wire == "layer5"].key) == {0, 1, 2}
    assert set(trace[trace.wire == "D5"].key) == {0, 2}


@pytest.mark.parametrize(
    "error",
    [
        {"model.eligibility": "13ms"},
        {"model.eligibility": "14001us"},
        {"model.eligibility": "15ms"},
        {"wires.M5.jitter": "900us"},
    ],
)
def test_credit_bears_an_error_of_a_millisecond(error):
    table = scenario([IMPRINT, {"do": "sleep", "for": "3min"}], 24, "thalamus")
    found, strict = (run(table, **error, **{"boxes.OM.tolerance": t}) for t in ("1ms", "0ms"))
    assert found.summary["miscredited"] == 0 and strict.summary["miscredited"] > 0.05
    assert found.summary["objective_gap"] < 0.15 < strict.summary["objective_gap"]


def test_the_tolerance_changes_nothing_when_the_timing_is_right():
    table = scenario([IMPRINT, {"do": "sleep", "for": "1min"}], 24, "thalamus")
    one, other = (run(table, **{"boxes.OM.tolerance": t}) for t in ("1ms", "0ms"))
    assert one.table("weights") == other.table("weights")
