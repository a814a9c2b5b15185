"""What the estimator warns of. It has no exact SVM to ask, only the data and its own weights."""

from collections.abc import Iterator

from components.estimator.brain import Brain
from components.recognition import judge, machine
from components.svm.capacity import THIN, unequal_spreads

_DROWNED = 0.1
"""A given ν is learnt at the full rate, whose noise drowns a margin of less width."""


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
        thin = each.steps and problem.width(problem.objective(each.alpha)) < THIN
        if thin and problem.nu < problem.nu_floor(_DROWNED):
            yield (
                f"nu = {problem.nu:.3g} is too small for classes that overlap this much: the "
                "margin has collapsed, and the answers may be far off. Leave `nu` out to have it "
                "chosen from the data."
            )
    if kernel.kernel == "linear" and (ratio := unequal_spreads(brain.sample / brain.spread)):
        yield (
            f"One feature spreads {ratio:,.0f} times as far as others do. With a linear kernel, "
            "sleep may then learn little from the small ones. Scale the data."
        )
