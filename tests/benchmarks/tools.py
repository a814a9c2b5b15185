"""What the benchmarks share: their tables, their clocks and their output."""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np

NEUROSVM = str(Path(sys.executable).with_name("neurosvm"))


def write_table(folder, rows, classes=2):
    """16 Gaussian features. Two classes have means +0.3 and -0.3; more have random ones."""
    random = np.random.default_rng(rows)
    labels = np.arange(rows) % classes
    if classes == 2:
        labels = 1 - 2 * labels
        means = 0.3 * labels[:, None]
    else:
        means = random.normal(0, 0.6, (classes, 16))[labels]
    path = folder / f"gauss-{rows}-{classes}.csv"
    table = np.column_stack([random.normal(size=(rows, 16)) + means, labels])
    header = ",".join([*(f"x{number}" for number in range(16)), "label"])
    np.savetxt(path, table, fmt="%.8g", delimiter=",", header=header, comments="")
    return path


def scenario(table, phases, wiring="cqm", **keys):
    data = {"train": str(table), "test": 0, "scale": "none"}
    model = {"nu": 0.4, "gamma": 1 / 16} | keys.pop("model", {})
    return {"wiring": wiring, "data": data, "model": model, "phase": phases, **keys}


def seconds(work, repeats=1):
    """The shortest time that a function, or a command given as a list, takes."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        if callable(work):
            work()
        else:
            subprocess.run([str(word) for word in work], check=True, capture_output=True)
        times.append(time.perf_counter() - began)
    return min(times)


def row(*cells):
    print("|", " | ".join(str(cell) for cell in cells), "|", flush=True)


def heading(*columns):
    print()
    row(*columns)
    print("|" + "---|" * len(columns))
