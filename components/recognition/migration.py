"""From the checkpoints of format 1 to today's boxes."""

from collections import defaultdict

import sim

_BY_CLASS = "excitation", "inhibition", "positive", "negative"
_BY_PAIRING = "evidence", "cortex"


def migrate(stored: sim.Stored) -> None:
    _number_wires(stored)
    for box in stored.wiring["boxes"].values():
        if box["type"] == "OM" or box.keys() >= {"eligibility", "stint"}:
            box["tolerance"] = "0ms"  # An OM credited by time alone.
    for wire in stored.wiring["wires"].values():
        box, _, port = wire["to"].rpartition(".")
        if port == "trapped" and box in stored.states:
            stored.states[box]["repeats_silence"] = True
    for state in stored.states.values():
        if state.keys() >= {"lock_at", "turns", "credit"}:
            fields = {key: state.pop(key) for key in ("turns", "credit")}
            state["queue"] = {"class": ["components.queuing.replay.QueuedReplay", fields]}


def _number_wires(stored: sim.Stored) -> None:
    """A bank's wires were told apart by the order of their names."""
    boxes, wires = stored.wiring["boxes"].values(), stored.wiring["wires"]
    memories = [box for box in boxes if "nu" in box]
    queues = any(type(box.get("holds")) is int for box in memories)
    if len(memories) < 3:
        return
    into = defaultdict(list)
    for name, wire in wires.items():
        if wire["to"].partition(".")[2] in (_BY_CLASS if queues else _BY_PAIRING):
            into[wire["to"]].append(name)
    for names in (names for names in into.values() if len(names) == len(memories)):
        for place, name in enumerate(names):
            wires[name]["channel"] = place
