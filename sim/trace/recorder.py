"""Listening to a simulation as it runs, without changing it."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.engine.circuit import Circuit
from sim.engine.ports import Signal
from sim.engine.simulation import Simulation
from sim.engine.train import Train
from sim.engine.waveform import Waveform
from sim.errors import InputError, suggest
from sim.trace.events import Rows


@dataclass(frozen=True)
class Selection:
    """The boxes whose notes are wanted, and the wires whose entries are."""

    boxes: frozenset[str] = frozenset()
    wires: frozenset[str] = frozenset()

    @classmethod
    def of(
        cls, circuit: Circuit, boxes: Collection[str] = (), wires: Collection[str] = ()
    ) -> "Selection":
        """A box brings the wires that touch it. Naming nothing selects everything."""
        ends = {name: (wire.source, wire.target) for name, wire in circuit.wires.items()}
        return cls._choose(circuit.boxes, ends, boxes, wires)

    @classmethod
    def among(
        cls, wiring: Mapping[str, Any], boxes: Collection[str], wires: Collection[str]
    ) -> "Selection":
        """The same, from the tables of a wiring file."""
        ends = {
            name: (wire["from"].rpartition(".")[0], wire["to"].rpartition(".")[0])
            for name, wire in wiring["wires"].items()
        }
        return cls._choose(wiring["boxes"], ends, boxes, wires)

    @classmethod
    def _choose(
        cls,
        all_boxes: Collection[str],
        ends: Mapping[str, tuple[str, str]],
        boxes: Collection[str],
        wires: Collection[str],
    ) -> "Selection":
        boxes, wires = ([names] if isinstance(names, str) else names for names in (boxes, wires))
        for key, named, known in ("boxes", boxes, all_boxes), ("wires", wires, ends):
            for name in named:
                if name not in known:
                    raise InputError(f'"{name}" is not among them. {suggest(name, known)}', key)
        chosen = frozenset(boxes if boxes or wires else all_boxes)
        touching = (name for name in ends if not chosen.isdisjoint(ends[name]))
        return cls(chosen, frozenset([*wires, *touching]))

    def __le__(self, other: "Selection") -> bool:
        return self.boxes <= other.boxes and self.wires <= other.wires

    def keep(self, groups: Iterable[Rows]) -> list[Rows]:
        """The selected ones among these events."""
        return [g for g in groups if (g.wire in self.wires if g.wire else g.box in self.boxes)]


def carrying(circuit: Circuit, signal: Signal) -> list[str]:
    """The wires whose output sends this signal."""
    return [
        name
        for name, wire in circuit.wires.items()
        if circuit.boxes[wire.source].cls.outputs()[wire.output].signal == signal
    ]


def listen(simulation: Simulation, until: int, selection: Selection) -> list[Rows]:
    """Run the simulation as `Simulation.run` does, and return the selected events."""
    since = simulation.now
    bundles = {
        name: w.line.bundle for name, w in simulation.wires.items() if name in selection.wires
    }
    for bundle in bundles.values():
        bundle.spill = []
    for name in selection.boxes:
        simulation.boxes[name].traced = True

    simulation.run(until)

    rows = []
    for name, bundle in bundles.items():
        wire = simulation.circuit.wires[name]
        carried = Waveform(bundle.level, (bundle.spill or []) + bundle.pieces)
        for origin, train in carried.entries(since, simulation.now):
            rows.append(Rows(origin, train, "message", wire.source, wire.output, name, wire.target))
    for bundle in bundles.values():
        bundle.spill = None
    for name in selection.boxes:
        simulation.boxes[name].traced = False
    for time, box, event, key, value, text in sorted(simulation.log.notes, key=lambda n: n[1]):
        rows.append(Rows(time, Train.single(key, value, text), "note", box, event))
    simulation.log.notes.clear()
    return rows


def sample(simulation: Simulation) -> list[Rows]:
    """What the boxes show of their state now."""
    rows = []
    for box in simulation.boxes.values():
        for name, keys, values in box.observe():
            train = Train(np.zeros(len(keys), np.int64), keys.copy(), values.copy())
            rows.append(Rows(simulation.now, train, "sample", box.name, name))
    return rows
