"""What the boxes of a machine are born with: their stimuli, their classes, empty memories."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

import sim
from components.queuing.bias import Bias
from components.queuing.cqm import CQM
from components.recognition import banks, tuning
from components.recognition.task import Task
from components.svm.store import Store
from components.thalamus.cells import Span
from components.thalamus.hobs import BurstingHOBS
from components.thalamus.rm import RM
from components.world.hobs import HOBS
from components.world.memory import Memory
from components.world.sensors import Sensors

States = dict[str, dict[str, Any]]
"""Attributes, by box."""

_LEARNT: dict[type[sim.Box], tuple[str, ...]] = {
    Memory: ("classes", "store", "kernel_scale", "margin"),
    Bias: ("dreams",),
    RM: ("span",),
    HOBS: ("stored", "seen", "lived", "slept"),
}


def boxes_of(circuit: sim.Circuit, kind: type[sim.Box]) -> list[str]:
    return [name for name, box in circuit.boxes.items() if issubclass(box.cls, kind)]


def is_biased(circuit: sim.Circuit) -> bool:
    """Whether the machine has a memory for each valence, rather than one for both."""
    if not boxes_of(circuit, Memory):
        raise sim.InputError("the wiring has no memory. Add a CQM or an OM.", "boxes")
    return bool(boxes_of(circuit, CQM))


def grow(
    wiring: sim.Wiring,
    resolve: Callable[[Mapping[str, Any]], sim.Circuit],
    parameters: Mapping[str, Any],
    task: Task,
) -> sim.Circuit:
    """Fit a wiring to a task, in place, and resolve it."""
    banks.expand(wiring, resolve(parameters), len(task.classes), task.pairings)
    for _, written in wiring.nodes(data=True):
        if "gamma" in written:
            written["gamma"] = tuning.choose_gamma(written["gamma"], task.x[task.train])
    return resolve(parameters)


def initial_states(task: Task, circuit: sim.Circuit, parameters: Mapping[str, Any]) -> States:
    """A machine that has learnt nothing. Its senses and its learning rate suit the task."""
    given = world(task.x, task.class_of, circuit)
    biased, kernel = is_biased(circuit), tuning.kernel_of(circuit, parameters)
    scale = tuning.kernel_scale(kernel, task.x[task.train])
    for place, name in enumerate(boxes_of(circuit, Memory)):
        if biased:
            classes: tuple[int, ...] = (circuit.boxes[name].settings.holds,)
            pairings = [pairing for pairing in task.pairings if classes[0] in pairing]
        else:
            pairings = [classes := task.pairings[place]]
        given[name] |= {"classes": classes, "store": Store.empty(pairings), "kernel_scale": scale}
    for name in boxes_of(circuit, HOBS):
        given[name]["names"] = [str(label) for label in task.classes]
    typed = np.flatnonzero([row is None for row in task.rows])
    known = task.x[np.union1d(task.train, typed)]
    for name in boxes_of(circuit, RM):
        given[name]["span"] = Span(known.min(axis=0), known.max(axis=0))
    return given


def world(x: sim.Floats, labels: sim.Ints, circuit: sim.Circuit) -> States:
    """The stimuli that the Sensors can show, and the class that HOBS is taught for each."""
    given: States = {name: {} for name in circuit.boxes}
    for name in boxes_of(circuit, Sensors):
        given[name]["stimuli"] = sim.frozen(x)
    for name in boxes_of(circuit, HOBS):
        given[name] |= {"labels": sim.frozen(labels), "seen": np.zeros(len(x), bool)}
    for name in boxes_of(circuit, BurstingHOBS):
        given[name]["in_turn"] = is_biased(circuit)
    return given


def learnt(states: Mapping[str, Mapping[str, Any]], circuit: sim.Circuit) -> States:
    """What a machine takes into another life, out of all the attributes of its boxes."""
    kept: States = {name: {} for name in circuit.boxes}
    for kind, keys in _LEARNT.items():
        for name in boxes_of(circuit, kind):
            state = states.get(name, {})
            kept[name] |= {key: state[key] for key in keys if key in state}
    return kept


def inherit_states(given: States, kept: States) -> States:
    """A machine with what another had learnt. The stimuli of both lives share their ids."""
    merged = {name: attributes | kept[name] for name, attributes in given.items()}
    for name, attributes in given.items():
        if "seen" in attributes:
            ids = np.arange(len(attributes["seen"]))
            merged[name]["seen"] = np.isin(ids, np.flatnonzero(merged[name]["seen"]))
    return merged
