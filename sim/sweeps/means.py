"""Each condition's metrics over its seeds."""

import math
import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from sim.sweeps.design import Design
from sim.sweeps.point import Outcome
from sim.sweeps.table import metrics, verdicts


@dataclass(frozen=True)
class Spread:
    """A mean over `n` seeds, their standard deviation, and the mean's 95% confidence interval.

    The interval is Student's. One seed gives none.
    """

    mean: float
    n: int
    sd: float | None = None
    low: float | None = None
    high: float | None = None

    @classmethod
    def of(cls, values: Sequence[float]) -> "Spread":
        n = len(values)
        if n == 1:
            return cls(values[0], n)
        if math.isclose(min(values), max(values), rel_tol=1e-13):  # They differ by rounding.
            return cls(values[0], n, 0.0, values[0], values[0])
        mean = statistics.fmean(values)
        sd = math.sqrt(sum((value - mean) ** 2 for value in values) / (n - 1))
        half = _student(n) * sd / math.sqrt(n)
        return cls(mean, n, sd, mean - half, mean + half)

    @property
    def half(self) -> float:
        """Half the interval, or 0 if there is none."""
        return 0 if self.high is None else self.high - self.mean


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


def means(design: Design, outcomes: Mapping[int, Outcome]) -> list[Means]:
    found, seeds = [], len(design.seeds)
    for place, condition in enumerate(design.conditions):
        numbers = design.numbers[place * seeds : (place + 1) * seeds]
        own = [outcomes[number] for number in numbers if number in outcomes]
        summaries = [outcome.summary for outcome in own if not outcome.error]
        values = defaultdict(list)
        for summary in summaries:
            for name, value in metrics(summary).items():
                if value is not None:
                    values[name].append(value)
        met = [all(each.values()) for each in map(verdicts, summaries) if each]
        spreads = {name: Spread.of(column) for name, column in values.items()}
        done, passed = len(summaries), sum(met) if met else None
        found.append(Means(condition.labels, done, len(own) - done, passed, spreads))
    return found


@cache
def _student(n: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(n - 1, 0.975))
