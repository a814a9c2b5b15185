"""Each condition's results over its seeds."""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from sim.scenario.expect import metrics
from sim.scenario.model import Model
from sim.sweeps.design import Design
from sim.sweeps.metric import Metric
from sim.sweeps.point import Outcome
from sim.sweeps.table import verdicts


@dataclass(frozen=True)
class Spread:
    """A mean over `n` seeds, and their standard deviation: the spread that is tabled and drawn.

    For tests of significance, `low` and `high` are the mean's 95% confidence interval, Student's,
    cut to what is possible. One seed gives neither.
    """

    mean: float
    n: int
    sd: float | None = None
    low: float | None = None
    high: float | None = None
    values: dict[int, float] = field(default_factory=dict, compare=False)
    """By seed."""

    @classmethod
    def of(
        cls, given: Mapping[int, float] | Sequence[float], metric: Metric | None = None
    ) -> "Spread":
        by_seed = dict(given if isinstance(given, Mapping) else enumerate(given))
        values, n = list(by_seed.values()), len(by_seed)
        if n == 1:
            return cls(values[0], n, values=by_seed)
        if math.isclose(min(values), max(values), rel_tol=1e-13):  # They differ by rounding.
            return cls(values[0], n, 0.0, values[0], values[0], by_seed)
        mean = statistics.fmean(values)
        sd = math.sqrt(sum((value - mean) ** 2 for value in values) / (n - 1))
        half = cls(mean, n, sd).half
        least, most = metric.possible(values) if metric else (-math.inf, math.inf)
        return cls(mean, n, sd, max(mean - half, least), min(mean + half, most), by_seed)

    @property
    def half(self) -> float:
        """Half the confidence interval, uncut, or 0 if there is none."""
        return _student(self.n) * self.sd / math.sqrt(self.n) if self.sd else 0


@dataclass(frozen=True)
class Means:
    """One condition. Of its seeds, `done` gave results and `passed` met every expectation."""

    keys: dict[str, Any]
    done: int
    failed: int
    passed: int | None
    """None if nothing was expected."""
    metrics: dict[str, Spread]
    """By their columns' names. A metric that no seed has is left out."""


def by_condition(
    design: Design, outcomes: Mapping[int, Outcome]
) -> Iterator[tuple[dict[str, Any], dict[int, Outcome]]]:
    """Each condition's keys, and by seed the outcomes that it has so far."""
    for place, condition in enumerate(design.conditions):
        numbered = enumerate(design.seeds, place * len(design.seeds) + 1)
        yield condition.labels, {seed: outcomes[n] for n, seed in numbered if n in outcomes}


def means(
    design: Design, outcomes: Mapping[int, Outcome], models: Sequence[type[Model]]
) -> list[Means]:
    found, metric = [], cache(lambda name: Metric.of(name, models))
    for keys, own in by_condition(design, outcomes):
        summaries = {seed: outcome.summary for seed, outcome in own.items() if not outcome.error}
        values = defaultdict[str, dict[int, float]](dict)
        for seed, summary in summaries.items():
            for name, value in metrics(summary).items():
                if value is not None:
                    values[name][seed] = value
        met = [all(each.values()) for each in map(verdicts, summaries.values()) if each]
        spreads = {name: Spread.of(column, metric(name)) for name, column in values.items()}
        done, passed = len(summaries), sum(met) if met else None
        found.append(Means(keys, done, len(own) - done, passed, spreads))
    return found


@cache
def _student(n: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(n - 1, 0.975))
