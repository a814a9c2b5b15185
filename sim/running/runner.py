"""Simulating a plan phase by phase, leaving checkpoints and a trace."""

import time
from collections.abc import Callable

from sim.engine.simulation import Simulation
from sim.engine.time import SECOND
from sim.engine.train import SILENCE
from sim.running.checkpoint import Checkpoint, CheckpointWriter, Position
from sim.running.folder import RunFolder
from sim.scenario.plan import Plan, PlannedPhase
from sim.trace.coverage import OPENING, TraceCoverage, digests
from sim.trace.events import Rows
from sim.trace.recorder import Selection, listen, sample
from sim.trace.writer import TraceWriter

Progress = Callable[[str, int, int], None]
"""Told the phase's name, the simulated time so far and the most that the run can take."""

_SLICE = 10 * SECOND
"""Events are gathered and progress is shown this often."""


class Runner:
    """Runs a plan from its beginning or from a checkpoint."""

    def __init__(
        self, plan: Plan, folder: RunFolder, progress: Progress | None, since: Checkpoint | None
    ) -> None:
        self._plan, self._progress = plan, progress
        settings = plan.parsed.settings
        if since:
            self._simulation = since.restore()
            self._position = since.position
        else:
            circuit = plan.phases[0].circuit
            self._simulation = Simulation(
                circuit, settings.seed, settings.detail, plan.mutable_wires
            )
            self._simulation.start(plan.build.initial_states)
            self._position = Position()
        self._trace = TraceWriter(folder.trace)
        self._checkpoints = CheckpointWriter(folder.checkpoints, self._simulation)
        self._receipt = TraceCoverage()
        self._opening: list[Rows] = []
        SILENCE.integral(0, 0)  # Loads Numba, which is no part of the time spent simulating.
        self._clock = time.perf_counter()

    def run(self) -> Position:
        try:
            if not self._position.finished:
                self._go_through_plan()
        finally:
            self._trace.abandon()
        return self._position

    def _go_through_plan(self) -> None:
        position = self._position
        if position.phases:
            self._go_through_phase()
        for phase in self._plan.phases[len(position.phases) :]:
            self._checkpoint(beginning=phase)
            self._go_through_phase()
        if self._plan.parsed.settings.trace.samples:
            self._store(self._sample())
        position.finished = True
        self._checkpoint()

    def _go_through_phase(self) -> None:
        simulation, policy = self._simulation, self._plan.policy
        name, start = (self._position.phases[-1][key] for key in ("name", "start"))
        every = self._plan.parsed.settings.checkpoint
        while simulation.now != simulation.director.ends:
            now = simulation.now
            if now % every == 0 and now != self._position.now:
                self._checkpoint()
            rows = self._sample() if policy.next_sample(now, start) == now else []
            selection, until = policy.selection(now, start)
            stop = min(until, policy.next_sample(now + 1, start), now - now % every + every)
            self._store(rows + self._listen(min(stop, now + _SLICE), selection))
            if self._progress:
                self._progress(name, simulation.now, self._plan.duration)

    def _sample(self) -> list[Rows]:
        self._receipt.samples.append(self._simulation.now)
        return sample(self._simulation)

    def _listen(self, until: int, selection: Selection) -> list[Rows]:
        simulation, since = self._simulation, self._simulation.now
        opened = self._position.now + OPENING
        if since < opened:
            rows = listen(simulation, min(until, opened), Selection.of(simulation.circuit))
            self._opening += rows
        else:
            rows = listen(simulation, until, selection)
        self._receipt.add(since, simulation.now, selection)
        return selection.keep(rows)

    def _store(self, rows: list[Rows]) -> None:
        self._receipt.rows += self._trace.write(rows, self._position.phases[-1]["name"])

    def _checkpoint(self, beginning: PlannedPhase | None = None) -> None:
        """A phase's first checkpoint has its circuit and script, so a replay needs no scenario."""
        simulation, position = self._simulation, self._position
        self._trace.close_part(position.number)
        before, self._clock = self._clock, time.perf_counter()
        if position.phases:
            position.phases[-1]["wall_seconds"] += self._clock - before
        if beginning:
            simulation.configure(beginning.circuit)
            simulation.begin(beginning.script)
            begun = {"name": beginning.name, "start": simulation.now, "wall_seconds": 0.0}
            position.phases.append(begun | {"checkpoint": position.number + 1})
        self._receipt.opening = digests(self._opening)
        self._checkpoints.write(position, self._receipt)
        self._receipt, self._opening = TraceCoverage(), []
