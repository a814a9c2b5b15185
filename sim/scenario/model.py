"""What a family of models hands the simulator, and what it is handed in return."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import Field

from sim.engine.box import Box
from sim.engine.circuit import Circuit
from sim.errors import InputError
from sim.settings import Settings
from sim.wiring.graph import Wiring

if TYPE_CHECKING:
    from sim.inspection.past import Explanation, Past, Question


class Action(Settings):
    """What a `[[phase]]` or an `[[intervention]]` does."""

    do: str = Field(description="What happens.")


class Phase(Action):
    """One `[[phase]]` of a scenario."""

    name: str = Field("", description="Its name in results and in `--set`; by default its `do`.")


@dataclass
class Request:
    """A scenario, checked as far as the simulator can. `build` may change `wiring`."""

    sections: Mapping[str, Any]
    """The model's sections that the scenario has, validated."""
    parameters: Mapping[str, Any]
    """The `[model]` table, as written."""
    phases: Mapping[str, tuple[str, Any]]
    """The model's phases in order, by their names in the run: each one's key and settings."""
    interventions: Sequence[tuple[str, Action]]
    """Each one's key and settings, in order of time. The first states must not depend on them."""
    wiring: Wiring
    circuit: Circuit
    """The wiring as it resolves before the model has had its say."""
    resolve: Callable[[Mapping[str, Any]], Circuit]
    """Resolves `wiring` as it now stands, with these further values for `[model]`."""
    seed: int
    folder: Callable[[str], Path]
    """The folder that a path at this key is relative to."""


@dataclass
class Build:
    """A scenario made ready to run."""

    scripts: Sequence[Any]
    """For each phase, the plain data that the director is handed."""
    context: Any = None
    """Whatever `summarise` needs. It never reaches a box."""
    initial_states: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Attributes that boxes start with, by box."""
    parameters: dict[str, Any] = field(default_factory=dict)
    """Values for `[model]` that the data decides."""
    sections: dict[str, Any] = field(default_factory=dict)
    """The model's sections as the run folder stores them, with paths that name `files`."""
    files: dict[str, Path | bytes] = field(default_factory=dict)
    """The inputs that the run folder keeps, by their relative names."""
    notes: list[str] = field(default_factory=list)
    """What was read and what was decided for the user."""


@dataclass
class PhaseOutcome:
    """What one phase did."""

    name: str
    settings: Any
    circuit: Circuit
    """As it was when the phase ended."""
    start: int
    end: int
    records: Mapping[str, list[dict[str, Any]]]
    """The rows that boxes recorded in the phase, by table. A table without rows is empty."""
    states: Callable[[], Mapping[str, Mapping[str, Any]]]
    """Reads the attributes of every box at the end of the phase."""
    failed_checks: list[str] = field(default_factory=list)
    """The wiring's timing checks that it does not keep."""
    earlier: list[Circuit] = field(default_factory=list)
    """The circuits that it had for a while, until an intervention changed them."""


@dataclass
class Overview:
    """A small table of text for people to read."""

    title: str
    columns: list[str]
    rows: list[list[str]]


@dataclass
class Summary:
    """A model's account of a run. Metrics are what JSON can hold."""

    metrics: dict[str, Any]
    phases: dict[str, dict[str, Any]]
    tables: dict[str, dict[str, Sequence[Any]]] = field(default_factory=dict)
    """Columns by name, for each CSV file of the run folder."""
    overviews: list[Overview] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Effect:
    """What one of a model's interventions does to the boxes."""

    states: dict[str, dict[str, Any]] = field(default_factory=dict)
    """New values of attributes, by box."""
    woken: list[str] = field(default_factory=list)
    """Which of those boxes react at once."""


@dataclass
class Prediction:
    """A trained run's answers for new inputs."""

    columns: dict[str, Sequence[Any]]
    """`row`, `predicted` and `score`, and then the model's own."""
    notes: list[str] = field(default_factory=list)


@dataclass
class Stored:
    """What a run of format 1 stored, as JSON trees for `Model.migrate` to change in place.

    In a tree, numbers, text and lists stand for themselves. The rest is `{"tuple": [...]}`,
    `{"dict": [[key, value], ...]}`, `{"array": hash}`, `{"frozen": hash}` and
    `{"class": [name, fields]}`.
    """

    wiring: dict[str, Any]
    """Its `boxes` and `wires` tables, with banks expanded."""
    states: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By box and attribute."""
    wires: dict[str, Any] = field(default_factory=dict)
    """The messages on each wire."""
    records: list[Any] = field(default_factory=list)
    """Pairs of a table's name and a row."""

    def objects(self, name: str) -> Iterator[list[Any]]:
        """The `[name, fields]` of each instance of a class, in the states and on the wires."""
        trees = [*(tree for box in self.states.values() for tree in box.values())]
        trees += self.wires.values()
        while trees:
            match trees.pop():
                case {"class": [found, fields] as instance}:
                    trees += fields.values()
                    if found.rpartition(".")[2] == name:
                        yield instance
                case {"tuple": items} | {"dict": items} | list(items):
                    trees += items


@dataclass(frozen=True)
class Curve:
    """How one quantity changed through a run. A sweep draws its mean and spread over seeds."""

    metric: str
    """The quantity, by a name that the model's `formats` or `compared` may have."""
    along: str
    """What `x` counts, such as "day"."""
    x: list[float]
    y: list[float | None]
    timed: bool = False
    """Whether `x` is in seconds."""


