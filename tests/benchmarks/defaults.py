"""Accuracy with default settings, beside scikit-learn's SVC and NuSVC at theirs.

    python -m tests.benchmarks.defaults [FOLDER] [--tables NAME ...] [--splits N] [--rows N]

It takes every table in FOLDER and scikit-learn's real sets, and holds out three tenths of the rows.
It fails if a mean over the splits lies over 3 points below the weaker of the two references.
"""

import argparse
import sys
import warnings
from contextlib import suppress
from itertools import product
from pathlib import Path

import numpy as np
from sklearn.datasets import load_diabetes
from sklearn.svm import SVC, NuSVC

import sim
from components import NeuralSVC, data
from components.data.builtin import REAL
from tests.benchmarks.tools import heading, row

ALLOWED = 3
HINTS = {"agaricus-lepiota.data": {"label": 1}}
"""Tables that do not say which column is their label."""


def tables(folder):
    x, y = load_diabetes(return_X_y=True, scaled=False)
    found = {name: {"train": f"builtin:{name}"} for name in REAL}
    found["diabetes"] = {"train": (x, (y > 140).astype(int))}
    found["diabetes-bmi-s5"] = {"train": (x[:, [2, 8]], (y > 140).astype(int))}
    for path in sorted(folder.absolute().iterdir()) if folder else ():
        found[path.name] = {"train": str(path)} | HINTS.get(path.name, {})
    return found


def scores(table, kernel, seed, ways):
    """SVC's accuracy, NuSVC's or NaN if its ν is infeasible, and that of each way, in points."""
    rows = data.load(data.Data.parse(table), Path(), seed, tested=True)
    train, test = ((rows.x[ids], rows.class_of[ids]) for ids in (rows.train, rows.test))
    found = [SVC(kernel=kernel, max_iter=10**7).fit(*train).score(*test), np.nan]
    with suppress(ValueError):
        found[1] = NuSVC(kernel=kernel, max_iter=10**7).fit(*train).score(*test)
    if "scenario" in ways:
        scenario = {"wiring": "cqm", "seed": seed, "data": table, "model": {"kernel": kernel}}
        found.append(sim.load(scenario).run().summary["accuracy"])
    if "estimator" in ways:
        found.append(NeuralSVC(kernel=kernel).fit(*train).score(*test))
    return 100 * np.array(found)


def main(asked):
    """Returns how many means fell short."""
    ways, short = [way for way in ("scenario", "estimator") if way in asked.ways], 0
    heading("table", "kernel", "scale", "SVC", "NuSVC", *ways, "short")
    for (name, table), kernel, scale in product(
        tables(asked.folder).items(), asked.kernels, asked.scales
    ):
        if asked.tables and name not in asked.tables:
            continue
        table = table | {"scale": scale} | ({"rows": asked.rows} if asked.rows else {})
        try:
            each = [scores(table, kernel, seed, ways) for seed in range(1, asked.splits + 1)]
        except sim.InputError as error:
            row(name, kernel, scale, f"refused: {error.problem:.80}")
            continue
        means = np.mean(each, axis=0)
        behind = [w for w, mean in zip(ways, means[2:], strict=True) if mean < limit(means)]
        row(name, kernel, scale, *means.round(1), ", ".join(behind))
        short += len(behind)
    return short


def limit(means):
    return np.nanmin(means[:2]) - ALLOWED


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--tables", nargs="+", help="only these, by name")
    parser.add_argument("--splits", type=int, default=5, help="the seeds 1 to this")
    parser.add_argument("--rows", type=int, help="train on at most this many")
    parser.add_argument("--kernels", nargs="+", default=["rbf", "linear"])
    parser.add_argument("--scales", nargs="+", default=["standard"], choices=["standard", "none"])
    ways = ["scenario", "estimator"]
    parser.add_argument("--ways", nargs="+", default=ways, choices=ways)
    warnings.simplefilter("ignore")
    sys.exit(main(parser.parse_args()) > 0)
