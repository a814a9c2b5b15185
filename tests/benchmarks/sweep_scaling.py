"""How much faster is a sweep on two cores than on one? The target is 1.7 times.

    python tests/benchmarks/sweep_scaling.py [POINTS]

Run it on an idle machine. The night is first sized so that a point takes about a second. Each
time is that of the whole command: start-up, checks, points, tables and report.
"""

import csv
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

COMMAND = [sys.executable, "-c", "from sim.cli.main import main; main()", "sweep", "night"]


def timed(points, cycles, jobs):
    """The seconds that the command took, and the rows of its table."""
    with tempfile.TemporaryDirectory() as out:
        keys = ["--set", f"phase.night.cycles={cycles}", "--set", "expect=[]"]
        options = ["--seeds", str(points), "--jobs", str(jobs), "--out", out]
        start = time.perf_counter()
        subprocess.run([*COMMAND, *keys, *options], check=True, stdout=subprocess.DEVNULL)
        seconds = time.perf_counter() - start
        with Path(out, "sweep.csv").open(encoding="utf-8") as table:
            return seconds, list(csv.DictReader(table))


def simulating(rows):
    return statistics.median(float(row["wall_seconds"]) for row in rows)


def main(points=40):
    _, rows = timed(3, 6_000, jobs=1)  # This also fills the caches of Numba and the report.
    cycles = round(6_000 / simulating(rows))
    found = {jobs: timed(points, cycles, jobs) for jobs in (1, 2)}
    for jobs, (seconds, rows) in found.items():
        print(f"--jobs {jobs}: {seconds:5.1f} s for {points} points of {simulating(rows):.2f} s")
    one, two = ([row["fingerprint"] for row in rows] for _, rows in found.values())
    assert one == two, "the results depend on the number of workers"
    print(f"Two cores are {found[1][0] / found[2][0]:.2f} times as fast as one.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
