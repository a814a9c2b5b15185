"""Wires that converge are summed, or else refused."""

import ast
import tomllib

import numpy as np
import pytest

import sim
from tests.helpers import gaussians, rows_of, run, scenario
from tests.traced import night

TEST = [{"do": "imprint"}, {"do": "test", "rows": [0, 1, 2]}]
THREE = {"data.train": (gaussians(9)[0], np.arange(9) % 3), "model.stint": 10}


def wire(source, target, delay="1ms"):
    return {"from": source, "to": target, "delay": delay}


def twin_kernel():
    wires = {
        "trapped-twin": wire("Trap.out", "Twin.trapped"),
        "x-twin": wire("CQM+.display", "Twin.memory"),
        "K-twin": wire("Twin.out", "Integrator.excitation"),
    }
    return {"boxes": {"Twin": {"type": "Kernel"}}, "wires": wires}


def twin_cl(delay):
    wires = {
        "D2-twin": wire("RM.out", "Twin.stimulus", "2ms"),
        "D4-twin": wire("OM.display", "Twin.memory", "8ms"),
        "M1-twin": wire("Twin.out", "HOBS.evidence", delay),
    }
    return {"boxes": {"Twin": {"type": "CL", "window": "91ms"}}, "wires": wires}


def test_a_second_kernel_adds_its_terms_again():
    done = sim.load({"extends": "three-patterns"} | twin_kernel()).run(report=False)
    assert rows_of(done, "predictions").score[0] == pytest.approx(2 * (0.15 + 0.12) - 0.05)
    found = done.trace.why_decision().values
    assert (found["from_memories"], found["other"]) == (pytest.approx(0.49), 0)


def test_a_second_kernel_joins_each_class_of_a_bank():
    done = run(scenario(TEST, 9, **twin_kernel()), **THREE)
    assert {"Twin[0]", "Twin[2]"} <= done.states().keys()
    memories = done.trace.why_decision().tables["memories"]
    assert len({round(each["weight"], 6) for each in memories}) == 2


@pytest.mark.parametrize(("delay", "latency"), [("5ms", 1.911), ("6ms", 1.911), ("16ms", 1.921)])
@pytest.mark.parametrize("changes", [{}, THREE])
def test_two_sums_of_one_burst_are_one_look(delay, latency, changes):
    alone = scenario(TEST, 9, "thalamus", model={"bursts": 10, "order": "tour"})
    one, two = run(alone, **changes), run(alone | twin_cl(delay), **changes)
    assert (two.summary["bursts"], two.summary["latency"]) == (10, pytest.approx(latency))
    assert np.allclose(rows_of(two, "predictions").score, 2 * rows_of(one, "predictions").score)
    assert two.trace.why_decision().values["other"] == 0


@pytest.mark.parametrize("bursts", [3, "confident"])
def test_hobs_decides_without_a_wire_that_stays_silent(bursts):
    phases = [{"do": "lesion", "box": "Twin"}, *TEST]
    model = {"bursts": bursts, "order": "tour"}
    lamed = run(scenario(phases, 9, "thalamus", model=model, **twin_cl("5ms")))
    alone = run(scenario(TEST, 9, "thalamus", model=model))
    assert np.allclose(*(rows_of(each, "predictions").score for each in (lamed, alone)))


@pytest.mark.parametrize(
    ("wiring", "doubled"),
    [
        ("thalamus", {"again": wire("FeedbackRelay.out", "OM.feedback", "3ms")}),
        ("cqm", {side: wire(f"Kernel{side}.feedback", f"CQM{side}.feedback") for side in "+-"}),
    ],
)
def test_doubled_feedback_is_a_doubled_rate(wiring, doubled):
    wires = {f"wires.again{n}": each for n, each in enumerate(doubled.values())}
    twice = night(wiring=wiring, **wires, **{"model.rate": 0.2})
    faster = night(wiring=wiring, **{"model.rate": 0.4})
    assert np.allclose(*(rows_of(each, "weights").alpha for each in (twice, faster)), atol=1e-9)


@pytest.mark.parametrize("wiring", ["cqm", "thalamus", "thalamus-cqm"])
def test_the_names_of_a_banks_wires_decide_nothing(wiring):
    done = night(wiring=wiring, **THREE)
    table = tomllib.loads((done.path / "scenario.toml").read_text())
    wires, swapped = table["wiring"]["wires"], str.maketrans("02", "20")
    table["wiring"]["wires"] = {
        name.partition("[")[0] + name[len(name.partition("[")[0]) :].translate(swapped): each
        for name, each in wires.items()
    }
    table["wiring"]["checks"], table["data"] = {}, scenario([])["data"]
    for _ in range(2):  # With channels, and then with those that the graph implies.
        assert rows_of(run(table, **THREE), "predictions").equals(rows_of(done, "predictions"))
        for each in wires.values():
            each.pop("channel", None)


def test_memories_of_any_name_grow_into_one_bank():
    wiring = sim.load_wiring("cqm").table()
    text = repr(wiring).replace("CQM+", "Good").replace("CQM-", "Bad").replace("Kernel-", "Other")
    table = scenario(TEST, 9, ast.literal_eval(text))
    assert rows_of(run(table, **THREE), "predictions").equals(
        rows_of(run(scenario(TEST, 9), **THREE), "predictions")
    )


@pytest.mark.parametrize(
    ("wiring", "changes", "message"),
    [
        ("cqm", {"wires.more": wire("CQM+.display", "Switch.positive")}, "one memory at a time"),
        ("thalamus", {"wires.more": wire("OM.display", "RM.cortex")}, "one memory at a time"),
        ("cqm", {"boxes.CQM-.holds": 0}, "no memory has holds = 1"),
        ("cqm", {"wires.K+.channel": 2}, "there are 2 memories"),
        ("cqm", THREE | {"wires.x-.delay": "2ms"}, "wires.x-.delay: it differs from that of x+"),
        ("cqm", THREE | {"boxes.Kernel-.gamma": 0.3}, "boxes.Kernel-.gamma: it differs"),
        ("cqm", THREE | {"wires.a": wire("Kernel+.feedback", "CQM-.feedback")}, "the two sides"),
        ("cqm", {"boxes.Clock.period": "1ns"}, "100us"),
        ("thalamus", {"model.dwell": "1ns"}, "100us"),
        ("thalamus", {"model.step": "1ns"}, "100us"),
    ],
)
def test_what_cannot_be_simulated_truly_is_refused(wiring, changes, message):
    with pytest.raises(sim.InputError) as refusal:
        sim.check(scenario(TEST, 9, wiring), set=changes)
    assert message in str(refusal.value)
