"""Measure the figures of docs/lifetime.md and docs/odours.md, each beside scikit-learn's NuSVC.

    python tests/benchmarks/lifetime.py {life,classes,drift,latency} DATA [--seeds N...]

DATA is a folder with the public data sets that those pages name, in `tables/` and `gas/`.
"""

import argparse
from pathlib import Path

import numpy as np
from sklearn.svm import NuSVC

import sim
from components import data

TABLES = {
    "wisc_bc_data.csv": {"label": "diagnosis"},
    "heart_scale": {},
    "sonar.csv": {},
    "biopsy.csv": {"label": "class"},
}
RULES = {
    "margin": {"surprise": "margin", "forget": True, "replay": "queued"},
    "error": {"surprise": "error", "forget": True, "replay": "queued"},
}
NIGHT = [{"do": "imprint"}, {"do": "sleep", "for": "8h"}, {"do": "test"}]


def scenario(table, model, phases, seed=1):
    settings = {"wiring": "cqm", "seed": seed, "checkpoint": "1h"}
    return sim.load(settings | {"data": table, "model": model, "phase": phases})


def batch(table, summary):
    """NuSVC's test accuracy and support vectors, on the split and with the settings of a run."""
    rows = data.load(data.Data.parse(table), Path(), summary["seed"], tested=True)
    solver = NuSVC(nu=summary["nu"], gamma=summary["gamma"])
    solver.fit(rows.x[rows.train], rows.class_of[rows.train])
    return solver.score(rows.x[rows.test], rows.class_of[rows.test]), len(solver.support_)


def life(folder, seeds):
    """Thirty days of 20 min of sleep, by both rules. The seeds take the tables in turn."""
    phases = [{"do": "live", "days": 30, "sleep": "20min", "quiz": 0}, {"do": "test"}]
    results = []
    print("table, seed, batch accuracy, support vectors, then accuracy and stored for", *RULES)
    for seed in seeds or range(1, 9):
        name = list(TABLES)[(seed - 1) % len(TABLES)]
        table = {"train": str(folder / "tables" / name), **TABLES[name]}
        runs = [scenario(table, rule, phases, seed).run().summary for rule in RULES.values()]
        found = [run[key] for run in runs for key in ("accuracy", "stored")]
        results.append([*batch(table, runs[0] | {"nu": 0.5}), *found])
        print(name, seed, *np.round(results[-1], 4), flush=True)
    accuracy, supports, *found = np.transpose(results)
    for rule, reached, stored in zip(RULES, found[::2], found[1::2], strict=True):
        points, ratio = 100 * np.mean(reached - accuracy), np.mean(stored / supports)
        print(f"{rule}: {points:+.2f} points, {ratio:.2f} patterns per support vector")


def classes(folder, seeds):
    """Six gases and ten digits after a night of 8 h."""
    for source in str(folder / "gas" / "batch1.dat"), "builtin:digits":
        for seed in seeds or [1]:
            run = scenario({"train": source}, {"replay": "queued"}, NIGHT, seed).run()
            compare(Path(source).name, {"train": source}, run.summary)


def drift(folder, seeds):
    """Learn batch 1. Test on later batches, before and after living through part of each."""
    for nu in 0.42, 0.1:
        drift_at(nu, folder / "gas")


def drift_at(nu, folder):
    first, hour = {"train": str(folder / "batch1.dat")}, {"do": "sleep", "for": "1h"}
    trained = scenario(first, {"nu": nu, **RULES["margin"]}, [NIGHT[0], hour, NIGHT[2]]).run()
    compare("batch1.dat", first, trained.summary)
    days = {"do": "live", "days": 5, "sleep": "20min", "quiz": 0}
    phases = [{"do": "test", "name": "before"}, days, {"do": "test", "name": "after"}]
    child = {"wiring": "cqm", "seed": 1, "memory": {"from": trained.path}, "phase": phases}
    for name in "batch2.dat", "batch4.dat":
        found = sim.load(child | {"data": {"train": str(folder / name)}}).run().summary["phases"]
        keys = "decisions", "accuracy", "exact_accuracy", "batch_accuracy", "stored"
        for phase in "before", "after":
            print(name, phase, {key: found[phase].get(key) for key in keys}, flush=True)


def latency(folder, seeds):
    """The simulated time to a decision, by classes and memories."""
    for count in 2, 3, 6, 10:
        for stored in 20, 200, 2000:
            x, y = np.random.default_rng(0).normal(size=(stored, 8)), np.arange(stored) % count
            table = {"train": (x, y), "test": (x[:10], y[:10])}
            found = scenario(table, {}, [NIGHT[0], NIGHT[2]]).run().summary
            print(f"{count} classes, {found['stored']} stored: {found['latency']:.3f} s")


def compare(name, table, summary):
    accuracy, supports = batch(table, summary)
    keys = "nu", "decisions", "accuracy", "agreement", "objective_gap", "support_vectors"
    print(name, {key: round(summary[key], 4) for key in keys}, end=" ")
    print(f"NuSVC: {accuracy:.4f} with {supports} support vectors", flush=True)


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (life, classes, drift, latency)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", help="one split each, for life and classes")
    arguments = parser.parse_args()
    measures[arguments.measure](arguments.data, arguments.seeds)
