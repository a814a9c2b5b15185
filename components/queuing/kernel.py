"""A Kernel unit (2010, section IV B): a feed-forward network that needs no synchronisation."""

import sim
from components.svm.kernels import KernelRows, KernelSettings
from components.world import signals
from components.world.signals import Percept, Programme, Reading


class Kernel(sim.Box):
    """Computes K(x, x_i) of the trapped input and whichever pattern its CQM shows.

    In a dream it also feeds each value back, once, as the pattern appears.
    """

    class Settings(KernelSettings):
        pass

    settings: Settings
    trapped = sim.Input(signals.PATTERN)
    memory = sim.Input(signals.PROGRAMME, wakes="train")
    out = sim.Output(signals.TERMS)
    feedback = sim.Output(signals.FEEDBACK)

    def prepare(self) -> None:
        self._rows = KernelRows(self.settings)

    def similarity(self, programme: Programme, ids: sim.Ints, x: sim.Floats) -> sim.Floats:
        """K(x, x_i) for the patterns of these ids. Override it for a kernel of your own."""
        return self._rows.values(programme.patterns, ids, x)

    def react(self) -> None:
        # Whatever has changed, all that lies ahead is worked out again from the present inputs.
        out, feedback, memory = self.out, self.feedback, self.memory
        out.cancel()
        feedback.cancel()
        trapped = self.trapped.holding
        if trapped is None:
            if self.trapped.changed:
                out.send(sim.SILENCE)
            return
        percept = trapped.tag
        if not memory.changed and self.trapped.changed:
            out.send(self._values(memory.held(self.now), percept))
        for after, shown in memory.ahead():
            values = self._values(shown, percept)
            out.send(values, after)
            if percept.dream and shown is not sim.SILENCE and shown.tag.dream:
                feedback.send(values, after)

    def _values(self, shown: sim.Train, percept: Percept) -> sim.Train:
        if shown is sim.SILENCE:
            return shown
        values = self.similarity(shown.tag, shown.keys, percept.x)
        return sim.Train(shown.times, shown.keys, values, Reading(percept, shown.tag))
