"""What the timeline and the live page call the things of a support vector machine."""

from collections.abc import Iterator
from typing import Any

import numpy as np

import sim
from components.recognition.explain.decision import explain_decision
from components.recognition.figures import pictures, sleep
from components.recognition.tuning import kernel_of
from components.world import signals
from components.world.memory import Memory
from components.world.summation import SummingUnit

_QUANTITIES: dict[sim.Signal | str, tuple[str, str]] = {
    signals.PATTERN: ("valence", ""),
    signals.PROGRAMME: ("weight α", ""),
    signals.SHEET: ("weight α", ""),
    signals.TERMS: ("kernel value K", ""),
    signals.FEEDBACK: ("kernel value K", ""),
    signals.VALENCE: ("valence", ""),
    signals.SUM: ("sum", "s"),
    signals.NOVELTY: ("", ""),
    "decision": ("score", ""),
    "lock": ("valence", ""),
    "imprinted": ("intensity", ""),
    **dict.fromkeys(["burst", "refractory", "forgotten", "imprint lost", "lost"], ("", "")),
}
"""Of all whose key is a stimulus or a stored pattern."""
_KEYLESS = signals.TICK, signals.MODE, signals.ORDER, signals.SCENE, signals.AROUSAL
_OTHERS: dict[sim.Signal | str, tuple[str, str]] = {
    **dict.fromkeys(_KEYLESS, ("", "")),
    signals.AROUSAL: ("share that flows", ""),
    signals.CENSUS: ("patterns stored", ""),
    signals.VOLTAGES: ("potential", "mV"),
}
_DECISIONS, _MOST_POINTS = 50, 200


class Legend(sim.Legend):
    colours = {  # noqa: RUF012
        "sensed": sim.PALETTE[5],
        "dream": sim.PALETTE[3],
        "burst": sim.PALETTE[4],
        "refractory": sim.PALETTE[2],
    }
    lasting = "burst", "refractory"

    def __init__(self, run: sim.Run) -> None:
        self._run, self._context = run, run.plan().build.context
        self._task = self._context.task

    def lead(self, circuit: sim.Circuit) -> int:
        """A box that notes bursts has settings that say how long they are."""
        return max(
            sum(v for key, v in box.settings if key.endswith(self.lasting) and type(v) is int)
            for box in circuit.boxes.values()
        )

    def name(self, about: sim.Signal | str, key: int) -> str | None:
        task = self._task
        if about == signals.CENSUS and key in range(len(task.classes)):
            return str(task.classes[key])
        if about == signals.VOLTAGES:
            return super().name(sim.SPIKES, key)
        if about in _KEYLESS or (about in _QUANTITIES and key < 0):
            return ""
        if about not in _QUANTITIES or key >= len(task.rows):
            return super().name(about, key)
        if task.rows[key] is None:
            return str(task.labels[key])
        return f"{task.names.get(key, f'row {task.rows[key]}')} ({task.labels[key]})"

    def quantity(self, about: sim.Signal | str) -> tuple[str, str]:
        return _QUANTITIES.get(about) or _OTHERS.get(about) or super().quantity(about)

    def progress(self) -> list[sim.Picture]:
        return [*(list(self._gap()) or self._objective()), *self._accuracy()]

    def pictures(self, box: str, now: int, moments: sim.Moments) -> list[sim.Picture]:
        found: list[sim.Picture] = []
        cls = moments.after(now).circuit.boxes[box].cls
        if issubclass(cls, Memory):
            found += pictures.queue(self._task, self._named, box, now, moments)
            found += pictures.weights(self._task, self._named, box, now, moments)
        elif issubclass(cls, SummingUnit):
            found += pictures.ramp(box, now, moments)
        found += pictures.held(self._task, self._named, box, now, moments)
        found += pictures.voltages(box, now, moments)
        found += self.rasters(box, now, moments)
        return found or super().pictures(box, now, moments)

    def explain(
        self, event: sim.Event, moments: sim.Moments
    ) -> tuple[sim.Explanation, list[sim.Picture]] | None:
        if event.event == "decision" and not event.wire:
            question = sim.Question("decision", 0, moments.history.stop, at=event.time)
            why = explain_decision(self._task, question, self._run.trace.past())
            return pictures.decision(self._task, why)
        return pictures.dream(self._task, self._named, event, moments)

    def _named(self, pattern: int) -> str:
        return self.name(signals.PATTERN, pattern) or ""

    def _gap(self) -> Iterator[sim.Picture]:
        """It is known once the run has been judged."""
        run = self._run
        figure = run.has_results and sleep.convergence(run, sleep.history(run))
        if figure:
            phases, seconds, gaps = (
                np.array(figure.columns[k]) for k in ("phase", "seconds", "gap")
            )
            starts = [run.summary["phases"][name]["start_seconds"] for name in phases]
            times = (seconds + starts) * sim.SECOND
            line = sim.Series("", times[gaps > 0], 100 * gaps[gaps > 0])
            yield sim.Picture("objective above the exact SVM's, in %", "lines", [line])

    def _objective(self) -> Iterator[sim.Picture]:
        """What sleep lowers, from the sampled weights."""
        past, task = self._run.trace.history, self._task
        kernel = kernel_of(past.circuit(), self._context.parameters)
        whole = sleep.history(self._run)
        pairings = {pairing: each.between(0, past.stop) for pairing, each in whole.items()}
        if not pairings:
            return
        times = np.array(sorted(set.intersection(*(set(h.times) for h in pairings.values()))))
        total = sum(
            sleep.objectives(kernel, task.x[each.ids], each.signed(task, pairing, times))
            for pairing, each in pairings.items()
        )
        if len(times) > 1 and np.ptp(total):
            yield sim.Picture("objective α'Qα", "lines", [sim.Series("", times, total)])

    def _accuracy(self) -> Iterator[sim.Picture]:
        past, end = self._run.trace.past(), self._run.trace.history.stop
        lived = [each for each in past.records("trials", 0, end) if each["purpose"] == "live"]
        classes = {each["trial"]: self._task.class_of[each["stimulus"]] for each in lived}
        made = [each for each in past.records("decisions", 0, end) if each["trial"] in classes]
        if len(made) >= 2 * _DECISIONS:
            right: Any = [each["predicted"] == classes[each["trial"]] for each in made]
            share = np.convolve(right, np.ones(_DECISIONS) / _DECISIONS, "valid")
            times = np.array([each["time"] for each in made[_DECISIONS - 1 :]])
            every = slice(None, None, -(-len(share) // _MOST_POINTS))
            line = sim.Series("", times[every], share[every], sim.PALETTE[2])
            yield sim.Picture(f"accuracy of the last {_DECISIONS} decisions", "lines", [line])
