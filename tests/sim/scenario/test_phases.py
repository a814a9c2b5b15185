"""`repeat`, `set`, `lesion` and `restore`, and the run folder's scenario that replays them."""

import numpy as np
import pytest

import sim
from tests.helpers import SVM_WIRINGS, gaussians, scenario

IMPRINT, NAP, TEST = {"do": "imprint"}, {"do": "sleep", "cycles": 5}, {"do": "test"}


def planned(phases, wiring="cqm", classes=2):
    return {each.name: each for each in load(phases, wiring, classes).plan().phases}


def load(phases, wiring="cqm", classes=2, **keys):
    table = scenario(phases, wiring=wiring, **keys)
    table["data"]["train"] = gaussians(6)[0], np.arange(6) % classes
    return sim.load(table)


def test_repeats_unroll_under_distinct_names():
    group = {"do": "repeat", "times": 2, "phase": [NAP, TEST | {"name": "morning"}]}
    assert list(planned([group, NAP])) == ["sleep", "morning", "sleep-2", "morning-2", "sleep-3"]


def test_nested_repeats_past_the_limit_are_refused():
    group = NAP
    for _ in range(8):
        group = {"do": "repeat", "times": 2000, "phase": [group]}
    with pytest.raises(sim.InputError, match="limit is 2000 phases"):
        load([group])


@pytest.mark.parametrize(
    ("named", "meant"), [("morning", "morning-3"), ("morning-2", "morning-2"), ("sleep", "sleep-3")]
)
def test_an_expectation_is_of_the_last_repetition(named, meant):
    group = {"do": "repeat", "times": 3, "phase": [NAP, TEST | {"name": "morning"}]}
    expect = [{"phase": named, "metric": "simulated_seconds", "at_least": 0}]
    (verdict,) = load([IMPRINT, group], expect=expect).run().summary["expectations"]
    assert verdict["phase"] == meant


def test_set_derives_the_offsets_again():
    slower = {"do": "set", "values": {"wires": {"M4": {"delay": "6ms"}}, "model.rate": 0.1}}
    before, after = (
        each.circuit.boxes["OM"].settings
        for each in planned([NAP, slower, NAP], "thalamus").values()
    )
    assert (before.eligibility, before.rate) == (14 * sim.MS, 0.2)
    assert (after.eligibility, after.rate) == (18 * sim.MS, 0.1)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"model.nu": 2}, "phase.1.values.model.nu: 2 will not do"),
        ({"model.bursts": 0}, "phase.1.values.model.bursts: 0 will not do"),
        ({"model.gamma": "auto"}, "only before the run"),
        ({"wires.cff.delay": "1ms"}, 'Did you mean "cf"'),
        ({"wires.cf.to": "HOBS.census"}, "only settings can change"),
        ({"seed": 2}, "only settings can change"),
    ],
)
def test_a_bad_set_is_refused_before_the_run(values, message):
    with pytest.raises(sim.InputError, match=message):
        load([{"do": "set", "values": values}, NAP])


def test_restore_revives_what_it_names_or_else_all():
    lesion = {"do": "lesion", "box": "Bias", "wire": ["sensed"]}
    phases = [lesion, NAP, {"do": "restore", "box": "Bias"}, NAP, {"do": "restore"}, NAP]
    silenced = [set(each.circuit.silenced) for each in planned(phases).values()]
    assert silenced == [{"ch", "cf", "sensed"}, {"sensed"}, set()]


def test_a_region_is_all_its_boxes():
    circuit = planned([{"do": "lesion", "region": "TRN"}, NAP], "thalamus")["sleep"].circuit
    assert circuit.silenced == {"D2", "D4", "M1", "M4", "rhythm", "mode-Rhythm"}


def test_a_name_reaches_its_whole_bank():
    changes = [{"do": "lesion", "wire": "M3"}, {"do": "set", "values": {"boxes.OM.dwell": "5ms"}}]
    circuit = planned([*changes, NAP], "thalamus", classes=3)["sleep"].circuit
    assert circuit.silenced == {"M3[0]", "M3[1]", "M3[2]"}
    assert [circuit.boxes[f"OM[{n}]"].settings.dwell for n in range(3)] == [5 * sim.MS] * 3


@pytest.mark.parametrize("wiring", SVM_WIRINGS)
@pytest.mark.parametrize("classes", [2, 3])
def test_a_run_folders_scenario_runs_again_to_the_same_fingerprint(wiring, classes):
    loop = "feedback+" if wiring in ("cqm", "olfactory") else "M4"
    change = {"do": "set", "values": {f"wires.{loop}.delay": "7ms", "model.rate": 0.1}}
    cut = {"do": "lesion", "box": "Sensors"}
    group = [change, NAP, cut, TEST, {"do": "restore"}, TEST | {"name": "morning"}]
    first = load(
        [IMPRINT, NAP, {"do": "repeat", "times": 2, "phase": group}],
        wiring,
        classes,
        wires={loop: {"jitter": "1ms", "loss": 0.1}},
        expect=[{"phase": "morning", "metric": "accuracy", "at_least": 0}],
    ).run()
    frozen = sim.load(first.path / "scenario.toml")
    again = frozen.run()
    for key in "fingerprint", "expectations":
        assert again.summary[key] == first.summary[key]
    assert list(again.summary["phases"]) == list(first.summary["phases"])
    assert sim.check(frozen).warnings == []


def test_an_edit_that_makes_a_frozen_offset_stale_is_noticed():
    run = load([IMPRINT]).run()
    review = sim.check(run.path / "scenario.toml", set={"wiring.wires.K+.delay": "4ms"})
    assert any("Integrator.offset is 2ms, but the wiring gives 5ms" in w for w in review.warnings)
