import numpy as np
import soundfile

from tests.benchmarks.spoken_digits import protocol
from tests.helpers import run


def test_spoken_digits_are_learnt_with_only_a_wiring_and_data(shared):
    summary = run(protocol(shared / "speech", "auditory-svm", "theo", 0)).summary
    assert min(summary[key] for key in ("accuracy", "agreement", "control_accuracy")) >= 0.9
    assert (summary["stored"], summary["warnings"]) == (45, [])


def test_the_memories_are_the_preferences_that_the_judges_were_given(words):
    finished = run({"wiring": "auditory-svm", "data": words})
    patterns = finished.states()["CQM[1]"]["store"].patterns
    assert len(patterns.ids) == 3
    assert np.array_equal(patterns.x, finished.plan().build.context.task.x[patterns.ids])
    assert {"clusters", "confusion"} <= set(finished.figures)


def test_hobs_waits_for_a_word_after_long_silence(words, tmp_path):
    path = tmp_path / "test" / "i" / "new.flac"
    hiss = np.random.default_rng(1).normal(0, 3e-4, 24_000)
    soundfile.write(path, np.concatenate([hiss, soundfile.read(path)[0]]), 8000)
    assert run({"wiring": "auditory-svm", "data": words}).summary["accuracy"] == 1


def test_the_scenarios_own_settings_come_before_the_defaults(words):
    phases = [{"do": "imprint"}, {"do": "sleep", "cycles": 30}]
    table = {"wiring": "auditory-svm", "data": words, "model": {"nu": 0.6}, "phase": phases}
    summary = run(table).summary
    assert (summary["nu"], summary["phases"]["sleep"]["cycles"]) == (0.6, 30)


def test_words_can_be_learnt_in_a_life(words):
    phases = [{"do": "live", "days": 3, "sleep": "1min"}, {"do": "test"}]
    assert run({"wiring": "auditory-svm", "data": words, "phase": phases}).summary["accuracy"] == 1
