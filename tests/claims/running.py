"""Running the points of a claim's sweep, and keeping a row of numbers for each.

They are the points of `neurosvm sweep`. It keeps only summaries, and measures need the whole run.
"""

from dataclasses import dataclass, replace

import pandas as pd

import sim
from sim.scenario.catalogue import Catalogue
from sim.scenario.expect import metrics
from sim.sweeps.grid import Grid
from sim.sweeps.reading import Reader
from tests.claims import measures
from tests.claims.statements import CLAIMS

_ONLY_WHAT_IS_ASKED = {"trace.first": "0ms", "trace.samples": 0}


@dataclass(frozen=True)
class Point:
    claim: str
    keys: dict
    changes: dict
    seed: int

    def load(self):
        changes = self.changes | _ONLY_WHAT_IS_ASKED
        return sim.load(f"claims/{self.claim}", set=changes, seed=self.seed)

    def run(self):
        """Its keys, its seed, the `[[expect]]` that it missed, and the numbers that are judged."""
        claim, run = CLAIMS[self.claim], self.load().run()
        numbers = metrics(run.summary)
        if claim.measure:
            numbers |= getattr(measures, claim.measure)(run)
        used = sorted(claim.metrics & numbers.keys() - self.keys.keys())
        missed = [each for each in run.summary["expectations"] if not each["passed"]]
        missed = "; ".join("{metric} is {value}".format_map(each) for each in missed)
        row = self.keys | {"seed": self.seed, "unexpected": missed}
        return row | {name: numbers[name] for name in used}


def points(name, seeds=None):
    """Every case, value and seed of a claim's `[sweep]`."""
    document = Reader(f"claims/{name}", Catalogue.gather()).document
    grid, first = Grid.of(document, {}, {}, None, seeds), document.table.get("seed", 0)
    found = []
    for choice in grid.choices():
        keys = {axis.rpartition(".")[2]: level.label for axis, level in choice.items()}
        changes = {key: change.value for key, change in grid.changes(choice).items()}
        found += [Point(name, keys, changes, first + n) for n in range(grid.seeds)]
    return found


def on_recordings(point, speaker, folder):
    """The paper's protocol: digits 1 to 9, five takes of each to train and five to test."""

    def takes(first):
        numbers = range(first, first + 5)
        return [str(folder / f"{d}_{speaker}_{n}.wav") for d in range(1, 10) for n in numbers]

    first = 10 * (point.seed - 1)
    data = {"data.train": takes(first), "data.test": takes(first + 5), "expect": []}
    return replace(point, keys=point.keys | {"speaker": speaker}, changes=point.changes | data)


def save(rows, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    pd.DataFrame(rows).to_csv(path, index=False, float_format="%.6g", lineterminator="\n")
