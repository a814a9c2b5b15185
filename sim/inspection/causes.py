"""An event's causes: the entries that its box had on its inputs, and the box's last note.

The walk follows the inputs that drive the box, woke it or are about the same thing, and ends at
the director, which orders the stimuli. Except on a training wire, it takes the entry whose tag has
most in common with the event's.
"""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from sim.inspection.replay_window import Event, ReplayWindow

Traits = set[tuple[Any, ...]]


@dataclass
class Cause:
    event: Event
    causes: list["Cause"] = field(default_factory=list)

    def tree(self) -> dict[str, Any]:
        """As JSON holds it."""
        return self.event.row() | {"causes": [cause.tree() for cause in self.causes]}


def walk(event: Event, around: Callable[[int], ReplayWindow]) -> Cause:
    """Each wire is followed once. `around` recalls a time and what led up to it."""
    followed = {event.wire}

    def explain(event: Event) -> Cause:
        found = Cause(event)
        for cause, leads in _inputs(event, around(event.time)):
            directors = around(event.time).circuit.directors
            if leads and cause.wire not in followed and cause.box not in directors:
                followed.add(cause.wire)
                found.causes.append(explain(cause))
            else:
                found.causes.append(Cause(cause))
        return found

    return explain(event)


def _inputs(event: Event, past: ReplayWindow) -> list[tuple[Event, bool]]:
    """The causes, closest first, each with whether it is worth following."""
    left, sent = past.departure(event) if event.wire else (event.time, event.time)
    box, traits = past.circuit.boxes[event.box], _traits(event.tag)
    found = []
    for name in past.wires_into(event.box):
        wire = past.circuit.wires[name]
        wakes = box.cls.inputs()[wire.input].wakes
        latency = box.cls.latency(box.settings, wire.input, event.event) if event.wire else 0
        if latency is None:
            continue
        # Only a box that is woken by whole trains passes on what had not yet arrived.
        time = left - latency if wakes == "train" else sent
        drives, trains = wire.settings.kind == "driving", wire.settings.kind == "training"
        kinship, cause = _closest(past, name, time, set() if trains else traits, event.key)
        if cause and (not cause.silent or (event.silent and cause.time == time)):
            woke = wakes != "never" and cause.time == time
            found.append(((kinship, drives, woke), cause))
    found.sort(key=lambda each: each[0], reverse=True)
    notes = [note for note in past.notes if note.box == event.box and note.time <= sent]
    last_note = [(note, False) for note in notes[-1:] if event.wire]
    return [(cause, any(reasons)) for reasons, cause in found] + last_note


def _closest(
    past: ReplayWindow, wire: str, time: int, traits: Traits, key: int
) -> tuple[int, Event | None]:
    """Of the entries delivered by then, the latest among those that share most of these traits."""
    best, closest = (-1, -1), None
    for start, _, origin, train, _ in past.delivered[wire].pieces:
        if start <= time:
            index = train.index_at(time - origin) % len(train.times)
            tied = ((train.times == train.times[index]) & (train.keys == key)).nonzero()[0]
            rank = len(traits & _traits(train.tag)), origin + train.times.item(index)
            if rank >= best:
                best, closest = rank, (origin, train, int(tied[-1]) if len(tied) else index)
    return best[0], past.event(wire, *closest) if closest else None


def _traits(tag: Any) -> Traits:
    """Each dataclass within a tag, as its type and its numbers. These outlive a checkpoint."""
    if not dataclasses.is_dataclass(tag):
        return set()
    values = [getattr(tag, each.name) for each in dataclasses.fields(tag)]
    scalars = [value for value in values if isinstance(value, int | float | str)]
    own = {(type(tag), *scalars)} if scalars else set()
    return own.union(*map(_traits, values))
