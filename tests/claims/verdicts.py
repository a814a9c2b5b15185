"""From the rows of a claim's runs to its verdict."""

import math
from dataclasses import dataclass

import pandas as pd

from sim.sweeps.means import Spread
from tests.claims.statements import Criterion


def keys_of(rows):
    """The columns that name a condition: those before the seed."""
    return list(rows.columns[: rows.columns.get_loc("seed")])


def select(rows, of, but=None):
    def having(keys):
        return [rows[k].isin(v if isinstance(v, list) else [v]) for k, v in keys.items()]

    kept = pd.Series(True, rows.index)
    for matches in having(of):
        kept &= matches
    for matches in having(but or {}):
        kept &= ~matches
    if not kept.any():
        raise ValueError(f"no run has {of}")
    return rows[kept]


@dataclass(frozen=True)
class Finding:
    """The measurement that decides a criterion, and where it was made if there was a choice."""

    criterion: Criterion
    spread: Spread
    where: dict

    @property
    def slack(self):
        """How far it lies inside the bounds."""
        least, most, value = self.criterion.at_least, self.criterion.at_most, self.spread.mean
        above = math.inf if least is None else value - least
        return min(above, math.inf if most is None else most - value)

    def met(self, luck=0):
        """With `luck` of 1 or -1, at the better or the worse end of its interval."""
        return self.slack + luck * self.spread.half >= -1e-12


def find(criterion, rows):
    chosen = select(rows, criterion.of, criterion.but)
    keys, values = keys_of(rows), chosen[criterion.metric].astype(float)
    if criterion.minus_of:
        paired = [key for key in (*keys, "seed") if key not in criterion.minus_of]
        others = select(rows, criterion.minus_of)
        others = chosen[paired].merge(others, how="left", on=paired, validate="many_to_one")
        values = values - others[criterion.minus or criterion.metric].to_numpy()
    elif criterion.minus:
        values = values - chosen[criterion.minus]
    if values.isna().any():
        raise ValueError(f'some runs have no value for "{criterion.says}"')

    groups = [*keys, "seed"] if criterion.by == "run" else keys
    groups = [key for key in groups if chosen[key].nunique() > 1 and criterion.by != "pool"]
    if not groups:
        return Finding(criterion, Spread.of(values.groupby(chosen.seed).mean().tolist()), {})
    findings = [
        Finding(criterion, Spread.of(own.tolist()), dict(zip(groups, labels, strict=True)))
        for labels, own in values.groupby([chosen[key] for key in groups], sort=False)
    ]
    # The worst is the nearest to failing or, where there are no bounds, the largest.
    pick = max if criterion.by == "best" else min
    return pick(findings, key=lambda each: (each.slack, -each.spread.mean))


class Judgement:
    def __init__(self, claim, rows):
        self.claim, self.rows = claim, rows
        self.printed, self.repaired, self.control, self.beside = (
            [find(criterion, rows) for criterion in criteria]
            for criteria in (claim.printed, claim.repaired, claim.control, claim.beside)
        )

    def verdict(self, luck=0):
        def all_met(findings):
            return bool(findings) and all(finding.met(luck) for finding in findings)

        if not all_met(self.control):
            return "undecided"
        if all_met(self.printed):
            return "holds"
        return "holds with a repair" if all_met(self.repaired) else "fails"

    @property
    def narrow(self):
        """Whether other seeds could well give another verdict."""
        return self.verdict(1) != self.verdict(-1)

    @property
    def deciding(self):
        """The findings that say most about the verdict."""
        missed = [finding for finding in self.printed if not finding.met()]
        if not missed:
            return self.printed[:1]
        again = sorted(self.repaired, key=lambda finding: finding.met())
        return missed[:1] + again[:1]
