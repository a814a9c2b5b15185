"""The queuing machine, judged from its trace by closed forms and by LIBSVM."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import NuSVC

import sim
from components.queuing.cqm import CQM
from components.queuing.kernel import Kernel
from tests.helpers import EVERYTHING, events, gaussians, rows_of, run, scenario

CYCLE = 100 * sim.MS
IMPRINT, TEST = {"do": "imprint"}, {"do": "test"}


def sleep(length):
    return {"do": "sleep", "for": length}


def test_the_cycle_that_can_be_checked_by_hand():
    finished = sim.load("three-patterns").run()
    trace = events(finished)
    first = trace[trace.time < 105 * sim.MS]
    shown = first[first.wire == "x+"]
    assert list(zip(shown.time / sim.MS, shown.key, strict=True)) == [(4, 0), (64, 1), (104, 0)]
    assert trace[trace.wire == "ch"].value.tolist() == pytest.approx([0.088])
    (decision,) = finished.table("predictions").to_pylist()
    assert decision == pytest.approx(
        {"phase": "present", "row": None, "label": "fruit", "predicted": "1"}
        | {"score": 0.22, "time": 0.107, "latency": 0.106, "trial": 0, "stimulus": "fruit"}
    )


@settings(max_examples=16)
@given(
    st.sampled_from(["cqm", "olfactory"]),
    st.sampled_from(["linear", "poly", "rbf", "sigmoid"]),
    st.integers(4, 60),
    st.floats(0.1, 0.8),
    st.sampled_from(["random", "queued"]),
)
def test_every_cycle_keeps_the_constraints_and_sums_to_c_h(wiring, kernel, rows, nu, replay):
    model = {"nu": nu, "kernel": kernel, "gamma": 0.2, "replay": replay}
    phases = [IMPRINT, sleep("4s"), TEST]
    trace = events(run(scenario(phases, rows, wiring, model=model, trace=EVERYTHING)))
    x, y = gaussians(rows)
    gram, c = pairwise_kernels(x, metric=kernel, filter_params=True, gamma=0.2, coef0=0), 0.2 / nu
    shown = trace[trace.wire.isin(["x+", "x-"])]
    sums = trace[trace.wire == "ch"]
    assert len(sums) == 38 + rows
    for result in sums.itertuples():
        end = result.time - 2 * sim.MS
        cycle = shown[shown.time.between(end - CYCLE, end, inclusive="left")]
        alpha = np.bincount(cycle.key, cycle.value, rows)
        assert alpha.min() >= 0 and alpha.max() <= 1 / rows + 1e-15
        assert [alpha[y > 0].sum(), alpha[y < 0].sum()] == pytest.approx([nu / 2] * 2, rel=1e-7)
        error = abs(result.value - c * (alpha * y) @ gram[result.key])
        assert error <= 1e-6 * c * nu * np.abs(gram).max()


def test_an_offset_set_wrong_is_an_error_in_the_result():
    def score(**overrides):
        return rows_of(sim.load("three-patterns", set=overrides).run(), "predictions").score[0]

    # The last 5 ms, of pear against mould, fall outside the window: (1.2 - 0.2) × 5 / 400.
    assert score(**{"wires.K+.delay": "6ms", "wires.K-.delay": "6ms"}) == pytest.approx(0.22)
    late = {"wires.K+.delay": "6ms", "wires.K-.delay": "6ms", "boxes.Integrator.offset": "2ms"}
    assert score(**late) == pytest.approx(0.22 - 0.0125)


def test_the_trap_samples_a_changing_input_at_each_tick():
    ramp = {"name": "ramp", "x": [0, 0], "to": [3, 0], "for": "300ms"}
    finished = sim.load("three-patterns", set={"phase.present.stimuli": [ramp]}).run()
    assert rows_of(finished, "predictions").score.tolist() == pytest.approx([0, 0.25, 0.5])


@pytest.mark.parametrize("replay", ["random", "queued"])
def test_dreams_are_drawn_in_proportion_to_alpha_and_are_never_decisions(replay):
    table = {"extends": "three-patterns", "phase": [sleep("400s")], "trace": {"wires": ["cf"]}}
    table["trace"]["boxes"] = ["Switch"]
    finished = run(table, **{"model.rate": 0, "model.replay": replay})
    trace = events(finished)
    shares = trace[trace.event == "lock"].key.value_counts(normalize=True).sort_index()
    assert shares.tolist() == pytest.approx(
        [0.3, 0.2, 0.5], abs=0.02 if replay == "random" else 1e-3
    )
    assert "cf" not in set(trace.wire) and finished.table("predictions").num_rows == 0


@pytest.mark.parametrize("wiring", ["cqm", "thalamus"])
@pytest.mark.parametrize("replay", ["random", "queued"])
def test_two_sleeps_in_a_row_are_one_of_twice_the_length(wiring, replay):
    def weights(*sleeps):
        table = scenario([IMPRINT, *sleeps], 30, wiring, model={"replay": replay})
        return rows_of(run(table), "weights").alpha.tolist()

    assert weights(sleep("40s"), sleep("40s")) == weights(sleep("80s")) != weights(sleep("40s"))


@pytest.mark.parametrize("wiring", ["cqm", "thalamus-cqm"])
def test_sleep_finds_libsvms_machine(wiring):
    x, y = gaussians(80)
    model = {"gamma": 0.25, "replay": "queued", "coding": "graded"}
    finished = run(scenario([IMPRINT, sleep("10min"), TEST], 80, wiring, model=model))
    libsvm = NuSVC(nu=0.5, gamma=0.25, tol=1e-8).fit(x, y)
    scale = 0.5 / np.abs(libsvm.dual_coef_).sum()
    alpha = np.bincount(libsvm.support_, np.abs(libsvm.dual_coef_[0]) * scale, 80)
    assert np.abs(rows_of(finished, "weights").alpha - alpha).max() < 0.1 / 80
    scores = rows_of(finished, "predictions").score
    assert np.abs(scores - scale * libsvm.decision_function(x)).max() < 0.02 * scores.abs().max()
    assert finished.summary["objective_gap"] < 1e-3 and not finished.summary["warnings"]


@pytest.mark.parametrize("wire", ["feedback", "valence", "recall"])
def test_nothing_is_learnt_without_a_training_wire(wire):
    lesion = {"do": "lesion", "wire": [f"{wire}+", f"{wire}-"]}
    finished = run(scenario([IMPRINT, lesion, sleep("20s")]))
    equal = finished.summary["nu"] / 12
    assert rows_of(finished, "weights").alpha.tolist() == pytest.approx([equal] * 12)
    assert f"The wire {wire}+ is silenced" in finished.summary["warnings"][0]


def test_tracing_and_an_added_observer_change_nothing():
    table = scenario([IMPRINT, sleep("3s"), TEST])
    observed = table | {
        "trace": EVERYTHING | {"samples": 1000},
        "boxes": {"Tap": {"type": "Electrode"}},
        "wires": {"tap": {"from": "Kernel+.out", "to": "Tap.signal"}},
    }
    fingerprints = [
        run(each).summary["fingerprint"] for each in (table, observed, table | {"seed": 1})
    ]
    assert fingerprints[0] == fingerprints[1] != fingerprints[2]


def test_an_hour_of_queued_dreams_agrees_with_libsvms_own_output(shared):
    heart = str(shared / "tables" / "heart_scale")
    table = {
        "wiring": "cqm",
        "data": {"train": heart, "test": heart, "scale": "none"},
        "model": {"nu": 0.5, "gamma": 1 / 13, "replay": "queued"},
        "phase": [IMPRINT, sleep("1h"), TEST],
    }
    finished = run(table)
    expected = (shared / "libsvm-heart" / "rbf.predictions").read_text().split()
    assert (rows_of(finished, "predictions").predicted == expected).mean() >= 0.98
    assert abs(finished.summary["support_vectors"] - 145) <= 5


@pytest.mark.parametrize("wire", ["scene", "sensed", "selected"])
def test_the_clock_waits_out_jitter_on_the_senses(wire):
    table = scenario([IMPRINT, TEST])
    steady, jittered = run(table), run(table, **{f"wires.{wire}.jitter": "3ms"})
    assert jittered.summary["warnings"] == steady.summary["warnings"]
    assert rows_of(jittered, "predictions").score.equals(rows_of(steady, "predictions").score)


def test_a_run_repeats_the_timing_checks_that_fail():
    warnings = run(scenario([IMPRINT, TEST]), **{"wires.K-.delay": "90ms"}).summary["warnings"]
    assert warnings[0].startswith("skew at Integrator is 89ms")


def test_an_infeasible_nu_is_refused_in_a_set_phase_too():
    table = scenario([IMPRINT, {"do": "set", "values": {"model": {"nu": 0.99}}}, TEST], rows=5)
    with pytest.raises(sim.InputError, match=r"phase\.2\.values\.model\.nu: 0\.99 is infeasible"):
        sim.load(table)


def test_settings_that_a_machine_cannot_follow_get_a_notice():
    dreaming = sim.load(scenario([IMPRINT, sleep("1s") | {"stage": "rem"}]))
    assert '"rem" has no effect' in dreaming.plan().notes[-1]
    assert "bias has no effect" in sim.load("masking", set={"memory.bias": -1}).plan().notes[-1]


def test_a_bank_wakes_only_the_boxes_of_the_pairing(monkeypatch):
    """So a cycle takes as many reactions with ten classes as with two."""

    def reactions(data):
        woken = []
        with monkeypatch.context() as patch:
            for cls in CQM, Kernel:
                patch.setattr(
                    cls, "react", lambda box, react=cls.react: (woken.append(box.now), react(box))
                )
            simulator = sim.load(scenario([IMPRINT, sleep("9s")], data=data)).start()
            simulator.advance(until=lambda each: each.phase == "sleep")
            simulator.advance("1s")
            woken.clear()
            simulator.advance("5s")
        return len(woken)

    digits = {"train": "builtin:digits", "test": 0.95}
    assert reactions(digits) == reactions({"train": gaussians(12), "test": 0}) == 4 * 50
