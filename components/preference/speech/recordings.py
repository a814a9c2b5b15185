"""Finding, labelling and reading recordings of single words."""

import glob
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import sim

from ..arrays import Floats

RATE = 8000
"""Samples per second of every sound once it is read. The channels end at half of this."""
RATES = (RATE, 192_000)
LONGEST_SECONDS = 30
_SUFFIXES = (".wav", ".flac")
_SILENCE = 1e-4  # Of full scale, from trough to crest: the dither of a 16-bit recording.
_STREAMED = 0x7F00_0000  # A WAV file written to a pipe claims about 2 or 4 GB.


@dataclass(frozen=True)
class Recording:
    """One utterance: where it came from, the word that it holds, and its samples at `RATE`."""

    name: str
    word: str
    sound: Floats


def sound_length(sound: Floats) -> int:
    """In nanoseconds."""
    return len(sound) * (sim.SECOND // RATE)


def read_recordings(where: str | Path, folder: Path = Path(), key: str = "") -> list[Recording]:
    """The recordings that a file, a folder or a glob names, relative to `folder`."""
    return [
        Recording(str(path), word, read_sound(path, key))
        for path, word in find_recordings(where, folder, key).items()
    ]


def find_recordings(where: str | Path, folder: Path = Path(), key: str = "") -> dict[Path, str]:
    """Each WAV or FLAC file with its word, in order of path.

    A file in a sub-folder of the folder named, or of the fixed part of the glob, takes the name
    of the folder that it is in. Any other takes its own name up to the first underscore.
    """
    root, pattern = folder, list(Path(where).expanduser().parts)
    # What exists is taken as it is written, though it may hold brackets.
    while pattern and (root / pattern[0]).is_dir():
        root /= pattern.pop(0)
    matches = [root.joinpath(*pattern)]
    if not matches[0].exists():
        found = glob.glob("/".join(pattern), root_dir=root, recursive=True)  # noqa: PTH207
        matches = [root / match for match in found]

    words = {}
    for match in matches:
        for path in match.rglob("*") if match.is_dir() else [match]:
            hidden = any(part.startswith(".") for part in path.relative_to(root).parts)
            if path.suffix.lower() in _SUFFIXES and not hidden and not path.is_dir():
                words[path] = path.stem.split("_")[0] if path.parent == root else path.parent.name
    if not words:
        raise sim.InputError(
            f'"{where}" holds no WAV or FLAC file. Name a folder of them, or a glob.', key
        )
    return dict(sorted(words.items()))


def read_sound(path: Path, key: str = "") -> Floats:
    """The loudest channel of a file, at `RATE`. Adding channels could cancel them."""
    try:
        samples, rate = _decode(path)
    except OSError as error:
        raise sim.InputError(f'"{path}" cannot be read: {error.strerror}.', key) from None
    except ValueError as error:
        raise sim.InputError(f'"{path}" {error}', key) from None
    # Without its digital silence, a sound is the same to the sample however it was padded.
    sound: Floats = np.trim_zeros(samples[:, samples.var(axis=0).argmax()])
    return sound if rate == RATE else _resample(sound, rate)


def _resample(sound: Floats, rate: int) -> Floats:
    """Cut the spectrum off sharply. A short filter would dull the top channel."""
    # The transform is circular, so whole seconds of padding keep the end away from the start.
    seconds = len(sound) // rate + 2
    spectrum = np.fft.rfft(sound - sound[0], seconds * rate)
    resampled = np.fft.irfft(spectrum, seconds * RATE) * RATE / rate
    return resampled[: len(sound) * RATE // rate + 1] + float(sound[0])


def _decode(path: Path) -> tuple[Floats, int]:
    import soundfile

    if not path.stat().st_size:
        raise ValueError("is empty. Record it again or remove it.")
    try:
        with path.open("rb") as stream, soundfile.SoundFile(stream) as file:
            rate, frames, log = file.samplerate, file.frames, file.extra_info
            if not RATES[0] <= rate <= RATES[1]:
                raise ValueError(f"is sampled at {rate} Hz. Use {RATES[0]} to {RATES[1]} Hz.")
            if frames > LONGEST_SECONDS * rate:
                raise ValueError(
                    f"is longer than the limit of {LONGEST_SECONDS} s. Cut it to one word."
                )
            samples = file.read(always_2d=True)
    except soundfile.LibsndfileError:
        raise ValueError("is truncated, or is not WAV or FLAC. Copy or export it again.") from None

    # libsndfile reads what there is of a short WAV file, and only its log tells.
    claim = re.search(r"^data : (\d+) \(should be (\d+)\)", log, re.MULTILINE)
    if len(samples) < frames or (claim and int(claim[2]) < int(claim[1]) < _STREAMED):
        raise ValueError("is truncated: it ends before its header says. Copy or export it again.")
    if not frames:
        raise ValueError("is empty. Record it again or remove it.")
    if not np.isfinite(samples).all():
        raise ValueError("holds samples that are not numbers. Export it again.")
    if np.ptp(samples, axis=0).max() < _SILENCE:
        raise ValueError("is silent. Record it again or remove it.")
    return samples, rate
