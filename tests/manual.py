"""Writes the generated pages of the manual from the settings: `python -m tests.manual`."""

import ast
import dataclasses
import importlib
import inspect
import json
from itertools import pairwise
from pathlib import Path

from pydantic import TypeAdapter

from sim import Signal
from sim.engine.circuit import WireSettings
from sim.scenario.catalogue import Catalogue
from sim.scenario.changes import Timed
from sim.scenario.expect import Expect
from sim.scenario.model import Phase
from sim.scenario.phases import OWN_PHASES
from sim.scenario.reading import ScenarioFile
from sim.scenario.schema import scenario_schema, wiring_schema
from sim.settings import Settings, _nested
from sim.trace.policy import TraceSettings
from sim.wiring.graph import WiringFile
from sim.wiring.rules import Check, Derived

DOCS = Path(__file__).parents[1] / "docs"
GENERATED = "<!-- Generated from the settings by `python -m tests.manual`. -->"
SIGNALS = """\
The types of ports, and the classes of their tags. [Writing a box](boxes.md#ports) has `sim.SPIKES`
and `sim.ANY`. These fields recur in the tags of the SVM machines:

| field | is |
| --- | --- |
| `stimulus` | The number of a pattern: its row in the data. |
| `x` | Its features, scaled. |
| `patterns` | In a `Programme`, the stored patterns, as the arrays `ids`, `x` and `classes`. \
Pattern i is `x[slots[i]]`. |
| `pairing` | The positive and the negative class, counted from 0: `(0, 1)` if there are two. |
| `margin` | The size of f(x) at the edges of the margin. |
| `stage` | `"awake"`, `"deep"` or `"rem"`. `mode_of(input)` gives the `Mode` that holds. |\
"""


def default(field):
    if field.is_required():
        return "required"
    value = field.get_default(call_default_factory=True, validated_data={})
    if value is None or value in ("", [], {}) or isinstance(value, Settings):
        return ""
    adapter = TypeAdapter(field.rebuild_annotation())
    value = adapter.validate_python(value) if field.validate_default else value
    written = adapter.dump_python(value, mode="json")
    return f"`{json.dumps(written, ensure_ascii=False)}`"


def table(columns, rows):
    lines = [columns, ["---"] * len(columns), *rows]
    return "\n".join(
        "| " + " | ".join(c.replace("|", "\\|") for c in line) + " |" for line in lines
    )


def key_rows(settings, skip=(), prefix=""):
    for name, field in settings.model_fields.items():
        key = field.alias or name
        if key not in skip:
            yield [f"`{prefix}{key}`", default(field), field.description or ""]
            for inner in _nested(field.annotation) if settings is not ScenarioFile else ():
                yield from key_rows(inner, prefix=f"{prefix}{key}.")


def keys(settings, skip=()):
    rows = list(key_rows(settings, skip))
    return table(["key", "default", "meaning"], rows) if rows else ""


def first_paragraph(cls):
    return " ".join((inspect.getdoc(cls) or "").split("\n\n")[0].split())


def scenario_page(catalogue):
    shared = {}
    for name, cls in catalogue.boxes.items():
        for row in key_rows(cls.Settings):
            if row[0].strip("`") in cls.Settings.shared_names():
                shared.setdefault(tuple(row), []).append(name)
    yield from ("# Scenario reference", GENERATED)
    yield (
        "Every key of a scenario file. `extends` names a scenario to start from. For completion "
        "and checks in an editor, point it at [scenario.schema.json](scenario.schema.json), which "
        "`neurosvm schema` also prints."
    )
    yield from ("## Top level", keys(ScenarioFile), "## `[model]`")
    rows = [[*row, ", ".join(boxes)] for row, boxes in shared.items()]
    yield table(["key", "default", "meaning", "boxes"], rows)
    yield from ("## `[trace]`", keys(TraceSettings), "## `[[expect]]`", keys(Expect))
    yield from ("## Phases of every model", keys(Phase))
    yield from phases(OWN_PHASES, seen := {})
    yield from ("## `[[intervention]]`", keys(Timed))
    yield "Its `do` is `set`, `lesion` or `restore`, with the phase's keys, or one of the model's."
    for name, model in catalogue.models.items():
        yield f"## Model `{name}`"
        for section, settings in model.sections.items():
            yield from once(f"`[{section}]`", settings, name, seen, keys(settings))
        yield from phases(model.phases, seen, name)
        yield from phases(model.interventions, seen, name, "Intervention ")
        rows = [[f"`{metric}`", text] for metric, text in model.metrics.items()]
        new = [row for row in rows if seen.setdefault(tuple(row), name) == name]
        if new:
            yield "### Metrics" + ("" if new == rows else ", beside those above")
            yield table(["metric", "meaning"], new)
        else:
            yield from ("### Metrics", f"As those of `{seen[tuple(rows[0])]}`.")


