"""Making a recognition scenario ready to run."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

import sim
from components.queuing.cqm import CQM
from components.recognition import banks, tuning
from components.recognition.cues import write_script
from components.recognition.innate import Given, inherit
from components.recognition.judge import holdings
from components.recognition.memory import Memory
from components.recognition.sources import Sources
from components.recognition.task import Task
from components.svm.kernels import KernelSettings
from components.svm.store import Store
from components.thalamus.cells import Span
from components.thalamus.hobs import BurstingHOBS
from components.thalamus.rm import RM
from components.world.hobs import HOBS
from components.world.sensors import Sensors

MOST_PATTERNS = 100_000


@dataclass(frozen=True)
class Context:
    """What a run is judged with."""

    task: Task
    parameters: Mapping[str, Any]
    biased: bool
    innate: set[tuple[str, int]]
    """Which box holds which pattern before the first phase."""


def build(request: sim.Request, sources: Sources) -> sim.Build:
    task, boxes = sources.task, request.circuit.boxes
    if len(task.train) > MOST_PATTERNS:
        problem = f"it has {len(task.train):,} training rows, and the limit is {MOST_PATTERNS:,}."
        raise sim.InputError(f"{problem} Train on a sample, with data.rows.", "data.train")
    memories = [box for box in boxes.values() if issubclass(box.cls, Memory)]
    if not memories:
        raise sim.InputError("the wiring has no memory. Add a CQM or an OM.", "boxes")
    biased = issubclass(memories[0].cls, CQM)
    parameters = _parameters(request, sources, biased)
    cues = [
        write_script(phase, key, task, sim.stream(request.seed, f"phase.{name}"))
        for name, (key, phase) in request.phases.items()
    ]

    banks.expand(request.wiring, request.circuit, len(task.classes), task.pairings)
    for _, written in request.wiring.nodes(data=True):
        if "gamma" in written:
            written["gamma"] = tuning.choose_gamma(written["gamma"], task.x[task.train])
    circuit = request.resolve(parameters)
    kinds = {name: box.cls for name, box in circuit.boxes.items()}
    scale = tuning.kernel_scale(tuning.kernel_of(circuit, parameters), task.x[task.train], biased)
    given = _given(task, circuit, scale)
    if sources.typed is not None:
        request.sections["memory"].implant(sources.typed, task, parameters["nu"], kinds, given)
    elif sources.parent:
        inherit(sources.parent, task, kinds, given)
    context = Context(task, parameters, biased, holdings(given))
    return sim.Build(cues, context, given, parameters, task.sections, task.files, task.notes)


def _parameters(request: sim.Request, sources: Sources, biased: bool) -> dict[str, Any]:
    """ν and the kernel: as asked, else as the memories came with, else as the data suggests."""
    task, kept = sources.task, ("nu", *KernelSettings.names())
    asked = {key: sources.inherited[key] for key in kept if key in sources.inherited}
    asked |= {key: request.parameters[key] for key in kept if key in request.parameters}
    typed = (
        request.sections["memory"].nu(asked.get("nu"), biased)
        if sources.typed is not None
        else None
    )
    nu = typed or tuning.choose_nu(asked.get("nu"), task, biased)
    gamma = tuning.choose_gamma(asked.get("gamma", "scale"), task.x[task.train])
    return asked | {"nu": nu, "gamma": gamma}


def _given(task: Task, circuit: sim.Circuit, kernel_scale: float) -> Given:
    kinds = {name: box.cls for name, box in circuit.boxes.items()}
    given: Given = {name: {} for name in kinds}
    recognisers = iter(task.pairings)
    known = task.x[np.union1d(task.train, np.flatnonzero([row is None for row in task.rows]))]
    for name, kind in kinds.items():
        if issubclass(kind, Memory):
            if issubclass(kind, CQM):
                classes: tuple[int, ...] = (circuit.boxes[name].settings.holds,)
                pairings = [pairing for pairing in task.pairings if classes[0] in pairing]
            else:
                pairings = [classes := next(recognisers)]
            given[name] = {"classes": classes, "store": Store.empty(pairings)}
            given[name]["kernel_scale"] = kernel_scale
        elif issubclass(kind, Sensors):
            given[name] = {"stimuli": sim.frozen(task.x)}
        elif issubclass(kind, RM):
            given[name] = {"span": Span(known.min(axis=0), known.max(axis=0))}
        elif issubclass(kind, HOBS):
            given[name] = {"labels": sim.frozen(task.class_of), "seen": np.zeros(len(task.x), bool)}
            if issubclass(kind, BurstingHOBS):
                given[name]["in_turn"] = any(issubclass(other, CQM) for other in kinds.values())
    return given
