from collections import Counter

import duckdb
import h5py
import numpy as np
import pandas as pd
import pynwb
import pytest
from perfetto.protos.perfetto.trace.perfetto_trace_pb2 import Trace, TrackEvent

import sim
from tests.helpers import call
from tests.traced import night


@pytest.fixture(scope="module")
def spiking():
    return night(wiring="thalamus", **{"model.spikes": True, "model.cells": 3})


def test_pandas_and_duckdb_read_the_trace_folder(spiking):
    stored, folder = spiking.trace.stored().to_pandas(), spiking.path / "trace"
    pd.testing.assert_frame_equal(pd.read_parquet(folder), stored)
    rows = duckdb.execute("select * from read_parquet(?)", [f"{folder}/*.parquet"]).fetchall()
    assert rows == list(stored.itertuples(index=False))


def test_perfettos_own_classes_find_every_arrow_and_note(spiking, tmp_path):
    count = spiking.trace.export(tmp_path / "out", "perfetto", "1s", "3s")
    packets = Trace.FromString((tmp_path / "out").read_bytes()).packet
    assert all(packet.trusted_packet_sequence_id for packet in packets)
    tracks = {
        p.track_descriptor.uuid: p.track_descriptor for p in packets if p.track_descriptor.uuid
    }
    regions = {t.name: tracks[t.parent_uuid].name for t in tracks.values() if t.parent_uuid}
    assert regions == dict(spiking.plan().wiring.nodes(data="region"))
    begun, found, phases = {}, Counter(), []
    for packet in packets[len(tracks) :]:
        event, time = packet.track_event, packet.timestamp
        track = tracks[event.track_uuid].name
        if event.type != TrackEvent.TYPE_INSTANT:
            phases.append((TrackEvent.Type.Name(event.type), event.name))
            continue
        key, value, *text = event.debug_annotations
        content = key.int_value, value.double_value, text[0].string_value if text else ""
        if event.flow_ids:
            begun[event.flow_ids[0]] = track, time
        elif event.terminating_flow_ids:
            source, left = begun.pop(event.terminating_flow_ids[0])
            assert time - left == spiking.plan().resolved.circuit.wires[event.name].settings.delay
            found[time, source, event.name, track, *content] += 1
        else:
            found[time, track, event.name, "", *content] += 1
    events = spiking.trace.events("1s", "3s").to_pandas().query("kind != 'sample'")
    assert count == len(events)
    assert found == Counter(
        (e.time, e.box, e.wire or e.event, e.target, e.key, e.value, e.text)
        for e in events.itertuples()
    )
    assert phases[-2:] == [("TYPE_SLICE_BEGIN", "night"), ("TYPE_SLICE_END", "")]


def test_h5py_finds_each_cells_spikes(spiking, tmp_path):
    path = tmp_path / "spikes.nwb"
    spikes = spiking.trace.events("1s", "3s", wires=["spikes"]).to_pandas()
    assert spiking.trace.export(path, "nwb", "1s", "3s") == len(spikes) > 0
    assert not pynwb.validate(path=str(path))
    with h5py.File(path) as file:
        units = file["units"]
        trains = np.split(units["spike_times"][:], units["spike_times_index"][:-1])
        found = dict(zip(units["cell"][:], map(list, trains), strict=True))
        assert units["obs_intervals"][0].tolist() == [1, 3]
        assert set(units["box"].asstr()) == {"RM"}
        assert list(file["intervals/epochs/tags"].asstr()) == ["imprint", "night"]
    assert found == {cell: list(own.time / 1e9) for cell, own in spikes.groupby("key")}


def test_stored_spikes_say_when_they_were_observed(spiking, tmp_path):
    spiking.trace.export(tmp_path / "out.nwb", "nwb", phase="night", stored=True)
    start = spiking.summary["phases"]["night"]["start_seconds"]
    with h5py.File(tmp_path / "out.nwb") as file:
        observed = np.unique(file["units/obs_intervals"][:], axis=0)
    assert np.allclose(observed, [[start, start + 0.5]])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("stored", [False, True])
def test_archives_and_other_readers_take_the_file(spiking, tmp_path, stored):
    import neo
    import nwbinspector
    import pynapple

    count = spiking.trace.export(path := tmp_path / "out.nwb", "nwb", stored=stored)
    config, least = nwbinspector.load_config("dandi"), "BEST_PRACTICE_VIOLATION"
    assert not list(
        nwbinspector.inspect_all(path, config, importance_threshold=least, progress_bar=False)
    )
    (segment,) = neo.io.NWBIO(str(path), "r").read_block().segments
    assert sum(map(len, segment.spiketrains)) == count
    session = pynapple.load_file(str(path))
    assert sum(map(len, session["units"].values())) == count
    assert "simulation" in session.nwb.subject.description
    assert (session.nwb.invalid_times is not None) == stored
    tested, trials = spiking.table("predictions").to_pandas(), session.nwb.trials.to_dataframe()
    trials = trials[trials.phase == tested.phase[0]]
    tested = tested[: len(trials) if stored else None]
    assert len(trials) == len(tested) > 0
    assert np.allclose(trials.start_time, tested.time - tested.latency)
    assert np.allclose(trials.decision_time, tested.time)
    assert (
        trials[["row", "predicted"]].values.tolist() == tested[["row", "predicted"]].values.tolist()
    )


def test_nwb_without_spikes_or_pynwb(spiking, tmp_path, monkeypatch):
    with pytest.raises(sim.InputError, match="no wire here carries spikes"):
        night().trace.export(tmp_path / "out", "nwb")
    with pytest.raises(sim.InputError, match=r"model\.spikes=true"):
        night(wiring="thalamus").trace.export(tmp_path / "out", "nwb")
    monkeypatch.setattr("sim.trace.nwb.find_spec", lambda name: None)
    with pytest.raises(sim.InputError, match=r"neurosvm\[nwb\]"):
        spiking.trace.export(tmp_path / "out", "nwb")
    assert not list(tmp_path.iterdir())


def test_the_command_keeps_a_users_file(spiking, tmp_path, capsys):
    (out := tmp_path / "mine").write_text("mine")
    words = "trace", "export", spiking.path, "--to", "1s", "--out", out
    assert (call(capsys, *words)[0], out.read_text()) == (2, "mine")
    assert call(capsys, *words, "--force")[0] == 0
    assert Trace.FromString(out.read_bytes()).packet
