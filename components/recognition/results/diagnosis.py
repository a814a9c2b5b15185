"""Saying what went wrong in a run: what was measured, or else that the cause is unknown."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

import sim
from components.recognition import judge
from components.recognition.results.metrics import Assessment
from components.recognition.tuning import kernels_of, least_width
from components.svm import capacity
from components.svm.exact import MOST_UNBIASED, Problem
from components.svm.patterns import Pairing
from components.world.memory import Memory
from components.world.roles import Part, boxes_of
from components.world.signals import Stage

Metrics = Mapping[str, Any]

CONVERGED = {True: 0.015, False: 0.03}
"""The objective gap that counts as converged, with and without a bias."""
AGREED = 0.97
_FALLING = 0.8
"""A gap is falling if it is under this share of what it was a doubling or two of sleep ago."""
_MOST_TESTS = 3


def of_decisions(found: Assessment, metrics: Metrics) -> list[str]:
    """What is amiss with one phase's answers."""
    name, said = found.phase.name, []
    if undecided := metrics["undecided"]:
        count = "1 stimulus" if undecided == 1 else f"{undecided:,} stimuli"
        cause = "the input was never held, or its evidence never reached HOBS"
        cause = _too_brief(found) or cause
        cause = cause if metrics["support_vectors"] else "the memories have no weights"
        cause = "; ".join([cause, *_hindrances([found.phase])[:2]])
        said.append(f"In {name}, {count} got no decision: {cause}.")
    asked, classes = found.hobs["script"].pairings, found.context.task.classes
    silent = [pairing for pairing in asked if not found.recognisers[pairing].alpha.any()]
    if 0 < len(silent) < len(asked):
        example = " against ".join(f'"{classes[label]}"' for label in silent[0])
        said.append(
            f"In {name}, {len(silent)} of {len(asked)} pairings had no weights and did not vote, "
            f"such as {example}. Store both classes and sleep on them, or name fewer `classes`."
        )
    if partial := sum(0 < len(each.scores) < len(asked) - len(silent) for each in found.answers):
        cause = _too_brief(found) or "the other sums never reached HOBS"
        count = "1 decision" if partial == 1 else f"{partial:,} decisions"
        said.append(f"In {name}, only some of the pairings voted in {count}: {cause}.")
    return said


def _too_brief(found: Assessment) -> str:
    """A machine that takes its pairings in turn must see the stimulus in each."""
    phase, turns = found.phase, len(found.hobs["script"].pairings)
    if phase.settings.do != "present" or not found.context.biased or turns < 2:
        return ""
    hobs: Any = phase.circuit.boxes[phase.circuit.directors[0]].settings
    needed = turns * hobs.look
    if all(each.length >= needed for each in phase.settings.stimuli):
        return ""
    lasts = sim.format_duration(needed)
    return f"the {turns} pairings take turns, so a stimulus needs a `for` of {lasts}"


def of_agreement(found: Assessment, metrics: Metrics) -> str:
    """Each decision that departs from the exact SVM's is put down to the first cause that fits."""
    if metrics.get("agreement") is None or metrics["agreement"] >= AGREED:
        return ""
    x, solutions = found.context.task.x[[a.stimulus for a in found.answers]], found.asked
    made = np.array([answer.predicted for answer in found.answers])
    own = found.machine(list(solutions))
    mended = {pairing: replace(own[pairing], bias=each.bias) for pairing, each in solutions.items()}
    exact, implied, unbiased = (judge.classify(each, x) for each in (solutions, own, mended))
    left, causes = made != exact, []
    for explained, cause in (
        (made < 0, "got no decision"),
        (made != implied, f"came from the sum, not the weights: {_of_sums(found, metrics)}"),
        (unbiased == exact, f"came from the bias{_of_bias(found, metrics)}"),
        (left, f"came from the weights, {_of_weights(found)}"),
    ):
        if count := int((left & explained).sum()):
            causes.append(f"{count:,} {cause}.")
        left = left & ~explained
    differ = int((made != exact).sum())
    lead = f"In {found.phase.name}, agreement with the exact SVM is only {metrics['agreement']:.1%}"
    return f"{lead}: {differ:,} of {len(made):,} decisions differ. Of those, {' '.join(causes)}"


