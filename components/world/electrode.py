"""An electrode: somewhere for a wire to end, so that what it carries can be traced."""

import sim


class Electrode(sim.Box):
    signal = sim.Inputs(sim.ANY, wakes="never")
