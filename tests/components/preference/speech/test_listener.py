import numpy as np
import pytest
import soundfile
from scipy.signal import resample
from sklearn.svm import NuSVC

import sim
from components.preference.speech import readout
from components.preference.speech.layer import connect, learn
from components.preference.speech.listener import Listener
from components.preference.speech.recordings import read_recordings, read_sound
from components.preference.speech.references import Derivation, derive_references
from components.preference.speech.scores import matching_words, score
from components.preference.speech.synthetic import synthetic_words

LISTENER = Listener()


class Recogniser:
    """Both read-outs, trained as in the paper."""

    def __init__(self, recordings):
        self.synapses = connect(LISTENER.layer, sim.stream(1, "layer"))
        for recording in recordings:
            spikes = LISTENER.respond(LISTENER.hear(recording.sound), self.synapses)
            self.synapses = learn(LISTENER.layer, self.synapses, spikes)
        counts, levels = zip(*(self.read(recording.sound) for recording in recordings), strict=True)
        words = [recording.word for recording in recordings]
        self.references = derive_references(np.array(counts), words, 200, Derivation())
        self.svm = NuSVC(nu=0.5, max_iter=10_000).fit(levels, words)

    def read(self, sound):
        events = LISTENER.hear(sound)
        spikes = LISTENER.respond(events, self.synapses)
        counts = readout.cluster_counts(spikes, events.duration, LISTENER.readout)
        levels = readout.window_preference(spikes, 0, events.duration, LISTENER.readout)
        return counts, levels.ravel()

    def name(self, sound):
        counts, levels = self.read(sound)
        matched = matching_words(readout.cluster_preference(counts, 200), self.references)
        return matched, self.svm.predict([levels])[0]

    def test(self, recordings):
        matched, predicted = zip(*(self.name(each.sound) for each in recordings), strict=True)
        words = [recording.word for recording in recordings]
        total = score(words, matched)
        return total.recall, total.precision, np.mean(np.array(predicted) == words)


@pytest.fixture(scope="module")
def vowels():
    return Recogniser(synthetic_words(5, sim.stream(1, "train")))


def test_synthetic_words_are_recognised(vowels):
    assert min(vowels.test(synthetic_words(5, sim.stream(1, "test")))) >= 0.8


@pytest.mark.parametrize(
    ("name", "rate", "subtype", "channels"),
    [
        ("a.wav", 8000, "PCM_U8", 1),
        ("a.wav", 11025, "PCM_32", 2),
        ("a.wav", 44100, "FLOAT", 2),
        ("a.flac", 16000, "PCM_S8", 1),
        ("a.flac", 96000, "PCM_24", 2),
    ],
)
def test_every_format_gives_the_same_word(vowels, tmp_path, name, rate, subtype, channels):
    for recording in synthetic_words(1, sim.stream(1, "formats")):
        late = np.pad(recording.sound, (2345, 100))
        sound = np.tile(resample(late, len(late) * rate // 8000)[:, None], channels)
        soundfile.write(tmp_path / name, sound, rate, subtype)
        assert vowels.name(read_sound(tmp_path / name))[1] == recording.word


def test_spoken_digits_under_the_papers_protocol(shared):
    results = []
    for speaker in ("jackson", "nicolas", "theo"):
        for tens in ("", "2"):
            train, test = (
                read_recordings(f"speech/[1-9]_{speaker}_{tens}[{takes}].wav", shared)
                for takes in ("0-4", "5-9")
            )
            results.append(Recogniser(train).test(test))
    assert (np.mean(results, axis=0) >= [0.68, 0.68, 0.94]).all()
