"""The claims and their criteria, as the files in criteria/ state them."""

import tomllib
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

Keys = dict[str, object]
"""Keys of a sweep by their last part, such as "case" or "nu", each with a value or a list."""


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Selection(Table):
    """The runs that have the keys in `of` and none of those in `but`."""

    of: Keys = {}
    but: Keys = {}


class Criterion(Selection):
    """Bounds on a metric, or on its difference from another metric or from other runs.

    By default each condition's mean over seeds must keep them. `by` asks it instead of every
    single "run", of the "best" condition, or of each seed's mean over the whole "pool".
    """

    says: str
    metric: str
    minus: str | None = None
    minus_of: Keys = {}
    by: Literal["condition", "run", "best", "pool"] = "condition"
    at_least: float | None = None
    at_most: float | None = None
    unit: Literal["%", "ms", ""] = "%"


class Plot(Selection):
    """Means of the shares in `series`. `x` and `colour` name keys, metrics or "{series}"."""

    series: dict[str, str]
    x: str
    colour: str = "{series}"
    x_title: str | None = None
    y_title: str
    log: bool = False


class Map(Table):
    """Agreement by burst length, and the limits of the plausible region in Hz and ms."""

    series: dict[str, str]
    fastest: float
    longest: float
    printed: tuple[float, float]


class Claim(Table):
    words: str
    where: str
    method: str
    reading: dict[Literal["holds", "holds with a repair", "fails"], str] = {}
    """What the result means. It is shown only beside the verdict that it was written for."""
    repair: str = ""
    measure: str | None = None
    """A function in measures.py, for numbers that a run's summary lacks."""
    speakers: list[str] = []
    """If it needs recordings: whose."""
    printed: list[Criterion]
    repaired: list[Criterion] = []
    control: list[Criterion]
    beside: list[Criterion] = []
    figure: Plot | None = None
    map: Map | None = None

    @property
    def metrics(self):
        """Every number that its criteria and figures use."""
        criteria = *self.printed, *self.repaired, *self.control, *self.beside
        names = {name for each in criteria for name in (each.metric, each.minus) if name}
        if self.figure:
            names |= {*self.figure.series.values(), self.figure.x.strip("{}")}
        if self.map:
            names |= {*self.map.series.values(), "exact_support_vectors"}
        return names


class Section(Table):
    title: str
    preface: str = ""
    claims: dict[str, Claim]


SECTIONS = [
    Section(**tomllib.loads(path.read_text("utf-8")))
    for path in sorted(Path(__file__).with_name("criteria").glob("*.toml"))
]
CLAIMS = {name: claim for section in SECTIONS for name, claim in section.claims.items()}
