"""The figures of a recognition run, by name."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial

import sim
from components.recognition.figures import answers, sleep
from components.recognition.figures.boundary import boundary
from components.recognition.figures.ramp import ramp
from components.recognition.figures.voltages import voltages
from components.world.signals import PATTERN

_SEARCHED = 3600 * sim.SECOND


def figures(run: sim.Run) -> dict[str, Callable[[], sim.Figure | None]]:
    history, task = cache(partial(sleep.history, run)), run.plan().build.context.task
    return {
        "timeline": partial(timeline, run),
        "weights": lambda: sleep.weights(run, history()),
        "convergence": lambda: sleep.convergence(run, history()),
        "days": partial(answers.days, run),
        "memories": partial(answers.memories, run),
        "ramp": partial(ramp, run),
        "confusion": lambda: answers.confusion(run, task.classes, task.class_names),
        "boundary": partial(boundary, run),
        "bursts": partial(answers.bursts, run),
        "voltages": partial(voltages, run),
    }


def timeline(run: sim.Run) -> sim.Figure | None:
    """It opens on a dream, if the run has one."""
    excerpts = sorted(run.excerpts, key=lambda excerpt: not _dreams(excerpt))
    if not run.window and not any(map(_dreams, excerpts)):
        # If the code has changed and the replay differs, what was stored can still be shown.
        with suppress(sim.InputError):
            excerpts = [*_first_dream(run), *excerpts]
    return sim.timeline(run, excerpts)


def _dreams(excerpt: sim.Excerpt) -> bool:
    found = (excerpt.messages(wire) for wire in sim.carrying(excerpt.circuit, PATTERN))
    return any((messages.text == "dream").any() for messages in found)


def _first_dream(run: sim.Run) -> list[sim.Excerpt]:
    """A life begins awake, and a slow clock dreams late, so the dream is found by replay."""
    planned = [each for each in run.plan().phases if each.settings.do in ("sleep", "live")]
    if not planned:
        return []
    phase, wires = planned[0].name, sim.carrying(planned[0].circuit, PATTERN)
    start, stop = run.trace.history.phase(phase)
    for table in run.trace.stream(start, min(stop, start + _SEARCHED), wires=wires):
        if "dream" in (texts := table["text"].to_pylist()):
            since = max(start, table["time"][texts.index("dream")].as_py() - 100 * sim.MS)
            return [run.excerpt(since, min(stop, since + 500 * sim.MS))]
    return []
