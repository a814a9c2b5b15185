"""What the estimator warns of. It has no exact SVM to ask, only the data and its own weights."""

from collections.abc import Iterator

import numpy as np

from components.estimator.brain import Brain
from components.recognition import judge, machine
from components.svm.capacity import nu_floor
from components.svm.exact import THIN

_UNEVEN = 10
"""A feature that spreads this much more than the median one holds the others' learning back."""


def cautions(brain: Brain, tuned: bool) -> Iterator[str]:
    """The data is looked at only if the brain has just been `tuned` to it."""
    said = next(_of_problem(brain), "") if tuned else ""
    if said:
        yield said
    elif not brain.settled:
        yield "The weights had not settled. Scale the data, raise nu, or set `sleep`."


def _of_problem(brain: Brain) -> Iterator[str]:
    kernel = brain.kernel
    if len(brain.sample) > brain.classes and kernel.is_indefinite(brain.sample):
        yield (
            "The kernel is not positive definite on this data, so there is no one optimum and the "
            "answers may be far off. Scale the data, or use another kernel."
        )
    found = judge.recognisers(brain.stores, kernel, machine.is_biased(brain.circuit)).values()
    for each in found if "nu" in brain.asked else ():
        problem = each.problem
        if not each.steps:
            continue
        floor = nu_floor(kernel, problem.x, problem.y) * len(problem.y) / problem.m
        if problem.nu < floor and problem.width(problem.objective(each.alpha)) < THIN:
            yield (
                f"nu = {problem.nu:.3g} is too small for classes that overlap this much: the "
                "margin has collapsed, and the answers may be far off. Leave `nu` out to have it "
                "chosen from the data."
            )
    if kernel.kernel == "linear" and len(brain.sample) > 10:
        spreads = brain.sample.std(axis=0)
        if spreads.any() and (ratio := spreads.max() / np.median(spreads[spreads > 0])) > _UNEVEN:
            yield (
                f"One feature spreads {ratio:.3g} times as far as the median one. With a linear "
                "kernel, sleep then hardly learns from the small ones. Scale the data."
            )
