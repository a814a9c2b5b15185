"""The settings that the training data decides: ν, γ and the scale of the learning rate."""

from collections.abc import Mapping
from typing import Any

import numpy as np

import sim
from components.recognition.task import Task
from components.svm.capacity import DEFAULT_NU, default_nu, largest_nu, round_down
from components.svm.kernels import KernelSettings

_SAMPLE = 200
_LEAST_COMMON_NU = 0.2
"""If a rare class held every pairing to less, the margins of the others would collapse."""


def choose_nu(asked: float | None, task: Task, biased: bool, key: str = "model.nu") -> float:
    """Refuse a ν that the classes cannot carry; lower the default to one that they can."""
    counts = min(task.counts().values(), key=lambda pair: min(pair) / max(sum(pair), 1))
    largest = largest_nu(counts, sum(counts), biased) if all(counts) else 1.0
    if len(task.classes) > 2 and largest < _LEAST_COMMON_NU and (asked or DEFAULT_NU) > largest:
        lowered = f"Pairings too uneven for it use the most they can, down to {largest:.2g}."
        task.notes.append(f"ν is at most {asked or DEFAULT_NU:g}. {lowered}")
        return asked or DEFAULT_NU
    if asked is None:
        if (nu := default_nu(largest)) != DEFAULT_NU:
            task.notes.append(f"ν is {nu:g}: the classes are too uneven for {DEFAULT_NU}.")
        return nu
    if asked > largest + 1e-12:
        raise sim.InputError(
            f"{asked:g} is infeasible. With classes of {counts[0]} and {counts[1]} training rows, "
            f"ν cannot exceed 2·min(m+, m-)/m. Set it to {round_down(largest, 3):g} or less.",
            key,
        )
    return asked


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


def kernel_of(circuit: sim.Circuit, parameters: Mapping[str, Any]) -> KernelSettings:
    """The kernel of the first box that has one, which is what the exact SVM is given."""
    for box in circuit.boxes.values():
        if isinstance(box.settings, KernelSettings):
            parameters = box.settings.parameters()
            break
    return KernelSettings.parse(
        {k: v for k, v in parameters.items() if k in KernelSettings.names()}
    )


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
