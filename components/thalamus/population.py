"""A population of integrate-and-fire-or-burst cells as one box, and that of the TRN."""

from collections.abc import Sequence
from math import exp
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, Field

import sim
from components.thalamus import membrane
from components.thalamus.membrane import CURRENT, EXCITING, INHIBITING, POTENTIAL, STEP
from components.world import signals
from components.world.roles import Part, World
from components.world.signals import Period, Stage
from components.world.spikes import Spikes

MOST_CELLS = 16_384
LONGEST_DELAY = 20 * sim.MS
_SAMPLING = 5
"""Steps from one sample of the voltages to the next."""
_AT_REST = 2**62

_Calcium = Annotated[float, Field(ge=0, le=1, description="The T-conductance, in mS/cm².")]
_Exciting = Annotated[float, Field(ge=0, le=5, description="Excitation by one spike of each cell.")]
_Inhibiting = Annotated[
    float, Field(ge=0, le=5, description="Inhibition by one spike of each cell.")
]
_Decay = Annotated[sim.PositiveDuration, Field(description="The decay of that synapse.")]
_Bias = Annotated[float, Field(ge=-3, le=3, description="A steady current, in µA/cm².")]
_Modulation = Annotated[float, Field(ge=-5, le=5, description="The modulatory current of waking.")]


def _not_too_long(delay: int) -> int:
    if delay > LONGEST_DELAY:
        raise ValueError('the limit is "20ms". Put the rest of the delay on the wires.')
    return delay


