"""The machine of bursting cells, judged by its simulated spikes."""

import numpy as np
import pytest

import sim
from components.thalamus import membrane
from sim.trace.recorder import Selection
from tests.helpers import EVERYTHING, assert_same_events, events, gaussians, rows_of, run, scenario

CELLS = "thalamus-cells"
TAUGHT = [{"do": "imprint"}, {"do": "sleep", "name": "night", "for": "3s"}]
LOOK = {"do": "test", "rows": [0, 1]}
DAMAGE = {
    "lesion": ({"do": "lesion", "box": "Rhythm"}, {"do": "restore"}),
    "blocker": tuple({"do": "set", "values": {"model.t_current": share}} for share in (0, 1)),
}


def traced(phases, **overrides):
    trace = EVERYTHING | {"wires": ["spikes", "spikes-Rhythm", "held-CL"]}
    finished = run(scenario(phases, 8, CELLS, trace=trace), **overrides)
    return finished.summary["phases"], events(finished)


def spikes(trace, phase, wire="spikes"):
    own = trace[(trace.phase == phase) & (trace.wire == wire)]
    return own.assign(ms=(own.time - trace[trace.phase == phase].time.min()) / sim.MS)


def volleys(own):
    """All but the first and last, which the ends of the phase may cut."""
    return [each for _, each in own.groupby((own.ms.diff() > 30).cumsum())][1:-1]


def hertz(own):
    return 1000 / np.diff([volley.ms.min() for volley in volleys(own)])


@pytest.fixture(scope="module")
def intact():
    return traced([*TAUGHT, LOOK | {"rows": list(range(8))}])[1]


@pytest.mark.parametrize("phase", ["night", "test"])
@pytest.mark.parametrize("wire", ["spikes", "spikes-Rhythm"])
def test_bursts_have_two_to_seven_spikes_at_lengthening_intervals(intact, phase, wire):
    own = spikes(intact, phase, wire)
    found = volleys(own[own.text != "tonic"])
    bursts = [cell.time.to_numpy() for volley in found for _, cell in volley.groupby("key")]
    assert len(bursts) > 150 and {len(burst) for burst in bursts} <= set(range(2, 8))
    if wire == "spikes":  # The TRN's are also driven by the relay cells' volley as it swells.
        assert all((np.diff(burst, 2) > 0).all() for burst in bursts)


def test_sleep_has_a_rhythm_of_7_to_14_hz_in_both_populations(intact):
    for wire in "spikes", "spikes-Rhythm":
        found = hertz(spikes(intact, "night", wire))
        assert len(found) > 20 and found.min() >= 7 and found.max() <= 14


def test_the_rhythm_is_the_loops_and_slows_with_inhibition(intact):
    def mean(**overrides):
        return hertz(spikes(traced(TAUGHT, **overrides)[1], "night")).mean()

    usual = hertz(spikes(intact, "night")).mean()
    assert mean(**{"model.inhibition": 2}) < usual - 0.3
    assert mean(**{"boxes.Rhythm.g_e": 0}) < usual - 1


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_abolishes_the_rhythm_and_recognition_but_not_tonic_relay(damage):
    (harm, mend), nap = DAMAGE[damage], {"do": "sleep", "for": "1s"}
    harmed = [harm, nap | {"name": "harmed"}, LOOK | {"name": "asked"}]
    phases, trace = traced([*TAUGHT, *harmed, mend, nap | {"name": "mended"}, LOOK])
    assert spikes(trace, "harmed").query("ms > 200").empty
    assert spikes(trace, "asked").key.nunique() >= 32
    assert (phases["asked"]["decisions"], phases["test"]["decisions"]) == (0, 2)
    assert hertz(spikes(trace, "mended")) == pytest.approx(10, abs=1)


def test_the_tonic_rate_is_linear_in_the_stimulus():
    x, _ = gaussians(8)
    values = np.linspace(x[:, 0].min(), x[:, 0].max(), 6)[1:].tolist()
    shown = [
        {"do": "present", "name": f"at {n}", "stimuli": [{"x": [value, 0, 0, 0], "for": "700ms"}]}
        for n, value in enumerate(values)
    ]
    _, trace = traced([{"do": "lesion", "wire": "trigger"}, *shown])
    intervals = [spikes(trace, each["name"]).query("key == 0").ms.diff() for each in shown]
    assert all(each.std() < 0.1 for each in intervals)
    rates = [1000 / each.mean() for each in intervals]
    assert np.corrcoef(values, rates)[0, 1] > 0.999 and rates[-1] > rates[0] + 4


def test_one_burst_agrees_with_the_exact_svm_after_ten_minutes_of_sleep():
    data = {"train": "builtin:breast_cancer", "test": 0.15, "rows": 60}
    phases = [{"do": "imprint"}, {"do": "sleep", "for": "10min"}, {"do": "test"}]
    loaded = sim.load({"wiring": CELLS, "seed": 1, "data": data, "phase": phases})
    summary, review = loaded.run().summary, sim.check(loaded)
    assert summary["agreement"] >= 0.9 and summary["objective_gap"] < 0.01
    assert (summary["bursts"], summary["stored"], summary["undecided"]) == (1, 60, 0)
    assert summary["latency"] < review.latency and not review.warnings


MIRROR = '''
import sim


class Mirror(sim.Box):
    """Passes spikes on with their tags, but as if the features were in reverse order."""

    spikes = sim.Input(sim.SPIKES, wakes="train")
    out = sim.Output(sim.SPIKES)

    def react(self):
        self.out.cancel()
        for after, train in self.spikes.ahead():
            keys = (3 - train.keys // 16) * 16 + train.keys % 16
            self.out.send(sim.Train(train.times, keys, train.values, train.tag), after)
'''


