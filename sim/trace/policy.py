"""What a run stores of its events: the `[trace]` table, and the moments at which that changes."""

from pydantic import Field, model_validator

from sim.engine.circuit import Circuit
from sim.engine.time import MS, SECOND, Duration
from sim.engine.waveform import FOREVER
from sim.errors import InputError
from sim.settings import Settings
from sim.trace.recorder import Selection


class TraceSettings(Settings):
    """The `[trace]` table. Any of `boxes`, `wires`, `from` and `to` adds a selection."""

    first: Duration = Field(500 * MS, description="Every event is stored this far into each phase.")
    samples: int = Field(
        100, ge=0, le=100_000, description="About how often in a run the boxes' state is sampled."
    )
    boxes: list[str] = Field([], description="Boxes whose notes and wires are stored.")
    wires: list[str] = Field([], description="Wires whose entries are stored.")
    since: Duration | None = Field(None, alias="from", description="When the selection begins.")
    until: Duration | None = Field(None, alias="to", description="When the selection ends.")

    @model_validator(mode="after")
    def _in_order(self) -> "TraceSettings":
        if self.until is not None and self.until <= (self.since or 0):
            raise ValueError("`to` must be later than `from`.")
        return self


class Policy:
    """Answers, for any moment of a run, what to store and for how long that answer stands."""

    def __init__(self, settings: TraceSettings, circuit: Circuit, duration: int) -> None:
        self._settings = settings
        self._everything = Selection.of(circuit)
        try:
            self._chosen = Selection.of(circuit, settings.boxes, settings.wires)
        except InputError as error:
            raise InputError(error.problem, f"trace.{error.key}") from None
        timed = settings.since is not None or settings.until is not None
        self._window = range(0)
        if timed or settings.boxes or settings.wires:
            self._window = range(settings.since or 0, settings.until or FOREVER)
        self._spacing = max(SECOND, duration // max(settings.samples, 1) // SECOND * SECOND)

    def selection(self, now: int, phase_start: int) -> tuple[Selection, int]:
        """What is stored from now on, and until when."""
        if now < phase_start + self._settings.first:
            return self._everything, phase_start + self._settings.first
        if now in self._window:
            return self._chosen, self._window.stop
        return Selection(), self._window.start if now < self._window.start else FOREVER

    def next_sample(self, now: int, phase_start: int) -> int:
        """The first sampling time from now on. They are dense while a phase is young."""
        if not self._settings.samples:
            return FOREVER
        age, young = now - phase_start, SECOND
        while young < age:
            young *= 2
        even = -(-age // self._spacing) * self._spacing
        return phase_start + (min(young, even) if young < self._spacing else even)