def of_run(
    found: Assessment,
    overall: Metrics,
    phases: Sequence[sim.PhaseOutcome],
    disagreements: Mapping[str, str],
) -> list[str]:
    """`found` is the machine at the end, and `disagreements` what `of_agreement` said, by phase."""
    said = []
    if lost := overall["lost_imprints"]:
        count = "An imprint was" if lost == 1 else f"{lost:,} imprints were"
        said.append(f"{count} lost: the order came when the stimulus was not held.")
    nights = [phase for phase in phases if phase.settings.do in ("sleep", "live")]
    faults = list(_faults_of_problem(found, phases, bool(nights)))
    said += faults
    if overall["support_vectors"] and nights:
        said += _convergence(found, overall, nights, bool(faults))
    names = list(disagreements)
    said += [disagreements[name] for name in names[-_MOST_TESTS:]]
    if earlier := names[:-_MOST_TESTS]:
        listed = ", ".join(earlier[:8]) + (f" and {len(earlier) - 8} more" if earlier[8:] else "")
        said.append(f"Agreement with the exact SVM is under {AGREED:.0%} in {listed}.")
    return said


def _of_sums(found: Assessment, metrics: Metrics) -> str:
    circuit, samples = found.phase.circuit, metrics["samples"] or 0
    support = round(np.mean([np.count_nonzero(found.recognisers[p].alpha) for p in found.asked]))
    for name, memory in boxes_of(circuit, Memory).items():
        if not memory.is_exact(circuit.boxes[name].settings, samples, support):
            drawn = f"each was a sample of {samples:,.0f} showings from {support:,} support vectors"
            return drawn + _advice(circuit, "awake", ". Under [model], try ")
    causes = [*_unequal_kernels(found, circuit), *_hindrances([found.phase])]
    return "; ".join(causes[:3]) or "the cause is unknown"


def _of_bias(found: Assessment, metrics: Metrics) -> str:
    if not found.biases:
        return ", which the machine does not add"
    if metrics["bias"] is None:
        return ""
    return f", which is {metrics['bias']:.3g} where the exact one is {metrics['exact_bias']:.3g}"


def _of_weights(found: Assessment) -> str:
    if not any(each.steps for each in found.recognisers.values()):
        return "which no sleep has tuned to these memories"
    if not found.gaps:
        return "whose optimum has no margin"
    return f"whose objective is up to {max(found.gaps.values()):.1%} above the optimum"


def _faults_of_problem(
    found: Assessment, phases: Sequence[sim.PhaseOutcome], slept: bool
) -> Iterator[str]:
    """What no night can mend."""
    circuits = {id(phase.circuit): phase.circuit for phase in phases}.values()
    unequal = (each for circuit in circuits for each in _unequal_kernels(found, circuit))
    if first := next(unequal, ""):
        yield f"{first[0].upper()}{first[1:]}, so the machine is not one SVM."
    problems = {pairing: each.problem for pairing, each in found.learning.items()}
    if any(problem.kernel.is_indefinite(problem.x) for problem in problems.values()):
        yield (
            "The kernel is not positive definite on this data, so there is no one optimum and the "
            "answers may be far off. Scale the data, or use another kernel."
        )
        return
    task, linear = found.context.task, any(p.kernel.kernel == "linear" for p in problems.values())
    if slept and linear and (ratio := capacity.unequal_spreads(task.x[task.train])):
        yield (
            f"One feature spreads {ratio:,.0f} times as far as others do. With a linear kernel, "
            'sleep may then learn little from the small ones. Under [data], set scale = "standard".'
        )
        return
    limit = CONVERGED[found.context.biased]
    unsettled = (p for p in problems if slept and found.gaps.get(p, np.inf) > limit)
    if thin := [pairing for pairing in unsettled if _collapsed(found, problems[pairing])]:
        which = f" in {len(thin)} of {len(problems)} pairings" if len(problems) > 1 else ""
        yield (
            f"The margin has collapsed{which}: ν = {problems[thin[0]].nu:.3g} is too small for "
            f"classes that overlap this much{_between(found, thin[0])}, so sleep converges slowly "
            f"if at all. {_larger_nu(found, problems[thin[0]])}"
        )


