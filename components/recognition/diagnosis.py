"""Saying plainly what went wrong in a run, and why."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

import sim
from components.recognition.metrics import Assessment
from components.svm.capacity import largest_nu, round_down
from components.svm.exact import MOST_UNBIASED, Problem, Solution
from components.thalamus.om import OM
from components.thalamus.relay import Relay
from components.thalamus.rhythm import Rhythm

CONVERGED = {True: 0.015, False: 0.03}
"""The objective gap that counts as converged, with and without a bias."""
_THIN, _WIDE = 0.3, 0.7
"""A margin has collapsed when the optimum is under the first share of what chance gives."""


def warnings(
    found: Assessment,
    overall: Mapping[str, Any],
    by_phase: Mapping[str, Mapping[str, Any]],
    phases: Sequence[sim.PhaseOutcome],
) -> list[str]:
    said = []
    if lost := overall["lost_imprints"]:
        count = "An imprint was" if lost == 1 else f"{lost:,} imprints were"
        said.append(f"{count} lost: the order came when the stimulus was not held.")
    for name, metrics in by_phase.items():
        if undecided := metrics.get("undecided"):
            count = "1 stimulus" if undecided == 1 else f"{undecided:,} stimuli"
            cause = "the input was never held, or its evidence never reached HOBS"
            cause = cause if metrics["support_vectors"] else "the memories have no weights"
            said.append(f"In {name}, {count} got no decision: {cause}.")
    if overall["support_vectors"] and any(p.settings.do in ("sleep", "live") for p in phases):
        said += _convergence(found, overall, phases)
    agreement, bursts = overall["agreement"], overall["bursts"]
    if agreement is not None and agreement < 0.95 and bursts and _samples(found, bursts):
        count = "1 burst" if bursts == 1 else f"{bursts:.3g} bursts"
        said.append(
            f"A decision took {count}, and a burst samples only about ten memories, so only "
            f"{agreement:.0%} match the exact SVM. Under [model], more `bursts` and "
            '`order = "tour"` take them all in.'
        )
    return said


def _samples(found: Assessment, bursts: float) -> bool:
    """Whether an oscillating memory shows a decision less than a whole round."""
    for name, box in found.phase.circuit.boxes.items():
        if isinstance(om := box.settings, OM.Settings):
            whole = om.dwell * len(found.states[name]["store"])
            if om.order == "random" or (bursts + 0.5) * om.stint < whole:
                return True
    return False


def _convergence(
    found: Assessment, overall: Mapping[str, Any], phases: Sequence[sim.PhaseOutcome]
) -> list[str]:
    gap, biased = overall["worst_gap"], found.context.biased
    if gap is not None and gap <= CONVERGED[biased] and overall["exact_objective"] > 0:
        return []
    learning = {pairing: r for pairing, r in found.recognisers.items() if r.problem.nu}
    if not biased and any(len(r.alpha) > MOST_UNBIASED for r in learning.values()):
        return [f"Sleep was not judged: the exact solver stops at {MOST_UNBIASED:,} patterns."]
    solutions = [(r.problem, found.judge.solve(r.problem)) for r in learning.values()]
    if not solutions:
        return []
    problem, solution = min(solutions, key=lambda pair: _width(pair[1]))
    steps = min(r.steps for r in learning.values())
    if not steps and any(r.steps for r in learning.values()):
        why = "The night ended before every pairing had had its turn. Sleep longer."
    elif not steps:
        why = "Some memories have not been dreamt of. Sleep longer, and check the training wires."
    elif (overall["miscredited"] or 0) > 0.01:
        why = (
            f"{overall['miscredited']:.0%} of the feedback was credited to the wrong memory. Check "
            "`eligibility` and the delays of the training wires."
        )
    elif _indefinite(problem):
        why = "The kernel is not positive definite on this data, so there is no single optimum."
    elif _width(solution) < _THIN and steps > 10 * len(problem.y):
        why = f"The margin has collapsed: ν = {problem.nu:.3g} is too small for classes that "
        why += f"overlap this much, so sleep converges slowly if at all. {_remedy(found, problem)}"
    elif (overall["dream_departure"] or 0) > 0.2 and steps > 50 * len(problem.y):
        why = "The dreams were not drawn in proportion to α. Check the wires that carry them."
    elif hindrance := next(_hindrances(phases), ""):
        why = f"{hindrance} That may be the cause, or else the night was too short."
    else:
        why = "The night was too short for this many memories. Sleep longer"
        why += ', or set replay = "queued" under [model].' if _is_random(found) else "."
        if _width(solution) < _WIDE:
            why += f" The margin is thin, which slows learning. {_remedy(found, problem)}"
    state = "the exact solver finds no optimum either"
    if gap is not None:
        state = f"the objective is {gap:.1%} above the exact optimum"
        state += " in the worst pairing" if len(learning) > 1 else ""
    return [f"Sleep has not converged: {state}. {why}"]


def _hindrances(phases: Sequence[sim.PhaseOutcome]) -> Iterator[str]:
    """What was unusual about the brain while it slept."""
    for phase in (phase for phase in phases if phase.settings.do in ("sleep", "live")):
        for name, box in phase.circuit.boxes.items():
            if not box.cls.__module__.startswith("components."):
                yield f"{name} is your own box, and the exact SVM knows nothing of it."
            elif isinstance(box.settings, Relay.Settings) and box.settings.time_constant:
                yield f"{name} is slow, and blurs what it passes on."
            elif box.cls is Rhythm and getattr(phase.settings, "stage", "") == "rem":
                yield "REM sleep has few dreams."
        for wire in sorted(phase.circuit.faulty):
            yield f"In {phase.name}, the wire {wire} was silenced or had jitter or loss."


def _width(solution: Solution | None) -> float:
    """The optimum, over the objective of ν·m random patterns with random labels."""
    if solution is None:
        return 0.0
    problem = solution.problem
    gram = _sample_gram(problem)
    variance = gram.diagonal().mean() - gram.mean()
    return float(solution.objective / (problem.nu / problem.m * variance)) if variance > 0 else 0.0


def _remedy(found: Assessment, problem: Problem) -> str:
    """The first larger ν at which the exact SVM on the same patterns has a margin."""
    learning = [each.problem for each in found.recognisers.values() if each.problem.nu]
    bounds = [largest_nu([(p.y > 0).sum(), (p.y < 0).sum()], p.m, p.biased) for p in learning]
    largest = round_down(0.98 * float(min(bounds)))
    for nu in sorted({min(tenths / 10, largest) for tenths in range(1, 10)}):
        if nu > problem.nu + 0.02 and _width(found.judge.solve(replace(problem, nu=nu))) >= _WIDE:
            return f"Try a larger ν, such as nu = {nu:g}."
    if largest > problem.nu + 0.02:
        return f"Try a larger ν, up to nu = {largest:g}, or a larger gamma."
    return "No larger ν is feasible for classes this uneven. Try a larger gamma or another kernel."


def _indefinite(problem: Problem) -> bool:
    if problem.kernel.kernel in ("linear", "rbf"):
        return False
    spectrum = np.linalg.eigvalsh(_sample_gram(problem))
    return bool(spectrum[0] < -1e-2 * spectrum[-1])


def _sample_gram(problem: Problem) -> sim.Floats:
    x = problem.x[:: -(-len(problem.x) // 400)]
    return problem.kernel.gram(x, x)


def _is_random(found: Assessment) -> bool:
    boxes = found.phase.circuit.boxes.values()
    return any(getattr(box.settings, "replay", None) == "random" for box in boxes)
