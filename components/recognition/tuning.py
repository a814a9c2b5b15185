"""The settings that the training data decides: ν, γ, the learning rate and the night."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

import sim
from components.recognition.task import Task
from components.svm import capacity
from components.svm.kernels import KernelSettings
from components.svm.patterns import Pairing
from components.world.roles import KernelUnit, boxes_of

_SAMPLE = 200
_ROWS_FOR_WIDTHS = 3000
"""Shared among the classes, so that the work does not grow with the pairings."""
_LEAST_COMMON_NU = 0.2
"""If a rare class held every pairing to less, the margins of the others would collapse."""
_RATES = {"random": 0.08, "queued": 0.2}
"""With a bias, by replay. Random dreams leave noise in the weights that grows with the rate."""
_SLOWEST = 0.03
"""A margin under a width of 1 bears less noise and gets that share of the rate, down to this."""
_PAIRINGS_A_NIGHT = 72
"""8 h gives each 4,000 dreams."""


def complete(
    parameters: Mapping[str, Any],
    task: Task,
    kernel: KernelSettings,
    biased: bool,
    living: bool,
    usual: float = capacity.USUAL_NU,
    fastest: float = 1.0,
) -> dict[str, Any]:
    """`[model]` with a ν and a rate. Each is one number, or a list if the pairings differ.

    A machine that is `living` sleeps on only some of the rows, so it needs a wider margin.
    A wide margin bears more noise, and gets up to `fastest` times the usual rate.
    """
    check_length(parameters.get("rate"), task, "model.rate")
    replay, chosen, widths = parameters.get("replay", "random"), {}, [1.0]
    if "nu" not in parameters:
        least = 1.0 if living else least_width(parameters, biased)
        with threadpool_limits(1, "blas"):
            chosen["nu"], widths = _choose_nu(task, kernel, biased, least, usual)
    if biased:
        shares = np.clip(widths, _SLOWEST, fastest).tolist()
        chosen["rate"] = [capacity.round_down(_RATES[replay] * share) for share in shares]
    plain = {key: each if len(set(each)) > 1 else each[0] for key, each in chosen.items()}
    return plain | dict(parameters)


def plain_nu(task: Task, biased: bool) -> float:
    """For typed patterns, whose sums are meant to be checked by hand."""
    largest = min(_ceilings(task, biased).values())
    return capacity.USUAL_NU if largest > capacity.USUAL_NU else capacity.round_down(0.9 * largest)


def least_width(parameters: Mapping[str, Any], biased: bool) -> float:
    """The thinnest margin that its dreams can resolve."""
    return capacity.THINNEST if biased and parameters.get("replay") == "queued" else capacity.THIN


def _ceilings(task: Task, biased: bool) -> dict[Pairing, float]:
    return {
        pairing: capacity.largest_nu(counts, sum(counts), biased) if all(counts) else 1.0
        for pairing, counts in task.counts().items()
    }


def _choose_nu(
    task: Task, kernel: KernelSettings, biased: bool, least: float, usual: float
) -> tuple[list[float], list[float]]:
    """For each pairing, a ν whose margin has the `least` width if any has, and its width."""
    x, labels = task.x[task.train], task.class_of[task.train]
    kernel = kernel.model_copy(update={"gamma": choose_gamma(kernel.gamma, x)})
    kernel_scale(kernel, x)  # It refuses values that overflow.
    sample = min(capacity.SAMPLE, max(100, _ROWS_FOR_WIDTHS // len(task.classes)))
    largest = _ceilings(task, biased)
    even, nus, widths = min(largest.values()) > capacity.USUAL_NU, [], []
    for pairing, counts in task.counts().items():
        floor, found, m = 0.0, np.ones(1), sum(counts)
        if all(counts):
            members = np.isin(labels, pairing)
            y = np.where(labels[members] == pairing[0], 1.0, -1.0)
            found = capacity.widths(kernel, x[members], y, sample)
            floor = capacity.nu_floor(found, m, least)
        nus.append(capacity.default_nu(floor, largest[pairing], usual * even))
        widths.append(float(found[: max(1, round(nus[-1] * m / 2))][-1]))
    low, high = min(nus), max(nus)
    if {low, high} != {usual}:
        span = f"{low:g}: the" if low == high else f"{low:g} to {high:g}, by pairing: some"
        reason = "overlap too much" if even else "are too uneven"
        task.notes.append(f"ν is {span} classes {reason} for {usual}.")
    return nus, widths


def nights(task: Task) -> int:
    """How many nights' sleep its pairings need, up to three."""
    return min(3, -(-len(task.pairings) // _PAIRINGS_A_NIGHT))


def check_length(setting: object, task: Task, key: str) -> None:
    if isinstance(setting, list) and len(setting) != (needed := len(task.pairings)):
        problem = f"it lists {len(setting)} values, and {len(task.classes)} classes need {needed}."
        raise sim.InputError(f"{problem} Give one number, or one for each pairing.", key)


def check_nu(nu: float | list[float], task: Task, biased: bool, key: str = "model.nu") -> None:
    """Refuse a given ν that the classes cannot carry."""
    check_length(nu, task, key)
    counts, largest = task.counts(), _ceilings(task, biased)
    worst = max(counts, key=lambda pairing: capacity.of_pairing(nu, pairing) - largest[pairing])
    asked, bound = capacity.of_pairing(nu, worst), largest[worst]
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
