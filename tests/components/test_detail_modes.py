"""Trains against their oracle: each entry delivered by a SimPy event of its own."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from tests.helpers import (
    EVERYTHING,
    SVM_WIRINGS,
    assert_same_events,
    events,
    rows_of,
    run,
    scenario,
)

SECTIONS = "boxes", "wires"

CHANGING = [
    {"name": "ramp", "x": [0, 0, 0, 0], "to": [1, 2, -1, 0], "at": "10ms", "for": "170ms"},
    {"name": "mask", "row": 1, "at": "60ms", "for": "73ms"},
]
DAY = [
    {"do": "imprint"},
    {"do": "sleep", "for": "2550ms"},
    {"do": "present", "stimuli": CHANGING},
    {"do": "test", "rows": [0, 1, 2]},
]


def both(table, **overrides):
    table = table | {"trace": EVERYTHING}
    trains, oracle = (run(table, detail=detail, **overrides) for detail in ("train", "event"))
    assert_same_events(trains, oracle)
    return trains


@pytest.mark.parametrize("wiring", SVM_WIRINGS)
@pytest.mark.parametrize("model", [{}, {"replay": "queued", "order": "tour", "bursts": 3}])
def test_every_wiring(wiring, model):
    finished = both(scenario(DAY, wiring=wiring, model=model | {"step": "20ms"}))
    assert finished.summary["decisions"] == 3


def test_uneven_delays():
    delays = {"x+": "7ms", "trapped-": "11ms", "K-": "2500us", "feedback+": "130ms"}
    both(scenario(DAY), **{f"wires.{wire}.delay": delay for wire, delay in delays.items()})


@pytest.mark.parametrize(("wire", "replay"), [("M5-", "random"), ("tick-Switch", "queued")])
def test_jitter_that_spreads_a_train_over_several_cycles(wire, replay):
    table = scenario(DAY, rows=6, wiring="thalamus-cqm", model={"replay": replay, "step": "30ms"})
    both(table, **{f"wires.{wire}.jitter": "230ms"})


@pytest.mark.parametrize(
    "values",
    [
        {"wires.M5.delay": "50ms"},
        {"wires.D4.delay": "1ms"},
        {"boxes.FeedbackRelay.delay": "30ms"},
        {"model.gamma": 2.0},
    ],
)
def test_a_change_in_mid_dream_reaches_what_was_projected(values):
    both(scenario([*DAY[:2], {"do": "set", "values": values}, DAY[1]], wiring="thalamus"))


def test_an_early_reset_cuts_the_programme_short():
    trace = events(both(scenario(DAY), **{"boxes.Clock.reset": "63ms"}))
    asleep = trace[trace.phase == "sleep"]
    resets = asleep[asleep.wire == "reset+"].time
    assert set(resets.diff().dropna()[1:]) == {63 * sim.MS}
    assert (asleep.wire == "x+").sum() < 6 * len(resets)


def test_an_input_that_changes_in_mid_cycle_reaches_the_kernels():
    untrapped = {f"wires.trapped{side}.from": "Switch.out" for side in "+-"}
    trace = events(both(scenario(DAY, model={"step": "7ms"}), **untrapped))
    shown = trace[trace.phase == "present"]
    assert (shown.wire == "K+").sum() > (shown.wire == "x+").sum()


def test_slow_relays_and_tonic_evaluation():
    slow = {f"boxes.{name}Relay.time_constant": "4ms" for name in ("HigherOrder", "Feedback")}
    model = {"holds": False, "spikes": True, "cells": 2, "step": "20ms"}
    both(scenario(DAY, wiring="thalamus-higher-order", model=model), **slow)


@st.composite
def damaged(draw):
    """A wiring with some delays changed, some wires faulty, and a lesion that is restored."""
    wiring = draw(st.sampled_from(SVM_WIRINGS))
    graph = sim.load_wiring(wiring)
    names = st.sampled_from(sorted(name for *_, name in graph.edges(keys=True)))
    durations = st.sampled_from(["1ns", "1ms", "3ms", "17ms", "50ms", "100ms", "230ms"])
    faults = st.fixed_dictionaries(
        {}, optional={"delay": durations, "jitter": durations, "loss": st.sampled_from([0.3, 1.0])}
    )
    wires = draw(st.dictionaries(names, faults, max_size=6))
    target = draw(
        st.fixed_dictionaries({"wire": names})
        | st.fixed_dictionaries({"box": st.sampled_from(sorted(graph))})
    )
    pause = {"do": draw(st.sampled_from(["sleep", "wake"])), "for": "437ms"}
    phases = [*DAY[:2], {"do": "lesion", **target}, pause, {"do": "restore"}, pause, *DAY[2:]]
    model = {
        "replay": draw(st.sampled_from(["random", "queued"])),
        "order": draw(st.sampled_from(["random", "tour"])),
        "step": "30ms",
    }
    return scenario(phases, rows=6, wiring=wiring, wires=wires, model=model)


@settings(max_examples=40)
@given(damaged())
def test_generated_delays_faults_and_lesions(table):
    both(table)


@st.composite
def rewired(draw):
    """A wiring with probed relays spliced into some wires, as it is and in another order."""
    table = sim.load_wiring(draw(st.sampled_from(SVM_WIRINGS))).table()
    boxes, wires = table["boxes"], table["wires"]
    durations = st.sampled_from(["0ms", "1ms", "7ms", "40ms", "120ms"])
    for name in draw(st.sets(st.sampled_from(sorted(wires)), min_size=1, max_size=4)):
        relay, probe = f"Relay on {name}", f"Probe on {name}"
        boxes[relay] = {"type": "Relay", "delay": draw(durations)}
        boxes[probe] = {"type": "Electrode"}
        wires[f"{name} on"] = {"from": f"{relay}.out", "to": wires[name]["to"]}
        wires[f"{name} probed"] = {"from": f"{relay}.out", "to": f"{probe}.signal"}
        wires[name]["to"] = f"{relay}.signal"
    shuffled = {key: dict(draw(st.permutations(list(table[key].items())))) for key in SECTIONS}
    return table, table | shuffled


@settings(max_examples=20)
@given(rewired())
def test_generated_wirings_keep_the_constraints_in_any_order(wirings):
    first, second = (scenario(DAY, rows=6, wiring=each, model={"step": "30ms"}) for each in wirings)
    finished = both(first)
    assert run(second).summary["fingerprint"] == finished.summary["fingerprint"]
    alpha = rows_of(finished, "weights").alpha
    if finished.summary["stored"] == 6 and finished.summary["nu"]:
        assert alpha.sum() == pytest.approx(0.5) and alpha.between(0, 1 / 6).all()
