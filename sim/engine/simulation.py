"""A circuit brought to life: its boxes, its wires and its place in time."""

from collections.abc import Collection, Hashable, Mapping
from typing import Any, Literal

from sim.engine.agenda import Agenda, Cause
from sim.engine.blame import blaming
from sim.engine.box import Box, Director, Log
from sim.engine.bundle import Bundle
from sim.engine.circuit import Circuit
from sim.engine.line import Line, Outlet
from sim.engine.plain import copied
from sim.engine.ports import Inlet, Inputs
from sim.engine.random import stream
from sim.engine.sealing import is_trusted
from sim.engine.waveform import FOREVER
from sim.engine.wire import Wire
from sim.errors import NeurosvmError

Detail = Literal["train", "event"]


class Simulation:
    """Make one, then `start` or `load` it, then `run` it. It always rests between two instants.

    `mutable_wires` names the wires that are ready for faults from the start.
    """

    def __init__(
        self,
        circuit: Circuit,
        seed: int = 0,
        detail: Detail = "train",
        mutable_wires: Collection[str] = (),
        now: int = 0,
    ) -> None:
        self.circuit, self.seed, self.detail = circuit, seed, detail
        self.mutable_wires = circuit.faulty | set(mutable_wires)
        self.agenda, self.log = Agenda(now, detail == "event"), Log()
        self.boxes = {name: self._box(name) for name in circuit.boxes}
        self._bundles: dict[Hashable, Bundle] = {}
        self.wires = {name: self._wire(name) for name in circuit.wires}
        self.agenda.env.run()  # Each process goes to wait at its wakeup.

    def __del__(self) -> None:
        """A box and its process hold each other, so its arrays would wait for the collector."""
        for box in getattr(self, "boxes", {}).values():
            vars(box).clear()

    @property
    def now(self) -> int:
        return self.agenda.now

    @property
    def director(self) -> Director:
        return next(box for box in self.boxes.values() if isinstance(box, Director))

    @property
    def next_instant(self) -> int:
        """The first time from now on at which a box is due, or an entry is delivered by itself."""
        times = [time for time, causes in self.agenda.due.items() if causes]
        for stepper in filter(None, (wire.stepper for wire in self.wires.values())):
            times += (time for time, _ in stepper.save())
        return min(times, default=FOREVER)

    def start(self, given: Mapping[str, Mapping[str, Any]]) -> None:
        """Give each box its first state, which includes the attributes `given` to it."""
        for name, box in self.boxes.items():
            attributes = copied(dict(given.get(name, {})))  # So that one plan can be run again.
            with blaming(name, self.agenda):
                box.start()
                vars(box).update(attributes)
                box.prepare()
            if box.is_generator:
                self.agenda.call(self.now, box.sleeper.alarms)

    def run(self, until: int) -> None:
        """Simulate every instant before `until`, or before the end of the phase."""
        ends = self.director.ends
        self.agenda.run(until if ends is None else min(until, ends))

    def begin(self, script: Any) -> None:
        """Hand the director the script of a phase to begin now."""
        director = self.director
        director.next_script, director.ends = script, None
        self.agenda.call(self.now, director.sleeper.alarms)

    def configure(self, circuit: Circuit) -> None:
        """Go on with other settings or lesions on the same boxes and wires."""
        before, self.circuit = self.circuit, circuit
        changed = [n for n, box in self.boxes.items() if box.settings != circuit.boxes[n].settings]
        for name in changed:
            self.boxes[name].settings = circuit.boxes[name].settings
            with blaming(name, self.agenda):
                self.boxes[name].prepare()
        for name, wire in self.wires.items():
            if circuit.wires[name].target in changed:
                wire.line.remind()
            settings, silenced = circuit.wires[name].settings, name in circuit.silenced
            if not wire.faults and (silenced or settings != before.wires[name].settings):
                self.mutable_wires |= {name}
                wire.make_mutable(self.agenda, self._salt(name))
                self._outlet(name).regroup()
            wire.configure(settings, silenced)

    def alter(self, name: str, attributes: Mapping[str, Any], wake: bool = False) -> None:
        """Give a box other values for some of its attributes, and perhaps have it react now."""
        box = self.boxes[name]
        vars(box).update(attributes)
        with blaming(name, self.agenda):
            box.prepare()
        if wake:
            self.agenda.call(self.now, box.sleeper.alarms)

    def save(self) -> dict[str, Any]:
        """All that the future depends on. It shares arrays with the boxes: encode it at once."""
        names = {cause: name for name, cause in self._causes().items()}
        return {
            "states": {name: box.state() for name, box in self.boxes.items()},
            "streams": {name: box.random.bit_generator.state for name, box in self.boxes.items()},
            "wires": {name: wire.save() for name, wire in self.wires.items()},
            "due": {time: sorted({names[c] for c in due}) for time, due in self.agenda.due.items()},
        }

    def load(self, saved: Mapping[str, Any]) -> None:
        """Go on from what `save` gave, in a simulation made at that time from the same circuit."""
        if self.now and not self.circuit.restorable:
            raise NeurosvmError("a box that is a generator can only go on from the start")
        for name, box in self.boxes.items():
            if box.is_generator:
                box.start()  # Makes its resources, which no checkpoint holds.
            vars(box).update(saved["states"][name])
            box.random.bit_generator.state = saved["streams"][name]
            box.prepare()
        for name, wire in self.wires.items():
            wire.load(saved["wires"][name])
        causes = self._causes()
        for time, names in saved["due"].items():
            self.agenda.call(time, [causes[name] for name in names])

    def _box(self, name: str) -> Box:
        plan = self.circuit.boxes[name]
        box = plan.cls(name, plan.settings, self.seed, self.agenda, self.log)
        for port in plan.cls.outputs():
            setattr(box, port, Outlet(self.agenda))
        for port, inlet in plan.cls.inputs().items():
            unwired = self._line(box, inlet, Bundle(inlet.signal.kind == "level", self.agenda))
            setattr(box, port, [] if isinstance(inlet, Inputs) else unwired)
        return box

    def _line(self, box: Box, inlet: Inlet, bundle: Bundle) -> Line:
        line = Line(bundle, self.agenda, inlet.wakes, box.sleeper)
        if box.is_generator and inlet.wakes == "entry":
            box.env.attach(line)
        return line

    def _wire(self, name: str) -> Wire:
        plan = self.circuit.wires[name]
        target = self.boxes[plan.target]
        inlet = target.inputs()[plan.input]
        stepped, sealed = self.detail == "event", not is_trusted(type(target))
        alike = plan.source, plan.output, plan.settings.delay, sealed
        key = name if stepped or name in self.mutable_wires else alike
        bundle = self._bundles.setdefault(key, Bundle(plan.level, self.agenda))
        line = self._line(target, inlet, bundle)
        line.channel = plan.settings.channel
        if isinstance(inlet, Inputs):
            getattr(target, plan.input).append(line)
        else:
            setattr(target, plan.input, line)
        salt = self._salt(name) if name in self.mutable_wires else None
        wire = Wire(self.agenda, line, stepped, salt, sealed)
        wire.delay = plan.settings.delay
        if wire.faults:
            wire.faults.jitter, wire.faults.loss = plan.settings.jitter, plan.settings.loss
            wire.faults.silenced = name in self.circuit.silenced
        self._outlet(name).connect(wire)
        return wire

    def _outlet(self, wire: str) -> Outlet:
        plan = self.circuit.wires[wire]
        return getattr(self.boxes[plan.source], plan.output)  # type: ignore[no-any-return]

    def _salt(self, wire: str) -> int:
        return int(stream(self.seed, f"wires.{wire}").integers(2**62))

    def _causes(self) -> dict[str, Cause]:
        """All that can wake a box, by name: its own alarms and its wires."""
        boxes = self.boxes.items()
        alarms = {f"boxes.{name}": cause for name, box in boxes for cause in box.sleeper.alarms}
        return alarms | {f"wires.{name}": wire.line for name, wire in self.wires.items()}
