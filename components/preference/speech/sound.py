"""Reading a WAV or FLAC file as one channel at one rate, or saying what is wrong with it."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

import sim

from ..arrays import Floats

RATE = 8000
"""Samples per second of every sound once it is read. The channels end at half of this."""
HIGHEST_RATE = 192_000
LONGEST_SECONDS = 30
_SHORTEST_MS = 10
_SILENCE = 1e-4  # Of full scale, from trough to crest: the dither of a 16-bit recording.
_PROMINENT = 2.3  # dB. Noise stays under 2.1, and clean spoken digits are over 3.5.
_ROUNDING_TO_8_BITS = (1 / 128) ** 2 / 12  # The variance that it adds.
_STREAMED = 0x7F00_0000  # A WAV file written to a pipe claims about 2 or 4 GB.
_SLACK = 128  # Bytes after the stated end that are taken for padding.
_MOST_BYTES = 400_000_000  # Over the longest sound, in eight channels of 64 bits.
_UNSTATED = 2**63 - 1  # The length of a FLAC file written to a pipe.
_TRUNCATED = "is truncated: it ends before its header says. Copy or export it again."
_EMPTY = "is empty. Record it again or remove it."


def sound_length(sound: Floats) -> int:
    """In nanoseconds."""
    return len(sound) * (sim.SECOND // RATE)


def seconds_in(path: Path, key: str = "") -> float:
    """A file's length by its header, which is quick to read."""
    with _opened(path, key) as file:
        return float(file.frames / file.samplerate)


def is_noise(sound: Floats) -> bool:
    """Whether a sound is mere hiss, white or coloured: no formant or tone ever stands out of it."""
    return len(sound) >= RATE // 10 and _prominence(sound) < _PROMINENT


def _prominence(sound: Floats) -> float:
    """How far, in dB, the strongest patch of the spectrogram rises above a smooth spectrum."""
    frames = sliding_window_view(sound - sound.mean(), 256)[::128] * np.hanning(256)
    # Patches of 250 Hz by 80 ms, from 125 Hz to 3,625 Hz.
    bands = (np.abs(np.fft.rfft(frames)[:, 4:116]) ** 2).reshape(len(frames), -1, 8).sum(axis=2)
    patches = sliding_window_view(bands, 4, axis=0)
    loudness = patches.sum(axis=1)
    # A faint patch is background, and one at a sudden edge has too few samples to judge by.
    judged = loudness.min(axis=1) > np.maximum(loudness.max(axis=1) / 3, loudness.max() / 100)
    if loudness[judged].max(initial=0) <= loudness.max() / 2:
        return np.inf
    levels = 10 * np.log10(patches[judged].sum(axis=2) + 1e-30)
    levels -= levels.mean(axis=1, keepdims=True)
    octaves = np.log2(np.arange(levels.shape[1]) + 0.8)
    slope = np.polynomial.Polynomial.fit(octaves, levels.mean(axis=0), 1)(octaves)
    # Chance averages out over time, so a faint peak counts for more if it lasts.
    lasting = (levels.mean(axis=0) - slope) * np.clip(np.sqrt(len(levels) / 5), 1, 2)
    return float(np.sqrt(np.mean(np.vstack([levels - slope, lasting]) ** 2, axis=1)).max())


def read_sound(path: Path, key: str = "") -> Floats:
    """The loudest channel of a file, at `RATE`. Adding channels could cancel them."""
    with _opened(path, key) as file:
        samples, rate, subtype = _samples(file), file.samplerate, file.subtype
        # Without its digital silence, a sound is the same to the sample however it was padded.
        sound: Floats = np.trim_zeros(samples[:, samples.var(axis=0).argmax()])
        if len(sound) < _SHORTEST_MS * rate / 1000:
            raise ValueError(f"is silent but for under {_SHORTEST_MS} ms. Record it again.")
    sound = sound if rate == RATE else _resample(sound, rate)
    if subtype in ("PCM_U8", "PCM_S8"):
        return _without_noise(sound, _ROUNDING_TO_8_BITS * RATE / rate)
    return sound


