import csv

import numpy as np
import pytest

from components.preference.speech import matching, scores
from components.preference.speech.readout import cluster_preference


def test_totals_are_pooled_as_in_table_2():
    correct, wrong = [5, 5, 5, 3, 4, 3, 2, 5, 4], [0, 0, 1, 2, 0, 1, 0, 0, 2]
    spoken = [str(word) for word in range(9) for _ in range(5)]
    matched = [[str(word)] * (take < correct[word]) for word in range(9) for take in range(5)]
    for word, count in enumerate(wrong):
        for found in matched[:count]:
            found.append(str(word))
    *rows, total = scores.score_table({"test": (spoken, matched)})
    printed = [1, 1, 0.83, 0.6, 1, 0.75, 1, 1, 0.67]
    assert [round(row["test precision"], 2) for row in rows] == printed
    assert total == {"word": "Total", "test recall": 0.8, "test precision": pytest.approx(36 / 42)}


def test_a_word_that_is_never_matched_has_no_precision():
    assert scores.score(["a"], [[]]).precision is None


def test_table_1_lets_one_output_match_two_words(shared):
    _, *rows = csv.reader((shared / "wermter-panchev-table1.csv").read_text().splitlines())
    table = {word: np.array(values, float) for word, *values in rows}
    both = np.floor(np.where(table["two"] == 0.5, table["three"], table["two"]))
    assert matching.matching_words(both, table) == ["two", "three"]
    assert matching.matching_words(np.ones(20), table) == []
    assert scores.reference_table(table)[0]["15"] == "½"


def test_the_one_answer_does_not_jump_at_the_threshold():
    typical = {"low": np.array([1, 0.45]), "high": np.array([1, 0.9])}
    for count in 200, 201:
        preference = cluster_preference(np.array([400, count]), 200)
        assert matching.relative_rates(preference) == pytest.approx([1, count / 400])
        assert matching.best_word(preference, typical)[0] == "low"
