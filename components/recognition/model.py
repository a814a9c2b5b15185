"""The model family "svm": the scenarios that every support vector wiring can run."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

import sim
from components.recognition.build import build, check
from components.recognition.interventions import INTERVENTIONS
from components.recognition.phases import PHASES
from components.recognition.results.answers import presentations
from components.recognition.results.metrics import METRICS
from components.recognition.sources import SECTIONS, gather

COMPARED = {
    "Results": {
        "accuracy": ".1%",
        "d_prime": ".3g",
        "margin": ".3g",
        "agreement": ".1%",
        "latency": "time",
        "objective_gap": ".2%",
        "support_vectors": ".5g",
    },
    "Why they differ": {
        "exact_accuracy": ".1%",
        "samples": ".4g",
        "undecided": ".5g",
        "miscredited": ".1%",
        "lost_imprints": ".5g",
        "dream_departure": ".1%",
    },
}
TITLES = {
    "d_prime": "d′",
    "agreement": "agreement with exact SVM",
    "exact_accuracy": "accuracy of exact SVM",
    "batch_accuracy": "accuracy of exact SVM on all rows",
    "samples": "samples per decision",
    "bursts": "bursts per decision",
    "miscredited": "miscredited feedback",
}
FORMATS = dict.fromkeys(["batch_accuracy", "day_accuracy", "morning_accuracy", "worst_gap"], ".1%")
LIMITS = dict.fromkeys(["objective_gap", "worst_gap", "bursts", "samples"], (0.0, math.inf))


class Recognition(sim.Model):
    name = "svm"
    sections = SECTIONS
    phases = PHASES
    interventions = INTERVENTIONS
    alternatives = ("for", "cycles"), ("x", "row")
    metrics = METRICS
    titles = TITLES
    compared = COMPARED
    formats = FORMATS
    limits = LIMITS
    psychometric = ("stimuli.*.accuracy", "accuracy")

    def default_phases(self, scenario: Mapping[str, Any]) -> list[dict[str, Any]]:
        if "memory" in scenario:
            return [{"do": "test"}]
        return [{"do": "imprint"}, {"do": "sleep", "tuned": True}, {"do": "test"}]

    def build(self, request: sim.Request) -> sim.Build:
        phases = [phase for _, phase in request.phases.values()]
        tested = any(phase.do == "test" or (phase.do == "live" and phase.quiz) for phase in phases)
        tested |= any(isinstance(s.row, str) for p in phases for s in getattr(p, "stimuli", ()))
        return build(request, gather(request.sections, request.folder, request.seed, tested))

    def check(self, context: Any, circuit: sim.Circuit) -> None:
        check(context, circuit)

    def intervene(
        self, context: Any, action: Any, circuit: sim.Circuit, states: dict[str, Any], now: int
    ) -> sim.Effect:
        return action.effect(context.task, circuit, states, now)  # type: ignore[no-any-return]

    def migrate(self, stored: sim.Stored) -> None:
        from components.recognition.migration import migrate

        migrate(stored)

    def summarise(self, context: Any, phases: Sequence[sim.PhaseOutcome]) -> sim.Summary:
        from components.recognition.results.summary import summarise

        return summarise(context, phases)

    def explain(self, context: Any, question: sim.Question, past: sim.Past) -> sim.Explanation:
        from components.recognition.explain.decision import explain_decision
        from components.recognition.explain.weight import explain_weight

        answer = explain_decision if question.about == "decision" else explain_weight
        return answer(context.task, question, past)

    def presentations(self, context: Any, phase: sim.PhaseOutcome) -> list[sim.Presentation]:
        return presentations(context.task, phase)

    def predict(self, run: sim.Run, source: Any) -> sim.Prediction:
        from components.recognition.predict import decide, new_rows

        notes: list[str] = []
        return sim.Prediction(decide(run, new_rows(run, source, notes)), notes)

    def figures(self, run: sim.Run) -> Mapping[str, Any]:
        from components.recognition.figures import figures

        return figures(run)

    def curves(self, run: sim.Run) -> Mapping[str, sim.Curve]:
        from components.recognition.figures.curves import curves

        return curves(run)

    def trials(self, run: sim.Run) -> Sequence[sim.Trial]:
        from components.recognition.figures.curves import trials

        return trials(run)

    def legend(self, run: sim.Run) -> sim.Legend:
        from components.recognition.figures.legend import Legend

        return Legend(run)
