"""Accuracy with default settings, beside scikit-learn's SVC and NuSVC at theirs.

    python -m tests.benchmarks.defaults [PATH ...] [--tables NAME ...] [--splits N] [--rows N]

It takes scikit-learn's real sets and the tables at each PATH, a file or a folder, and holds out
three tenths of the rows. It fails if a mean over the splits lies over 3 points below the weaker of
the two references. A small table needs several splits: of 50 test rows, each is 2 points.

The reduced form is `--splits 1 --rows 400 --dreams 4000`. Nothing depends on when a night will end,
so `--dreams` tests a machine partway through its default night.
"""

import argparse
import math
import sys
import time
import warnings
from contextlib import suppress
from itertools import product
from pathlib import Path
from unittest.mock import patch

import numpy as np
from sklearn.datasets import load_diabetes
from sklearn.svm import SVC, NuSVC

import sim
from components import NeuralSVC, data
from components.data.builtin import REAL
from components.estimator import brain
from tests.benchmarks.tools import heading, row

ALLOWED = 3
NIGHT = 288_000
"""The cycles of 8 h."""
HINTS = {"agaricus-lepiota.data": {"label": 1}}
"""Tables that do not say which column is their label."""


def tables(paths):
    x, y = load_diabetes(return_X_y=True, scaled=False)
    found = {name: {"train": f"builtin:{name}"} for name in REAL}
    found["diabetes"] = {"train": (x, (y > 140).astype(int))}
    found["diabetes-bmi-s5"] = {"train": (x[:, [2, 8]], (y > 140).astype(int))}
    for path in paths:
        for file in sorted(path.iterdir()) if path.is_dir() else [path]:
            found[file.name] = {"train": str(file.absolute())} | HINTS.get(file.name, {})
    return found


def scores(table, kernel, seed, ways, dreams):
    """SVC's accuracy, NuSVC's or NaN if its ν is infeasible, and that of each way, in points."""
    rows = data.load(data.Data.parse(table), Path(), seed, tested=True)
    train, test = ((rows.x[ids], rows.class_of[ids]) for ids in (rows.train, rows.test))
    found = [SVC(kernel=kernel, max_iter=10**7).fit(*train).score(*test), np.nan]
    with suppress(ValueError):
        found[1] = NuSVC(kernel=kernel, max_iter=10**7).fit(*train).score(*test)
    if "scenario" in ways:
        scenario = {"wiring": "cqm", "seed": seed, "data": table, "model": {"kernel": kernel}}
        cycles = (dreams or NIGHT) * math.comb(len(rows.classes), 2)
        cut = {"phase.sleep.cycles": cycles} if cycles < NIGHT else {}
        found.append(sim.load(scenario, set=cut).run().summary["accuracy"])
    if "estimator" in ways:
        with patch.object(brain, "_MOST_DREAMS", dreams or brain._MOST_DREAMS):
            found.append(NeuralSVC(kernel=kernel).fit(*train).score(*test))
    return 100 * np.array(found)


def main(asked):
    """Returns how many means fell short."""
    ways, short = [way for way in ("scenario", "estimator") if way in asked.ways], 0
    heading("table", "kernel", "scale", "SVC", "NuSVC", *ways, "short", "CPU s")
    for (name, table), kernel, scale in product(
        tables(asked.paths).items(), asked.kernels, asked.scales
    ):
        if asked.tables and name not in asked.tables:
            continue
        table = table | {"scale": scale} | ({"rows": asked.rows} if asked.rows else {})
        began, seeds = time.process_time(), range(1, asked.splits + 1)
        try:
            each = [scores(table, kernel, seed, ways, asked.dreams) for seed in seeds]
        except sim.InputError as error:
            row(name, kernel, scale, f"refused: {error.problem:.80}")
            continue
        means = np.mean(each, axis=0)
        behind = [w for w, mean in zip(ways, means[2:], strict=True) if mean < limit(means)]
        row(
            name,
            kernel,
            scale,
            *means.round(1),
            ", ".join(behind),
            round(time.process_time() - began),
        )
        short += len(behind)
    return short


def limit(means):
    return np.nanmin(means[:2]) - ALLOWED


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", type=Path, nargs="*")
    parser.add_argument("--tables", nargs="+", help="only these, by name")
    parser.add_argument("--splits", type=int, default=5, help="the seeds 1 to this")
    parser.add_argument("--rows", type=int, help="train on at most this many")
    parser.add_argument("--dreams", type=int, help="wake once each pairing has had this many")
    parser.add_argument("--kernels", nargs="+", default=["rbf", "linear"])
    parser.add_argument("--scales", nargs="+", default=["standard"], choices=["standard", "none"])
    ways = ["scenario", "estimator"]
    parser.add_argument("--ways", nargs="+", default=ways, choices=ways)
    warnings.simplefilter("ignore")
    sys.exit(main(parser.parse_args()) > 0)
