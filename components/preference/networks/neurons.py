"""Leaky integrate-and-fire neurons driven by decaying currents (section 4.2.1).

    τ_m v' = -v + gain·I + s        τ_s s' = -s        τ_I I' = -I

A neuron fires when v exceeds 1, and v is then held at 0 while it is refractory. After the
delay, a spike adds coupling·w·τ_m/τ_s to the s of each target. The scheme is exponential Euler,
and a step integrates, fires, delivers and resets in that order, as Brian2 does.
"""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
from pydantic import Field, model_validator

import sim
from components.world.spikes import FLOOR, Singles, Spikes

from ..arrays import Flags, Floats, Ints
from ..portable import exp

_ZERO, _ONE = np.float32(0), np.float32(1)


class Neurons(sim.Settings):
    """The constants that all the neurons of a layer share."""

    tau_m: sim.PositiveDuration = Field(default=10 * sim.MS, description="Membrane time constant.")
    tau_s: sim.PositiveDuration = Field(default=2 * sim.MS, description="Synaptic time constant.")
    refractory: sim.PositiveDuration = Field(
        default=5 * sim.MS, description="Least time between spikes."
    )
    delay: sim.PositiveDuration = Field(
        default=5 * sim.MS, description="From a spike to its targets."
    )
    step: sim.PositiveDuration = Field(default=sim.MS // 2, description="Integration step.")
    gain: float = Field(
        default=1.0, ge=0, description="Potential per unit of input; the threshold is 1."
    )
    coupling: float = Field(default=1.0, ge=0, description="Potential per unit of synaptic weight.")

    @model_validator(mode="after")
    def _whole_steps(self) -> Self:
        for name, time in (("refractory", self.refractory), ("delay", self.delay)):
            if time % self.step or time > 10_000 * self.step:
                raise ValueError(
                    f"{name} is {sim.format_duration(time)}. Make it a whole number of steps "
                    f"of {sim.format_duration(self.step)}, and at most 10,000 of them."
                )
        return self


@sim.plain
@dataclass(frozen=True)
class Synapses:
    """Which neurons each input unit feeds, and the weights from each neuron to each neuron."""

    inputs: Flags
    weights: Singles

    def __post_init__(self) -> None:
        object.__setattr__(self, "inputs", sim.frozen(self.inputs))
        object.__setattr__(self, "weights", sim.frozen(self.weights))


@sim.plain
@dataclass(frozen=True)
class Currents:
    """At each time a unit starts a current, which replaces the one that its neurons had.

    Times and the time constants in `decays` are in nanoseconds.
    """

    times: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    units: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    amplitudes: Floats = field(default_factory=lambda: np.zeros(0))
    decays: Floats = field(default_factory=lambda: np.zeros(0))

    def __getitem__(self, which: Ints | Flags | slice) -> "Currents":
        return Currents(*(column[which] for column in vars(self).values()))

    def __add__(self, other: "Currents") -> "Currents":
        """Both sets of currents, in order of time."""
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        both = Currents(*(np.concatenate(pair) for pair in pairs))
        return both[np.argsort(both.times, kind="stable")]


@sim.plain
@dataclass(frozen=True)
class Activity:
    """A layer at `time`, the start of its next step."""

    time: int
    potential: Singles
    synaptic: Singles
    current: Singles
    fade: Singles
    """The share of each neuron's current that outlasts a step."""
    rest: Singles
    """The steps for which each neuron is still held at 0."""
    in_flight: Singles
    """The summed weights that reach each neuron, in a row for each of the coming steps."""
    waiting: Currents
    """Currents that have been announced but have not begun."""

    @classmethod
    def at_rest(cls, neurons: Neurons, size: int, time: int = 0) -> Self:
        """A silent layer whose steps are counted from `time`."""
        potential, synaptic, current, fade, rest = np.zeros((5, size), np.float32)
        in_flight = np.zeros((neurons.delay // neurons.step, size), np.float32)
        return cls(time, potential, synaptic, current, fade, rest, in_flight, Currents())


def advance(
    neurons: Neurons, synapses: Synapses, before: Activity, currents: Currents, until: int
) -> tuple[Activity, Spikes]:
    """Run every step that ends by `until`; return the new state and the spikes of those steps.

    A current acts from the first step that starts at or after its time, and a spike bears the
    time at which its step ends. So the result does not depend on how a run is cut into calls.
    """
    step, size = neurons.step, len(before.potential)
    steps = max((until - before.time) // step, 0)
    currents = before.waiting + currents
    starts = -((before.time - currents.times) // step)
    if len(starts) and starts[0] < 0:
        raise sim.InputError("a current starts in the past. Give it before advancing that far.")
    if len(starts) and not 0 <= currents.units.min() <= currents.units.max() < len(synapses.inputs):
        raise sim.InputError(f"no such input unit. Use 0 to {len(synapses.inputs) - 1}.")

    refractory = neurons.refractory // step
    state = (before.potential, before.synaptic, before.current, before.fade, before.rest)
    potential, synaptic, current, fade, rest = np.array(state)
    in_flight = before.in_flight.copy()
    times, cells = np.empty((2, size * (steps // refractory + 1) + 1), np.int64)
    with np.errstate(divide="ignore"):
        fades = exp(-step / np.append(currents.decays, [neurons.tau_m, neurons.tau_s]))
    fades, keep = fades[:-2], fades[-2:]
    count = _integrate(
        (potential, synaptic, current, fade, rest, in_flight),
        (starts, currents.units, neurons.gain * currents.amplitudes, fades),
        (synapses.inputs, synapses.weights),
        np.array([*keep, neurons.coupling * neurons.tau_m / neurons.tau_s], np.float32),
        (before.time, step, steps, refractory),
        (times, cells),
    )
    turned = steps % len(in_flight)
    in_flight = np.concatenate([in_flight[turned:], in_flight[:turned]])
    time, waiting = before.time + steps * step, currents[starts >= steps]
    after = Activity(time, potential, synaptic, current, fade, rest, in_flight, waiting)
    return after, Spikes(times[:count], cells[:count])


@sim.compiled
def _integrate(
    state: tuple[Singles, Singles, Singles, Singles, Singles, Singles],
    currents: tuple[Ints, Ints, Floats, Floats],
    synapses: tuple[Flags, Singles],
    factors: Singles,
    clock: tuple[int, int, int, int],
    spikes: tuple[Ints, Ints],
) -> int:
    """Change the state in place, write the spikes and return their number."""
    potential, synaptic, current, fade, rest, in_flight = state
    starts, units, amplitudes, fades = currents
    inputs, weights = synapses
    keep_m, keep_s, kick = factors
    origin, step, steps, refractory = clock
    times, cells = spikes
    size = len(potential)
    # Eight neurons' flags are read as one word, since most neurons do not fire in a step.
    words = np.zeros(size // 8 + 1, np.uint64)
    fired = words.view(np.uint8)
    count = begun = 0
    for now in range(steps):
        while begun < len(starts) and starts[begun] == now:
            for fed in np.flatnonzero(inputs[units[begun]]):
                current[fed], fade[fed] = amplitudes[begun], fades[begun]
            begun += 1

        # These loops have no branches and few arrays each, so that they are vectorised.
        arriving = in_flight[now % len(in_flight)]
        for cell in range(size):
            drive = current[cell] + synaptic[cell]
            moved = drive + (potential[cell] - drive) * keep_m
            potential[cell] = moved if rest[cell] <= 0 else _ZERO
            rest[cell] = max(rest[cell] - _ONE, _ZERO)
        for cell in range(size):
            fired[cell] = potential[cell] > _ONE
        for cell in range(size):
            current[cell] = current[cell] * fade[cell] + FLOOR
        for cell in range(size):
            synaptic[cell] = synaptic[cell] * keep_s + kick * arriving[cell] + FLOOR
            arriving[cell] = 0.0

        first = count
        for word in range(len(words)):
            if words[word]:
                for cell in range(8 * word, 8 * word + 8):
                    cells[count] = cell
                    count += fired[cell]
        for spike in range(first, count):
            times[spike] = origin + (now + 1) * step
            potential[cells[spike]], rest[cells[spike]] = 0.0, refractory - 1
        _deliver(weights, cells[first:count], arriving)
    return count


@sim.compiled
def _deliver(weights: Singles, senders: Ints, arriving: Singles) -> None:
    """Add up the senders' weights, four rows at a time to spare loads and stores."""
    grouped = len(senders) - len(senders) % 4
    for first in range(0, grouped, 4):
        a, b = weights[senders[first]], weights[senders[first + 1]]
        c, d = weights[senders[first + 2]], weights[senders[first + 3]]
        for cell in range(len(arriving)):
            arriving[cell] += (a[cell] + b[cell]) + (c[cell] + d[cell])
    for sender in senders[grouped:]:
        row = weights[sender]
        for cell in range(len(arriving)):
            arriving[cell] += row[cell]
