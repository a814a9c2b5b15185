"""The Trap (2010, section IV B): sensory memory that holds a snapshot for a full cycle."""

import sim
from components.world.signals import PATTERN, TICK


class Trap(sim.Box):
    tick = sim.Input(TICK)
    pattern = sim.Input(PATTERN, wakes="never")
    out = sim.Output(PATTERN)

    def react(self) -> None:
        self.out.send(self.pattern.held(self.now))
