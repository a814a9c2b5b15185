"""A Kernel unit (2010, section IV B): a feed-forward network that needs no synchronisation."""

import sim
from components.world import signals
from components.world.roles import KernelUnit
from components.world.signals import Percept, Reading


class Kernel(KernelUnit):
    """Computes K(x, x_i) of the trapped input and whichever pattern its CQM shows.

    In a dream it also feeds each value back, once, as the pattern appears.
    """

    trapped = sim.Input(signals.PATTERN)
    memory = sim.Input(signals.PROGRAMME, wakes="train")
    out = sim.Output(signals.TERMS)
    repeats_silence = False
    """Set in runs of format 1, where a Kernel that is shown nothing says so at every input."""

    def prepare(self) -> None:
        super().prepare()
        self.trapped.wakes_if = lambda: not self.memory.quiet or self.repeats_silence
        self.trapped.depends_on = self.memory

    def react(self) -> None:
        # Whatever has changed, all that lies ahead is worked out again from the present inputs.
        out, feedback, memory = self.out, self.feedback, self.memory
        out.cancel()
        feedback.cancel()
        trapped = self.trapped.holding
        if trapped is None:
            if self.trapped.changed and (memory.changed or self._answers()):
                out.send(sim.SILENCE)
            return
        percept = trapped.tag
        if not memory.changed and self.trapped.changed and self._answers():
            out.send(self._values(memory.held(self.now), percept))
        for after, shown in memory.ahead():
            values = self._values(shown, percept)
            out.send(values, after)
            if percept.dream and shown is not sim.SILENCE and shown.tag.dream:
                feedback.send(values, after)

    def _answers(self) -> bool:
        return self.memory.holding is not None or self.repeats_silence

    def _values(self, shown: sim.Train, percept: Percept) -> sim.Train:
        if shown is sim.SILENCE:
            return shown
        values = self.similarity(shown.tag, shown.keys, percept.x)
        return shown.with_values(values, Reading(percept, shown.tag))
