"""A wire: a transport delay, then faults if it has any, then the receiver's line."""

from dataclasses import dataclass
from typing import Any

from sim.engine.agenda import Agenda
from sim.engine.bundle import Bundle, Sink
from sim.engine.circuit import WireSettings
from sim.engine.faults import Faults
from sim.engine.line import Line
from sim.engine.sealing import seal
from sim.engine.stepper import Stepper
from sim.engine.waveform import Piece


@dataclass(frozen=True)
class Sealer:
    """Stands before a bundle, and makes all that reaches it read-only."""

    bundle: Bundle

    def receive(self, piece: Piece) -> None:
        seal(piece[3])
        self.bundle.receive(piece)

    def cut(self, arrival: int, time: int) -> None:
        self.bundle.cut(arrival, time)


class Wire:
    """`salt` is the wire's own random number, given only if it is ever faulty or changed."""

    __slots__ = ("delay", "faults", "line", "sealed", "sink", "stepper")

    def __init__(
        self, agenda: Agenda, line: Line, stepped: bool, salt: int | None, sealed: bool
    ) -> None:
        self.line, self.delay, self.sealed = line, 1, sealed
        self.sink = self._end()
        self.stepper = Stepper(agenda, self.sink, line.level) if stepped else None
        self.sink = self.stepper or self.sink
        self.faults = None if salt is None else Faults(agenda, self.sink, line.level, salt)
        self.sink = self.faults or self.sink

    def _end(self) -> Sink:
        return Sealer(self.line.bundle) if self.sealed else self.line.bundle

    def projected(self) -> Any:
        """All that has reached the far end or is on its way, as `Waveform.save` gives it."""
        pending = self.stepper.save() if self.stepper else []
        return [*self.line.save(), *((-1, time, entry) for time, entry in pending)]

    def make_mutable(self, agenda: Agenda, salt: int) -> None:
        """Put faults before the receiver of a wire that has so far simply carried what was sent."""
        if not self.stepper:
            self.line.part()
            self.sink = self._end()
        self.sink = self.faults = Faults(agenda, self.sink, self.line.level, salt)
        self.faults.load((self.projected(), *self.faults.save()[1:]))

    def configure(self, settings: WireSettings, silenced: bool) -> None:
        if self.faults:
            if settings.delay != self.delay:
                self.faults.retime(self.delay, settings.delay)
            self.faults.configure(settings.jitter, settings.loss, silenced)
        self.delay = settings.delay

    def save(self) -> Any:
        """The messages in flight, the projected tails and the past that is kept."""
        stages = self.line, self.stepper, self.faults
        return self.line.mark, [stage.save() if stage else None for stage in stages]

    def load(self, saved: Any) -> None:
        self.line.mark, (pieces, *states) = saved
        bundle = self.line.bundle
        if len(pieces) > len(bundle.pieces):  # Its lines differ only in how far back they go.
            bundle.pieces = []
            bundle.load(pieces)
        for stage, state in zip((self.stepper, self.faults), states, strict=True):
            if stage:
                stage.load(state)
        for piece in bundle.pieces if self.sealed else ():
            seal(piece[3])
