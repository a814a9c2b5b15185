"""What the figures of the preference models draw, against the runs' own tables."""

from xml.etree import ElementTree

import networkx as nx
import pandas as pd
import pytest
import soundfile
from scipy.signal import resample

import sim
from components.preference.models import language_figures
from tests.helpers import rows_of, run


def texts(svg):
    return [text for text in ElementTree.fromstring(svg).itertext() if text.strip()]


def test_a_long_word_is_followed_from_its_sound_to_its_symbol(words, tmp_path):
    sound, rate = soundfile.read(path := tmp_path / "test" / "i" / "new.flac")
    soundfile.write(path, resample(sound, 2 * len(sound)), rate)
    phases = [{"do": "derive"}, {"do": "test"}]
    finished = run({"wiring": "auditory", "data": words, "phase": phases})
    answer, name = rows_of(finished, "predictions").iloc[1], '"i", row 1 in test'
    for figure in "word", "spikes", "clusters", "oscillation":
        assert finished.figures[figure].view_names()[1].startswith(name)
    drawn = finished.figures["word"].view(name)
    assert any(f'answered "{answer.predicted}"' in text for text in texts(drawn.to_svg()))
    stages = dict(list(pd.DataFrame(drawn.table()).groupby("stage")))
    assert stages["spikes"].time_ms.max() > stages["sound"].until_ms.max() > 500
    end = round(answer.time * sim.SECOND)
    sent = finished.trace.events(end - 10 * sim.MS, end, wires=["assembly"])
    assert stages["c-preference"].value.tolist() == sent["value"].to_pylist()
    chosen = finished.between(end - 20 * sim.MS, end).figures["word"]
    assert chosen.view_names() == [name]
    assert sum(finished.figures["confusion"].table()["count"]) == 3
    assert "psth" in finished.figures


def test_activity_is_the_mean_of_all_trials_to_their_end():
    cue = {"do": "cue", "for": "3s", "trials": 2, "stimuli": [{"name": "rhythm"}]}
    finished = run({"extends": "synfire", "phase": [cue], "expect": []})
    figure, table = finished.figures["activity"], rows_of(finished, "activity")
    drawn = pd.DataFrame(figure.table()).query("share > 0")
    assert drawn.until.max() > 2950
    step = table.time.min() * 1000
    area = (drawn.share * (drawn.until - drawn.time)).sum()
    assert area == pytest.approx(table.share.sum() * step / 2)
    assert any("mean of 2 trials" in text for text in texts(figure.to_svg()))
    assert set(finished.figures["volleys"].table()["trial"]) == {0, 1}


def counter(states, symbols):
    graph = nx.MultiDiGraph(start="0")
    graph.add_nodes_from((str(n), {"output": str(int(n == 0))}) for n in range(states))
    graph.add_edges_from((str(n), str((n + 1) % states), s) for n in range(states) for s in symbols)
    return graph


def test_long_labels_of_a_machine_are_written_below_it():
    found = texts(language_figures.draw_machine(counter(3, ["noun phrase", "verb"])))
    assert found.count("[1]") == 3
    assert found[-1] == "[1] noun phrase, verb"


def test_a_large_machine_has_a_mark_for_each_move():
    figure = language_figures.moves(counter(40, "ab"), "")
    assert list(zip(figure.columns["from"], figure.columns["to"], strict=True))[-1] == (39, 0)
    assert (
        figure.to_svg().count('aria-roledescription="point"') == 80 + 2
    )  # Those that accept are filled.
