"""Partial next corner references, derived from the layer's response (Table 1)."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

import sim

from ..arrays import Flags, Floats, Ints
from ..portable import dot


class Derivation(sim.Settings):
    """How references are derived. The paper gives no rule."""

    spread: float = Field(
        default=1.8, ge=0, description="Expected variation, over that seen in training."
    )
    caution: float = Field(
        default=0.5, gt=0, description="Cost of a false match; a missed word costs 1."
    )


def derive_references(
    counts: Ints, words: Sequence[str], threshold: float, derivation: Derivation
) -> dict[str, Floats]:
    """Table 1: for each word a 0, a 1 or ½ ("do not look") per cluster, from training counts.

    Five utterances say little about how a word varies, so each word borrows the deviations of
    all the words from their means. A reference then examines those clusters that best tell
    these imagined utterances of its word from those of the others.
    """
    vocabulary, spoken = np.unique(words, return_inverse=True)
    means = np.array([counts[spoken == word].mean(axis=0) for word in range(len(vocabulary))])
    deviations = counts - means[spoken]
    scales = derivation.spread * np.array([-1.25, -0.75, 0.75, 1.25])
    borrowed = np.concatenate([scale * deviations for scale in scales])
    imagined = means[:, None] + borrowed > threshold

    references = {}
    for word, name in enumerate(vocabulary):
        corner = means[word] > threshold
        worth = np.full(imagined.shape[:2], -derivation.caution)
        worth[word] = 1
        examined = _select((imagined != corner).reshape(worth.size, -1), worth.ravel())
        references[str(name)] = np.where(examined, corner, 0.5)
    return references


def _select(differs: Flags, worth: Floats) -> Flags:
    """Add or drop one cluster at a time while that raises the worth of the utterances matched."""
    examined = np.zeros(differs.shape[1], bool)
    while True:
        faults = differs[:, examined].sum(axis=1)
        adding = -dot(worth[faults == 0], differs[faults == 0])
        dropping = dot(worth[faults == 1], differs[faults == 1])
        gains = np.where(examined, dropping, adding)
        if gains.max() < 1e-9:
            return examined
        examined[gains.argmax()] ^= True
