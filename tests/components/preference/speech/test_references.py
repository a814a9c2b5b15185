import numpy as np

from components.preference.speech.references import Derivation, derive_references


def test_only_clusters_that_tell_words_apart_are_examined():
    # The first cluster tells them apart, the second wavers and the third is always active.
    counts = np.array([[300, 150, 400], [320, 260, 410], [90, 140, 390], [70, 250, 420]])
    references = derive_references(counts, ["a", "a", "b", "b"], 200, Derivation())
    assert references["a"].tolist() == [1, 0.5, 0.5]
    assert references["b"].tolist() == [0, 0.5, 0.5]


def test_one_utterance_of_each_word_is_enough():
    references = derive_references(np.array([[300], [10]]), ["a", "b"], 200, Derivation())
    assert references == {"a": [1], "b": [0]}