def _unequal_kernels(found: Assessment, circuit: sim.Circuit) -> Iterator[str]:
    """They are compared by their values on some stimuli."""
    x, kernels = capacity.spaced(found.context.task.x, 20), kernels_of(circuit)
    grams = {name: kernel.gram(x, x) for name, kernel in kernels.items()}
    for first, name in pairwise(kernels):
        if not np.allclose(grams[name], grams[first], rtol=1e-9, atol=0, equal_nan=True):
            one, two = kernels[first].parameters(), kernels[name].parameters()
            keys = [f"{k} {_brief(one[k])} and {_brief(two[k])}" for k in one if one[k] != two[k]]
            how = f" ({', '.join(keys)})" if keys else ""
            yield f"the kernels of {first} and {name} are unequal{how}"
            return


def _brief(value: object) -> str:
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def _collapsed(found: Assessment, problem: Problem) -> bool:
    """Whether the optimum is far under the objective of ν·m random patterns with random labels."""
    if len(problem.y) > MOST_UNBIASED and not problem.biased:
        return False
    if problem.nu >= problem.nu_floor(least_width(found.context.parameters, problem.biased)):
        return False
    solution = found.judge.solve(problem)
    return solution is None or problem.width(solution.objective) < capacity.THIN


def _larger_nu(found: Assessment, problem: Problem) -> str:
    counts = [int((problem.y > 0).sum()), int((problem.y < 0).sum())]
    largest = capacity.largest_nu(counts, problem.m, problem.biased)
    usual = capacity.USUAL_NU * (largest > capacity.USUAL_NU)
    safe = capacity.default_nu(problem.nu_floor(capacity.THIN), largest, usual)
    if safe <= problem.nu + 0.02:
        return "Little more ν is feasible for these classes. Try a larger gamma or another kernel."
    own = not found.context.initial and not isinstance(found.context.parameters["nu"], list)
    if len(found.learning) > 1 and own:
        return "Leave `nu` out, to have it chosen for each pairing."
    return f"Try a larger ν, such as nu = {safe:g}."


def _convergence(
    found: Assessment, overall: Metrics, nights: Sequence[sim.PhaseOutcome], faulty: bool
) -> list[str]:
    biased, learning, gaps = found.context.biased, found.learning, found.gaps
    if not biased and any(len(each.alpha) > MOST_UNBIASED for each in learning.values()):
        return [f"Sleep was not judged: the exact solver stops at {MOST_UNBIASED:,} patterns."]
    worst = max(gaps, key=lambda pairing: gaps[pairing], default=None)
    if not learning or (worst and len(gaps) == len(learning) and gaps[worst] <= CONVERGED[biased]):
        return []
    if worst is None or gaps[worst] <= CONVERGED[biased]:
        return ["Sleep was not judged: the exact solver finds no optimum with a margin."]
    state = f"the objective is {gaps[worst]:.1%} above the exact optimum{_between(found, worst)}."
    causes = [f"{each[0].upper()}{each[1:]}." for each in _faults_of_sleep(found, overall, nights)]
    if not faulty and not causes:
        causes.append(_progress(found, worst, nights[-1].circuit))
    return [" ".join([f"Sleep has not converged: {state}", *causes[:4]])]


