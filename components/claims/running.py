"""Running the points of a claim's scenario, and keeping a row of numbers for each.

They are the points of `neurosvm sweep`. That keeps only summaries, and measures need the whole run.
"""

import json
import time
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import sim
from components.claims import measures
from components.claims.statements import CLAIMS, Claim, Keys
from components.claims.verdicts import Row

Results = dict[str, dict[str, Any]]
"""By scenario: its `rows`, the `cpu_seconds` that they took, and the `version` that ran them."""
VERSION = version("neurosvm")
_ONLY_WHAT_IS_ASKED = {"trace.first": "0ms", "trace.samples": 0, "checkpoint": "8h"}


def claims_on(scenario: str) -> list[Claim]:
    return [claim for claim in CLAIMS.values() if claim.scenario == scenario]


@dataclass(frozen=True)
class Point:
    scenario: str
    keys: Keys
    changes: Keys

    def load(self) -> sim.Scenario:
        return sim.load(f"claims/{self.scenario}", set=self.changes | _ONLY_WHAT_IS_ASKED)

    def numbers(self) -> dict[str, Any]:
        run = self.load().run()
        numbers = sim.metrics(run.summary)
        for measure in {claim.measure for claim in claims_on(self.scenario)} - {""}:
            numbers |= getattr(measures, measure)(run)
        return numbers

    def run(self) -> tuple[Row, float]:
        """The numbers that are judged, to six digits, and the CPU time that they took."""
        began, numbers = time.process_time(), self.numbers()
        used = sorted({name for claim in claims_on(self.scenario) for name in claim.metrics})
        kept: Keys = {n: float(f"{numbers[n]:.6g}") for n in used if numbers.get(n) is not None}
        return {"keys": self.keys, "numbers": kept}, time.process_time() - began


def points(scenario: str, speech: Path | None = None) -> list[Point]:
    """Every case, value and seed of its `[sweep]`. One that needs recordings has none without."""
    found = [
        Point(scenario, {key.rpartition(".")[2]: label for key, label in labels.items()}, changes)
        for labels, changes in sim.sweep_points(f"claims/{scenario}")
    ]
    if speakers := claims_on(scenario)[0].speakers:
        found = [_spoken(point, who, speech) for who in speakers for point in found if speech]
        for point in found[-1:]:
            point.load()  # A wrong folder is refused now, not after the other claims.
    return found


def _spoken(point: Point, speaker: str, folder: Path) -> Point:
    """The paper's protocol: digits 1 to 9, five takes of each to train and five to test."""

    def takes(first: int) -> list[str]:
        names = (f"{d}_{speaker}_{n}.wav" for d in range(1, 10) for n in range(first, first + 5))
        return [str(folder.absolute() / name) for name in names]

    first = 10 * (point.keys["seed"] - 1)
    data = {"data.train": takes(first), "data.test": takes(first + 5)}
    return Point(point.scenario, point.keys | {"speaker": speaker}, point.changes | data)


def read_results(path: Path) -> Results:
    """Those of this version, for another may have had other scenarios."""
    lines = path.read_text("utf-8").splitlines() if path.exists() else []
    try:
        return {r["scenario"]: r for r in map(json.loads, lines) if r["version"] == VERSION}
    except (ValueError, LookupError, TypeError):
        problem = "these are no results of `neurosvm claims`. Remove it, or choose another --out."
        raise sim.InputError(problem, file=str(path)) from None


def keep(path: Path, scenario: str, done: list[tuple[Row, float]]) -> None:
    """A line for each scenario, so that the page can be put together from separate calls."""
    rows, seconds = zip(*done, strict=True)
    new = {"scenario": scenario, "version": VERSION, "cpu_seconds": round(sum(seconds), 1)}
    results = read_results(path) | {scenario: new | {"rows": rows}}
    lines = (json.dumps(results[name], ensure_ascii=False) + "\n" for name in sorted(results))
    path.write_text("".join(lines), "utf-8")