@dataclass(frozen=True)
class Trial:
    """One stimulus whose right answer is known."""

    group: str
    """Trials that belong together, such as those of one phase and one named stimulus."""
    right: bool
    seconds: float | None
    """Its reaction time, or None if no answer came."""


@dataclass(frozen=True)
class Presentation:
    """One stimulus as the senses met it. Times are in nanoseconds from the start of the run."""

    start: int
    stop: int
    trial: int
    """Counted from 0 in each phase."""
    stimulus: str = ""
    """Its name, if the scenario gives it one."""
    row: int | None = None
    label: str = ""
    predicted: str = ""
    decided: int | None = None


class Model:
    """A family of wirings that read the same scenarios and are judged in the same way."""

    name: ClassVar[str]
    sections: ClassVar[Mapping[str, type[Settings]]] = {}
    """The scenario's top-level tables that belong to the model."""
    phases: ClassVar[Mapping[str, type[Phase]]]
    """The phases by their `do`."""
    interventions: ClassVar[Mapping[str, type[Action]]] = {}
    """What `intervene` can do, by `do`, beside the simulator's `set`, `lesion` and `restore`."""
    alternatives: ClassVar[Sequence[tuple[str, ...]]] = ()
    """Keys of a phase or its items that say one thing: `--set` of one drops the others."""
    metrics: ClassVar[Mapping[str, str]]
    """The numbers that `[[expect]]` can test, each with its meaning."""
    titles: ClassVar[Mapping[str, str]] = {}
    """What axes and tables call a metric, where its name with spaces will not do."""
    compared: ClassVar[Mapping[str, Mapping[str, str]]] = {}
    """Under headings, the metrics that comparisons and sweeps show, each with its format: a format
    specification, or "time" for seconds. The first heading has the results, others the causes."""
    formats: ClassVar[Mapping[str, str]] = {}
    """The formats of further metrics."""
    limits: ClassVar[Mapping[str, tuple[float, float]]] = {}
    """The least and most that a metric can be. A percentage has 0 and 1 unless it is listed."""
    psychometric: ClassVar[Sequence[str]] = ()
    """The shares that a psychometric curve shows: the first of these that a sweep has. A `*` stands
    for any name, and gives a line for each."""
    rounding: ClassVar[float] = 0.0
    """By how much its boxes' numbers may differ from those that format 1 stored, in a replay."""

    def default_phases(self, scenario: Mapping[str, Any]) -> list[dict[str, Any]]:
        """The `[[phase]]` tables for a scenario, as written, that has none."""
        raise NotImplementedError

    def build(self, request: Request) -> Build:
        """Load the data, expand banks of boxes and write the director's scripts."""
        raise NotImplementedError

    def check(self, context: Any, circuit: Circuit) -> None:
        """Refuse settings that a `set` phase or intervention has made, if the data forbids them."""

    def intervene(
        self, context: Any, action: Any, circuit: Circuit, states: dict[str, Any], now: int
    ) -> Effect:
        """Work out one of `interventions`, given copies of the boxes' attributes."""
        raise NotImplementedError

    def summarise(self, context: Any, phases: Sequence[PhaseOutcome]) -> Summary:
        """Judge a finished run."""
        raise NotImplementedError

    def migrate(self, stored: Stored) -> None:
        """Bring each checkpoint of format 1, and that run's wiring alone, up to today's boxes.

        Nothing is needed for a class that has moved, a field with a default, or an attribute
        that `start` sets. Rename or delete what has gone, and add what has no such default.
        """

    def explain(self, context: Any, question: "Question", past: "Past") -> "Explanation":
        """Answer `neurosvm trace why` about a decision or a weight."""
        problem = f'the model "{self.name}" cannot explain a {question.about}.'
        raise InputError(f"{problem} Ask about an event, by its time and its box or wire.")

    def presentations(self, context: Any, phase: PhaseOutcome) -> Sequence[Presentation]:
        """What a phase showed, in order of time: for tables of trials and histograms of spikes."""
        return []

    def predict(self, run: Any, source: Any) -> Prediction:
        """Show new inputs to the machine as a `sim.Run` left it, and gather its answers."""
        problem = f'the model "{self.name}" makes its own stimuli, and classifies none from a file.'
        raise InputError(f"{problem} Name a run that learnt a table or recordings.")

    def figures(self, run: Any) -> Mapping[str, Any]:
        """The model's own figures of a `sim.Run`, by name."""
        return {}

    def curves(self, run: Any) -> Mapping[str, Curve]:
        """The learning curves of a `sim.Run`, by name."""
        return {}

    def trials(self, run: Any) -> Sequence[Trial]:
        """The trials of a `sim.Run` in order, for its reaction times."""
        return []

    def legend(self, run: Any) -> Any:
        """A `sim.Legend` that names and pictures what is in a `sim.Run`; None for a plain one."""


@dataclass(frozen=True)
class Package:
    """What an entry point of the group `neurosvm` gives.

    Each box type and model is given by name, or as "module:Class" to be imported when it is needed.
    """

    boxes: Mapping[str, type[Box] | str] = field(default_factory=dict)
    models: Mapping[str, type[Model] | str] = field(default_factory=dict)
    files: Path | None = None
    """A folder of scenarios, with wirings in `wirings/`. Names that begin with `_` are neither."""