class Population(Part):
    """An input acts one `delay` after it came, so the cells are known that far ahead of now.

    Their spikes are sent ahead and never taken back. The box sleeps for as long as no cell can
    spike, and then catches up; cells at rest are not simulated. A spike's value is its cell's
    share of the population, so that a loop is as strong whatever its size.
    """

    class Settings(sim.Settings):
        """The defaults are a relay cell's."""

        t_current: float = sim.shared(
            1.0, "The T-current of all cells, as a multiple of the usual. 0 blocks it.", ge=0, le=5
        )
        inhibition: float = sim.shared(
            1.0, "The TRN's inhibition, as a multiple of the usual. 0 blocks it.", ge=0, le=10
        )
        g_t: _Calcium = 0.1
        g_e: _Exciting = 0.0
        tau_e: _Decay = 3 * sim.MS
        g_i: _Inhibiting = 0.5
        tau_i: _Decay = 10 * sim.MS
        bias: _Bias = 0.0
        modulation: _Modulation = 0.7
        spread: float = Field(0.02, ge=0, le=1, description="How far a cell's own bias may be off.")
        delay: Annotated[Period, AfterValidator(_not_too_long)] = Field(
            4 * sim.MS, description="From any input to its effect. A shorter one is slower to run."
        )
        voltages: list[Annotated[int, Field(ge=0)]] = Field(
            [], max_length=100, description="The cells whose potential is sent every 0.5 ms."
        )

    settings: Settings
    modulation = sim.Input(signals.AROUSAL)
    excitation = sim.Input(sim.SPIKES, wakes="train", required=False)
    inhibition = sim.Input(sim.SPIKES, wakes="train", required=False)
    firing = sim.Output(sim.SPIKES)
    voltages = sim.Output(signals.VOLTAGES)

    @classmethod
    def latency(cls, settings: Any, source: str, target: str) -> int | None:
        return None if target == "voltages" and not settings.voltages else int(settings.delay)

    @classmethod
    def caveat(cls, settings: Any, stage: Stage) -> str:
        drugs = {"T-current": settings.t_current, "inhibition": settings.inhibition}
        given = [f"{share:.0%} of its {name}" for name, share in drugs.items() if share != 1]
        return f"has {' and '.join(given)}" if given else ""

    def size(self) -> int:
        raise NotImplementedError

    def disturbed(self) -> bool:
        """Whether a level has changed in this instant."""
        return self.modulation.horizon >= self.now and self.modulation.changed

    def attend(self) -> None:
        """Follow the levels as they now are, by setting `drive`."""

    def turns(self, arriving: sim.Floats) -> Sequence[int]:
        """The steps among these at which `turn` is to be called."""
        return ()

    def turn(self) -> None:
        """Change `drive` from `time` on."""

    def most_current(self) -> float:
        """The most that any cell can get before a level changes."""
        return self.ceiling

    def start(self) -> None:
        super().start()
        self.cells = membrane.at_rest(np.zeros(0))
        self.synapses, self.offsets = np.zeros(2), np.zeros(0)
        self.time, self.due = 0, _AT_REST
        """How far the cells are known, and when the box has to go on from there."""
        self.arousal, self.ceiling = 1.0, 0.0
        """The share of the modulatory current, and the most current that an undriven cell gets."""
        self.label: object = "tonic"
        """The tag of its spikes."""
        self.adopted: dict[str, Any] = {}
        """The settings in force. New ones act one delay later, as any input does."""
        self.given, self.delay = np.zeros(5), 0

    def prepare(self) -> None:
        super().prepare()
        self._new = self.settings.table() != self.adopted

    def react(self) -> None:
        disturbed, excited = self._new or self.disturbed(), self.excitation
        if not disturbed and self.now < self.due < _AT_REST:
            if excited.horizon >= excited.mark and self.now + self.delay < self.due:
                self.due = self.alarm(self.delay)
            return
        if self.adopted:
            self._advance()
        if self._new:
            self._adopt()
        if disturbed:
            if self.modulation.changed:
                self.arousal = entry.value if (entry := self.modulation.holding) else 0.0
            self.attend()
        self._sleep()

    def drive(self, currents: sim.Floats | float) -> None:
        """Give the cells these currents, beside their bias and the modulatory one."""
        adopted = self.adopted
        steady = adopted["bias"] + adopted["modulation"] * self.arousal
        self.cells[CURRENT] = adopted["spread"] * self.offsets + (currents + steady)
        self.ceiling = steady + adopted["spread"]

    def _adopt(self) -> None:
        settings, size = self.settings, self.size()
        self.check_size(settings, size)
        self.adopted, self._new, self.delay = settings.table(), False, settings.delay
        g_t, g_i = settings.g_t * settings.t_current, settings.g_i * settings.inhibition
        keeps = exp(-STEP / settings.tau_e), exp(-STEP / settings.tau_i)
        self.given = np.array([g_t, settings.g_e, g_i, *keeps])
        if size != len(self.offsets):
            self.offsets = sim.frozen(self.random.uniform(-1, 1, size))
            steady = settings.bias + settings.modulation * self.arousal
            self.cells = membrane.at_rest(steady + settings.spread * self.offsets)
        if not self.time:
            self.time = (self.now + self.delay) // STEP * STEP
            for line in self.excitation, self.inhibition:
                line.keep(self.now)

    @classmethod
    def check_size(cls, settings: Any, size: int) -> None:
        if max(settings.voltages, default=0) >= size:
            raise sim.InputError(f"`voltages` names a cell past the last. Use 0 to {size - 1}.")

    def _advance(self) -> None:
        """Take the steps that only what came before now can reach."""
        until = (self.now + self.delay) // STEP * STEP
        if self.due == _AT_REST:
            self.time = max(self.time, until)
        if until <= self.time:
            return
        arriving = np.zeros(((until - self.time) // STEP, 2))
        self._gather(self.excitation, arriving, EXCITING)
        turns = self.turns(arriving) if self._gather(self.inhibition, arriving, INHIBITING) else ()
        watched, done = self.adopted["voltages"], 0
        sampled = range(-self.time // STEP % _SAMPLING, len(arriving), _SAMPLING) if watched else ()
        for step in sorted({*turns, *sampled}) if sampled else turns:
            self._integrate(arriving[done:step])
            done = step
            if step in turns:
                self.turn()
            if step in sampled:
                volts = self.cells[POTENTIAL, watched].astype(np.float64)
                at_once = sim.Train(np.zeros(len(volts), np.int64), np.array(watched), volts)
                self.voltages.send(at_once, self.time - self.now)
        self._integrate(arriving[done:] if done else arriving)

    def _gather(self, line: sim.Line, arriving: sim.Floats, kind: int) -> bool:
        """Add a line's spikes to the steps that they act in. Returns whether there may be any."""
        if line.horizon < line.mark:
            return False
        length = len(arriving) * STEP
        until = self.time + length - self.delay
        for train, since, end in line.spans(line.mark, until):
            membrane.gather(arriving, kind, train.times, train.values, since, end, end - length)
        line.keep(max(line.mark, until))
        return True

    def _integrate(self, arriving: sim.Floats) -> None:
        spikes = membrane.integrate(self.cells, self.synapses, self.given, arriving, self.time)
        self.time += len(arriving) * STEP
        if len(spikes[0]):
            Spikes(*spikes).send(self.firing, self.now, 1 / len(self.offsets), self.label)

    def _sleep(self) -> None:
        """Wake in time for the first spike that there can be."""
        excited, inhibited, quiet = self.excitation, self.inhibition, 0
        if excited.horizon < excited.mark and not self.adopted["voltages"]:
            quiet = membrane.quiet_for(self.cells, self.synapses, self.given, self.most_current())
        if quiet < 0 and inhibited.horizon < inhibited.mark:
            self.due = _AT_REST
        else:
            self.due = self.alarm(self.time + max(quiet, 0) - self.now)


class ReticularCells(Population):
    """The TRN's cells (2009, section IV C), which the relay cells excite and which inhibit them.

    The modulatory current of waking holds them down. Without it they rise into a burst, and then
    inhibit one another until the relay cells' rebound sets off the next.
    """

    class Settings(Population.Settings):
        size: int = Field(20, ge=1, le=MOST_CELLS, description="How many cells there are.")
        g_t: _Calcium = 0.2
        g_e: _Exciting = 0.07
        g_i: _Inhibiting = 0.6
        tau_i: _Decay = 20 * sim.MS
        bias: _Bias = 1.2
        modulation: _Modulation = -2.2

    settings: Settings

    @classmethod
    def initial_state(cls, settings: Any, world: World) -> dict[str, Any]:
        cls.check_size(settings, settings.size)
        return {}

    def size(self) -> int:
        return self.settings.size

    def attend(self) -> None:
        self.label = "tonic" if self.arousal else "burst"
        self.drive(0.0)
