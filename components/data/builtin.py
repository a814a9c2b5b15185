"""Data that needs no file: scikit-learn's bundled real sets, and generated ones."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np

import sim
from components.data.binary import from_arrays
from components.data.table import Floats, Origin, Table

REAL = ("breast_cancer", "digits", "iris", "wine")
ROWS = 400  # of each generated set
Sample = tuple[Floats, Any]


def moons(random: np.random.Generator) -> Sample:
    """Two interleaved half circles."""
    y = np.arange(ROWS) % 2
    angle = random.uniform(0, np.pi, ROWS)
    upper = np.column_stack([np.cos(angle), np.sin(angle)])
    return np.where(y[:, None], [1, 0.5] - upper, upper) + random.normal(0, 0.15, (ROWS, 2)), y


def circles(random: np.random.Generator) -> Sample:
    """A ring within a ring."""
    y = np.arange(ROWS) % 2
    angle = random.uniform(0, 2 * np.pi, ROWS)
    ring = np.column_stack([np.cos(angle), np.sin(angle)])
    return ring * np.where(y[:, None], 0.5, 1) + random.normal(0, 0.1, (ROWS, 2)), y


def blobs(random: np.random.Generator) -> Sample:
    """Two Gaussian clouds that overlap a little."""
    y = np.arange(ROWS) % 2
    return random.normal(np.where(y[:, None], 1.25, -1.25), 1, (ROWS, 2)), y


def xor(random: np.random.Generator) -> Sample:
    """Four clouds at the corners of a square; opposite corners share a class."""
    corners = np.array([[-1, -1], [-1, 1], [1, 1], [1, -1]])[np.arange(ROWS) % 4]
    return random.normal(corners, 0.4), np.arange(ROWS) % 2


def scents(random: np.random.Generator) -> Sample:
    """Sniffs of four foods and four poisons by 16 saturating receptors.

    Each source is a blend of two odorants. The odorants form a ring in which neighbours blend to
    food and to poison by turns, so every odorant is in one of each and no plane parts the classes.
    """
    odorants, receptors = 8, 16
    affinity = random.lognormal(-2.5, 0.7, (odorants, receptors))
    affinity[np.arange(receptors) % odorants, np.arange(receptors)] = random.uniform(
        1, 2, receptors
    )
    source = np.arange(ROWS) % odorants
    blend = affinity[source] + affinity[(source + 1) % odorants]
    drive = blend * 10 ** random.uniform(-0.5, 0.5, (ROWS, 1))
    response = drive / (1 + drive) + random.normal(0, 0.08, drive.shape)
    return response.clip(0), np.where(source % 2, "poison", "food")


GENERATED: dict[str, Callable[[np.random.Generator], Sample]] = {
    make.__name__: make for make in (blobs, circles, moons, scents, xor)
}


def read_builtin(name: str, seed: int, origin: Origin) -> Table:
    if name in GENERATED:
        x, y = GENERATED[name](sim.stream(seed, f"data/{name}"))
        names = [f"receptor {n + 1}" for n in range(x.shape[1])] if name == "scents" else None
        table = from_arrays(x, y, origin, names)
        table.positive = "food" if name == "scents" else None
        table.notes.append(f'The "{name}" data are synthetic, generated from the seed.')
        return table
    if name not in REAL:
        raise origin.error(f"there is no such data set. {sim.suggest(name, [*REAL, *GENERATED])}")
    x, y, names = json.loads(sim.disk_cached("scikit-learn", f"{name}.json", lambda: _real(name)))
    return from_arrays(np.array(x), np.array(y), origin, names)


def _real(name: str) -> str:
    """Importing scikit-learn takes longer than all the rest of a `check`."""
    from sklearn import datasets

    bunch = getattr(datasets, f"load_{name}")()
    labels = bunch.target_names[bunch.target]
    return json.dumps([bunch.data.tolist(), labels.tolist(), list(map(str, bunch.feature_names))])
