
import numpy as np
import sim
from components.queuing.kernel import Kernel
from components.queuing.trap import Trap
from components.svm.rules import Rule
from components.world.signals import SUM, TERMS, TICK, MODE, Result

class Laplace(Kernel):
    def similarity(self, programme, ids, x):
        stored = programme.patterns.x[programme.patterns.slots[ids]]
        return np.exp(-self.settings.gamma * np.abs(stored - x).sum(axis=1))

class Hoarder(Trap):
    def start(self):
        self.store, self.dreams, self.classes, self.seen = [1], {2: 3}, 4, 5

class Peek(sim.Box):
    tick = sim.Input(TICK)
    mode = sim.Input(MODE, wakes="never")
    excitation = sim.Input(TERMS)
    inhibition = sim.Input(TERMS, wakes="never")
    out = sim.Output(SUM)

    class Settings(sim.Settings):
        offset: sim.Duration = 0

    def react(self):
        if seen := self.excitation.holding:
            self.out.put(0, seen.value, Result(seen.tag.percept, (0, 1), 1.0))

class Idle(Rule):
    def change(self, lesson):
        return 0 * lesson.credit