def _faults_of_sleep(
    found: Assessment, overall: Metrics, nights: Sequence[sim.PhaseOutcome]
) -> Iterator[str]:
    if (overall["miscredited"] or 0) > 0.01:
        yield f"{overall['miscredited']:.0%} of the feedback was credited to the wrong memory"
    tallies = found.tallies()
    chance = tallies["credited"] / max(len(each.alpha) for each in found.learning.values())
    if chance > 200 and (ratio := tallies["met_own_dream"] / tallies["credited"]) > 1.4:
        yield (
            f"memories met their own dreams {ratio:.2g} times as often as by chance, as when they "
            "reach the kernel later than their dreams do"
        )
    taught = min(each.steps / len(each.alpha) for each in found.learning.values())
    if (departure := overall["dream_departure"] or 0) > 0.2 and taught > 50:
        yield f"{departure:.0%} of the dreams were out of proportion to α"
    yield from _hindrances(nights)


def _hindrances(phases: Sequence[sim.PhaseOutcome]) -> list[str]:
    """How the brain departed from its design in these phases."""
    found = []
    for phase in phases:
        circuit, asleep = phase.circuit, phase.settings.do in ("sleep", "live")
        stage: Stage = phase.settings.stage if phase.settings.do == "sleep" else "deep"
        found += [f'the timing check "{name}" fails' for name in phase.failed_checks]
        for wire in sorted(circuit.faulty):
            fault = "is silenced" if wire in circuit.silenced else "has jitter or loss"
            found.append(f"the wire {wire} {fault}")
        for name, part in boxes_of(circuit, Part).items():
            if caveat := part.caveat(circuit.boxes[name].settings, stage if asleep else "awake"):
                found.append(f"{name.partition('[')[0]} {caveat}")
        found += _interventions(phase)
    return list(dict.fromkeys(found))


def _interventions(phase: sim.PhaseOutcome) -> Iterator[str]:
    """What was otherwise for a part of the phase than at its end."""
    last = phase.circuit
    for circuit in phase.earlier:
        for wire in sorted(circuit.silenced - last.silenced):
            yield f"the wire {wire} was silenced for part of {phase.name}"
        changed = [n for n, box in circuit.boxes.items() if box.settings != last.boxes[n].settings]
        changed += [n for n, w in circuit.wires.items() if w.settings != last.wires[n].settings]
        if changed:
            named = ", ".join(changed[:3]) + (" and others" if changed[3:] else "")
            yield f"the settings of {named} changed during {phase.name}"


def _progress(found: Assessment, pairing: Pairing, circuit: sim.Circuit) -> str:
    """Nothing else is amiss, so it is a matter of whether the gap is still falling."""
    recogniser, gap = found.recognisers[pairing], found.gaps[pairing]
    longer = "Sleep longer" + _advice(circuit, "deep", ", or under [model] set ") + "."
    too_few = "There were too few dreams to tell whether the gap is falling."
    if recogniser.earlier is None:
        if not found.tallies()["credited"]:
            return "No feedback reached the memories. Check the training wires."
        if not recogniser.steps and any(each.steps for each in found.learning.values()):
            return "That pairing has had no turn in sleep since its memories last changed."
        if not recogniser.steps:
            return "There has been no sleep on these memories since they last changed."
        return too_few
    before = recogniser.problem.objective(recogniser.earlier) / found.solutions[pairing].objective
    brief = recogniser.steps < 5 * len(recogniser.alpha)
    if gap < (1 if brief else _FALLING) * (before - 1):
        return f"It is still falling, from {before - 1:.1%} earlier in the night. {longer}"
    if brief:
        return too_few
    return (
        f"It was {before - 1:.1%} earlier in the night, so it is not clearly falling. "
        "The cause is unknown."
    )


def _advice(circuit: sim.Circuit, stage: Stage, lead: str) -> str:
    parts = boxes_of(circuit, Part).items()
    given = dict.fromkeys(part.advice(circuit.boxes[name].settings, stage) for name, part in parts)
    return lead + " and ".join(filter(None, given)) if any(given) else ""


def _between(found: Assessment, pairing: Pairing) -> str:
    classes = found.context.task.classes
    return f' ("{classes[pairing[0]]}" against "{classes[pairing[1]]}")' if classes[2:] else ""
