"""Small scenarios, and ways to look at what they did."""

import sys

import numpy as np
import pandas as pd
import pytest

import sim
from sim.cli.main import main

SVM_WIRINGS = [
    "cqm",
    "olfactory",
    "thalamus",
    "thalamus-higher-order",
    "thalamus-summation",
    "thalamus-cqm",
    "thalamus-columns",
]
EVERYTHING = {"from": "0s"}


def gaussians(rows, features=4, seed=0, apart=0.6):
    """Two overlapping clouds, labelled 1 and -1 in turn."""
    y = np.where(np.arange(rows) % 2, -1, 1)
    x = np.random.default_rng(seed).normal(size=(rows, features)) + apart * y[:, None]
    return x, y


def scenario(phases, rows=12, wiring="cqm", **keys):
    """A scenario that trains and tests on the same unscaled clouds."""
    data = {"train": gaussians(rows), "test": 0, "scale": "none"}
    return {"wiring": wiring, "data": data, "phase": phases, **keys}


def run(table, **overrides):
    return sim.load(table, set=overrides).run()


def events(finished):
    """The stored trace as a data frame."""
    return finished.trace.stored().to_pandas()


def rows_of(finished, table):
    return finished.table(table).to_pandas()


def assert_same_events(first, second):
    """The same entries at the same times, with values within 1e-9."""
    one, other = (events(each).drop(columns="text") for each in (first, second))
    assert len(one) > 0
    pd.testing.assert_frame_equal(one, other, rtol=0, atol=1e-9, check_exact=False)
    for column in "time", "key":
        assert one[column].equals(other[column])


def call(capsys, *words):
    """The exit status, output and errors of `neurosvm` with these arguments."""
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as ended:
        patch.setattr(sys, "argv", ["neurosvm", *map(str, words)])
        main()
    return ended.value.code, *capsys.readouterr()
