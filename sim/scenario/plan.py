"""A plan: a scenario with its data loaded and everything checked, ready to be simulated."""

from dataclasses import dataclass, replace
from typing import Any

from sim.engine.box import Director
from sim.engine.circuit import Circuit
from sim.engine.time import LONGEST, format_duration
from sim.errors import InputError, suggest
from sim.scenario.changes import follow, model_changes
from sim.scenario.model import Build, Request
from sim.scenario.phases import OWN_PHASES, Step, unroll
from sim.scenario.reading import ParsedScenario
from sim.trace.policy import Policy
from sim.wiring.graph import Wiring
from sim.wiring.resolve import Resolved, resolve

MOST_CHECKPOINTS = 100_000
RUN_METRICS = ("simulated_seconds", "wall_seconds")


@dataclass(frozen=True)
class Stage:
    """A phase that takes time, with the circuit that is in force during it."""

    name: str
    settings: Any
    cue: Any
    circuit: Circuit

    @property
    def duration(self) -> int:
        """The longest that it can take."""
        director = self.circuit.boxes[self.circuit.directors[0]]
        assert issubclass(director.cls, Director)
        return director.cls.duration(director.settings, self.cue)


@dataclass(frozen=True)
class Plan:
    parsed: ParsedScenario
    build: Build
    wiring: Wiring
    """The wiring after the model has expanded it."""
    resolved: Resolved
    steps: list[tuple[Step, Circuit]]
    """Every phase, with the circuit that it leaves."""
    stages: list[Stage]
    duration: int
    policy: Policy
    notes: list[str]

    @property
    def offsets(self) -> dict[str, dict[str, str]]:
        """The settings that were derived from the wiring: each one's `value` and `rule`."""
        return offsets(self.resolved)

    @property
    def fragile(self) -> set[str]:
        """The wires that a phase changes or silences."""
        first = self.stages[0].circuit.wires
        return {
            name
            for stage in self.stages
            for name, wire in stage.circuit.wires.items()
            if name in stage.circuit.silenced or wire != first[name]
        }


def offsets(resolved: Resolved) -> dict[str, dict[str, str]]:
    boxes = resolved.circuit.boxes
    return {
        f"{box}.{key}": {"value": boxes[box].settings.table()[key], "rule": str(rule)}
        for (box, key), rule in resolved.derived.items()
    }


def prepare(parsed: ParsedScenario) -> Plan:
    """Raise every error that can be found before simulating."""
    with parsed.document.blamed():
        settings, types = parsed.settings, parsed.catalogue.boxes
        unexpanded = parsed.resolved().circuit
        steps = unroll(settings.phase, parsed.model.phases)
        timed = [step for step in steps if step.settings.do not in OWN_PHASES]
        if not timed:
            raise InputError("no phase takes any time. Add one that does.", "phase")
        parsed = _aimed(parsed, timed)
        wiring = Wiring.from_table(parsed.wiring.table())
        request = Request(
            sections=parsed.sections,
            parameters=settings.model,
            changes=dict(model_changes(steps)),
            phases={step.name: (step.key, step.settings) for step in timed},
            wiring=wiring,
            circuit=unexpanded,
            resolve=lambda more: resolve(wiring, types, {**settings.model, **more}).circuit,
            seed=settings.seed,
            folder=lambda key: parsed.document.origin(key).folder,
        )
        build = parsed.model.build(request)
        parameters = settings.model | build.parameters
        resolved = resolve(request.wiring, types, parameters)
        circuits = list(
            follow(steps, request.wiring, resolved.circuit, parameters, parsed.catalogue)
        )
        in_force = {step.name: circuit for step, circuit in circuits}
        stages = [
            Stage(step.name, step.settings, cue, in_force[step.name])
            for step, cue in zip(timed, build.cues, strict=True)
        ]
        duration = sum(stage.duration for stage in stages)
        _check_size(duration, settings.checkpoint)
        policy = Policy(settings.trace, resolved.circuit, duration)
    unused = [
        f'model.{key} has no effect: no box of the wiring "{parsed.wiring.name}" follows it.'
        for key in settings.model
        if key not in resolved.taken
    ]
    notes = [*build.notes, *unused]
    return Plan(parsed, build, request.wiring, resolved, circuits, stages, duration, policy, notes)


def _aimed(parsed: ParsedScenario, timed: list[Step]) -> ParsedScenario:
    """Each expectation with the name of its step: of a phase that comes again, the last."""
    metrics = [*parsed.model.metrics, *RUN_METRICS]
    names = {step.name: step.name for step in timed}
    names |= {step.settings.name: step.name for step in timed if step.settings.name}
    unnamed = {step.settings.do: step.name for step in timed if not step.settings.name}
    names |= {do: name for do, name in unnamed.items() if all(s.settings.name != do for s in timed)}
    aimed = []
    for place, expect in enumerate(parsed.settings.expect, 1):
        for key, word, known in ("metric", expect.metric, metrics), ("phase", expect.phase, names):
            if word is not None and word not in known:
                problem = f'there is no {key} "{word}". {suggest(word, known)}'
                raise InputError(problem, f"expect.{place}.{key}")
        aimed.append(expect.model_copy(update={"phase": names.get(expect.phase or "")}))
    return replace(parsed, settings=parsed.settings.model_copy(update={"expect": aimed}))


def _check_size(duration: int, checkpoint: int) -> None:
    if duration > LONGEST:
        raise InputError("together they last over 100 years, the limit. Shorten them.", "phase")
    if duration // checkpoint > MOST_CHECKPOINTS:
        raise InputError(
            f"one every {format_duration(checkpoint)} for {format_duration(duration)} is over the "
            f"limit of {MOST_CHECKPOINTS:,} checkpoints. Set it longer, or shorten the phases.",
            "checkpoint",
        )
