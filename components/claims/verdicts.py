"""From the numbers of a claim's runs to its verdict."""

import math
from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean
from typing import Any, TypedDict

import sim
from components.claims.statements import Claim, Criterion, Keys

VERDICTS = {
    "holds as printed": "The criteria are met with the paper's own rules.",
    "needs a repair": "They are met only with the repair that is named.",
    "fails": "They are not met.",
    "by construction": "The boxes are built so, and the run only checks the simulator.",
    "ours, holds": "It is not these papers' own claim, and its criteria are met.",
    "ours, fails": "It is not these papers' own claim, and they are not.",
    "undecided": "A control missed its own criterion, so the test cannot tell.",
    "not run": "There are no results.",
}


class Row(TypedDict):
    """One run. Its keys include the seed."""

    keys: Keys
    numbers: dict[str, float | None]


def select(rows: list[Row], of: Keys, but: Keys | None = None) -> list[Row]:
    def has(row: Row, keys: Keys) -> list[bool]:
        return [row["keys"].get(k) in (v if isinstance(v, list) else [v]) for k, v in keys.items()]

    return [row for row in rows if all(has(row, of)) and not any(has(row, but or {}))]


@dataclass(frozen=True)
class Finding:
    """The measurement that decides a criterion, and where it was made if there was a choice."""

    criterion: Criterion
    spread: sim.Spread
    where: Keys

    @property
    def slack(self) -> float:
        """How far it lies inside the bounds."""
        least, most, value = self.criterion.at_least, self.criterion.at_most, self.spread.mean
        above = math.inf if least is None else value - least
        return min(above, math.inf if most is None else most - value)

    def met(self, luck: int = 0) -> bool:
        """With `luck` of 1 or -1, at the better or the worse end of its interval."""
        return self.slack + luck * self.spread.half >= -1e-12


def _value(criterion: Criterion, row: Row, rows: list[Row]) -> float:
    def number(row: Row, metric: str) -> float:
        if (found := row["numbers"].get(metric)) is None:
            raise sim.InputError(f"the run {row['keys']} has no {metric}.", criterion.says)
        return found

    value = number(row, criterion.metric)
    if criterion.minus or criterion.minus_of:
        (other,) = select(rows, row["keys"] | criterion.minus_of)
        value -= number(other, criterion.minus or criterion.metric)
    return value if criterion.reaching is None else float(value >= criterion.reaching)


def find(criterion: Criterion, rows: list[Row]) -> Finding:
    if not (chosen := select(rows, criterion.of, criterion.but)):
        raise sim.InputError(f"no kept run has {criterion.of}. Run it again.", criterion.says)
    varied = [key for key in chosen[0]["keys"] if len({row["keys"][key] for row in chosen}) > 1]
    apart = [k for k in varied if criterion.by == "run" or (k != "seed" and criterion.by != "pool")]
    groups: dict[Any, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for row in chosen:
        where = tuple((key, row["keys"][key]) for key in apart)
        groups[where][row["keys"]["seed"]].append(_value(criterion, row, rows))
    findings = [
        Finding(criterion, sim.Spread.of([*map(fmean, seeds.values())]), dict(where))
        for where, seeds in groups.items()
    ]
    # The worst is the nearest to failing or, where there are no bounds, the largest.
    findings.sort(key=lambda each: (each.slack, -each.spread.mean))
    return findings[{"best": -1, "median": len(findings) // 2}.get(criterion.by, 0)]


class Judgement:
    def __init__(self, claim: Claim, rows: list[Row]) -> None:
        self.claim, self.rows = claim, rows
        self.findings = {
            role: [find(criterion, rows) for criterion in getattr(claim, role) if rows]
            for role in ("printed", "repaired", "control", "beside")
        }

    def verdict(self, luck: int = 0) -> str:
        def met(role: str) -> bool:
            return bool(self.findings[role]) and all(f.met(luck) for f in self.findings[role])

        if not met("control"):
            return "undecided" if self.rows else "not run"
        if self.claim.kind == "ours":
            return "ours, holds" if met("printed") else "ours, fails"
        if met("printed"):
            return "by construction" if self.claim.kind == "built in" else "holds as printed"
        return "needs a repair" if met("repaired") else "fails"

    @property
    def narrow(self) -> bool:
        """Whether other seeds could well give another verdict."""
        return self.verdict(1) != self.verdict(-1)

    @property
    def deciding(self) -> list[Finding]:
        """The first criterion that is missed, or else the first; then the same of the repair's."""
        printed, repaired = (
            sorted(self.findings[role], key=Finding.met)[:1] for role in ("printed", "repaired")
        )
        return printed if printed and printed[0].met() else printed + repaired

    def plain(self) -> dict[str, Any]:
        findings = [
            found.criterion.model_dump(include={"says", "at_least", "at_most"})
            | {"role": role, "met": found.met(), "condition": found.where}
            | {"mean": found.spread.mean, "half_interval": found.spread.half}
            for role, own in self.findings.items()
            for found in own
        ]
        return {"verdict": self.verdict(), "narrow": self.narrow, "findings": findings}
