"""Reading a scenario: its file, what that extends, the overrides, and its wiring."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import networkx as nx
from pydantic import Field

from sim.engine.time import SECOND, PositiveDuration
from sim.errors import InputError, suggest
from sim.scenario.catalogue import Catalogue
from sim.scenario.expect import Expect
from sim.scenario.model import Model
from sim.scenario.overrides import in_full, override, split_key
from sim.settings import Settings
from sim.trace.policy import TraceSettings
from sim.wiring.document import Document, Origin, extended, locate, read
from sim.wiring.graph import Wiring
from sim.wiring.resolve import Resolved, resolve
from sim.wiring.source import SECTIONS, open_wiring, remembering

Source = str | Path | Mapping[str, Any]
"""A bundled name, a path, or the table that a file would hold."""


class ScenarioFile(Settings):
    """The top level of a scenario file, apart from `extends` and the model's own sections."""

    description: str = Field("", description="One line for `neurosvm list` and the report.")
    wiring: Any = Field(description="A bundled wiring's name, a path, or a wiring as a table.")
    seed: int = Field(0, ge=0, lt=2**63, description="Decides every random draw.")
    detail: Literal["train", "event"] = Field(
        "train", description='"event" delivers each entry of a train by its own SimPy event.'
    )
    checkpoint: PositiveDuration = Field(
        300 * SECOND, description="Simulated time between checkpoints."
    )
    model: dict[str, Any] = Field({}, description="Settings for every box that has them.")
    boxes: dict[str, dict[str, Any]] = Field({}, description="Changes to the wiring's boxes.")
    wires: dict[str, dict[str, Any]] = Field({}, description="Changes to the wiring's wires.")
    checks: dict[str, dict[str, Any]] = Field({}, description="Changes to the wiring's checks.")
    phase: list[dict[str, Any]] = Field([], description="What happens, in order.")
    intervention: list[dict[str, Any]] = Field([], description="What is done at given times.")
    derived: dict[str, dict[str, Any]] = Field(
        {},
        description='In a run\'s scenario: the rules of offsets, by "Box.key", for interventions.',
    )
    trace: TraceSettings = Field(
        default_factory=lambda: TraceSettings.parse({}), description="What is stored."
    )
    expect: list[Expect] = Field([], description="Bounds that the results must keep.")
    sweep: dict[str, Any] | None = Field(None, description="What `neurosvm sweep` varies.")


@dataclass
class ParsedScenario:
    """A scenario as its files and overrides have it. `document` also places the wiring's keys."""

    name: str
    document: Document
    settings: ScenarioFile
    sections: dict[str, Any]
    wiring: Wiring
    model: Model
    catalogue: Catalogue
    overrides: tuple[str, ...] = ()
    """What was changed from outside its files, as "KEY=VALUE", for people to read."""

    def resolved(self) -> Resolved:
        """The wiring checked and settled, before any data has had its say."""
        with self.document.blamed():
            self.catalogue.check_parameters(self.settings.model)
            return resolve(self.wiring, self.catalogue.boxes, self.settings.model)


