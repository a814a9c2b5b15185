"""What a night's sleep reaches on real tables, beside the exact SVM.

`python -m tests.benchmarks.convergence FOLDER [cqm|thalamus]`, where FOLDER holds the public
tables named below. Each run takes up to a minute, and all cores are used.
"""

import sys
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed

import sim
from tests.benchmarks.tools import heading, row

TABLES = {
    "heart": {"train": "heart_scale"},
    "sonar": {"train": "sonar.csv"},
    "wisc": {"train": "wisc_bc_data.csv"},
    "biopsy": {"train": "biopsy.csv"},
    "synth": {"train": "synth.tr.csv", "test": "synth.te.csv"},
    "svmguide1": {"train": "svmguide1", "rows": 1000},
}


def night(folder, data, length, wiring="cqm", tests=({},), **model):
    data = {key: str(folder / v) if key in ("train", "test") else v for key, v in data.items()}
    phases = [{"do": "imprint"}, {"do": "sleep", "for": length}]
    for values in tests:
        phases += [{"do": "set", "values": {"model": values}}] * bool(values) + [{"do": "test"}]
    table = {"wiring": wiring, "seed": 1, "data": data, "model": model, "phase": phases}
    return sim.load(table).run().summary


def in_parallel(jobs):
    return Parallel(n_jobs=-1, return_as="generator")(delayed(night)(*a, **k) for a, k in jobs)


def queuing(folder):
    heading("table", "patterns", "gap, 8 h", "agreement", "gap, 1 h queued", "agreement")
    nights = ("8h", "random"), ("1h", "queued")
    found = in_parallel(
        ((folder, data, length), {"replay": replay})
        for data in TABLES.values()
        for length, replay in nights
    )
    for name in TABLES:
        pair = next(found), next(found)
        cells = [f"{each['objective_gap']:.2%} | {each['agreement']:.1%}" for each in pair]
        row(name, pair[0]["stored"], *cells)


def thalamic(folder):
    tests = [
        {"order": order, "bursts": n}
        for order, n in [("random", 1), ("random", 100), ("tour", 100)]
    ]
    heading("table", "patterns", "gap, 8 h", "agreement, 1 burst", "100 bursts", "100 on tour")
    cases = [(name, rows) for rows in (40, 200) for name in TABLES]
    found = in_parallel(
        ((folder, TABLES[name] | {"rows": rows}, "8h", "thalamus", tests), {})
        for name, rows in cases
    )
    for (name, _), summary in zip(cases, found, strict=True):
        agreement = [p["agreement"] for p in summary["phases"].values() if p["do"] == "test"]
        shares = np.char.mod("%.1f%%", 100 * np.array(agreement))
        row(name, summary["stored"], f"{summary['objective_gap']:.1%}", *shares)


if __name__ == "__main__":
    for machine in sys.argv[2:] or ["cqm", "thalamus"]:
        {"cqm": queuing, "thalamus": thalamic}[machine](Path(sys.argv[1]).absolute())
