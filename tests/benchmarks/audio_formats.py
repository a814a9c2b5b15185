"""Measure how often the same spoken digit, stored in another way, gives another word.

    python -m tests.benchmarks.audio_formats RECORDINGS

RECORDINGS is as for `spoken_digits`. For each speaker, both wirings train on split 0 and are tested
on takes 5 to 9, as they are and in each format, after a third of a second of silence.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import soundfile
from scipy.signal import resample_poly

import sim
from tests.benchmarks.spoken_digits import UNTRACED, protocol, speakers_in
from tests.benchmarks.tools import heading, row

WIRINGS = ("auditory", "auditory-svm")
FORMATS = {  # suffix, rate, subtype, channels, and the peak that it is scaled to
    "as recorded": ("wav", 8000, "PCM_16", 1, None),
    "WAV, 11.025 kHz, 16 bit": ("wav", 11025, "PCM_16", 1, None),
    "WAV, 44.1 kHz, float, stereo": ("wav", 44100, "FLOAT", 2, None),
    "WAV, 48 kHz, 32 bit": ("wav", 48000, "PCM_32", 1, None),
    "FLAC, 96 kHz, 24 bit, stereo": ("flac", 96000, "PCM_24", 2, None),
    "WAV, 8 kHz, 8 bit, full scale": ("wav", 8000, "PCM_U8", 1, 0.9),
    "FLAC, 22.05 kHz, 8 bit, full scale": ("flac", 22050, "PCM_S8", 1, 0.9),
    "WAV, 8 kHz, 8 bit, as loud as recorded": ("wav", 8000, "PCM_U8", 1, None),
    "WAV, 22.05 kHz, 8 bit, as loud as recorded": ("wav", 22050, "PCM_U8", 1, None),
}


def convert(path, folder, suffix, rate, subtype, channels, peak):
    sound = resample_poly(np.pad(soundfile.read(path)[0], (2667, 0)), rate, 8000)
    sound *= peak / np.abs(sound).max() if peak else 1
    stored = np.tile(sound.clip(-1, 1)[:, None], channels)
    soundfile.write(folder / f"{path.stem}.{suffix}", stored, rate, subtype)


def answers(recordings, speaker, wiring):
    """The word given for each format (rows) and take (columns)."""
    scenario = protocol(recordings, wiring, speaker, 0) | UNTRACED
    with tempfile.TemporaryDirectory() as scratch:
        for number, how in enumerate(FORMATS.values()):
            for path in recordings.glob(f"[1-9]_{speaker}_[5-9].wav"):
                (folder := Path(scratch, str(number))).mkdir(exist_ok=True)
                convert(path, folder, *how)
        scenario["data"]["test"] = scratch  # Each format's folder is its label, and sorts it.
        table = sim.load(scenario).run().table("predictions").to_pandas()
    table = table[table.phase == "test"].sort_values("row")
    return table.predicted.to_numpy().reshape(len(FORMATS), -1)


def main():
    recordings = Path(sys.argv[1]).resolve()
    speakers = speakers_in(recordings)
    found = [[answers(recordings, who, wiring) for who in speakers] for wiring in WIRINGS]
    heading("format", *(f"`{wiring}` ({', '.join(speakers)})" for wiring in WIRINGS))
    for number, name in list(enumerate(FORMATS))[1:]:
        changed = [[(each[number] != each[0]).sum() for each in words] for words in found]
        row(name, *(", ".join(map(str, counts)) for counts in changed))


if __name__ == "__main__":
    main()