def read_scenario(
    source: Source | None,
    catalogue: Catalogue,
    wiring: Source | nx.MultiDiGraph | None = None,
    overrides: Mapping[str, Any] = {},
) -> ParsedScenario:
    """Read a scenario and check its keys. No data is loaded.

    With no `source` it is the wiring alone, with its overrides and no phases.
    """
    name, document = open_scenario(source or {}, catalogue)
    outside = Origin(f"{document.origin('').name} (--set)" if source else "--set", Path())
    if wiring is not None:
        document.table["wiring"], document.origins["wiring"] = wiring, Origin("--wiring", Path())
    if overrides.get("wiring") is not None:
        document.table["wiring"], document.origins["wiring"] = overrides["wiring"], outside
    with document.blamed():
        if "wiring" not in document.table:
            problem = f"this key is required. {suggest('', catalogue.wirings)}"
            raise InputError(problem, "wiring")
        try:
            base = read_wiring(document.table["wiring"], catalogue, document.origin("wiring"))
        except InputError as error:
            raise error if error.file else InputError(error.problem, "wiring") from None
    with base.blamed():
        model = _model(base.table.get("model"), catalogue)

    known = [*ScenarioFile.names(), *model.sections]
    _apply(overrides, document, None if source is None else model, known, outside)
    with document.blamed():
        table = document.table
        for key in sorted(table.keys() - set(known)):
            raise InputError(f"unknown key. {_whereabouts(key, known, base, catalogue)}", key)
        settings = ScenarioFile.parse({k: v for k, v in table.items() if k not in model.sections})
        sections = {k: cls.parse(table[k], k) for k, cls in model.sections.items() if k in table}

    changed = remembering(document.part(*SECTIONS).over(base))
    with changed.blamed():
        graph = Wiring.from_table(changed.table)
    document.origins |= changed.part(*SECTIONS).origins
    given = tuple(f"{key}={'' if v is None else v}"[:200] for key, v in overrides.items())
    return ParsedScenario(name, document, settings, sections, graph, model, catalogue, given)


def read_wiring(
    source: Source | nx.MultiDiGraph, catalogue: Catalogue, named_in: Origin | None = None
) -> Document:
    """A wiring's table, laid over those that it extends."""
    return open_wiring(source, catalogue.wirings, named_in)


def open_scenario(source: Source, catalogue: Catalogue) -> tuple[str, Document]:
    if isinstance(source, Mapping):
        name, document = "scenario", Document.of(source, Origin("the scenario", Path()))
    else:
        path = locate(source, Path(), catalogue.scenarios, "scenario")
        name, document = path.stem, read(path)
    if isinstance(document.table.get("model"), str) and "wiring" not in document.table:
        problem = "this is a wiring. Name a scenario, and give this one with --wiring."
        raise InputError(problem, file=document.origin("").name)
    return name, extended(document, catalogue.scenarios, "scenario")


def _apply(
    overrides: Mapping[str, Any],
    document: Document,
    model: Model | None,
    top: list[str],
    origin: Origin,
) -> None:
    """Default phases depend on the scenario's sections, so keys of phases are set after those."""
    table = document.table
    blame = Document.of({}, origin).blamed

    def apply(keys: list[str]) -> None:
        for key in keys:
            with blame():
                steps = in_full(key, table.get("phase"), top)
                if steps[0] == "wiring" and len(steps) > 1 and steps[1] in SECTIONS:
                    steps = steps[1:]  # As a run folder's scenario spells them.
                elif steps[0] == "wiring":
                    raise InputError("set it as boxes.NAME.KEY or wires.NAME.KEY.", key)
                spelt = override(table, steps, overrides[key], model.alternatives if model else ())
                document.rewritten(spelt, overrides[key], origin)

    keys = [key for key in overrides if key != "wiring"]
    with blame():
        early = [key for key in keys if key == "phase" or split_key(key)[0] in {*top} - {"phase"}]
    apply(early)
    if model and table.get("phase") in (None, []):
        with document.blamed():
            table["phase"] = model.default_phases(table)
    apply([key for key in keys if key not in early])


def _whereabouts(key: str, known: list[str], wiring: Document, catalogue: Catalogue) -> str:
    """Where a key that is not one of the scenario's own belongs."""
    if key == "extends":
        return "Only a file can extend another."
    if key in catalogue.parameters():
        return f"It belongs under [model]: model.{key}."
    for section in SECTIONS:
        if isinstance(wiring.table.get(section), dict) and key in wiring.table[section]:
            return f"It belongs under [{section}]: {section}.{key}."
    return suggest(key, [*known, "extends"])


def _model(name: object, catalogue: Catalogue) -> Model:
    if not isinstance(name, str) or name not in catalogue.models:
        problem = (
            "a wiring must name its model." if name is None else f'there is no model "{name}".'
        )
        raise InputError(f"{problem} {suggest(name, catalogue.models)}", "model")
    return catalogue.models[name]()
