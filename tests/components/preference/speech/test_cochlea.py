import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sim
from components.preference.speech import cochlea
from components.preference.speech.cochlea import Cochlea, Detector, channel_power, detect_events
from components.preference.speech.synthetic import synthesise

WORD = synthesise("ai", sim.stream(1, "word"))


def test_the_channels_are_evenly_spaced_in_mel():
    edges = cochlea.channel_edges()
    assert edges[[0, -1]] == pytest.approx([100, 4000])
    assert np.diff(2595 * np.log10(1 + edges / 700)) == pytest.approx(95.03, abs=0.01)


@pytest.mark.parametrize("channel", [0, 7, 19])
def test_a_tone_falls_in_its_channel(channel):
    tone = np.sin(2 * np.pi * cochlea.channel_edges()[channel + 1] * np.arange(2000) / 8000)
    assert channel_power(tone, Cochlea()).sum(axis=0).argmax() == channel


@given(st.integers(0, 5000))
def test_leading_silence_changes_nothing(samples):
    word = np.pad(WORD, 1)
    late = channel_power(np.pad(word, (samples, 0)), Cochlea())
    assert np.allclose(late, channel_power(word, Cochlea()))


def test_a_distant_click_is_left_out():
    clicked = np.concatenate([[0, 0.5], np.zeros(4000), WORD])
    assert len(channel_power(clicked, Cochlea())) == len(channel_power(WORD, Cochlea()))


def test_suppression_compresses_loudness():
    plain, sharp = (channel_power(WORD, Cochlea(suppression=level)) for level in (0.0, 0.5))
    assert channel_power(10 * WORD, Cochlea(suppression=0.0)) == pytest.approx(100 * plain)
    assert channel_power(10 * WORD, Cochlea(suppression=0.5)) == pytest.approx(10 * sharp)


def test_events_follow_section_4_1():
    power = np.outer([0, 2, 10, 4, 0.5], [1, 0.25] + [0.1] * 18)
    paper = Detector(smoothing="0ms", onset=10.0, offset=10.0, exponent=1.0, sigma_a=0.3)
    events = detect_events(power, paper)
    by_unit = np.argsort(events.units)
    assert (events.times[by_unit][:3] // cochlea.HOP).tolist() == [1, 2, 3]
    assert events.amplitudes[by_unit][:6] == pytest.approx([1] * 3 + [0.7 * 0.25 + 0.3] * 3)
