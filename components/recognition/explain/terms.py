"""The terms of a sum that went over a wire, from the account of the unit that took it."""

from dataclasses import dataclass, field

import numpy as np

import sim
from components.world.roles import BiasUnit, boxes_of
from components.world.signals import Result, Terms
from components.world.summation import SummingUnit


@dataclass
class Parts:
    """What a sum is made of, in seconds. A box without a role may have added to it on the way."""

    terms: list[Terms] = field(default_factory=list)
    bias: float = 0.0
    source: str = ""
    """The box that the sum was followed back to."""


def outputs_needed(circuit: sim.Circuit) -> set[tuple[str, str]]:
    """Every wired output, and the summing units' accounts."""
    wired = {(wire.source, wire.output) for wire in circuit.wires.values()}
    return wired | {(name, "account") for name in boxes_of(circuit, SummingUnit)}


def parts_of(heard: sim.Event, past: sim.ReplayWindow) -> Parts:
    """Go upstream from a sum's arrival to the unit that took it."""
    cls, (left, sent) = past.circuit.boxes[heard.box].cls, past.departure(heard)
    if issubclass(cls, SummingUnit):
        given = [train.tag for _, train in past.sent[heard.box, "account"].entries(0, sent + 1)]
        opened = max((terms.opened_at for terms in given), default=0)
        return Parts([terms for terms in given if terms.opened_at == opened], source=heard.box)
    before = _passed_on(heard, left, past)
    if before is None:
        return Parts(source=heard.box)
    parts = parts_of(before, past)
    parts.bias += heard.value - before.value if issubclass(cls, BiasUnit) else 0.0
    return parts


def running_sum(terms: list[Terms], times: sim.Ints, sign: int) -> sim.Floats:
    """The sum by these times of the terms that excite, or else inhibit."""
    total = np.zeros(len(times))
    for each in terms:
        values = each.values * (sign * each.values > 0)
        total += each.counted(times.clip(max=each.closes_at)[:, None]) @ values
    return total


def _passed_on(heard: sim.Event, left: int, past: sim.ReplayWindow) -> sim.Event | None:
    """The sum that a box was given, if it sent this one on from it."""
    box, found = past.circuit.boxes[heard.box], []
    for wire in past.wires_into(heard.box):
        latency = box.cls.latency(box.settings, past.circuit.wires[wire].input, heard.event) or 0
        found += [
            given
            for given in past.events(wire, 0, left - latency + 1)
            if isinstance(given.tag, Result)
            and given.tag.pairing == heard.tag.pairing
            and given.key == heard.key
        ]
    return max(found, key=lambda given: given.time, default=None)
