"""A short time of a run, replayed with all that its messages carried."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any

from sim.engine.box import Box
from sim.engine.bundle import Bundle, Sink
from sim.engine.line import Outlet
from sim.engine.simulation import Simulation
from sim.engine.train import SILENCE, Train
from sim.engine.waveform import Piece, Waveform, place
from sim.running.history import History
from sim.running.replay import Replay
from sim.trace.events import Rows, text_of
from sim.trace.recorder import Selection

Port = tuple[str, str]
"""A box and one of its outputs."""

Probe = Callable[[Box], Any]
"""Reads something of a box's state. It must copy what it returns, and change nothing."""


@dataclass(frozen=True)
class Event:
    """An entry that arrives over a wire, or else a note. The fields are the trace's columns."""

    time: int
    box: str
    event: str
    wire: str
    target: str
    key: int
    value: float
    tag: Any
    silent: bool = False

    def row(self) -> dict[str, Any]:
        names = "time", "box", "event", "wire", "target", "key", "value"
        return {name: getattr(self, name) for name in names} | {"text": text_of(self.tag)}


class _Listener:
    """A wire of no delay that leads to no box. It learns what an output sends, and when."""

    def __init__(self, line: Bundle, told: Callable[[], None]) -> None:
        self.delay, self._line, self._told = 0, line, told
        self.sink: Sink = self

    def receive(self, piece: Piece) -> None:
        self._line.receive(piece)
        self._told()

    def cut(self, arrival: int, time: int) -> None:
        self._line.cut(arrival, time)


class ReplayWindow:
    """What was sent and delivered from `since` to just before `until`, verified as replays are.

    It hears the `wires` and `outputs` that are named, wired or not. `probe` reads the outputs'
    boxes whenever they send; also at `mark`, for `before`, and at the end, for `after`.
    """

    def __init__(
        self,
        history: History,
        since: int,
        until: int,
        wires: Collection[str],
        outputs: Collection[Port],
        probe: Probe | None = None,
        mark: int = 0,
    ) -> None:
        self.since, self.until = max(since, 0), min(until, history.position.now)
        self.circuit = history.circuit(self.until - 1)
        self.notes: list[Event] = []
        self.probed: dict[str, list[tuple[int, Any]]] = defaultdict(list)
        self.before: dict[str, Any] = {}
        self.after: dict[str, Any] = {}
        self._probe, self._outputs = probe, outputs
        self._selection = Selection(frozenset(self.circuit.boxes), frozenset(wires))
        self._pieces: dict[str, list[Piece]] = {}
        self._lines: dict[Port, Bundle] = {}
        replay = None
        for stretch in history.stretches(self.since, self.until):
            replay = replay or Replay(history, stretch)
            replay.skip(self.since)
            listeners = self._attach(replay.simulation)
            if max(mark, self.since) in range(stretch.start, stretch.end):
                self._hear(replay, mark)
                self.before = self._read(replay.simulation)
            self._hear(replay, min(self.until, stretch.end))
            self.after = self._read(replay.simulation)
            for outlet, listener in listeners:
                outlet.disconnect(listener)
            replay.verify(stretch)
        self.delivered = {
            name: Waveform(self.circuit.wires[name].level, pieces)
            for name, pieces in self._pieces.items()
        }
        """By wire. On a level it begins with what was holding at `since`."""
        self.sent = {
            port: Waveform(line.level, (line.spill or []) + line.pieces)
            for port, line in self._lines.items()
        }
        """By output, before delays and faults. A piece's last member is when it was sent."""

    def wires_into(self, box: str, port: str | None = None) -> list[str]:
        """In the order in which the box reads them."""
        wires = self.circuit.wires.items()
        return [name for name, w in wires if w.target == box and port in (None, w.input)]

    def event(self, wire: str, origin: int, train: Train, index: int) -> Event:
        plan, time = self.circuit.wires[wire], origin + train.times.item(index)
        entry = train.keys.item(index), train.values.item(index), train.tag
        return Event(time, plan.source, plan.output, wire, plan.target, *entry, train is SILENCE)

    def events(self, wire: str, since: int, until: int) -> Iterator[Event]:
        """The entries that a wire delivered from `since` to just before `until`."""
        for origin, train in self.delivered[wire].entries(since, until):
            for index in range(len(train.times)):
                yield self.event(wire, origin, train, index)

    def departure(self, event: Event) -> tuple[int, int]:
        """When an entry left its box, and when the box had sent it, which can be earlier."""
        latest = event.time - self.circuit.wires[event.wire].settings.delay
        for start, _, origin, train, sent in reversed(self.sent[event.box, event.event].pieces):
            if start <= latest:
                same = (train.keys == event.key) & (train.values == event.value)
                times = origin + train.times[same & (origin + train.times <= latest)]
                if len(times):
                    return int(times[-1]), sent
            if not self.circuit.wires[event.wire].settings.jitter and start < latest:
                break
        return latest, latest

    def _attach(self, simulation: Simulation) -> list[tuple[Outlet, _Listener]]:
        for name in self._selection.wires - self._pieces.keys():
            line = simulation.wires[name].line.bundle
            earlier = Waveform(line.level, list(line.pieces) if line.level else [])
            earlier.truncate(simulation.now)
            self._pieces[name] = earlier.pieces[-1:]
        return [self._listen_to(simulation, port) for port in self._outputs]

    def _listen_to(self, simulation: Simulation, port: Port) -> tuple[Outlet, _Listener]:
        box = simulation.boxes[port[0]]
        levels = [w.level for w in self.circuit.wires.values() if (w.source, w.output) == port]
        level = any(levels) or box.outputs()[port[1]].signal.kind == "level"
        line, old = Bundle(level, simulation.agenda), self._lines.get(port)
        line.spill = old.spill if old else []
        line.load(old.save() if old else [])
        self._lines[port] = line

        def told() -> None:
            if self._probe:
                self.probed[box.name].append((box.now, self._probe(box)))

        outlet, listener = getattr(box, port[1]), _Listener(line, told)
        outlet.connect(listener)
        return outlet, listener

    def _hear(self, replay: Replay, until: int) -> None:
        for groups in replay.listen(until, self._selection):
            for rows in groups:
                self._file(rows)

    def _file(self, rows: Rows) -> None:
        origin, train = rows.origin, rows.train
        if rows.wire:
            self._pieces[rows.wire].append(place(origin + train.first, origin, train))
        elif rows.kind == "note":
            entry = train.keys.item(0), train.values.item(0), train.tag
            self.notes.append(Event(origin, rows.box, rows.event, "", "", *entry))

    def _read(self, simulation: Simulation) -> dict[str, Any]:
        if self._probe is None:
            return {}
        return {name: self._probe(simulation.boxes[name]) for name, _ in self._outputs}
