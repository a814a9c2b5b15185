"""The claims and their criteria, as the files in `scenarios/claims/_criteria/` state them."""

import tomllib
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

_CRITERIA = Path(__file__).parents[2] / "scenarios" / "claims" / "_criteria"
Keys = dict[str, Any]
"""Keys of a sweep by their last part, such as "case" or "nu", each with a value or a list."""


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Criterion(Table):
    """Bounds on a metric of the runs that have the keys in `of`, and none of those in `but`.

    The metric `minus` is taken from it, of the same run or of the one with the keys `minus_of`.
    With `reaching`, a run counts as 1 if it comes to that much, else as 0.

    By default each condition's mean over seeds must keep the bounds. `by` asks it instead of every
    single "run", of the "best" or the "median" condition, or of the mean of the whole "pool".
    """

    says: str
    metric: str
    of: Keys = {}
    but: Keys = {}
    minus: str | None = None
    minus_of: Keys = {}
    reaching: float | None = None
    by: Literal["condition", "run", "best", "median", "pool"] = "condition"
    at_least: float | None = None
    at_most: float | None = None
    unit: Literal["%", "ms", ""] = "%"


class Plot(Table):
    """A line for each value of the key `lines`, through the metrics that `along` places on x."""

    along: dict[str, float]
    lines: str
    of: Keys = {}
    x: str
    y: str
    log: list[Literal["x", "y"]] = []
    format: str = "~%"


class Claim(Table):
    words: str
    where: str
    kind: Literal["tested", "built in", "ours"] = "tested"
    """A claim that is "built in" follows from how the boxes are made. "ours" is not the papers'."""
    scenario: str = ""
    """Under `claims/`; by default the claim's own name."""
    measure: str = ""
    """A function in measures.py, for numbers that a run's summary lacks."""
    speakers: list[str] = []
    """If it needs recordings: whose."""
    method: str
    revised: str = ""
    """What was changed after its results had been seen."""
    repair: str = ""
    printed: list[Criterion] = []
    repaired: list[Criterion] = []
    control: list[Criterion]
    beside: list[Criterion] = []
    figure: Plot | None = None
    reading: dict[str, str] = {}
    """What the result means. It is shown only beside the verdict that it was written for."""

    @property
    def metrics(self) -> set[str]:
        """Every number that its criteria and its figure use."""
        criteria = *self.printed, *self.repaired, *self.control, *self.beside
        names = {name for each in criteria for name in (each.metric, each.minus) if name}
        return names.union(self.figure.along if self.figure else ())


class Section(Table):
    title: str
    preface: str = ""
    claims: dict[str, Claim]


SECTIONS = [
    Section(**tomllib.loads(path.read_text("utf-8"))) for path in sorted(_CRITERIA.glob("*.toml"))
]
CLAIMS = {name: claim for section in SECTIONS for name, claim in section.claims.items()}
for _name, _claim in CLAIMS.items():
    _claim.scenario = _claim.scenario or _name
