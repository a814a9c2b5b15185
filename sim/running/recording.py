"""Simulating a plan phase by phase, leaving checkpoints, a trace and results in its folder."""

import gc
import json
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, Self

from sim.engine.simulation import Simulation
from sim.engine.time import format_duration
from sim.engine.train import SILENCE
from sim.engine.waveform import FOREVER
from sim.errors import InputError, NeurosvmError
from sim.running.checkpoint import Change, CheckpointWriter, Position
from sim.running.folder import RunFolder
from sim.running.results import write_results
from sim.running.simulator import Leg, Simulator
from sim.scenario.changes import Intervention, Setup, under
from sim.scenario.phases import Lesion, Set
from sim.scenario.plan import Plan
from sim.trace.coverage import OPENING, TraceCoverage, digests
from sim.trace.events import Rows
from sim.trace.recorder import Selection, sample
from sim.trace.writer import TraceWriter

Progress = Callable[[str, int, int], None]
"""Told the phase's name, the simulated time so far and the most that the run can take."""

Names = str | Sequence[str]


@dataclass
class Start:
    """Where a recording sets out: at a checkpoint, or with what a run has gathered since one."""

    simulation: Simulation
    position: Position
    receipt: TraceCoverage = field(default_factory=TraceCoverage)
    opening: list[Rows] = field(default_factory=list)
    stored: Iterable[Any] = ()
    """Tables of the trace."""


