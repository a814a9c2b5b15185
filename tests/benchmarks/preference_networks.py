"""Measure the figures of docs/preference.md: `python -m tests.benchmarks.preference_networks`."""

import sim
from tests.benchmarks.spoken_digits import UNTRACED
from tests.benchmarks.tools import heading, row

SEEDS = range(10)
SPREADS = ("0ms", "2ms", "4ms", "6ms", "8ms", "12ms")
LANGUAGES = {  # For each state in turn, where a and b lead; then the states that accept.
    "even numbers of a's and of b's": ("12 03 30 21", "0"),
    'ends in "ab"': ("10 12 10", "2"),
    'holds no "aaa"': ("10 20 30 33", "012"),
    "the a's less the b's divide by 3": ("12 20 01", "0"),
    "b*a*b*a*": ("10 12 32 34 44", "0123"),
}


def named(wiring, *cues):
    """For each cue, the number of seeds under which just its own symbol was named."""
    phases = [{"do": "cue", "name": f"cue{n}", "stimuli": [cue]} for n, cue in enumerate(cues)]
    tables = ({"wiring": wiring, "seed": seed, "phase": phases} | UNTRACED for seed in SEEDS)
    found = [sim.load(table).run().summary["phases"] for table in tables]
    return [sum(each[phase["name"]]["accuracy"] == 1 for each in found) for phase in phases]


def extracted(targets, accept):
    moves = {str(state): {"a": a, "b": b} for state, (a, b) in enumerate(targets.split())}
    table = {"wiring": "language", "language": {"start": "0", "accept": [*accept], "moves": moves}}
    found = [sim.load(table | UNTRACED, seed=seed).run().summary for seed in SEEDS]
    return sum(each["equivalent"] for each in found), min(each["accuracy"] for each in found)


def main():
    assemblies = "apple", "pear", "plum"
    heading("share of the assembly", *assemblies)
    for share in 0.1, 0.2, 0.3, 0.4:
        row(share, *named("cell-assembly", *({"name": n, "share": share} for n in assemblies)))
    heading("share of the first pool", *SPREADS)
    for share in 0.4, 0.5, 0.6, 0.8, 1.0:
        cues = ({"name": "greeting", "share": share, "spread": spread} for spread in SPREADS)
        row(share, *named("synfire", *cues))
    heading("language", "equivalent", "lowest accuracy")
    for name, language in LANGUAGES.items():
        row(name, *extracted(*language))


if __name__ == "__main__":
    main()
