"""The figures of docs/thalamus.md for the sheet of columns.

    python -m tests.benchmarks.columns DATA [night] [timing] [gases] [cost]

DATA is a folder with the public data sets that docs/models.md names, in `tables/` and `gas/`.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import sim
from tests.benchmarks.convergence import TABLES
from tests.benchmarks.lifetime import batch
from tests.benchmarks.tools import heading, row, scenario, write_table

COLUMNS = "thalamus-columns"


def slept(data, length, overrides=None):
    phases = [{"do": "imprint"}, {"do": "sleep", "for": length}, {"do": "test"}]
    table = {"wiring": COLUMNS, "seed": 1, "data": data, "phase": phases}
    return sim.load(table, set=overrides or {}).run().summary


def tables(folder):
    for name, data in TABLES.items():
        files = {key: str(folder / "tables" / data[key]) for key in data.keys() - {"rows"}}
        yield name, files | {"rows": 200}


def night(folder):
    heading("table", "patterns", "gap, 8 h", "agreement, 1 burst", "latency")
    found = []
    for name, data in tables(folder):
        summary = slept(data, "8h")
        found.append([summary[key] for key in ("objective_gap", "agreement", "latency")])
        row(name, summary["stored"], "{:.4%} | {:.1%} | {:.3f} s".format(*found[-1]))
    row("mean", "", "{:.4%} | {:.1%} | {:.3f} s".format(*np.mean(found, axis=0)))


def timing(folder):
    cases = {
        "default": {},
        "eligibility 3 ms short": {"model.eligibility": "11ms"},
        "eligibility 3 ms long": {"model.eligibility": "17ms"},
        "2 ms of jitter on M5": {"wires.M5.jitter": "2ms"},
        'eligibility = "0ms"': {"model.eligibility": "0ms"},
        'replay = "random"': {"model.replay": "random"},
    }
    heading("after 20 min", "mean gap", "worst gap", "mean agreement", "worst agreement")
    for case, overrides in cases.items():
        summaries = [slept(data, "20min", overrides) for _, data in tables(folder)]
        gaps, agreed = ([each[key] for each in summaries] for key in ("objective_gap", "agreement"))
        shares = f"{np.mean(agreed):.1%}", f"{min(agreed):.1%}"
        row(case, f"{np.mean(gaps):.3%}", f"{max(gaps):.3%}", *shares)


def gases(folder):
    """NuSVC's bias bounds its ν by the rarest gas, so it has 0.42."""
    heading("six gases, night", "ν", "gap", "agreement", "accuracy", "NuSVC")
    data = {"train": str(folder / "gas" / "batch1.dat")}
    for length in "2h", "8h":
        found = slept(data, length)
        shares = found["agreement"], found["accuracy"], batch(data, found, 0.42)[0]
        row(length, found["nu"], f"{found['objective_gap']:.3%}", *(f"{x:.1%}" for x in shares))


def cost(_, rounds=5):
    """The least CPU time of a long run, less that of a short one. The wirings take turns."""

    def spent(table, wiring, phase):
        loaded = sim.load(scenario(table, [{"do": "imprint"}, phase], wiring))
        began = time.process_time()
        loaded.run()
        return time.process_time() - began

    sleeps = [{"do": "sleep", "cycles": count} for count in (100, 10_100)]
    looks = [{"do": "test", "rows": list(range(count))} for count in (20, 200)]
    heading("patterns", "state", "`cqm`", "columns", "ratio")
    cases = (200, "asleep", sleeps, 10_000), (2000, "asleep", sleeps, 10_000)
    with tempfile.TemporaryDirectory() as folder:
        for rows, state, phases, count in *cases, (200, "awake", looks, 180):
            table = write_table(Path(folder), rows)
            times = [
                [[spent(table, wiring, phase) for phase in phases] for wiring in ("cqm", COLUMNS)]
                for _ in range(rounds)
            ]
            cycle, burst = np.diff(np.min(times, axis=0)).ravel() / count * 1e6
            row(rows, state, f"{cycle:.0f} µs", f"{burst:.0f} µs", f"{burst / cycle:.2f}")


if __name__ == "__main__":
    for measure in sys.argv[2:] or ["night", "timing", "gases", "cost"]:
        globals()[measure](Path(sys.argv[1]).absolute())
