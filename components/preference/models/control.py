"""The control of "auditory-svm": what an exact SVM makes of the spiking layer's own input."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

import sim
from components.recognition.build import Context

from ..arrays import Floats

_LINES = {
    "accuracy": ["the spiking layer's windows", "the queuing machine"],
    "exact_accuracy": ["the spiking layer's windows", "exact SVM"],
    "control_accuracy": ["the events, with no spiking layer", "exact SVM"],
}


def control_accuracy(context: Context, events: Floats, phase: sim.PhaseOutcome) -> float | None:
    """An RBF ν-SVM on the events, with γ in the same ratio to their variance as the machine's."""
    from sklearn.svm import NuSVC

    task, parameters = context.task, context.parameters
    shown = [row["stimulus"] for row in phase.records["trials"]]
    classes = task.named_classes(phase.settings.classes, "classes")
    train = task.train[np.isin(task.class_of[task.train], classes)]
    spiking, plain = (x[train].var(axis=0).sum() for x in (task.x, events))
    gamma = parameters["gamma"] * spiking / plain if spiking and plain else "scale"
    nu = float(np.min(parameters["nu"]))  # NuSVC has one for all pairings.
    with suppress(ValueError):  # Words that sound the same leave LIBSVM without a solution.
        svm = NuSVC(nu=nu, gamma=gamma, max_iter=1_000_000)
        svm.fit(events[train], task.class_of[train])
        return float(svm.score(events[shown], task.class_of[shown]))
    return None


def beside_the_control(metrics: Mapping[str, Any], test: str) -> sim.Overview:
    rows = [
        [*line, f"{metrics[key]:.1%}"] for key, line in _LINES.items() if metrics[key] is not None
    ]
    return sim.Overview(f"Beside the control, in {test}", ["input", "classifier", "accuracy"], rows)
