"""JSON Schemas of scenario and wiring files, made from the settings, for editors to check by."""

from collections.abc import Iterable, Mapping
from typing import Any

from sim.engine.circuit import WireSettings
from sim.scenario.catalogue import Catalogue
from sim.scenario.changes import Timed
from sim.scenario.phases import CHANGES, OWN_PHASES
from sim.scenario.reading import ScenarioFile
from sim.settings import Settings
from sim.wiring.graph import WiringFile

Schema = dict[str, Any]
_TEXT, _FLAG = {"type": "string"}, {"type": "boolean"}


def scenario_schema(catalogue: Catalogue) -> Schema:
    """Nothing is required at the top, since a scenario may get any key from `extends`."""
    models = catalogue.models.values()
    parameters = {
        key: _of(cls.Settings)["properties"][key]
        for cls in catalogue.boxes.values()
        for key in cls.Settings.shared_names()
    }
    kinds = [*OWN_PHASES.items(), *(kind for model in models for kind in model.phases.items())]
    phases = [_with(_of(settings), {"do": {"const": do}}) for do, settings in kinds]
    own = [*CHANGES.items(), *(kind for model in models for kind in model.interventions.items())]
    timed = [_with(_of(cls), _of(Timed)["properties"] | {"do": {"const": do}}) for do, cls in own]
    sections: dict[str, list[Schema]] = {}
    for model in models:
        for name, settings in model.sections.items():
            sections.setdefault(name, []).append(_of(settings) | {"required": []})
    return _file(
        ScenarioFile,
        catalogue,
        {
            "model": {"type": "object", "properties": parameters, "additionalProperties": False},
            "phase": {"type": "array", "items": _any_of(phases)},
            "intervention": {"type": "array", "items": _any_of(timed)},
            **{name: _any_of(choices) for name, choices in sections.items()},
        },
    )


def wiring_schema(catalogue: Catalogue) -> Schema:
    return _file(WiringFile, catalogue, {"model": {"enum": sorted(catalogue.models)}})


def _file(settings: type[Settings], catalogue: Catalogue, more: Schema) -> Schema:
    """A box's other keys depend on its type, which may be inherited, so they are left open."""
    box = {"type": _TEXT | {"examples": sorted(catalogue.boxes)}, "region": _TEXT, "remove": _FLAG}
    wire: Schema = _with(_of(WireSettings), {"remove": _FLAG}) | {"required": []}
    tables = {
        "extends": _TEXT | {"description": "A bundled name or a path to start from."},
        "boxes": {"type": "object", "additionalProperties": {"type": "object", "properties": box}},
        "wires": {"type": "object", "additionalProperties": wire},
    }
    dialect = {"$schema": "http://json-schema.org/draft-07/schema#"}
    return dialect | _with(_of(settings), tables | more) | {"required": []}


def _of(settings: type[Settings]) -> Schema:
    schema = settings.model_json_schema()
    inlined: Schema = _inline(schema, schema.pop("$defs", {}))
    return inlined


def _inline(node: Any, definitions: Mapping[str, Any]) -> Any:
    """Put definitions in their places, and drop defaults, which are in the code's units.

    What versions of Pydantic write in different ways is written in one.
    """
    if isinstance(node, float) and node.is_integer():
        return int(node)
    if isinstance(node, list):
        return [_inline(item, definitions) for item in node]
    if not isinstance(node, dict):
        return node
    node = definitions.get(node.get("$ref", "").rpartition("/")[2], {}) | node
    kept = {key: value for key, value in node.items() if key not in ("$ref", "default", "shared")}
    return {
        key: _inline(value, definitions)
        for key, value in kept.items()
        if not (key == "title" and isinstance(value, str))
        and (key, value) != ("additionalProperties", True)
    }


def _with(schema: Schema, properties: Schema) -> Schema:
    return schema | {"properties": schema["properties"] | properties}


def _any_of(choices: Iterable[Schema]) -> Schema:
    return {"anyOf": list({repr(choice): choice for choice in choices}.values())}
