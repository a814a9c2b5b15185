import numpy as np
import pytest

import sim
from components.preference.speech.listener import Listener
from components.preference.speech.sound import read_sound
from tests.helpers import EVERYTHING, assert_same_events, events, run

VOLLEYS = [{"name": "greeting", "spread": "3ms"}, {"name": "rhythm", "at": "21.3ms", "share": 0.8}]
CHAINS = {"wiring": "synfire", "phase": [{"do": "cue", "for": "70ms", "stimuli": VOLLEYS}]}
FAULTY = {"jitter": "2ms", "loss": 0.1}


def in_both_modes(table):
    return (run(table | {"trace": EVERYTHING, "detail": mode}) for mode in ("train", "event"))


@pytest.mark.parametrize("wires", [{}, {"volleys": FAULTY, "spikes": FAULTY}])
def test_a_cued_network_is_the_same_in_both_detail_modes(wires):
    assert_same_events(*in_both_modes(CHAINS | {"wires": wires}))


def test_the_learning_layer_is_the_same_in_both_detail_modes(tmp_path, record):
    for word in "ai":
        record(word, f"{word}.wav")
    data = {"train": str(tmp_path), "test": 0}
    phases = [{"do": "train"}, {"do": "teach", "passes": 1}]
    one, other = in_both_modes({"wiring": "auditory", "data": data, "phase": phases})
    assert_same_events(one, other)
    assert np.array_equal(*(each.states()["Layer"]["synapses"].weights for each in (one, other)))


def test_the_spikes_on_the_wire_are_those_of_one_unbroken_integration(words, tmp_path):
    table = {"wiring": "auditory", "data": words, "phase": [{"do": "test"}], "trace": EVERYTHING}
    finished, listener = run(table), Listener()
    layer, heard = finished.states()["Layer"], events(finished)
    expected = listener.respond(
        listener.hear(read_sound(tmp_path / "test/u/new.flac")), layer["synapses"]
    )
    last = heard[(heard.wire == "spikes") & (heard.time > layer["began"])]
    assert len(last) > 1000
    assert np.array_equal(last.time - layer["began"] - sim.MS, expected.times)
    assert np.array_equal(last.key, expected.cells)


def test_a_replay_from_a_checkpoint_in_mid_trial_gives_the_stored_spikes():
    stored = events(run(CHAINS | {"trace": EVERYTHING}))
    bare = run(CHAINS | {"checkpoint": "13ms", "trace": {"first": "0s"}})
    replayed = bare.trace.events(30 * sim.MS, 70 * sim.MS).to_pandas()
    spikes = [
        each.query("wire == 'spikes' and 30e6 <= time < 70e6")[["time", "key"]].to_numpy()
        for each in (stored, replayed)
    ]
    assert len(spikes[0]) > 100
    assert np.array_equal(*spikes)