def once(title, settings, model, seen, text):
    """Settings that several models share are set out under the first."""
    first = seen.setdefault(settings, (model, title))
    where = f"As {first[1]}" + (f" of `{first[0]}`." if first[0] else ".")
    yield from (f"### {title}", text if first == (model, title) else where)


def phases(kinds, seen, model="", kind=""):
    for do, settings in kinds.items():
        text = f"{first_paragraph(settings)}\n\n{keys(settings, skip=('do', 'name'))}".strip()
        yield from once(f'{kind}`do = "{do}"`', settings, model, seen, text)


def wiring_page(catalogue):
    yield from ("# Wiring reference", GENERATED)
    yield (
        "Every key of a wiring file, and every stock box. [Wirings](wirings.md) explains them. "
        "Editors can use [wiring.schema.json](wiring.schema.json), from `neurosvm schema --wiring`."
    )
    yield from ("## Top level", keys(WiringFile), "## `[wires.NAME]`", keys(WireSettings))
    yield from ("## A derived duration", keys(Derived), "## `[checks.NAME]`")
    rows = [row for row in key_rows(Check) if "." not in row[0]]
    yield from (table(["key", "default", "meaning"], rows), "## `[boxes.NAME]`")
    yield (
        "Each box has a `type` and a `region`, and may set any key of "
        "[`[model]`](scenario-reference.md#model) that its type follows."
    )
    for name, cls in catalogue.boxes.items():
        yield f"### `{name}`"
        yield first_paragraph(cls if cls.__doc__ else inspect.getmodule(cls))
        for title, ports in ("Inputs", cls.inputs()), ("Outputs", cls.outputs()):
            listed = ", ".join(f"`{port}` ({each.signal.name})" for port, each in ports.items())
            yield f"{title}: {listed}." if ports else ""
        yield keys(cls.Settings, skip=cls.Settings.shared_names())
    yield from ("## Signals", SIGNALS)
    for name in "components.world.signals", "components.preference.boxes.signals":
        yield from signals(importlib.import_module(name))


def described(body):
    """Each name that these statements assign, with the docstring that follows it."""
    for node, after in pairwise([*body, None]):
        if isinstance(node, ast.Assign | ast.AnnAssign):
            name = (node.targets[0] if isinstance(node, ast.Assign) else node.target).id
            text = after.value.value if isinstance(after, ast.Expr) else ""
            yield name, " ".join(text.split())


def signals(module):
    body = ast.parse(inspect.getsource(module)).body
    found = [(name, getattr(module, name), text) for name, text in described(body)]
    rows = [[f"`{n}`", s.name, s.kind, text] for n, s, text in found if isinstance(s, Signal)]
    yield from (f"### `{module.__name__}`", table(["name", "called", "kind", "carries"], rows))
    rows = []
    for node in (node for node in body if isinstance(node, ast.ClassDef)):
        names = {field.name for field in dataclasses.fields(getattr(module, node.name))}
        fields = [f"`{n}`{text and f' ({text})'}" for n, text in described(node.body) if n in names]
        about = " ".join((ast.get_docstring(node) or "").split())
        rows.append([f"`{node.name}`", about, ", ".join(fields)])
    yield table(["tag", "is", "fields"], rows)


def pages():
    catalogue = Catalogue.gather()
    texts = {"scenario-reference.md": scenario_page, "wiring-reference.md": wiring_page}
    schemas = {"scenario.schema.json": scenario_schema, "wiring.schema.json": wiring_schema}
    for name, page in texts.items():
        yield DOCS / name, "\n\n".join(filter(None, page(catalogue))) + "\n"
    for name, schema in schemas.items():
        yield DOCS / name, json.dumps(schema(catalogue), indent=1, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    for path, text in pages():
        path.write_text(text, encoding="utf-8")
