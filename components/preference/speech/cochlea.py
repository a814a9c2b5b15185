"""Twenty mel channels, and the onset, peak and offset in each (section 4.1)."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from pydantic import Field

import sim

from .. import portable
from ..arrays import Floats, Ints
from ..networks.neurons import Currents
from ..portable import dot, hann
from .sound import RATE

CHANNELS = 20
EVENTS = ("onset", "peak", "offset")
UNITS = CHANNELS * len(EVENTS)
"""Input unit 3f + e stands for event e in channel f."""
HOP = 4 * sim.MS
_SAMPLE = sim.SECOND // RATE
_BAND = (100, 4000)
_TRUSTED = 3650  # Hertz. What lies above depends on the filter that a sound was resampled with.
_PRE_EMPHASIS = 0.97
_SURROUND = 3  # The deviation, in channels, of the Gaussian that weighs a channel's neighbours.
_LOUDNESS_SAMPLES = 32 * sim.MS // _SAMPLE


class Cochlea(sim.Settings):
    """How a sound becomes power in each channel."""

    frame: sim.Duration = Field(
        default=32 * sim.MS, ge=8 * sim.MS, le=256 * sim.MS, description="Length of a Hann frame."
    )
    trim: float = Field(
        default=28.0,
        gt=0,
        description="The word spans all that is within this many dB of its loudest.",
    )
    pause: sim.PositiveDuration = Field(
        default=200 * sim.MS,
        description="Sound beyond a longer pause, such as a click, is left out.",
    )
    suppression: float = Field(
        default=0.6,
        ge=0,
        le=1,
        description="A channel is divided by its neighbours' power to this power; the paper has 0.",
    )


class Detector(sim.Settings):
    """How the power in each channel becomes three events and their currents."""

    smoothing: sim.Duration = Field(
        default=256 * sim.MS, le=sim.SECOND, description="Amplitude is averaged over this time."
    )
    onset: float = Field(
        default=21.0, ge=0, description="Onset threshold, dB under the channel's peak."
    )
    offset: float = Field(
        default=7.0, ge=0, description="Offset threshold, dB under the channel's peak."
    )
    exponent: float = Field(
        default=0.45, gt=0, description="On the ratio of powers; the paper has 1."
    )
    sigma_a: float = Field(
        default=0.13, gt=0, le=1, description="σ_a, the amplitude of a faint channel."
    )
    tau_l: sim.PositiveDuration = Field(
        default=640 * sim.MS, description="τ_l, the decay time of a current of amplitude 1."
    )


@dataclass(frozen=True)
class Events:
    """A word's 60 events in order of time, which is counted from its start, and its length."""

    times: Ints
    units: Ints
    amplitudes: Floats
    duration: int


def _emphasised(sound: Floats, cochlea: Cochlea) -> tuple[Floats, int]:
    """The sound with its high frequencies raised, and the samples of silence put at each end."""
    margin = max(cochlea.frame // _SAMPLE, _LOUDNESS_SAMPLES)
    return np.pad(sound - _PRE_EMPHASIS * np.concatenate([sound[:1], sound[:-1]]), margin), margin


def word_span(sound: Floats, cochlea: Cochlea) -> tuple[int, int]:
    """The word's first and last sample, so that silence before it cannot shift its frames."""
    padded, margin = _emphasised(sound, cochlea)
    half = _LOUDNESS_SAMPLES // 2
    around = sliding_window_view(np.pad(padded**2, (half, half - 1)), _LOUDNESS_SAMPLES)
    loudness = dot(around, hann(_LOUDNESS_SAMPLES))
    if not loudness.max() > 0:
        raise sim.InputError("the sound is silent. Give a recording of a word.")
    loud = np.flatnonzero(loudness >= loudness.max() * 10 ** (-cochlea.trim / 10))
    stretches = np.split(loud, np.flatnonzero(np.diff(loud) > cochlea.pause // _SAMPLE) + 1)
    loud = max(stretches, key=lambda stretch: np.sqrt(loudness[stretch]).sum())
    return int(loud[0]) - margin, int(loud[-1]) - margin


def channel_power(sound: Floats, cochlea: Cochlea) -> Floats:
    """The power in each channel (columns) every `HOP` (rows), from the word's start to its end."""
    (padded, margin), (first, last) = _emphasised(sound, cochlea), word_span(sound, cochlea)
    centres, length = margin + np.arange(first, last + 1, HOP // _SAMPLE), cochlea.frame // _SAMPLE
    frames = sliding_window_view(padded, length)[centres - length // 2]
    size = max(length, 256)
    spectrum = np.fft.rfft(frames * hann(length), size)
    power = dot(spectrum.real**2 + spectrum.imag**2, _triangles(size))
    return _suppress(power, cochlea.suppression)


def _suppress(power: Floats, suppression: float) -> Floats:
    """Lateral inhibition, which brings out formants against changes of loudness and of tilt."""
    channels = np.arange(CHANNELS)
    nearness = portable.exp(-(((channels[:, None] - channels) / _SURROUND) ** 2) / 2)
    around = dot(power, nearness / nearness.sum(axis=0))
    sharpened: Floats = power / portable.power(np.where(around > 0, around, 1), suppression)
    return sharpened


def channel_edges() -> Floats:
    """Channel f rises from edge f, peaks at edge f + 1 and ends at edge f + 2; in hertz."""
    low, high = portable.log(1 + np.array(_BAND) / 700)
    return np.asarray(700 * (portable.exp(np.linspace(low, high, CHANNELS + 2)) - 1))


@cache
def _triangles(size: int) -> Floats:
    frequencies = np.fft.rfftfreq(size, 1 / RATE)
    corners = sliding_window_view(channel_edges(), 3)
    shapes = np.column_stack([np.interp(frequencies, edges, [0, 1, 0]) for edges in corners])
    shapes[frequencies >= _TRUSTED] = 0
    return shapes


def detect_events(power: Floats, detector: Detector) -> Events:
    """The first frame over the onset threshold, the peak, and the last over the offset threshold.

    Each has the amplitude A = (1 - σ_a) max(P_f) / max(P) + σ_a. The thresholds and amplitudes
    refer to peaks, so the whole word must be heard before its first event is known.
    """
    reach = detector.smoothing // (2 * HOP)
    before, after = np.zeros((reach + 1, CHANNELS)), np.zeros((reach, CHANNELS))
    sums = np.concatenate([before, np.sqrt(power), after]).cumsum(axis=0)
    smooth = (sums[2 * reach + 1 :] - sums[: len(power)]) ** 2
    peaks = smooth.max(axis=0)
    begun = smooth >= peaks * 10 ** (-detector.onset / 10)
    lasting = smooth >= peaks * 10 ** (-detector.offset / 10)
    last = len(power) - 1 - lasting[::-1].argmax(axis=0)
    frames = np.column_stack([begun.argmax(axis=0), smooth.argmax(axis=0), last]).ravel()

    ratios = portable.power(peaks / peaks.max(), detector.exponent)
    amplitudes = np.repeat((1 - detector.sigma_a) * ratios + detector.sigma_a, len(EVENTS))
    units = np.argsort(frames, kind="stable")
    return Events(frames[units] * HOP, units, amplitudes[units], len(power) * HOP)


def input_currents(times: Ints, units: Ints, amplitudes: Floats, tau_l: int) -> Currents:
    """The current that each event starts, which decays with τ = τ_l A."""
    return Currents(times, units, amplitudes, tau_l * amplitudes)
