"""What each output sent and when, and what became of it on each of its wires."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field

import numpy as np

from sim.engine.bundle import Bundle, Sink
from sim.engine.circuit import Circuit
from sim.engine.simulation import Simulation
from sim.engine.train import Ints
from sim.engine.waveform import Waveform
from sim.trace.events import Events, Rows
from sim.trace.recorder import Selection

Port = tuple[str, str]
"""A box and one of its outputs."""

LOST = -1
"""The arrival of an entry that never came."""


@dataclass(eq=False)
class Traffic:
    """It is whole from `since` to just before `until`, with what was then holding or in flight."""

    since: int
    until: int
    circuits: list[tuple[int, Circuit]]
    """Each that was in force, and from when; before `since`, only as far as entries need."""
    trains: dict[Port, Waveform] = field(default_factory=dict)
    """What each output sent, at the times of leaving."""
    notes: dict[str, Events] = field(default_factory=dict)
    delivered: dict[str, list[tuple[int, int, int]]] = field(default_factory=dict)
    """Of each wire with faults: when an entry was meant to come, its key, and when it came."""
    heard: range = range(0)
    """The time in which deliveries were listened to."""
    events: dict[Port, Events] = field(default_factory=dict)
    """What `sent` gives, made from `trains` when it is first asked for."""
    _arrivals: dict[str, Ints] = field(default_factory=dict)

    def circuit(self, time: int) -> Circuit:
        return next((c for t, c in reversed(self.circuits) if t <= time), self.circuits[0][1])

    def sent(self, port: Port) -> Events:
        if port not in self.events:
            parts = self.trains.get(port, Waveform(False)).entries(-self.until, self.until)
            self.events[port] = Events.gather([Rows(*part, "message", *port) for part in parts])
        return self.events[port]

    def arrivals(self, name: str) -> Ints:
        """For each entry that the wire's output sent, when it arrived or is to, or `LOST`."""
        if name not in self._arrivals:
            self._arrivals[name] = self._follow(name)
        return self._arrivals[name]

    def _follow(self, name: str) -> Ints:
        starts, wires = [t for t, _ in self.circuits[1:]], [c.wires[name] for _, c in self.circuits]
        sent = self.sent((wires[0].source, wires[0].output))
        delays = np.array([wire.settings.delay for wire in wires])
        meant: Ints = sent.time + delays[np.searchsorted(starts, sent.time, "right")]
        if name not in self.delivered:
            return meant
        waiting = defaultdict(list)
        for place, entry in enumerate(zip(meant.tolist(), sent.key.tolist(), strict=True)):
            waiting[entry].append(place)
        # Listening ends early only with the run, and what is in flight then is not lost.
        flying = meant + wires[-1].settings.jitter >= self.heard.stop
        arrivals = np.where(flying & (name not in self.circuits[-1][1].silenced), meant, LOST)
        for due, key, time in self.delivered[name]:
            if waiting[due, key]:
                arrivals[waiting[due, key].pop(0)] = time
                continue
            # A wire that is restored delivers the level that has been waiting.
            for held in np.flatnonzero(meant <= due)[-1:] if wires[0].level else ():
                if (sent.key[held], arrivals[held]) == (key, LOST):
                    arrivals[held] = time
        # A level that came before listening began may have been silenced since, but was not lost.
        for early in np.flatnonzero((meant < self.heard.start) & (arrivals == LOST))[-1:]:
            then = self.circuit(sent.time[early])
            if name not in then.silenced and not then.wires[name].settings.loss:
                arrivals[early] = meant[early]
        return arrivals


@dataclass(eq=False)
class _Lead:
    """A wire of no delay that leads to no box."""

    sink: Sink
    delay: int = 0


class Tap:
    """Listens at every wired output of a simulation, and at some `more`, without changing it.

    Run the simulation with `selection` heard, hand `take` each lot of events, and then `close`.
    `earlier` gives the circuit that was in force at a time before now.
    """

    def __init__(
        self,
        simulation: Simulation,
        faulty: Collection[str],
        earlier: Callable[[int], Circuit],
        more: Iterable[Port] = (),
    ) -> None:
        self._simulation, self._began, circuit = simulation, simulation.now, simulation.circuit
        self.selection = Selection(frozenset(circuit.boxes), frozenset(faulty))
        self._circuits = {simulation.now: circuit}
        self._late: dict[str, dict[int, int]] = {name: {} for name in faulty}
        self._rows: dict[tuple[str, str], list[Rows]] = defaultdict(list)
        self._lines: dict[Port, Bundle] = {}
        # What was sent earlier is read off the wire that has changed it least.
        for name in sorted(circuit.wires, key=lambda name: name in faulty):
            plan, wire = circuit.wires[name], simulation.wires[name]
            if (port := (plan.source, plan.output)) not in self._lines:
                self._lines[port] = Bundle(plan.level, simulation.agenda)
                for _, origin, train in wire.faults.save()[0] if wire.faults else wire.projected():
                    delay, due = wire.delay, origin + (train.first if train else 0)
                    if wire.faults and due < self._began:
                        for _ in range(2):  # The delay as it arrived, and then as it left.
                            delay = earlier(due - delay).wires[name].settings.delay
                    self._lines[port].load([(-1, origin - delay, train)])
            if name in faulty and plan.level:
                came = wire.line.entries(0, self._began)
                self._rows["", name] += [Rows(*part, "message", *port) for part in came]
                for start, *_ in self._lines[port].pieces:
                    if start < self._began:
                        self._circuits[start] = earlier(start)
        for box, output in more:
            level = circuit.boxes[box].cls.outputs()[output].signal.kind == "level"
            self._lines.setdefault((box, output), Bundle(level, simulation.agenda))
        self._leads = {port: _Lead(line) for port, line in self._lines.items()}
        for (box, output), line in self._lines.items():
            line.spill = []
            getattr(simulation.boxes[box], output).connect(self._leads[box, output])
        self.take([])

    def take(self, groups: Iterable[Rows]) -> None:
        simulation = self._simulation
        for rows in groups:
            if rows.kind != "sample":
                self._rows["" if rows.wire else rows.box, rows.wire].append(rows)
        if simulation.circuit is not self._circuits[max(self._circuits)]:
            self._circuits[simulation.now] = simulation.circuit
        for name, late in self._late.items():
            if faults := simulation.wires[name].faults:
                faults.spill = late

    def close(self, since: int, until: int) -> Traffic:
        simulation = self._simulation
        circuits, heard = sorted(self._circuits.items()), range(self._began, simulation.now)
        traffic = Traffic(since, until, circuits, heard=heard)
        for (box, output), line in self._lines.items():
            getattr(simulation.boxes[box], output).disconnect(self._leads[box, output])
            traffic.trains[box, output] = Waveform(line.level, (line.spill or []) + line.pieces)
        for box in simulation.boxes:
            traffic.notes[box] = Events.gather(self._rows[box, ""])
        for name, late in self._late.items():
            if faults := simulation.wires[name].faults:
                faults.note_late()
                faults.spill = None
            came = Events.gather(self._rows["", name])
            entries = zip(came.time.tolist(), came.key.tolist(), strict=True)
            traffic.delivered[name] = [(late.get(time, time), key, time) for time, key in entries]
        return traffic
