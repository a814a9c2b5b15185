"""Making a recognition scenario ready to run."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import sim
from components.recognition import machine, tuning
from components.recognition.interventions import Present
from components.recognition.judge import holdings, stores
from components.recognition.sources import Sources
from components.recognition.task import Task
from components.svm.capacity import of_pairing
from components.world.memory import Memory
from components.world.roles import BiasUnit, Part, boxes_of

MOST_PATTERNS = 100_000


@dataclass(frozen=True)
class Context:
    """What a run is judged with."""

    task: Task
    parameters: Mapping[str, Any]
    biased: bool
    initial: set[tuple[str, int]]
    """Which box holds which pattern before the first phase."""


def build(request: sim.Request, sources: Sources) -> sim.Build:
    task = sources.task
    if len(task.train) > MOST_PATTERNS:
        problem = f"it has {len(task.train):,} training rows, and the limit is {MOST_PATTERNS:,}."
        raise sim.InputError(f"{problem} Train on a sample, with data.rows.", "data.train")
    biased = machine.is_biased(request.circuit)
    parameters = _parameters(request, sources, biased)
    scripts = [
        phase.script(key, task, sim.stream(request.seed, f"phase.{name}"))
        for name, (key, phase) in request.phases.items()
    ]
    circuit = machine.grow(request.wiring, request.resolve, parameters, task)
    given = machine.initial_states(task, circuit, parameters)
    if sources.typed is not None:
        nu = of_pairing(parameters["nu"], (0, 1))
        request.sections["memory"].implant(sources.typed, task, nu, circuit, given)
    elif sources.parent:
        given = sources.parent.inherit_states(circuit, parameters, given)
    for key, action in request.interventions:
        if isinstance(action, Present):
            action.showing(key, task)  # For judging. The boxes learn of it when it is shown.
    task.notes += _without_effect(request, circuit)
    context = Context(task, parameters, biased, holdings(stores(given, circuit)))
    return sim.Build(scripts, context, given, parameters, task.sections, task.files, task.notes)


def check(context: Context, circuit: sim.Circuit) -> None:
    """Refuse a ν or a rate, set in the course of a run, that does not suit the classes."""
    memories = [circuit.boxes[name].settings for name in boxes_of(circuit, Memory)]
    for settings in memories:
        tuning.check_length(settings.rate, context.task, "model.rate")
        tuning.check_length(settings.nu, context.task, "model.nu")
    nu = memories[0].nu
    if nu != context.parameters["nu"] and all(settings.nu == nu for settings in memories):
        tuning.check_nu(nu, context.task, context.biased)


def _parameters(request: sim.Request, sources: Sources, biased: bool) -> dict[str, Any]:
    """`[model]`: as asked, else as the memories came with, else as the data suggests."""
    task, asked = sources.task, request.parameters
    inherited = sources.parent.model_for(request.wiring, request.circuit) if sources.parent else {}
    parameters = {**inherited, **asked}
    phases = [phase for _, phase in request.phases.values()]
    if biased and any(phase.do == "sleep" and phase.tuned for phase in phases):
        parameters.setdefault("replay", "queued")
    parameters["gamma"] = tuning.choose_gamma(parameters.get("gamma", "scale"), task.x[task.train])
    if sources.typed is not None and (nu := request.sections["memory"].nu(asked.get("nu"), biased)):
        parameters["nu"] = nu
    elif "nu" in asked:
        tuning.check_nu(asked["nu"], task, biased)
    elif sources.typed is task.train:
        parameters["nu"] = tuning.plain_nu(task, biased)
    kernel = tuning.kernel_of(request.resolve(parameters), parameters)
    living = any(phase.do == "live" for phase in phases)
    return tuning.complete(parameters, task, kernel, biased, living)


def _without_effect(request: sim.Request, circuit: sim.Circuit) -> Iterator[str]:
    memory = request.sections.get("memory")
    if memory and memory.bias and not boxes_of(circuit, BiasUnit):
        yield "memory.bias has no effect: the wiring has no Bias."
    stages = [phase.stage for _, phase in request.phases.values() if phase.do == "sleep"]
    parts = [(part, circuit.boxes[name].settings) for name, part in boxes_of(circuit, Part).items()]
    if "rem" in stages and all(p.caveat(s, "rem") == p.caveat(s, "deep") for p, s in parts):
        yield 'stage = "rem" has no effect: the wiring has no sleep rhythm, and dreams every cycle.'