@contextmanager
def _opened(path: Path, key: str) -> Iterator[Any]:
    """A file whose header is within the limits. Any trouble with it is told under its name."""
    import soundfile

    try:
        if not path.stat().st_size:
            raise ValueError(_EMPTY)
        with path.open("rb") as stream, soundfile.SoundFile(_whole(stream)) as file:
            if not RATE <= (rate := file.samplerate) <= HIGHEST_RATE:
                raise ValueError(f"is sampled at {rate} Hz. Use {RATE} to {HIGHEST_RATE} Hz.")
            if file.frames == _UNSTATED:
                raise ValueError("does not state its length. Export it to a file, not to a pipe.")
            if file.frames > LONGEST_SECONDS * rate:
                raise ValueError(f"is over the limit of {LONGEST_SECONDS} s. Cut it to one word.")
            yield file
        return
    except soundfile.LibsndfileError:
        problem = "is truncated, or is not WAV or FLAC. Copy or export it again."
    except OSError as error:
        problem = f"cannot be read: {error.strerror}."
    except ValueError as error:
        problem = str(error)
    raise sim.InputError(f'"{path}" {problem}', key)


def _whole(stream: BinaryIO) -> BinaryIO:
    """Hold a WAV file's stated length against its size, since libsndfile takes the lesser silently.

    A recorder that is stopped early leaves a length of zero, or the one that it last wrote.
    """
    head, size = stream.read(36), stream.seek(0, io.SEEK_END)
    order: Literal["big", "little"] = "big" if head.startswith(b"RIFX") else "little"
    start = 12 if head[8:12] == b"WAVE" else size
    while start + 8 <= size:
        stream.seek(start)
        name, length, start = stream.read(4), int.from_bytes(stream.read(4), order), start + 8
        if name == b"data":
            length = int.from_bytes(head[28:], order) if head.startswith(b"RF64") else length
            if size - start < length < _STREAMED:
                raise ValueError(_TRUNCATED)
            last = not length or int.from_bytes(head[4:8], order) + 8 <= start + length
            stream.seek(start + length)
            tagged = re.match(rb"(?i)\0?(LIST|ID3|TAG|APETAG|JUNK|cue |PEAK)", stream.read(8))
            if last and size - start - length > _SLACK and not tagged:
                stream.seek(0)
                mended = bytearray(stream.read(_MOST_BYTES))
                mended[4:8] = mended[start - 4 : start] = b"\xff" * 4  # as from a pipe
                return io.BytesIO(mended)
            break
        start += length + length % 2
    stream.seek(0)
    return stream


def _samples(file: Any) -> Floats:
    samples: Floats = file.read(file.frames, always_2d=True)
    if len(samples) < file.frames:
        raise ValueError(_TRUNCATED)
    if not len(samples):
        raise ValueError(_EMPTY)
    if not (np.abs(samples) < np.finfo(np.float32).max).all():
        raise ValueError("holds samples that are not numbers of a usable size. Export it again.")
    if np.ptp(samples, axis=0).max() < _SILENCE:
        raise ValueError("is silent. Record it again or remove it.")
    return samples


def _resample(sound: Floats, rate: int) -> Floats:
    """Cut the spectrum off sharply, so that the channels are left as they were."""
    # The transform is circular, so whole seconds of padding keep the end away from the start.
    seconds = len(sound) // rate + 2
    spectrum = np.fft.rfft(sound - sound[0], seconds * rate)
    resampled = np.fft.irfft(spectrum, seconds * RATE) * RATE / rate
    return resampled[: len(sound) * RATE // rate + 1] + float(sound[0])


def _without_noise(sound: Floats, variance: float) -> Floats:
    """Subtract white noise from the spectrum, or it would drown a quiet word's faint channels."""
    from scipy.ndimage import uniform_filter
    from scipy.signal import ShortTimeFFT

    window = np.hanning(128)
    transform = ShortTimeFFT(window, len(window) // 2, RATE)
    spectra, noise = transform.stft(sound), variance * (window**2).sum()
    power = np.maximum(uniform_filter(spectra.real**2 + spectra.imag**2, (3, 5)), noise)
    # Half as much again is taken off, since the noise varies; a little is always left.
    kept = np.maximum(1 - 1.5 * noise / power, 0.03)
    cleaned: Floats = transform.istft(spectra * np.sqrt(kept), k1=len(sound))
    return cleaned
