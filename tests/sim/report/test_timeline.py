import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sim
from sim.report.excerpt import some_phases
from sim.report.lanes import fair_share
from tests.drawings import is_whole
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
    burst = burst.query("sent >= 0 and until < 500")
    quiet = quiet[quiet["sent"] > burst["sent"].min()]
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


def test_a_dense_window_is_counted_and_no_bar_is_stretched():
    run = sim.load(scenario([{"do": "imprint"}, {"do": "sleep", "for": "5s"}], rows=400)).run()
    figure = run.between("41s", "44s").figures["timeline"]
    assert "counted" in figure.caption
    shown = pd.DataFrame(figure.table()).query("box == 'CQM+' and shape != 'copy'")
    traced = run.trace.events("40.9s", "44.1s", wires=["x+"]).to_pandas()
    sent = traced["time"].to_numpy() / sim.MS - 41_001
    bars, bins = shown.query("shape in ('level', 'event')"), shown.query("shape == 'density'")
    assert bins["count"].sum() + (bars["sent"] >= 0).sum() == ((sent >= 0) & (sent < 3000)).sum()
    assert len(bins) > 100
    assert (bars["until"] - bars["sent"]).max() <= np.diff(sent).max() + 1e-6
    assert figure.columns["wire"].count("tick-Trap") == 30


def test_a_window_keeps_what_began_before_it_and_gives_no_false_end():
    run = sim.load("masking").run()
    whole, part = rows(run), rows(run.between("50ms", "150ms"))
    for label in "burst", "refractory":
        true, cut = (
            each.query(f"label == '{label}' and shape == 'level'") for each in (whole, part)
        )
        ends = cut[["sent", "until"]].to_numpy() + 50
        assert np.allclose(ends, true[["sent", "until"]].to_numpy()[:1])
    mode = part.query("label == 'mode' and shape == 'level'")
    assert (mode["sent"].tolist(), mode["until"].isna().all()) == ([-50], True)
    assert {"apple", "mould"} <= {name.partition(" (")[0] for name in part["name"]}


def test_a_level_is_shown_however_long_ago_it_began(night):
    mode = rows(night.between("15s", "15.1s")).query("label == 'mode' and shape == 'level'")
    assert mode["sent"].tolist() == [night.trace.history.phase("sleep")[0] / sim.MS - 15_000]


def test_lesions_and_changes_are_shown_with_what_they_lose(tmp_path):
    sleep, change = {"do": "sleep", "for": "1s"}, {"do": "set", "values": {"model": {"rate": 0.1}}}
    phases = [{"do": "imprint"}, sleep, {"do": "lesion", "box": "Clock"}, change, sleep]
    run = sim.load(scenario(phases), set={"model.nu": 0.4}).run(tmp_path / "run")
    at = run.trace.history.phase("sleep-2")[0]
    assert run.changes == [(at, "lesion box Clock"), (at, "set model.rate = 0.1")]
    page = (run.path / "report.html").read_text("utf-8")
    assert all(f"<td>{text}</td>" in page for text in ("--set model.nu=0.4", "lesion box Clock"))

    shown = rows(run, f"lesion box Clock, at {sim.format_duration(at)}")
    assert shown.query("shape == 'change'")["sent"].tolist() == [200, 200]
    assert shown.query("shape == 'lesion' and box == 'Clock'")["sent"].tolist() == [200]
    ticks = shown.query("wire == 'tick-Trap'")
    assert ticks["arrives"].isna().tolist() == [False] * 2 + [True] * 3


def test_a_level_from_long_ago_keeps_the_delay_and_the_fate_that_it_had():
    brain = sim.load(scenario([{"do": "imprint"}, {"do": "sleep", "for": "20s"}])).start()
    brain.advance(to="5s")
    wires = [name for name, wire in brain.circuit.wires.items() if wire.output == "mode"]
    brain.set({f"wires.{name}.delay": "7ms" for name in wires})
    brain.lesion(wire="mode+")
    run = brain.finish()
    mode = rows(run.between("15s", "15.1s")).query("label == 'mode' and wire != ''")
    sent = run.trace.history.phase("sleep")[0] / sim.MS - 15_000
    assert mode[["sent", "arrives"]].to_numpy().tolist() == [[sent, sent + 1]] * len(wires)


def test_a_run_that_no_longer_replays_shows_what_it_stored(monkeypatch):
    run = sim.load("three-patterns").run()
    true = rows(run).query("wire == 'x+' and until < 150")
    monkeypatch.setattr(run.plan().resolved.circuit.boxes["Trap"].cls, "react", lambda box: None)
    again = sim.open_run(run.path)
    assert "inferred" in again.figures["timeline"].caption
    inferred = rows(again).query("wire == 'x+' and until < 150")
    assert len(true) > 1
    assert np.array_equal(inferred[["sent", "until", "key"]], true[["sent", "until", "key"]])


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


def test_of_many_phases_the_first_and_last_of_each_kind_are_shown():
    phases = {f"{do}{n}": {"do": do} for n in range(50) for do in ("sleep", "test")}
    assert some_phases(phases) == ["sleep0", "test0", "sleep1", "test1", "sleep49", "test49"]


def test_in_a_journal_s_column_nothing_is_cut_and_each_view_is_named():
    change = {"do": "set", "values": {"boxes.HOBS.bursts": 3, "wires.D4.delay": "9ms"}}
    phases = [{"do": "imprint"}, {"do": "sleep", "for": "1s"}, change, {"do": "test"}]
    figure = sim.load(scenario(phases, wiring="thalamus")).run().figures["timeline"]
    assert len(figure.view_names()) > 3
    for name in figure.view_names():
        svg = figure.view(name).to_svg(368)
        assert is_whole(svg), name
        assert f">{name[:20]}" in svg
