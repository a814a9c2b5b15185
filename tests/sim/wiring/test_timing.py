"""What `check` predicts, judged by what the simulation then does."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from tests.helpers import SVM_WIRINGS, gaussians, scenario

PHASES = [{"do": "imprint"}, {"do": "test"}]


def measured(loaded, phase="test"):
    rows = loaded.run().table("predictions").to_pylist()
    return {row["latency"] for row in rows if row["phase"] == phase}


def three_classes(wiring):
    table = scenario(PHASES, wiring=wiring)
    table["data"]["train"] = gaussians(9)[0], np.arange(9) % 3
    return table


def assert_predicted(table, **keys):
    loaded = sim.load(table, **keys)
    review = sim.check(loaded)
    assert measured(loaded) == {review.latency}
    assert sum(time for _, time in review.checks["latency"].terms) / 1e9 == review.latency


@pytest.mark.parametrize("wiring", SVM_WIRINGS)
def test_a_bundled_wiring_passes_its_checks_and_takes_the_predicted_time(wiring):
    assert sim.check(wiring=wiring).warnings == []
    assert sim.check(three_classes(wiring)).warnings == []
    assert_predicted(scenario(PHASES, 4, wiring))


@pytest.mark.parametrize("wiring", SVM_WIRINGS)
@settings(max_examples=4)
@given(seed=st.integers(0, 10**6))
def test_latency_is_predicted_whatever_the_delays(wiring, seed):
    random = np.random.default_rng(seed)
    wires = [name for *_, name in sim.load_wiring(wiring).edges(keys=True)]
    delays = {f"wires.{name}.delay": f"{random.integers(500, 6000)}us" for name in wires}
    assert_predicted(scenario(PHASES, 4, wiring), set=delays)


@pytest.mark.parametrize("wiring", SVM_WIRINGS)
@pytest.mark.parametrize("order", ["random", "tour"])
def test_latency_counts_bursts_and_pairings(wiring, order):
    assert_predicted(three_classes(wiring), set={"model.bursts": 3, "model.order": order})


@pytest.mark.parametrize(
    ("wiring", "changes"),
    [
        ("cqm", {"boxes.Clock.period": "40ms"}),
        ("cqm", {"boxes.Integrator.offset": "9ms"}),
        ("thalamus", {"boxes.CL.window": "50ms"}),
        ("thalamus", {"model.burst": "60ms", "model.refractory": "170ms", "model.bursts": 2}),
        ("thalamus", {"boxes.DecisionRelay.time_constant": "20ms"}),
    ],
)
def test_latency_follows_the_settings(wiring, changes):
    assert_predicted(scenario(PHASES, 4, wiring), set=changes)


@pytest.mark.parametrize(
    ("wiring", "wire", "port"),
    [
        ("cqm", "cf", "HOBS.evidence"),
        ("cqm", "K+", "Integrator.excitation"),
        ("cqm", "selected", "Trap.pattern"),
        ("thalamus", "D1", "RM.senses"),
        ("thalamus", "M2", "HOBS.evidence"),
    ],
)
def test_a_box_put_into_a_path_counts(wiring, wire, port):
    table = scenario(PHASES, 4, wiring)
    table["boxes"] = {"Extra": {"type": "Relay", "delay": "30ms"}}
    table["wires"] = {wire: {"to": "Extra.signal"}, "onward": {"from": "Extra.out", "to": port}}
    assert_predicted(table)


def test_each_phase_has_its_own_latency():
    slower = {"do": "set", "values": {"wires.cf.delay": "11ms"}}
    loaded = sim.load(scenario([*PHASES, slower, {"do": "test", "name": "later"}], 4))
    phases = sim.check(loaded).table()["phases"]
    assert measured(loaded) == {phases["test"]["latency"]} == {0.106}
    assert measured(loaded, "later") == {phases["later"]["latency"]} == {0.116}


def test_a_lesion_on_the_path_leaves_no_latency():
    loaded = sim.load(scenario([PHASES[0], {"do": "lesion", "wire": "ch"}, PHASES[1]], 4))
    assert measured(loaded) == {sim.check(loaded).latency} == {None}


def test_jitter_and_slow_senses_give_a_range_and_confidence_a_least_value():
    loaded = sim.load(scenario(PHASES), set={"wires.cf.jitter": "5ms"})
    assert sim.check(loaded).checks["latency"].value == "106ms to 111ms"
    assert all(0.106 <= latency <= 0.111 for latency in measured(loaded))
    review = sim.check(wiring="cqm", set={"boxes.HOBS.perception": "130ms"})
    assert review.checks["latency"].value == "106ms to 306ms"
    review = sim.check(wiring="thalamus", set={"model.bursts": "confident"})
    assert review.checks["latency"].value == "111ms or more"


@pytest.mark.parametrize(
    ("wiring", "wires", "first_late"),
    [
        ("thalamus", ["M3"], 75),
        ("thalamus-summation", ["M3"], 76),
        ("thalamus-cqm", ["M3", "M3-"], 65),
        ("cqm", ["orders+", "orders-"], 50),
    ],
)
@pytest.mark.parametrize("late", [False, True])
def test_it_warns_exactly_when_imprints_are_lost(wiring, wires, first_late, late):
    delay = f"{first_late * sim.MS - (not late)}ns"
    changes = {f"wires.{wire}.delay": delay for wire in wires}
    loaded = sim.load(scenario([{"do": "imprint"}], 4, wiring), set=changes)
    assert any("imprints are lost" in each for each in sim.check(loaded).warnings) == late
    assert (loaded.run().summary["stored"] < 4) == late


def test_skew_is_signed():
    review = sim.check(wiring="cqm", set={"wires.x+.delay": "3ms"})
    assert review.checks["skew at Kernel+"].time == -2 * sim.MS
    assert review.checks["skew at Kernel-"].time == 0
    assert "skew at Kernel+ is -2ms, and should be exactly 0ms" in " ".join(review.warnings)


def test_the_loop_is_set_beside_the_dwell():
    loop = sim.check(wiring="thalamus-higher-order").checks["loop"]
    assert loop.route == ["layer5", "D4", "M4", "M5"]
    assert loop.remarks[0] == "1.7 × OM.dwell (10ms)"


@pytest.mark.parametrize(
    ("table", "warning"),
    [
        ({"model": {"eligibility": "0ms"}}, "OM.eligibility is 0ms, but the wiring gives 14ms"),
        ({"boxes": {"OM": {"stint": "5ms"}}}, "OM.stint is 5ms, but the wiring gives 82ms"),
        (
            {"wiring": {"extends": "cqm", "boxes": {"Clock": {"lead": "0ms"}}}},
            "Clock.lead is 0ms, but the wiring gives 1ms",
        ),
        (
            {"wiring": "cqm", "wires": {"tick-Integrator": {"delay": "5ms"}}},
            "Integrator.offset is held at its least, 0ms",
        ),
    ],
)
def test_a_wrong_offset_is_named_once(table, warning):
    warnings = sim.check(scenario(PHASES, 4, "thalamus") | table).warnings
    assert sum(warning in each for each in warnings) == 1


def test_an_offset_set_to_its_right_value_passes():
    assert sim.check(wiring="cqm", set={"boxes.Clock.lead": "1ms"}).warnings == []


def test_unreachable_and_unheard_boxes():
    ring = {"one": {"from": "A.out", "to": "B.signal"}, "two": {"from": "B.out", "to": "A.signal"}}
    wires = ring | {"tap": {"from": "Trap.out", "to": "C.signal"}}
    boxes = {name: {"type": "Relay"} for name in "ABC"}
    review = sim.check({"extends": "cqm", "boxes": boxes, "wires": wires})
    assert review.unreachable == ["A", "B"]
    assert review.warnings[-2] == "Nothing hears C: no output is wired."
    assert list(review.without_effect) == ["one", "tap", "two"]
    assert "tap (nothing leads from C.signal to HOBS)" in review.warnings[-1]


def test_a_wire_that_brings_nothing_is_named_with_what_feeds_it():
    review = sim.check(wiring="thalamus", set={"wires.M5.loss": 1})
    assert review.without_effect == {
        "M4": "nothing leads from FeedbackRelay.signal to HOBS",
        "M5": "every entry is lost",
        "spikes": "RM never drives RM.firing",
    }
    review = sim.check(wiring="thalamus", set={"model.spikes": True})
    assert (review.without_effect, review.warnings) == ({"spikes": "it is only observed"}, [])


def with_a_twin(phases, window, delay):
    wires = {
        "held": {"from": "RM.out", "to": "Twin.stimulus", "delay": "2ms"},
        "shown": {"from": "OM.display", "to": "Twin.memory", "delay": "8ms"},
        "sum": {"from": "Twin.out", "to": "HOBS.evidence", "delay": delay},
    }
    twin = {"Twin": {"type": "CL", "window": window}}
    return scenario(phases, 4, "thalamus", boxes=twin, wires=wires, model={"bursts": 2})


@pytest.mark.parametrize(("window", "delay"), [("40ms", "1ms"), ("99ms", "5ms"), ("50ms", "140ms")])
def test_a_decision_waits_for_the_slowest_sum(window, delay):
    assert_predicted(with_a_twin(PHASES, window, delay))


def test_with_one_of_two_sums_cut_the_latency_is_only_a_bound():
    table = with_a_twin([PHASES[0], {"do": "lesion", "wire": "sum"}, PHASES[1]], "91ms", "5ms")
    review = sim.check(table)
    assert review.checks["latency"].value.endswith("or more")
    assert min(measured(sim.load(table))) > review.latency


def test_a_check_on_a_removed_wire_is_a_warning_and_the_run_goes_ahead():
    wires = {"M4": {"remove": True}, "back": {"from": "CL.feedback", "to": "FeedbackRelay.signal"}}
    table = scenario(PHASES, 4, "thalamus", wires=wires, model={"eligibility": "13ms"})
    assert 'loop cannot be worked out: its path names "M4"' in sim.check(table).warnings[0]
    assert_predicted(table)
    assert "loop" not in sim.check(table, set={"checks.loop.remove": True}).checks


def test_a_scenario_adds_and_changes_checks():
    checks = {"relay": {"time": {"path": ["D1", "D2"]}, "below": "3ms"}}
    table = scenario(PHASES, 4, "thalamus", checks=checks)
    assert sim.check(table, set={"checks.latency.at_most": "0.1s"}).warnings == [
        "latency is 111ms, and should be at most 100ms.",
        "relay is 3ms, and should be less than 3ms.",
    ]


def test_the_size_bounds_the_run():
    loaded = sim.load(scenario([*PHASES, {"do": "sleep", "for": "3s"}], 4, checkpoint="1s"))
    size, run = sim.check(loaded).size, loaded.run()
    assert size["simulated_seconds"] == run.summary["simulated_seconds"]
    assert 0 <= size["checkpoints"] - (run.folder.last_checkpoint().position.number + 1) <= 2
