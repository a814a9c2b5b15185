import numpy as np
import pytest
import soundfile

import sim
from components.preference.speech.sound import is_noise, read_sound
from components.preference.speech.synthetic import synthetic_words

TONE = 0.5 * np.cos(np.arange(4000) / 3)


def write(path, sound=TONE, rate=8000, **how):
    soundfile.write(path, sound, rate, **how)
    return path


def test_channels_of_opposite_sign_do_not_cancel(tmp_path):
    path = write(tmp_path / "a.wav", np.column_stack([TONE, -TONE]))
    assert np.abs(read_sound(path)) == pytest.approx(np.abs(TONE), abs=1e-4)


def test_a_wav_file_from_a_pipe_is_not_taken_for_truncated(tmp_path):
    path = write(tmp_path / "a.wav")
    whole = path.read_bytes()
    path.write_bytes(whole[:4] + b"\xff" * 4 + whole[8:40] + b"\xff" * 4 + whole[44:])
    assert len(read_sound(path)) == len(TONE)


@pytest.mark.parametrize("name", ["a.wav", "a.flac"])
@pytest.mark.parametrize(("share", "problem"), [(0, "empty"), (0.003, "truncated"), (0.6, "trunc")])
def test_a_cut_file_is_named(tmp_path, name, share, problem):
    path = write(tmp_path / name)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(sim.InputError, match=f'{name}" is {problem}'):
        read_sound(path)


@pytest.mark.parametrize(
    ("sound", "rate", "problem"),
    [
        (TONE[:0], 8000, "is empty"),
        (0 * TONE + 0.1, 8000, "is silent"),
        (np.tile(TONE, 61), 8000, "limit of 30 s"),
        (np.pad(TONE[:79], 500), 8000, "silent but for under 10 ms"),
        (TONE, 4000, "4000 Hz"),
        (TONE * np.nan, 8000, "not numbers"),
    ],
)
def test_an_unusable_sound_is_named(tmp_path, sound, rate, problem):
    with pytest.raises(sim.InputError, match=f'a.wav" .*{problem}'):
        read_sound(write(tmp_path / "a.wav", sound, rate, subtype="FLOAT"))


@pytest.mark.parametrize("rate", [8000, 44100])
def test_digital_silence_changes_no_sample(tmp_path, rate):
    soundfile.write(tmp_path / "bare.wav", TONE, rate)
    soundfile.write(tmp_path / "padded.wav", np.pad(TONE, (1234, 77)), rate)
    assert np.array_equal(read_sound(tmp_path / "bare.wav"), read_sound(tmp_path / "padded.wav"))


@pytest.mark.parametrize("how", [{"format": "RF64"}, {"format": "WAVEX"}, {"subtype": "GSM610"}])
def test_rarer_kinds_of_wav_are_read_whole_or_refused(tmp_path, how):
    path = write(tmp_path / "a.wav", **how)
    assert len(read_sound(path)) >= len(TONE)
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(sim.InputError, match="is truncated"):
        read_sound(path)


@pytest.mark.parametrize("subtype", ["PCM_16", "PCM_24", "FLOAT"])
@pytest.mark.parametrize("stated", [0, 1200])
def test_a_header_that_was_left_unfinished_loses_no_sound(tmp_path, subtype, stated):
    path = write(tmp_path / "a.wav", subtype=subtype)
    sound, whole = read_sound(path), bytearray(path.read_bytes())
    start = whole.index(b"data") + 8
    whole[4:8] = (start + stated - 8).to_bytes(4, "little")
    whole[start - 4 : start] = stated.to_bytes(4, "little")
    path.write_bytes(whole)
    assert np.array_equal(read_sound(path), sound)


def test_metadata_is_no_sound_and_hides_no_cut(tmp_path):
    whole = (path := write(tmp_path / "a.wav")).read_bytes()
    path.write_bytes(whole + b"ID3" + b"x" * 500)
    assert len(read_sound(path)) == len(TONE)
    path.write_bytes(whole[:36] + b"note\2\0\0\0ab" * 400 + whole[36:-900])
    with pytest.raises(sim.InputError, match="is truncated"):
        read_sound(path)


def test_noise_is_told_from_words_even_in_noise():
    random = np.random.default_rng(0)
    white = random.normal(size=8000)
    brown = np.fft.irfft(np.fft.rfft(white) / np.maximum(np.arange(4001), 20))
    assert all(map(is_noise, (white, brown, white * np.hanning(8000), np.pad(white, 999))))
    words = [TONE, *(word.sound for word in synthetic_words(1, random))]
    assert not any(is_noise(word + word.std() * white[: len(word)]) for word in words)


def test_a_flac_file_from_a_pipe_is_not_taken_for_too_long(tmp_path):
    whole = (path := write(tmp_path / "a.flac")).read_bytes()
    path.write_bytes(whole[:22] + bytes(4) + whole[26:])
    with pytest.raises(sim.InputError, match="does not state its length"):
        read_sound(path)


@pytest.mark.parametrize("rate", [8000, 16000])
def test_most_of_the_rounding_of_a_quiet_8_bit_sound_is_taken_away(tmp_path, rate):
    time = np.arange(rate) / rate
    quiet = 0.03 * np.cos(2 * np.pi * (300 + 200 * time) * time) + 0.2
    rounded = np.round(quiet * 128) / 128
    exact, coarse, cleaned = (
        read_sound(write(tmp_path / "a.wav", sound, rate, subtype=subtype))
        for sound, subtype in ((quiet, "FLOAT"), (rounded, "FLOAT"), (rounded, "PCM_U8"))
    )
    assert np.var(cleaned - exact) < np.var(coarse - exact) / 2


def test_a_scenario_names_its_recordings_of_noise(tmp_path):
    write(tmp_path / "yes_1.wav")
    write(tmp_path / "no_1.wav", np.random.default_rng(0).normal(0, 0.1, 22050), 44100)
    with pytest.raises(sim.InputError, match=r'only noise in "[^"]*no_1\.wav"\.'):
        sim.load({"wiring": "auditory", "data": {"train": str(tmp_path)}}).plan()
