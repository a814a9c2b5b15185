"""The figures of docs/lifetime.md, each beside scikit-learn's NuSVC or the exact SVM.

    python -m tests.benchmarks.lifetime MEASURE DATA [--wiring W] [--splits N]

DATA is a folder with the public data sets that the page names, in `tables/` and `gas/`.
"""

import argparse
from pathlib import Path

import numpy as np
from sklearn.svm import NuSVC

import sim
from components import data
from tests.benchmarks.tools import heading, row

TABLES = "heart_scale", "sonar.csv", "wisc_bc_data.csv", "biopsy.csv"
MODELS = {
    "cqm": {"replay": "queued"},
    "thalamus": {"order": "tour", "bursts": "confident"},
}
IMPRINT, TEST = {"do": "imprint"}, {"do": "test"}


def run(wiring, table, model, phases, seed=1, **keys):
    keys |= {"data": table, "model": MODELS[wiring] | model, "phase": phases}
    return sim.load({"wiring": wiring, "seed": seed, "checkpoint": "1h", **keys}).run()


def batch(table, summary, nu):
    """NuSVC's test accuracy and support vectors, on the split and with the γ of a run."""
    rows = data.load(data.Data.parse(table), Path(), summary["seed"], tested=True)
    solver = NuSVC(nu=nu, gamma=summary["gamma"])
    solver.fit(rows.x[rows.train], rows.class_of[rows.train])
    return solver.score(rows.x[rows.test], rows.class_of[rows.test]), len(solver.support_)


def margin(folder, wiring, splits, surprise="margin"):
    """Thirty days with 20 min of sleep each."""
    model = {"nu": 0.5, "surprise": surprise, "forget": True}
    phases = [{"do": "live", "days": 30, "sleep": "20min", "quiz": 0}, TEST]
    heading("table", "seed", "accuracy", "stored", "NuSVC", "its support vectors")
    found = {name: [] for name in TABLES}
    for seed in range(1, splits + 1):
        for name in TABLES:
            table = {"train": str(folder / "tables" / name)}
            summary = run(wiring, table, model, phases, seed).summary
            result = summary["accuracy"], summary["stored"], *batch(table, summary, model["nu"])
            found[name].append(result)
            row(name, seed, *np.round(result, 4))
    for name, results in found.items():
        row(name, "mean", *np.mean(results, axis=0).round(4))
    row("all", "mean", *np.mean(list(found.values()), axis=(0, 1)).round(4))


def error(folder, wiring, splits):
    """The same by the papers' rule."""
    margin(folder, wiring, splits, surprise="error")


def classes(folder, wiring, splits):
    """Six gases and ten digits after a night of 8 h."""
    keys = "nu", "decisions", "accuracy", "agreement", "exact_accuracy", "objective_gap"
    heading("table", "seed", *keys, "NuSVC")
    for seed in range(1, splits + 1):
        for source, nu in (str(folder / "gas" / "batch1.dat"), 0.42), ("builtin:digits", 0.5):
            table, phases = {"train": source}, [IMPRINT, {"do": "sleep", "for": "8h"}, TEST]
            summary = run(wiring, table, {"nu": nu}, phases, seed).summary
            found = [*(summary[key] for key in keys), batch(table, summary, nu)[0]]
            row(Path(source).name, seed, *np.round(found, 4))


def drift(folder, wiring, _):
    """Learn batch 1. Test on later batches, before and after living through part of each."""
    keys = "decisions", "accuracy", "exact_accuracy", "batch_accuracy", "stored"
    heading("ν", "batch", "phase", *keys)
    night = [IMPRINT, {"do": "sleep", "for": "1h"}, TEST]
    days = {"do": "live", "days": 5, "sleep": "20min", "quiz": 0}
    life = [TEST | {"name": "before"}, days, TEST | {"name": "after"}]
    for nu, given in ("default", {}), (0.42, {"nu": 0.42}):
        first = run(wiring, {"train": str(folder / "gas" / "batch1.dat")}, given, night)
        row(nu, "batch1.dat", "test", *(first.summary[key] for key in keys))
        for name in "batch2.dat", "batch4.dat":
            table = {"train": str(folder / "gas" / name)}
            model = {"surprise": "margin", "forget": True}
            phases = run(wiring, table, model, life, memory={"from": first.path}).summary["phases"]
            for phase in "before", "after":
                row(nu, name, phase, *(phases[phase].get(key) for key in keys))


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (margin, error, classes, drift)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("data", type=Path)
    parser.add_argument("--wiring", choices=MODELS, default="cqm")
    parser.add_argument("--splits", type=int, default=8, help="the seeds 1 to this")
    arguments = parser.parse_args()
    measures[arguments.measure](arguments.data.absolute(), arguments.wiring, arguments.splits)
