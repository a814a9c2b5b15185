"""Reading a scenario: its file, what that extends, the overrides, and its wiring."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import networkx as nx
from pydantic import Field

from sim.engine.time import SECOND, PositiveDuration
from sim.errors import InputError, suggest
from sim.settings import Settings
from sim.study.catalogue import Catalogue
from sim.study.expect import Expect
from sim.study.model import Model
from sim.study.overrides import override
from sim.trace.policy import TraceSettings
from sim.wiring.document import Document, Origin, extended, locate, read
from sim.wiring.graph import Wiring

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
    phase: list[dict[str, Any]] = Field([], description="What happens, in order.")
    trace: TraceSettings = Field(default_factory=TraceSettings, description="What is stored.")
    expect: list[Expect] = Field([], description="Bounds that the results must keep.")
    sweep: dict[str, Any] | None = Field(None, description="What `neurosvm sweep` varies.")


@dataclass
class Written:
    """A scenario as its files and overrides have it. `document` also places the wiring's keys."""

    name: str
    document: Document
    settings: ScenarioFile
    sections: dict[str, Any]
    wiring: Wiring
    model: Model
    catalogue: Catalogue


def read_scenario(
    source: Source,
    catalogue: Catalogue,
    wiring: Source | nx.MultiDiGraph | None = None,
    overrides: Mapping[str, Any] = {},
) -> Written:
    """Read a scenario and check its keys. No data is loaded."""
    name, document = _open(source, Path(), catalogue.scenarios, "scenario")
    outside = Origin(f"{document.origin('').name} (--set)", Path())
    late = dict(overrides)
    if (wiring := late.pop("wiring", wiring)) is not None:
        document.table["wiring"], document.origins["wiring"] = wiring, outside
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

    with document.blamed():
        for key in sorted(late, key=lambda key: key.startswith("phase.")):
            if key.startswith("phase.") and not document.table.get("phase"):
                document.table["phase"] = model.default_phases(document.table)
            document.origins[key.replace('"', "")] = outside
            override(document.table, key, late[key])
        table = document.table
        known = [*ScenarioFile.names(), *model.sections, "extends"]
        for key in table.keys() - set(known):
            raise InputError(f"unknown key. {suggest(key, known)}", key)
        if not table.get("phase"):
            table["phase"] = model.default_phases(table)
        settings = ScenarioFile.parse({k: v for k, v in table.items() if k not in model.sections})
        sections = {k: cls.parse(table[k], k) for k, cls in model.sections.items() if k in table}

    changed = document.part("boxes", "wires").over(base)
    with changed.blamed():
        graph = Wiring.from_table(changed.table)
    document.origins |= changed.part("boxes", "wires").origins
    return Written(name, document, settings, sections, graph, model, catalogue)


def read_wiring(
    source: Source | nx.MultiDiGraph, catalogue: Catalogue, named_in: Origin | None = None
) -> Document:
    """A wiring's table, laid over those that it extends."""
    if isinstance(source, nx.MultiDiGraph):
        source = Wiring(source).table()
    folder = named_in.folder if named_in else Path()
    name, document = _open(source, folder, catalogue.wirings, "wiring", named_in)
    document.table.setdefault("name", name)
    return document


def _open(
    source: Source,
    folder: Path,
    bundled: Mapping[str, Path],
    what: str,
    inside: Origin | None = None,
) -> tuple[str, Document]:
    if isinstance(source, Mapping):
        name, document = what, Document.of(source, inside or Origin(f"the {what}", folder))
    else:
        path = locate(source, folder, bundled, what)
        name, document = path.stem, read(path)
    return name, extended(document, bundled, what)


def _model(name: object, catalogue: Catalogue) -> Model:
    if not isinstance(name, str) or name not in catalogue.models:
        problem = (
            "a wiring must name its model." if name is None else f'there is no model "{name}".'
        )
        raise InputError(f"{problem} {suggest(name, catalogue.models)}", "model")
    return catalogue.models[name]
