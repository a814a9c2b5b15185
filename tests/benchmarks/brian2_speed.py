"""The auditory layer through the engine, beside Brian2's C++ standalone mode: spikes and speed.

    python -m tests.benchmarks.brian2_speed [RECORDING ...] [--python PYTHON_WITH_BRIAN2]

Without recordings it takes three synthetic words. Brian2 needs a C++ compiler, and gets an
environment of its own from uv unless `--python` names one.

Our time is all that the engine spends on a word once its channel power is known: HOBS, finding the
events, the layer, every message and the preference analysis. Brian2's is its
simulation loop alone, without building or loading. Each is the least of several runs.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import sim
from components.preference.boxes.hobs import Turn
from components.preference.boxes.shelf import Shelf
from components.preference.speech.cochlea import input_currents
from components.preference.speech.layer import SIZE
from components.preference.speech.listener import Listener
from components.preference.speech.sound import read_sound
from components.preference.speech.synthetic import synthesise
from sim.engine.simulation import Simulation

MOST_DIFFERENCE, LEAST_RATIO = 0.01, 4
REPEATS = 200


def through_the_engine(sound):
    """The layer's synapses, each neuron's spikes as the analysis heard them, and the seconds."""
    simulation = Simulation(sim.circuit_of(sim.load_wiring("auditory"), {}), seed=1)
    simulation.start({"Speaker": {"sounds": Shelf.of([sound])}})
    analysis = simulation.boxes["Analysis"]
    seconds = []
    for _ in range(REPEATS):
        simulation.begin([Turn(0, 60 * sim.SECOND)])
        simulation.run(simulation.now + 5 * sim.MS)  # The Cochlea has filtered the sound by then.
        before = time.perf_counter()
        while simulation.now != simulation.director.ends:
            simulation.run(simulation.now + 60 * sim.SECOND)
        seconds.append(time.perf_counter() - before)
    counts = np.bincount(analysis.heard().cells, minlength=SIZE)
    return simulation.boxes["Layer"].synapses, counts, min(seconds)


def in_brian2(sound, synapses, python, folder):
    listener = Listener()
    events = listener.hear(sound)
    currents = input_currents(
        events.times, events.units, events.amplitudes, listener.detector.tau_l
    )
    until, given = events.duration + listener.readout.after, folder / "layer.npz"
    np.savez(given, **dict(listener.layer), **vars(synapses), **vars(currents), until=until)
    script = Path(__file__).with_name("brian2_layer.py")
    done = subprocess.run([python, script, given], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    result = json.loads(done.stdout.splitlines()[-1])
    return np.array(result["counts"]), result["seconds"]


def environment(folder):
    python = folder / "env" / "bin" / "python"
    subprocess.run(["uv", "venv", "-q", "--python", sys.executable, folder / "env"], check=True)
    wanted = ["brian2==2.9.0", "numpy<2.3", "setuptools"]
    subprocess.run(["uv", "pip", "install", "-q", "--python", python, *wanted], check=True)
    return python


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("recordings", nargs="*", type=Path)
    parser.add_argument("--python", help="an interpreter that has Brian2")
    asked = parser.parse_args()
    sounds = {path.name: read_sound(path) for path in asked.recordings} or {
        word: synthesise(word, sim.stream(1, word)) for word in ("a", "oi", "ui")
    }
    passed = True
    print("word, our spikes, Brian2's, summed difference by neuron, our ms, Brian2's ms, ratio")
    with tempfile.TemporaryDirectory() as scratch:
        python = asked.python or environment(Path(scratch))
        for name, sound in sounds.items():
            synapses, ours, our_time = through_the_engine(sound)
            theirs, their_time = in_brian2(sound, synapses, python, Path(scratch))
            difference, ratio = np.abs(ours - theirs).sum() / theirs.sum(), their_time / our_time
            passed &= difference <= MOST_DIFFERENCE and ratio >= LEAST_RATIO
            times = f"{our_time * 1e3:.2f}, {their_time * 1e3:.2f}, {ratio:.1f}"
            print(f"{name}, {ours.sum()}, {theirs.sum()}, {difference:.2%}, {times}", flush=True)
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