def test_what_is_imprinted_and_evaluated_is_what_the_spikes_say(tmp_path):
    (tmp_path / "mirror.py").write_text(MIRROR)
    x = np.random.default_rng(0).integers(0, 17, (8, 4)).astype(float)
    x[0], x[1] = 0, 16
    table = scenario([*TAUGHT, LOOK | {"rows": [2]}], wiring=CELLS)
    table["data"]["train"] = x, np.arange(8) % 2
    table["boxes"] = {"Mirror": {"type": "Mirror"}}
    table["wires"] = {wire: {"from": "Mirror.out"} for wire in ("D2", "D3")}
    table["wires"]["mirrored"] = {"from": "RM.firing", "to": "Mirror.spikes"}
    simulator = sim.load(table, plugins=[tmp_path / "mirror.py"]).start()
    heard = Selection(wires=frozenset({"held-CL", "novelty", "spikes"}))
    rows = [each for some in simulator.listen(60 * sim.SECOND, heard) for each in some]
    tags = {wire: [each.train.tag for each in rows if each.wire == wire] for wire in heard.wires}
    assert np.array_equal(simulator.state("OM")["store"].patterns.x, x[:, ::-1])
    held = [tag for tag in tags["held-CL"] if tag]
    assert sum(bool(tag.dream) for tag in held) > 25
    for tag in held:  # A dream is mirrored for the second time.
        assert np.array_equal(tag.x, x[tag.stimulus, :: 1 if tag.dream else -1])
    assert not any(len(getattr(tag, "x", ())) for tag in tags["novelty"] + tags["spikes"])


def test_voltages_are_traced_without_changing_a_spike():
    _, plain = traced(TAUGHT)
    _, watched = traced(TAUGHT, **{"boxes.RM.voltages": [0, 1], "trace.wires": ["spikes"]})
    first, second = (spikes(each, "night")[["time", "key"]].to_numpy() for each in (plain, watched))
    assert np.array_equal(first, second)
    volts = spikes(watched, "night", "voltages-RM").query("key == 0")
    assert set(volts.time.diff().dropna()) == {sim.MS // 2}
    assert -85 < volts.value.min() < -75 and -38 < volts.value.max() <= -35


def test_cells_at_rest_are_not_simulated(monkeypatch):
    steps, integrate = [], membrane.integrate
    monkeypatch.setattr(
        membrane, "integrate", lambda *given: steps.append(len(given[3])) or integrate(*given)
    )
    phases, _ = traced([*TAUGHT, {"do": "wake", "for": "3min"}, LOOK])
    assert phases["test"]["decisions"] == 2 and sum(steps) * membrane.STEP < 30 * sim.SECOND


def test_both_detail_modes_agree_through_changes_and_faults():
    changes = {"model.inhibition": 1.5, "boxes.RM.delay": "1500us", "boxes.Dendrites.rise": "15ms"}
    phases = [
        *[{"do": "imprint"}, {"do": "sleep", "for": "555ms"}, {"do": "set", "values": changes}],
        *[{"do": "sleep", "for": "287ms"}, {"do": "lesion", "wire": "rhythm"}],
        *[
            {"do": "sleep", "for": "123ms"},
            {"do": "restore"},
            {"do": "sleep", "for": "300ms"},
            LOOK,
        ],
    ]
    wires = {"D2": {"jitter": "2ms", "loss": 0.1}, "collaterals": {"jitter": "1ms"}}
    table = scenario(phases, 4, CELLS, trace=EVERYTHING, wires=wires, model={"cells": 4})
    trains, oracle = (run(table, detail=detail) for detail in ("train", "event"))
    assert_same_events(trains, oracle)
    assert trains.summary["decisions"] == 2


def test_a_life_among_three_classes_is_explained_and_replayed(tmp_path):
    phases = [{"do": "live", "days": 2, "sleep": "3s", "quiz": 0}, {"do": "test"}]
    table = scenario(phases, wiring=CELLS, checkpoint="1130ms", model={"stint": 10})
    labels = np.arange(9) % 3
    table["data"]["train"] = gaussians(9, apart=0)[0] + 5 * np.eye(4)[labels], labels
    finished = sim.load(table).run(tmp_path / "life", report=False)
    assert (finished.summary["accuracy"], finished.summary["lost_imprints"]) == (1, 0)
    why = finished.trace.why_decision(row=1, phase="test")
    given = sum(memory["contribution"] for memory in why.tables["memories"])
    assert given == pytest.approx(rows_of(finished, "predictions").score[1], abs=1e-12)
    assert finished.branch("4.5s").finish().summary["accuracy"] == 1


@pytest.mark.parametrize(
    ("overrides", "words"),
    [
        ({"model.cells": 4096, "data.train": gaussians(8, 5)}, "20,480 relay cells"),
        ({"boxes.RM.voltages": [64]}, "Use 0 to 63"),
        ({"boxes.Rhythm.voltages": [20]}, "Use 0 to 19"),
        ({"boxes.RM.delay": "21ms"}, "20ms"),
    ],
)
def test_what_is_past_a_limit_is_refused_before_the_run(overrides, words):
    with pytest.raises(sim.InputError, match=words):
        sim.load(scenario(TAUGHT, wiring=CELLS), set=overrides).plan()


@pytest.mark.parametrize("ms", range(1000, 1100, 15))
def test_the_first_stimulus_after_sleep_gets_a_whole_cycle(ms):
    """Wherever in the rhythm sleep ends. Cells that have not left burst mode fire 100 ms early."""
    phases = [{"do": "imprint"}, {"do": "sleep", "for": f"{ms}ms"}, LOOK]
    first, second = sim.load(scenario(phases, 4, CELLS)).run().table("predictions").to_pylist()
    assert first["latency"] == pytest.approx(second["latency"], abs=0.02)
