"""The settings that the training data decides: ν, γ and the scale of the learning rate."""

from collections.abc import Mapping
from typing import Any

import numpy as np

import sim
from components.recognition.task import Task
from components.svm import capacity
from components.svm.kernels import KernelSettings
from components.world.roles import KernelUnit, boxes_of

_SAMPLE = 200
_ROWS_FOR_FLOORS = 3000
"""Shared among the classes, so that the work does not grow with the pairings."""
_LEAST_COMMON_NU = 0.2
"""If a rare class held every pairing to less, the margins of the others would collapse."""


def choose_nu(task: Task, kernel: KernelSettings, biased: bool) -> float | list[float]:
    """The default ν of each pairing, or one number if they are all the same."""
    x, labels = task.x[task.train], task.class_of[task.train]
    kernel = kernel.model_copy(update={"gamma": choose_gamma(kernel.gamma, x)})
    kernel_scale(kernel, x)  # It refuses values that overflow.
    sample = min(capacity.SAMPLE, max(100, _ROWS_FOR_FLOORS // len(task.classes)))
    each = []
    for pairing in task.pairings:
        members = np.isin(labels, pairing)
        y = np.where(labels[members] == pairing[0], 1.0, -1.0)
        each.append(capacity.default_nu(kernel, x[members], y, biased, sample))
    low, high, usual = min(each), max(each), capacity.USUAL_NU
    reasons = ["overlap too much"] * (high > usual) + ["are too uneven"] * (low < usual)
    if reasons:
        span = f"{low:g}: the" if low == high else f"{low:g} to {high:g}, by pairing: some"
        task.notes.append(f"ν is {span} classes {' or '.join(reasons)} for {usual}.")
    return low if low == high else each


def check_nu(nu: float | list[float], task: Task, biased: bool, key: str = "model.nu") -> None:
    """Refuse a given ν that the classes cannot carry."""
    counts = task.counts()
    if isinstance(nu, list) and len(nu) != len(counts):
        problem = f"it lists {len(nu)} values, and {len(task.classes)} classes need {len(counts)}."
        raise sim.InputError(f"{problem} Give one number, or one for each pairing.", key)
    largest = {
        pairing: capacity.largest_nu(pair, sum(pair), biased) if all(pair) else 1.0
        for pairing, pair in counts.items()
    }
    worst = max(counts, key=lambda pairing: capacity.nu_of(nu, pairing) - largest[pairing])
    asked, bound = capacity.nu_of(nu, worst), largest[worst]
    if asked <= bound + 1e-12:
        return
    if len(task.classes) > 2 and bound < _LEAST_COMMON_NU:
        lowered = f"Pairings too uneven for it use the most they can, down to {bound:.2g}."
        task.notes.append(f"ν is at most {asked:g}. {lowered}")
        return
    raise sim.InputError(
        f"{asked:g} is infeasible. With classes of {counts[worst][0]} and {counts[worst][1]} "
        "training rows, ν cannot exceed 2·min(m+, m-)/m. "
        f"Set it to {capacity.round_down(bound, 3):g} or less.",
        key,
    )


def choose_gamma(asked: object, x: sim.Floats) -> object:
    """The number that "scale" or "auto" stands for."""
    if asked not in ("scale", "auto"):
        return asked
    with np.errstate(over="ignore"):
        variance = float(x.var()) if asked == "scale" else 1.0
    if not variance < 1e290:
        raise sim.InputError(
            'the values are too large to square. Set scale = "standard".', "data.scale"
        )
    return 1 / (x.shape[1] * (variance or 1.0))


def kernels_of(circuit: sim.Circuit) -> dict[str, KernelSettings]:
    units = boxes_of(circuit, KernelUnit).items()
    return {name: unit.kernel(circuit.boxes[name].settings) for name, unit in units}


def kernel_of(circuit: sim.Circuit, parameters: Mapping[str, Any]) -> KernelSettings:
    """The kernel that the exact SVM is given: the units' own or, if they differ, `[model]`'s."""
    usual = KernelSettings.parse(
        {k: v for k, v in parameters.items() if k in KernelSettings.names()}
    )
    kernels = list(kernels_of(circuit).values())
    return usual if usual in kernels or not kernels else kernels[0]


def kernel_scale(kernel: KernelSettings, x: sim.Floats) -> float:
    """The mean of K(x, x) over some training rows."""
    x = x[:: -(-len(x) // _SAMPLE)]
    gram = kernel.gram(x, x)
    if not np.abs(gram).max() < 1e100:
        problem = (
            'its values overflow on this data. Set data.scale = "standard", or a smaller gamma.'
        )
        raise sim.InputError(problem, "model.kernel")
    return float(np.abs(gram.diagonal()).mean()) or 1.0
