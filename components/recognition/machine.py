"""Fitting a wiring to a task: its bank, its boxes' first states, and what they carry onward."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

import sim
from components.recognition import banks, tuning
from components.recognition.task import Task
from components.world.memory import Memory
from components.world.roles import Part, World, boxes_of

States = dict[str, dict[str, Any]]
"""Attributes, by box."""


def is_biased(circuit: sim.Circuit) -> bool:
    """Whether the machine has a memory for each valence, rather than one for both."""
    kinds = {memory.biased: name for name, memory in boxes_of(circuit, Memory).items()}
    if not kinds:
        problem = "no box of the wiring has the role of a memory. Add a CQM or an OM."
        raise sim.InputError(problem, "boxes")
    if len(kinds) > 1:
        problem = f"{kinds[True]} keeps one valence and {kinds[False]} both. Use one kind."
        raise sim.InputError(problem, "boxes")
    return True in kinds


def grow(
    wiring: sim.Wiring,
    resolve: Callable[[Mapping[str, Any]], sim.Circuit],
    parameters: Mapping[str, Any],
    task: Task,
) -> sim.Circuit:
    """Fit a wiring to a task, in place, and resolve it."""
    banks.expand(wiring, resolve(parameters), len(task.classes))
    for name, written in wiring.nodes(data=True):
        for key in "nu", "rate":
            tuning.check_length(written.get(key), task, f"boxes.{name}.{key}")
        if "gamma" in written:
            written["gamma"] = tuning.choose_gamma(written["gamma"], task.x[task.train])
    circuit = resolve(parameters)
    banks.check_channels(circuit, len(task.classes))
    return circuit


def initial_states(task: Task, circuit: sim.Circuit, parameters: Mapping[str, Any]) -> States:
    """A machine that has learnt nothing. Its senses and its learning rate suit the task."""
    scale = tuning.kernel_scale(tuning.kernel_of(circuit, parameters), task.x[task.train])
    typed = np.flatnonzero([row is None for row in task.rows])
    familiar = task.x[np.union1d(task.train, typed)]
    stimuli, labels = sim.frozen(task.x), sim.frozen(task.class_of)
    classes = tuple(map(str, task.classes))
    return _in(World(stimuli, labels, classes, familiar, scale, is_biased(circuit)), circuit)


def resumed_states(
    x: sim.Floats, labels: sim.Ints, classes: int, circuit: sim.Circuit, kept: States
) -> States:
    """A machine with what it has learnt, among other stimuli."""
    names = tuple(map(str, range(classes)))
    world = World(sim.frozen(x), sim.frozen(labels), names, x[:0], 1.0, is_biased(circuit))
    return inherit_states(_in(world, circuit), kept, circuit)


def learnt(states: Mapping[str, Mapping[str, Any]], circuit: sim.Circuit) -> States:
    """What a machine takes into another run, out of all the attributes of its boxes."""
    return {
        name: {key: states[name][key] for key in part.learnt if key in states.get(name, ())}
        for name, part in boxes_of(circuit, Part).items()
    }


def inherit_states(initial: States, kept: States, circuit: sim.Circuit) -> States:
    parts = boxes_of(circuit, Part).items()
    return {name: part.inherit_state(initial[name], kept[name]) for name, part in parts}


def _in(world: World, circuit: sim.Circuit) -> States:
    parts = boxes_of(circuit, Part).items()
    return {name: part.initial_state(circuit.boxes[name].settings, world) for name, part in parts}
