"""Taking a sum that HOBS heard apart again, into the terms of (22) and the bias."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

import sim
from components.queuing.bias import Bias
from components.queuing.integrator import Integrator
from components.thalamus.cl import CL
from components.world.signals import Result


@dataclass
class Terms:
    """Parts of some sums, in seconds as the sums are. What no part accounts for is left out."""

    area: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    """y·K integrated over the time for which each pattern was shown."""
    shown: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    bias: float = 0.0

    def follow(self, heard: sim.Event, past: sim.ReplayWindow) -> None:
        """Add the parts of one sum, going upstream to the box that took it."""
        box, (left, _) = past.circuit.boxes[heard.box], past.departure(heard)
        if issubclass(box.cls, Integrator):
            self._of_integrator(heard, left, past)
        elif issubclass(box.cls, CL):
            self._of_cl(heard, left, past)
        elif before := _passed_on(heard, left, past):
            if issubclass(box.cls, Bias):
                self.bias += heard.value - before.value
            self.follow(before, past)

    def _of_integrator(self, heard: sim.Event, end: int, past: sim.ReplayWindow) -> None:
        offset = past.circuit.boxes[heard.box].settings.offset
        (clock,) = past.wires_into(heard.box, "tick")
        ticks = [tick.time for tick in past.events(clock, 0, end - offset)]
        start = max(ticks, default=end - offset) + offset
        sides = zip(("excitation", "inhibition"), heard.tag.pairing, (1, -1), strict=True)
        for port, label, sign in sides:
            if wires := past.wires_into(heard.box, port):
                wire = wires[label if len(wires) > 1 else 0]
                self._add(past.delivered[wire].spans(start, end), sign)

    def _of_cl(self, heard: sim.Event, end: int, past: sim.ReplayWindow) -> None:
        (wire,) = past.wires_into(heard.box, "stimulus")
        burst = heard.tag.percept.burst
        held = (each for each in past.events(wire, burst, end) if not each.silent)
        start = next((each.time for each in held if each.tag.burst == burst), end)
        self._add(past.sent[heard.box, "terms"].spans(start, end), 1)

    def _add(self, spans: list[tuple[sim.Train, int, int]], sign: int) -> None:
        for train, since, until in spans:
            if train is sim.SILENCE:
                continue
            lengths = np.diff(train.times.clip(since, until), append=until) / sim.SECOND
            for i in np.flatnonzero(lengths):
                self.shown[train.keys.item(i)] += lengths.item(i)
                self.area[train.keys.item(i)] += sign * train.values.item(i) * lengths.item(i)


def outputs_needed(circuit: sim.Circuit) -> set[tuple[str, str]]:
    """Every wired output, and a CL's terms, which it sends only if someone listens."""
    wired = {(wire.source, wire.output) for wire in circuit.wires.values()}
    return wired | {(name, "terms") for name, b in circuit.boxes.items() if issubclass(b.cls, CL)}


def _passed_on(heard: sim.Event, left: int, past: sim.ReplayWindow) -> sim.Event | None:
    """The sum that a box was given, if it sent this one on from it."""
    box = past.circuit.boxes[heard.box]
    for wire in past.wires_into(heard.box):
        came = left - (
            box.cls.latency(box.settings, past.circuit.wires[wire].input, heard.event) or 0
        )
        for given in past.events(wire, came, came + 1):
            if isinstance(given.tag, Result) and given.tag.pairing == heard.tag.pairing:
                return given
    return None
