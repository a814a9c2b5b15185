import pytest
import soundfile
from scipy.signal import resample

import sim
from tests.helpers import rows_of, run


@pytest.mark.parametrize("wiring", ["auditory", "auditory-svm"])
def test_recordings_are_answered_as_in_the_test(wiring, words, tmp_path):
    phases = ["train", "derive", "test"] if wiring == "auditory" else ["imprint", "test"]
    finished = run({"wiring": wiring, "data": words, "phase": [{"do": do} for do in phases]})
    found, tested = finished.predict(words["test"]).to_pandas(), rows_of(finished, "predictions")
    assert found.predicted.tolist() == tested.predicted.tolist()
    assert found.score.tolist() == pytest.approx(tested.score.tolist())

    sound, rate = soundfile.read(found.file[0])
    soundfile.write(tmp_path / "slow.wav", resample(sound, 3 * len(sound)), rate)
    assert finished.predict(tmp_path / "slow.wav")["predicted"].null_count == 0
    with pytest.raises(sim.InputError, match="holds no WAV or FLAC"):
        finished.predict(tmp_path / "new.csv")
