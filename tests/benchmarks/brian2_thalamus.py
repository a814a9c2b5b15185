"""The sleeping thalamus through the engine, beside Brian2's C++ standalone mode: spikes and speed.

    python -m tests.benchmarks.brian2_thalamus [FEATURES ...] [--python PYTHON_WITH_BRIAN2]

Both simulate the two populations of `thalamus-cells`, their loop and the latch, for 20 s of dreams.
Brian2 needs a C++ compiler, and gets an environment of its own from uv unless `--python` names one.

Our time is all that the engine spends on the boxes and their messages. Brian2's is its simulation
loop alone, without building or loading. Each is the processor time of the quickest of five runs.
The last column is our whole sleeping machine, with CL and the learning columns.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

import sim
from components.svm.patterns import Patterns
from components.thalamus.cells import Span, Tuning
from components.thalamus.membrane import STEP, at_rest
from components.thalamus.population import ReticularCells
from components.thalamus.relay_cells import RelayCells
from components.world import signals
from components.world.electrode import Electrode
from sim.engine.simulation import Simulation
from sim.trace.recorder import Selection, listen
from sim.wiring.resolve import resolve
from tests.benchmarks.brian2_speed import environment
from tests.benchmarks.tools import heading, row

MOST_DIFFERENCE, LEAST_RATIO = 0.01, 2
SECONDS, PATTERNS, REPEATS = 20, 60, 5
SPIKES = {"spikes": "RM", "spikes-Rhythm": "Rhythm"}


class Sleeper(sim.Director):
    """Stands for the rest of the brain: no modulatory current, and another memory every 10 ms."""

    mode = sim.Output(signals.MODE)
    senses = sim.Output(signals.PATTERN)
    current = sim.Output(signals.AROUSAL)
    display = sim.Output(signals.PROGRAMME)

    def begin(self, x):
        ids, times = np.arange(len(x)), np.arange(0, SECONDS * sim.SECOND, 10 * sim.MS)
        programme = signals.Programme(Patterns.of(ids, x, ids % 2), (0, 1), 0.5)
        shown = self.random.choice(ids, len(times))
        self.display.send(sim.Train(times, shown, np.ones(len(times)), programme))
        self.mode.put(tag=signals.Mode("deep"))
        self.current.put(value=0.0)


def asleep(x):
    """The populations and the wires between them, as the bundled wiring has them."""
    whole = sim.load_wiring("thalamus-cells").table()
    wires = {name: whole["wires"][name] for name in ("collaterals", "rhythm", "mutual", *SPIKES)}
    inputs = {"RM.mode": "mode", "RM.senses": "senses", "RM.cortex": "display"}
    inputs |= {"RM.modulation": "current", "Rhythm.modulation": "current"}
    for number, (to, port) in enumerate(inputs.items()):
        wires[f"input{number}"] = {"from": f"Sleeper.{port}", "to": to, "delay": "1ms"}
    types = {"RM": RelayCells, "Rhythm": ReticularCells, "Electrode": Electrode, "Sleeper": Sleeper}
    table = {"model": "", "boxes": {name: {"type": name} for name in types}, "wires": wires}
    simulation = Simulation(resolve(sim.Wiring.from_table(table), types).circuit, seed=1)
    simulation.start({"RM": {"span": Span(x.min(axis=0), x.max(axis=0))}})
    simulation.begin(x)
    return simulation


def quickest(prepare):
    seconds = []
    for _ in range(REPEATS):
        work, before = prepare(), time.process_time()
        work()
        seconds.append(time.process_time() - before)
    return min(seconds)


def through_the_engine(x):
    """Each cell's spike count, and what Brian2 needs to simulate the same cells."""
    simulation = asleep(x)
    rows = listen(simulation, SECONDS * sim.SECOND, Selection(wires=frozenset(SPIKES)))
    relay, given, counts = simulation.boxes["RM"], {"step": STEP}, {}
    for wire, name in SPIKES.items():
        box = simulation.boxes[name]
        settings, own = box.settings, box.settings.spread * box.offsets
        fired = np.concatenate([each.train.keys for each in rows if each.wire == wire])
        counts[name] = np.bincount(fired, minlength=len(own))
        constants = {key: getattr(settings, key) for key in ("g_t", "g_e", "g_i", "tau_e", "tau_i")}
        constants["v"] = at_rest(settings.bias + settings.modulation + own)[0].astype(float)
        constants["steady"] = settings.bias + own
        given |= {f"{name}.{key}": value for key, value in constants.items()}
    dreams = {
        each.train.tag.onset: each.train.tag.stimulus for each in rows if each.wire == "spikes"
    }
    settings = relay.settings
    tuning = Tuning(relay.span, settings.cells)
    given["dreams"] = [
        tuning.encode(x[i], settings.driven, settings.slope) for i in dreams.values()
    ]
    given["delay"] = settings.delay + simulation.circuit.wires["rhythm"].settings.delay
    given["until"] = SECONDS * sim.SECOND - sim.MS - settings.delay  # From when the current stops.
    return counts, given


def loop_alone(x):
    simulation = asleep(x)
    return lambda: simulation.run(SECONDS * sim.SECOND)


def whole_machine(x):
    data = {"train": (x, np.arange(len(x)) % 2), "test": 0}
    phases = [{"do": "imprint"}, {"do": "sleep"}]
    simulator = sim.load({"wiring": "thalamus-cells", "data": data, "phase": phases}).start()
    simulator.advance(len(x) * sim.SECOND)
    return lambda: simulator.advance(SECONDS * sim.SECOND)


def in_brian2(given, python, folder):
    np.savez(folder / "loop.npz", **given)
    script = Path(__file__).with_name("brian2_cells.py")
    done = subprocess.run([python, script, folder / "loop.npz"], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return json.loads(done.stdout.splitlines()[-1])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("features", nargs="*", type=int, default=[30, 128])
    parser.add_argument("--python", help="an interpreter that has Brian2")
    asked, passed = parser.parse_args(), True
    columns = "our spikes", "Brian2's", "summed difference by cell", "our ms for 1 s", "Brian2's"
    heading("cells", *columns, "ratio", "our whole machine")
    with tempfile.TemporaryDirectory() as scratch:
        python = asked.python or environment(Path(scratch))
        for features in asked.features:
            x = np.random.default_rng(features).normal(size=(PATTERNS, features))
            counts, given = through_the_engine(x)
            result = in_brian2(given, python, Path(scratch))
            ours, theirs = (np.concatenate([each[n] for n in counts]) for each in (counts, result))
            loop, whole = (quickest(partial(work, x)) for work in (loop_alone, whole_machine))
            difference, ratio = np.abs(ours - theirs).sum() / theirs.sum(), result["seconds"] / loop
            passed &= difference <= MOST_DIFFERENCE and ratio >= LEAST_RATIO
            ms = [f"{each * 1e3 / SECONDS:.1f}" for each in (loop, result["seconds"], whole)]
            row(
                len(ours),
                ours.sum(),
                theirs.sum(),
                f"{difference:.3%}",
                *ms[:2],
                f"{ratio:.1f}",
                ms[2],
            )
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
