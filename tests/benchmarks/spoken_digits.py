"""Measure the figures of docs/speech.md: both auditory wirings under the paper's protocol.

    python -m tests.benchmarks.spoken_digits RECORDINGS [--seeds N] [--case NAME ...]

RECORDINGS is the `recordings` folder of the Free Spoken Digit Dataset; each speaker in it is used.
Split k trains on takes 10k to 10k+4 of the digits 1 to 9, and tests on the next five.
"""

import argparse
from itertools import product
from pathlib import Path

import numpy as np

import sim

METRICS = {
    "auditory": ("recall", "precision", "accuracy", "unmatched", "ambiguous"),
    "auditory-svm": ("accuracy", "exact_accuracy", "control_accuracy", "objective_gap"),
}
UNTRACED = {"trace": {"first": "0s", "samples": 0}}
UNLINKED = {"boxes.Layer.coupling": 0.0, "boxes.Layer.gain": 16.0}
UNSUPPRESSED = {"boxes.Cochlea.suppression": 0.0, "boxes.Layer.gain": 23.0}
UNTAUGHT = [{"do": "derive"}, {"do": "test"}]
CASES = {
    "defaults": ("auditory", {}),
    "spike-timing-only": ("auditory", {"phase": [{"do": "train"}, *UNTAUGHT]}),
    "no-learning": ("auditory", {"phase": UNTAUGHT}),
    "no-links": ("auditory", UNLINKED | {"phase": UNTAUGHT}),
    "random-signs": ("auditory", {"boxes.Layer.random_signs": True, "boxes.Layer.gain": 16.0}),
    "no-suppression": ("auditory", UNSUPPRESSED),
    "svm": ("auditory-svm", {}),
    "svm-no-links": ("auditory-svm", UNLINKED),
}


def speakers_in(folder):
    return sorted({path.stem.split("_")[1] for path in folder.glob("*.wav")})


def protocol(folder, wiring, speaker, split):
    train, test = (f"{folder}/[1-9]_{speaker}_{split or ''}[{t}].wav" for t in ("0-4", "5-9"))
    return {"wiring": wiring, "data": {"train": train, "test": test}}


def run(folder, case, speaker, split, seed):
    wiring, changes = CASES[case]
    scenario = protocol(folder, wiring, speaker, split) | UNTRACED | {"seed": seed}
    summary = sim.load(scenario, set=changes).run().summary
    return [summary[metric] for metric in METRICS[wiring]]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("recordings", type=Path)
    parser.add_argument("--seeds", type=int, default=2)
    parser.add_argument("--case", choices=CASES, nargs="+", default=list(CASES))
    asked = parser.parse_args()
    speakers = speakers_in(asked.recordings)
    for case in asked.case:
        # No two runs share a seed, so the means are over that many networks.
        runs = enumerate(product(speakers, range(5), range(asked.seeds)))
        found = np.array([run(asked.recordings, case, who, k, seed) for seed, (who, k, _) in runs])
        for metric, values in zip(METRICS[CASES[case][0]], found.T, strict=True):
            means = zip(speakers, values.reshape(len(speakers), -1).mean(axis=1), strict=True)
            each = ", ".join(f"{speaker} {mean:.3f}" for speaker, mean in means)
            print(f"{case} {metric}: {values.mean():.3f} ± {values.std():.3f} ({each})", flush=True)


if __name__ == "__main__":
    main()
