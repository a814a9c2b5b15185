"""Branching from, jumping in and stepping through an 8 h night at 200 patterns."""

import numpy as np

import sim
from tests.benchmarks.tools import heading, row, scenario, seconds, write_table


def main(folder):
    phases = [{"do": "imprint"}, {"do": "sleep", "for": "8h"}]
    heading("wiring", "5 min of sleep", "branch", "jump", "step", "step back")
    for wiring in "cqm", "thalamus":
        table = scenario(write_table(folder, 200), phases, wiring)
        run = sim.load(table).run(folder / wiring, report=False)
        row(wiring, *(f"{1000 * each:.1f} ms" for each in measure(sim.open_run(run.path))))


def measure(run):
    """The longest of each, at moments that include one just before a checkpoint."""
    end, past = run.trace.history.position.now, run.at(0)
    times = [*np.random.default_rng(0).integers(0, end, 4).tolist(), end - 21 * sim.SECOND]
    found = [
        [
            seconds(lambda time=time: run.branch(time).close()),
            seconds(lambda time=time: past.jump(time)),
            seconds(past.step),
            seconds(past.back),
        ]
        for time in times
    ]
    return run.summary["wall_seconds"] * 300 / run.summary["simulated_seconds"], *np.max(found, 0)
