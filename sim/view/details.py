"""What the page shows of a selected box, wire, message or note."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from sim.engine.circuit import Circuit
from sim.engine.ports import Signal
from sim.errors import InputError, suggest
from sim.inspection.causes import Cause
from sim.inspection.past import Explanation
from sim.inspection.replay_window import Event
from sim.report.lanes import signal_of
from sim.settings import Settings
from sim.view.viewer import Viewer

_FIXED = "from", "to", "channel", "kind"
_MOST_FACTS, _MOST_MARKS = 40, 10**6


def of_model(viewer: Viewer, now: int) -> dict[str, Any]:
    """The settings that boxes share."""
    shared: dict[str, Any] = {}
    for box in viewer.traffic(now, now + 1).circuit(now).boxes.values():
        names = box.settings.shared_names()
        shared |= {k: v for k, v in _settings(box.settings).items() if k in names}
    return {"settings": {f"model.{key}": shared[key] for key in sorted(shared)}}


def of_box(viewer: Viewer, now: int, name: str) -> dict[str, Any]:
    replay = viewer.moments.after(now)
    state, circuit = replay.state(name), replay.circuit
    box = circuit.boxes[name]
    touching = [n for n, wire in circuit.wires.items() if name in (wire.source, wire.target)]
    return {
        "title": name,
        "subtitle": ", in ".join(filter(None, [box.type, box.region])),
        "text": (box.cls.__doc__ or "").split("\n\n")[:1],
        "pictures": viewer.run.legend.pictures(name, now, viewer.moments),
        "wires": touching[:_MOST_FACTS],
        "state": list(_facts(state))[:_MOST_FACTS],
        "settings": _under("boxes", name, _settings(box.settings)),
        "silenced": bool(touching) and circuit.silenced.issuperset(touching),
    }


def of_wire(viewer: Viewer, now: int, name: str) -> dict[str, Any]:
    circuit = viewer.traffic(now, now + 1).circuit(now)
    if name not in circuit.wires:
        raise InputError(f'there is no wire "{name}". {suggest(name, circuit.wires)}')
    wire = circuit.wires[name]
    carried = signal_of(circuit, name).name
    settings = {k: v for k, v in _settings(wire.settings).items() if k not in _FIXED}
    return {
        "title": name,
        "subtitle": f"{wire.settings.source} → {wire.settings.target}",
        "text": [f"A {wire.settings.kind} wire that carries {carried}."],
        "facts": [[key, text] for key, (text, _) in settings.items()],
        "settings": _under("wires", name, settings),
        "silenced": name in circuit.silenced,
    }


def of_mark(viewer: Viewer, box: str, row: str, sent: int, key: int) -> dict[str, Any]:
    """An entry or a note, by the time at which the timeline has it."""
    traffic = viewer.traffic(sent, sent + 1)
    circuit = traffic.circuit(sent)
    streams = viewer.lanes.streams(traffic, box) if box in circuit.boxes else ()
    found = [s[(s.events.time == sent) & (s.events.key == key)] for s in streams if s.name == row]
    if not any(len(stream.until) for stream in found):
        raise InputError(f"{box} sent no such entry in this run. Choose another.")
    stream = next(stream for stream in found if len(stream.until))
    event = Event(sent, box, row, "", "", key, stream.events.value.item(-1), stream.events.text[-1])
    arrived = event
    if wire := next(iter(stream.arrivals), ""):
        plan = circuit.wires[wire]
        _, train = traffic.trains[box, row].entries(sent, sent + 1)[-1]
        event = replace(event, wire=wire, target=plan.target, tag=train.tag)
        arrived = replace(event, time=sent + plan.settings.delay)
    details: dict[str, Any] = {
        "lanes": viewer.lanes.of(traffic, sent, sent + 1, _MOST_MARKS, [box])
    }
    try:
        answer = viewer.run.legend.explain(event, viewer.moments)
    except InputError as error:
        answer = Explanation([str(error)]), []
    if answer:
        why, pictures = answer
        details |= {"text": why.text, "tables": why.tables, "pictures": pictures}
    if arrived.time < viewer.history.position.now:
        details["causes"] = _tree(viewer.run.trace.past().causes(arrived), viewer, circuit)[
            "causes"
        ]
    return details


def _tree(cause: Cause, viewer: Viewer, circuit: Circuit) -> dict[str, Any]:
    event = cause.event
    about: Signal | str = signal_of(circuit, event.wire) if event.wire else event.event
    name = "silence" if event.silent else viewer.run.legend.name(about, event.key)
    causes = [_tree(each, viewer, circuit) for each in cause.causes]
    return event.row() | {"name": name or "", "causes": causes}


def _settings(settings: Settings) -> dict[str, tuple[str, str]]:
    """Each as `--set` would take it, with what it means."""
    meanings = {f.alias or key: f.description for key, f in type(settings).model_fields.items()}
    return {
        key: (
            str(value).lower() if isinstance(value, bool) else str(value),
            meanings.get(key) or "",
        )
        for key, value in settings.table().items()
    }


def _under(section: str, name: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    step = f'"{name}"' if "." in name else name
    return {f"{section}.{step}.{key}": value for key, value in settings.items()}


def _facts(state: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in state.items():
        if isinstance(value, np.ndarray):
            yield name, f"{' × '.join(map(str, value.shape))} numbers"
        elif isinstance(value, bool | int | float | str | None):
            yield name, value
        elif hasattr(value, "__len__"):
            yield name, f"{len(value):,} items"
        else:
            yield name, getattr(value, "text", type(value).__name__)
