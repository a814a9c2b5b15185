"""The claims and their criteria, as the files in criteria/ state them."""

import tomllib
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

Unit = Literal["%", "ms", ""]
Keys = dict[str, object]
"""Keys of a sweep by their last part, such as "case" or "nu", each with a value or a list."""


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Selection(Table):
    """The runs that have the keys in `of` and none of those in `but`."""

    of: Keys = {}
    but: Keys = {}
    unit: Unit = "%"


class Criterion(Selection):
    """Bounds on a metric, or on its difference from another metric or from other runs.

    By default each condition's mean over seeds must keep them. `by` asks it instead of every
    single "run", of the "best" condition, or of the mean of the whole "pool".
    """

    says: str
    metric: str
    minus: str | None = None
    minus_of: Keys = {}
    by: Literal["condition", "run", "best", "pool"] = "condition"
    at_least: float | None = None
    at_most: float | None = None


class Plot(Selection):
    """Means of the metrics in `series`. `x` and `colour` name keys, metrics or "{series}"."""

    series: dict[str, str]
    x: str
    colour: str = "{series}"
    x_title: str | None = None
    y_title: str
    log: Literal["", "x", "xy"] = ""


class Map(Table):
    """Agreement by burst length, and the limits of the plausible region in Hz and ms."""

    series: dict[str, str]
    fastest: float
    longest: float


class Claim(Table):
    words: str
    where: str
    method: str
    reading: str = ""
    """What the result means. It alone is written after the runs, and it has no figures."""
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
        for drawing in filter(None, (self.figure, self.map)):
            names |= set(drawing.series.values())
        return names | ({self.figure.x.strip("{}")} if self.figure else set())


class Section(Table):
    title: str
    paper: str
    preface: str = ""
    claims: dict[str, Claim]


SECTIONS = [
    Section(**tomllib.loads(path.read_text("utf-8")))
    for path in sorted(Path(__file__).with_name("criteria").glob("*.toml"))
]
CLAIMS = {name: claim for section in SECTIONS for name, claim in section.claims.items()}
