import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sim
from sim.report.excerpt import fair_share, some_phases
from sim.report.lanes import thinned
from tests.helpers import scenario


def rows(run, view=None):
    return pd.DataFrame(run.figures["timeline"].view(view).table())


def test_bars_are_the_endurance_times():
    """The scenario's comment works them out: 60 ms and 40 ms against 100 ms."""
    shown = rows(sim.load("three-patterns").run())
    bars = shown[(shown["port"] == "display") & (shown["shape"] == "level")]
    first = bars.assign(length=bars["until"] - bars["sent"]).groupby("key").first()
    assert first["box"].tolist() == ["CQM+", "CQM+", "CQM-"]
    assert first["length"].tolist() == pytest.approx([60, 40, 100])


def test_each_message_leads_from_its_sender_to_its_receiver(spiking):
    shown, wires = rows(spiking), spiking.plan().resolved.circuit.wires
    lanes = shown[shown["shape"] == "lane"].set_index("row")["box"]
    assert set(lanes) == set(spiking.plan().wiring)
    messages = shown[shown["wire"] != ""]
    assert {"D2", "D4", "M4", "M5"} <= set(messages["wire"])
    for name, own in messages.groupby("wire"):
        assert set(lanes[own["row"]]) == {wires[name].source}
        assert set(lanes[own["to_row"]]) == {wires[name].target}
        assert np.allclose(own["arrives"] - own["sent"], wires[name].settings.delay / sim.MS)


def test_a_refractory_period_follows_each_burst(spiking):
    notes = rows(spiking, "test").query("port == 'notes' and shape == 'level'")
    burst, quiet = (notes[notes["kind"] == kind] for kind in ("burst", "refractory"))
    assert len(burst) == len(quiet) > 1
    assert np.allclose(burst["until"] - burst["sent"], 100)
    assert np.allclose(quiet["sent"], burst["until"])
    assert np.allclose(quiet["until"] - quiet["sent"], 100)


@pytest.mark.parametrize("wiring", ["cqm", "thalamus"])
def test_a_life_opens_on_a_dream_that_was_not_stored(wiring):
    run = sim.load(scenario([{"do": "live", "days": 1, "sleep": "3s"}], wiring=wiring)).run()
    assert "dream" not in set(rows(run, "live")["kind"])
    assert "dream" in set(rows(run)["kind"])


def test_a_window_shows_the_trace_and_what_held_at_its_start(night):
    shown = rows(night.between("10.05s", "10.35s")).query("wire == 'trapped+'")
    traced = night.trace.events("9.95s", "10.35s", wires=["trapped+"]).to_pandas()
    assert shown["key"].tolist() == traced["key"].tolist()
    assert np.allclose(shown["arrives"], traced["time"] / sim.MS - 10_050)
    assert shown["arrives"].iloc[0] < 0


def test_a_dense_window_is_thinned_and_says_so():
    run = sim.load(scenario([{"do": "imprint"}, {"do": "sleep", "for": "5s"}], rows=400)).run()
    figure = run.between("41s", "44s").figures["timeline"]
    assert "thinned" in figure.caption
    assert 10_000 < len(figure.columns["row"]) < 25_000
    assert figure.columns["wire"].count("tick-Trap") == 30


def test_a_bank_shows_its_busy_members():
    phases = [{"do": "imprint"}, {"do": "sleep", "for": "1s"}]
    data = {"train": "builtin:digits", "rows": 40, "test": 0}
    shown = rows(sim.load(scenario(phases, wiring="thalamus", data=data)).run())
    assert shown["box"].nunique() <= 20
    assert {"OM[0]", "CL[0]", "FeedbackRelay[0]"} <= set(shown[shown["wire"] != ""]["box"])


def test_a_raster_has_every_spike_of_the_cells_that_it_shows(spiking):
    shown = pd.DataFrame(spiking.figures["spikes"].view().table())
    traced = spiking.trace.events(0, "500ms", wires=["spikes"]).to_pandas()
    traced = traced[traced["key"].isin(shown["cell"])]
    assert shown["cell"].nunique() > 20
    assert shown["cell"].tolist() == traced["key"].tolist()
    assert np.allclose(shown["time"], traced["time"] / sim.MS)


@given(st.lists(st.integers(0, 1000), min_size=1), st.integers(0, 5000))
def test_a_fair_share_is_the_largest_that_fits(counts, budget):
    cap = fair_share(counts, budget)
    assert np.minimum(counts, cap).sum() <= budget
    assert cap == max(counts) or np.minimum(counts, cap + 1).sum() > budget


@given(st.lists(st.integers(0, 999), min_size=30))
def test_thinning_keeps_the_events_beside_every_gap(times):
    times = np.sort(times)
    kept = times[thinned(times, 20, 1000)]
    gaps = np.flatnonzero(np.diff(times) >= 100)
    assert len(kept) <= 20
    assert {*times[gaps], *times[gaps + 1]} <= set(kept)


def test_of_many_phases_the_first_and_last_of_each_kind_are_shown():
    phases = {f"{do}{n}": {"do": do} for n in range(50) for do in ("sleep", "test")}
    assert some_phases(phases) == ["sleep0", "test0", "sleep1", "test1", "sleep49", "test49"]
