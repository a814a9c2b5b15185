"""The figures of docs/cells.md.

    python -m tests.benchmarks.cells DATA [rhythm] [night]

DATA is a folder with the public data sets that docs/models.md names, in `tables/`.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np

import sim
from sim.trace.recorder import Selection
from tests.benchmarks.columns import tables
from tests.benchmarks.tools import heading, row

CELLS = "thalamus-cells"
WIRINGS = "thalamus", "thalamus-columns", CELLS
CONDITIONS = {
    "default": {},
    "`t_current = 0.5`": {"model.t_current": 0.5},
    "`t_current = 0`": {"model.t_current": 0},
    "`t_current = 2`": {"model.t_current": 2},
    "`inhibition = 0.5`": {"model.inhibition": 0.5},
    "`inhibition = 2`": {"model.inhibition": 2},
    "`collaterals` cut": {"wires.collaterals.loss": 1},
    "`rhythm` cut": {"wires.rhythm.loss": 1},
    "2 ms each way": {"boxes.RM.delay": "1ms", "boxes.Rhythm.delay": "1ms"},
    "10% of the spikes on D2 lost": {"wires.D2.loss": 0.1},
    "half of them lost": {"wires.D2.loss": 0.5},
}


def rhythm(_):
    """A night of 12 s under each condition, and then a test, after one of 1 min without."""
    heading("condition", "rhythm", "spikes in a burst", "dreams misread", "undecided", "agreement")
    data = {"train": "builtin:breast_cancer", "test": 0.2, "rows": 60}
    for condition, values in CONDITIONS.items():
        phases = [{"do": "imprint"}, {"do": "sleep", "for": "1min"}]
        phases += [{"do": "set", "values": values}] if values else []
        phases += [{"do": "sleep", "name": "heard", "for": "12s"}, {"do": "test"}]
        simulator = sim.load({"wiring": CELLS, "seed": 1, "data": data, "phase": phases}).start()
        while simulator.phase != "heard":
            simulator.advance("1s")
        cells = overheard(simulator, 10)
        summary = simulator.finish().summary
        row(condition, *cells, summary["undecided"], f"{summary['agreement']:.1%}")


def overheard(simulator, seconds):
    """The rate of the volleys that CL reads, their spikes per cell, and how many it misreads."""
    stored, wires = simulator.state("OM")["store"].patterns, frozenset({"spikes", "held-CL"})
    some = simulator.listen(simulator.now + seconds * sim.SECOND, Selection(wires=wires))
    rows = [each for rows in some for each in rows if each.kind == "message"]
    dreams = [each.train.tag for each in rows if each.wire == "held-CL" and each.train.tag][3:]
    if not dreams:
        return "none", "", ""
    fired = [each for each in rows if each.wire == "spikes"]
    times = np.concatenate([each.origin + each.train.times for each in fired])
    cells = np.concatenate([each.train.keys for each in fired])
    volleys = np.split(cells, np.flatnonzero(np.diff(times) > 30 * sim.MS) + 1)[3:-1]
    counts = [count for volley in volleys for count in Counter(volley.tolist()).values()]
    wrong = [not np.array_equal(d.x, stored.x[stored.slot(d.stimulus)]) for d in dreams]
    hertz = sim.SECOND / np.diff([dream.burst for dream in dreams]).mean()
    spikes = f"{min(counts)} to {max(counts)}, mean {np.mean(counts):.1f}"
    return f"{hertz:.1f} Hz", spikes, f"{np.mean(wrong):.0%}"


def night(folder):
    """Agreement with the exact SVM, from one burst after 10 min on 60 patterns."""
    heading("table", *(f"`{wiring}`" for wiring in WIRINGS), "the cells' gap")
    found = [slept(name, data) for name, data in tables(folder)]
    row("mean", *(f"{each:.1%}" for each in np.mean(found, axis=0)), "")


def slept(name, data):
    data = {"train": data["train"], "rows": 60, "test": 0.05 if name == "svmguide1" else 0.3}
    phases = [{"do": "imprint"}, {"do": "sleep", "for": "10min"}, {"do": "test"}]
    table = {"seed": 1, "data": data, "phase": phases}
    summaries = [sim.load(table, wiring=wiring).run().summary for wiring in WIRINGS]
    agreed = [each["agreement"] for each in summaries]
    row(name, *(f"{each:.1%}" for each in agreed), f"{summaries[-1]['objective_gap']:.3%}")
    return agreed


if __name__ == "__main__":
    for measure in sys.argv[2:] or ["rhythm", "night"]:
        globals()[measure](Path(sys.argv[1]).absolute())
