import numpy as np
import pytest


@pytest.fixture(scope="session")
def clouds():
    """Makes an unscaled `[data]` table of clouds on a circle, labelled 0, 1, 2 ... in turn."""

    def make(classes=3, rows=30, tests=12, spread=0.45, seed=0):
        y = np.arange(rows + tests) % classes
        angle = 2 * np.pi * y / classes
        x = np.column_stack([np.cos(angle), np.sin(angle)])
        x += np.random.default_rng(seed).normal(0, spread, x.shape)
        return {"train": (x[:rows], y[:rows]), "test": (x[rows:], y[rows:]), "scale": "none"}

    return make
