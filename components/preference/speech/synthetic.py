"""Synthetic vowel-like words, so that the model can be tried without recordings."""

import numpy as np

from ..arrays import Floats
from ..portable import sine
from .recordings import Recording
from .sound import RATE

_FORMANTS = {"a": (750, 1200, 2600), "i": (280, 2300, 3100), "u": (320, 750, 2300)}
_FORMANTS |= {"e": (500, 1800, 2500), "o": (480, 880, 2700)}
_BANDWIDTH = 90
WORDS = ("a", "i", "u", "e", "ai", "au", "oi", "ia", "ui")


def synthetic_words(takes: int, random: np.random.Generator) -> list[Recording]:
    """This many utterances of each of nine words, no two alike."""
    return [
        Recording(f"synthetic {word} {take}", word, synthesise(word, random))
        for word in WORDS
        for take in range(takes)
    ]


def synthesise(word: str, random: np.random.Generator) -> Floats:
    """The harmonics of a falling pitch, shaped by formants that glide through the word's vowels."""
    progress = np.linspace(0, 1, int(RATE * random.uniform(0.35, 0.5)))
    pitch = random.uniform(105, 130) * (1.1 - 0.2 * progress)
    orders = np.arange(1, RATE / 2 / pitch.max())[:, None]
    targets = np.array([_FORMANTS[vowel] for vowel in word]) * random.normal(1, 0.02, 3)
    strengths = np.zeros((len(orders), len(progress)))
    for formant in targets.T:
        centre = np.interp(progress, np.linspace(0.3, 0.7, len(word)), formant)
        strengths += 1 / (1 + ((orders * pitch - centre) / _BANDWIDTH) ** 2)
    turns = np.cumsum(pitch) / RATE
    # sin (n + 1)φ = 2 cos φ sin nφ - sin (n - 1)φ
    harmonics, twice_cosine = [0 * turns, sine(turns)], 2 * sine(turns + 0.25)
    while len(harmonics) <= len(orders):
        harmonics.append(twice_cosine * harmonics[-1] - harmonics[-2])
    voice = (strengths / orders * harmonics[1:]).sum(axis=0)
    voice *= np.sqrt(sine(progress / 2))
    sound: Floats = 0.5 * voice / np.abs(voice).max() + random.normal(0, 0.001, len(voice))
    return sound