class Recording(Simulator):
    """Runs a plan from its start, or from a checkpoint, in a folder that has been locked for it.

    Each change is followed by a checkpoint, which is written only when time goes on. So
    interventions by hand leave just what the same ones leave when a scenario has them.
    """

    def __init__(
        self,
        plan: Plan,
        folder: RunFolder,
        progress: Progress | None = None,
        since: Start | None = None,
    ) -> None:
        self.plan, self.folder, self._progress = plan, folder, progress
        settings, circuit = plan.parsed.settings, plan.phases[0].circuit
        start = since or Start(Simulation(circuit, settings.seed, settings.detail), Position())
        super().__init__(start.simulation)
        self._position = deepcopy(start.position)
        self.finished, self._closed = self._position.finished, False
        self._interventions, self._changes = list(plan.interventions), list[Change]()
        self._trace = TraceWriter(folder.trace)
        self._checkpoints = CheckpointWriter(folder.checkpoints, self.simulation)
        self._receipt, self._opening = start.receipt, start.opening
        SILENCE.integral(0, 0)  # Loads Numba, which is no part of the time spent simulating.
        try:
            if since is None:
                self.simulation.start(plan.build.initial_states)
                self._do_what_is_due()
            self._receipt.rows = sum(map(self._trace.write_table, start.stored))
        except BaseException as error:
            self._fail(error)
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def phase(self) -> str:
        return str(self._position.phases[-1]["name"]) if self._position.phases else ""

    def set(self, values: Mapping[str, Any]) -> None:
        """Change settings from now on: `model.KEY`, `boxes.NAME.KEY` and `wires.NAME.KEY`."""
        self.intervene("set", values=values)

    def lesion(self, box: Names = (), wire: Names = (), region: Names = ()) -> None:
        """Silence boxes, wires or regions from now on."""
        self.intervene("lesion", box=box, wire=wire, region=region)

    def restore(self, box: Names = (), wire: Names = (), region: Names = ()) -> None:
        """Revive those that are named, or else all."""
        self.intervene("restore", box=box, wire=wire, region=region)

    def intervene(self, do: str, **keys: Any) -> None:
        """Do now what an `[[intervention]]` with these keys does, and add that to the scenario.

        One that is refused changes nothing.
        """
        self._check_open()
        if self.finished:
            raise InputError("the run has ended. Go back with `run.branch`.")
        table = json.loads(json.dumps(keys | {"do": do}, default=_as_written))
        at = format_duration(self.now)
        intervention = Intervention.parse(table | {"at": at}, "", self.plan.parsed.model)
        change, setup = self._work_out(intervention)
        self._interventions.insert(self._position.interventions, intervention)
        try:
            self.folder.amend([each.table() for each in self._interventions])
            self._intervene(change, setup)
        except BaseException as error:
            self._fail(error)
            raise

    def complete(self) -> None:
        """Go on to the end, write the results and give up the folder."""
        self._check_open()
        self.skip(FOREVER)
        try:
            for box in self.simulation.boxes:  # Empty caches leave room for judging.
                self.simulation.alter(box, {})
            missed = self._interventions[self._position.interventions :]
            if self._interventions != self.plan.interventions:
                self.plan = self.folder.plan()
            write_results(self.plan, self.folder, self._position, missed)
        except BaseException as error:
            self._fail(error)
            raise
        self.close()

    def close(self) -> None:
        """Give up the folder. `resume` can take it on from its last checkpoint."""
        if not self._closed:
            self._closed = True
            self._trace.abandon()
            self.folder.unlock()

    def _check_open(self) -> None:
        if self._closed:
            problem = "this simulator was closed or interrupted. Use `sim.resume` or `run.branch`."
            raise InputError(problem, file=str(self.folder.path))

    def _fail(self, error: BaseException) -> None:
        """A run that fails leaves its error beside its settings."""
        if isinstance(error, NeurosvmError | OSError) and not self._closed:
            with suppress(OSError):
                (self.folder.path / "error.txt").write_text(f"{error}\n", encoding="utf-8")
        self.close()

    # The way through the plan.

    def _leave(self) -> Leg:
        self._check_open()
        self._clock = time.perf_counter()
        now, position, policy = self.now, self._position, self.plan.policy
        start, every = position.phases[-1]["start"], self.plan.parsed.settings.checkpoint
        if self._changes or (now % every == 0 and now != position.now):
            self._checkpoint()
        self._stored, until = policy.selection(now, start)
        until = min(until, policy.next_sample(now + 1, start), now - now % every + every)
        until = min([until, *(each.at for each in self._interventions[position.interventions :])])
        sampled = policy.next_sample(now, start) == now
        if now < (opened := position.now + OPENING):
            return Leg(min(until, opened), Selection.of(self.circuit), sampled)
        return Leg(until, self._stored, sampled)

    def _arrive(self, since: int, samples: list[Rows], events: list[Rows]) -> None:
        position = self._position
        if self.plan.policy.next_sample(since, position.phases[-1]["start"]) == since:
            self._receipt.samples.append(since)
        if since < position.now + OPENING:
            self._opening += events
        self._receipt.add(since, self.now, self._stored)
        self._receipt.rows += self._trace.write(samples + self._stored.keep(events), self.phase)
        position.phases[-1]["wall_seconds"] += time.perf_counter() - self._clock
        if self._progress:
            self._progress(self.phase, self.now, max(self.plan.duration, self.now))
        self._do_what_is_due()

    def _do_what_is_due(self) -> None:
        position = self._position
        if not position.phases or self.now == self.simulation.director.ends:
            if len(position.phases) == len(self.plan.phases):
                return self._end()
            self._begin_phase()
        for intervention in self._interventions[position.interventions :]:
            if intervention.at == self.now:
                self._intervene(*self._work_out(intervention))
        return None

    def _begin_phase(self) -> None:
        position = self._position
        phase = self.plan.phases[len(position.phases)]
        setup = phase.setup
        if position.interventions:
            setup = self.plan.carry_over(self._setup(), self.phase, phase.name)
        self._apply(Change(setup.circuit, phase.script), setup)
        begun = {"name": phase.name, "start": self.now, "wall_seconds": 0.0}
        position.phases.append(begun | {"checkpoint": position.number + 1})

    def _end(self) -> None:
        if self.plan.parsed.settings.trace.samples:
            self._receipt.samples.append(self.now)
            self._receipt.rows += self._trace.write(sample(self.simulation), self.phase)
        self.finished = self._position.finished = True
        self._checkpoint()

    def _checkpoint(self) -> None:
        self._trace.close_part(self._position.number)
        self._receipt.opening = digests(self._opening)
        with _uncollected():
            self._checkpoints.write(self._position, self._receipt, self._changes)
        self._receipt, self._opening, self._changes = TraceCoverage(), [], []

    # Interventions.

    def _setup(self) -> Setup:
        if not self._position.interventions:
            return self.plan.phases[len(self._position.phases) - 1].setup
        lesions = frozenset((kind, name) for kind, name in self._position.lesions)
        return Setup(self.circuit, lesions)

    def _work_out(self, intervention: Intervention) -> tuple[Change, Setup]:
        """It may be refused, and has no effect yet."""
        plan, setup, action = self.plan, self._setup(), intervention.action
        with under(intervention.key):
            if isinstance(action, Set | Lesion):
                setup = plan.after(setup, action)
                return Change(setup.circuit), setup
            model, context = plan.parsed.model, plan.build.context
            effect = model.intervene(context, action, self.circuit, self.states(), self.now)
            return Change(setup.circuit, effect=effect), setup

    def _intervene(self, change: Change, setup: Setup) -> None:
        self._apply(change, setup)
        self._position.interventions += 1

    def _apply(self, change: Change, setup: Setup) -> None:
        change.apply(self.simulation)
        self._changes.append(change)
        self._position.lesions = sorted(setup.lesions)


@contextmanager
def _uncollected() -> Iterator[None]:
    """A checkpoint's many short-lived lists would have the collector search all of memory."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def _as_written(value: Any) -> Any:
    """NumPy's numbers and arrays, and any mapping, as a scenario file would have them."""
    if isinstance(value, Mapping):
        return dict(value)
    if not hasattr(value, "tolist"):
        raise InputError(f"a scenario cannot hold a {type(value).__name__}. Give plain values.")
    return value.tolist()
