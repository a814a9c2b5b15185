"""The account of a recognition run: its metrics, its tables and what it has to warn of."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import sim
from components.recognition.build import Context
from components.recognition.judge import Judge, holdings
from components.recognition.results import diagnosis, overview
from components.recognition.results.answers import forgotten, learning_curve, predictions
from components.recognition.results.metrics import METRICS, OF_DECISIONS, Assessment


def summarise(context: Context, phases: Sequence[sim.PhaseOutcome]) -> sim.Summary:
    task, judge = context.task, Judge()
    by_phase: dict[str, dict[str, Any]] = {}
    tables: dict[str, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    tables["predictions"] = predictions(task, "", [])
    start: dict[str, float] = defaultdict(int)
    before, held, warnings, disagreements = start, context.initial, [], {}
    for phase in phases:
        found, do = Assessment(context, phase, judge), phase.settings.do
        metrics = found.of_memory(judged=do in ("sleep", "live", "test") or phase is phases[-1])
        tallies = found.tallies()
        metrics |= _counted(before, tallies) | {"lost_imprints": _lost(phase)}
        if do in ("test", "present"):
            metrics |= found.of_decisions()
            samples, decisions = tallies["samples"] - before["samples"], metrics["decisions"]
            metrics["samples"] = samples / decisions if decisions else None
            warnings += diagnosis.of_decisions(found, metrics)
            if disagreement := diagnosis.of_agreement(found, metrics):
                disagreements[phase.name] = disagreement
            _extend(tables["predictions"], predictions(task, phase.name, found.answers))
        elif do == "live":
            metrics["days"] = curve = learning_curve(task, phase, found.answers, held)
            _extend(tables["days"], curve)
            _extend(tables["forgotten"], forgotten(task, phase, held))
        by_phase[phase.name], before, held = metrics, tallies, holdings(found.stores)

    decided = [p for do in ("present", "test") for p in phases if p.settings.do == do]
    last_test = by_phase[decided[-1].name] if decided else {}
    overall = {key: (last_test if key in OF_DECISIONS else metrics).get(key) for key in METRICS}
    overall |= _counted(start, tallies) | {"lost_imprints": sum(map(_lost, phases))}
    shown = [own["stimuli"] for own in by_phase.values() if "stimuli" in own]
    overall["stimuli"] = shown[-1] if shown else {}
    overall["nu"] = max(r.problem.nu for r in found.recognisers.values())
    overall["pairings"] = [
        {"classes": [task.classes[label] for label in pairing], "nu": r.problem.nu}
        | {"gap": found.gaps.get(pairing)}
        for pairing, r in found.recognisers.items()
    ]
    overall |= found.kernel.parameters()
    overall |= {"classes": list(task.classes), "features": list(task.features)}
    tables["weights"] = _weights(found)
    return sim.Summary(
        overall,
        by_phase,
        {name: dict(columns) for name, columns in tables.items()},
        overview.overviews(overall, by_phase, tables["predictions"], phases, context.biased),
        [*warnings, *diagnosis.of_run(found, overall, phases, disagreements)],
    )


def _counted(before: dict[str, float], after: dict[str, float]) -> dict[str, Any]:
    during = {key: after[key] - before[key] for key in after}
    share = during["miscredited"] / during["credited"] if during["credited"] else None
    return {"cycles": during["cycles"], "miscredited": share}


def _lost(phase: sim.PhaseOutcome) -> int:
    made = {row["stimulus"] for row in phase.records["imprinted"]}
    return sum(row["stimulus"] not in made for row in phase.records["imprints"])


def _extend(table: dict[str, list[Any]], more: dict[str, list[Any]]) -> None:
    for name, column in more.items():
        table[name] += column


def _weights(found: Assessment) -> dict[str, list[Any]]:
    """With more than two classes a pattern has a weight, and a line, for each of its pairings."""
    task, table = found.context.task, defaultdict[str, list[Any]](list)
    for (positive, negative), recogniser in found.recognisers.items():
        ids = recogniser.patterns.ids.tolist()
        table["row"] += [task.rows[pattern] for pattern in ids]
        table["label"] += [task.labels[pattern] for pattern in ids]
        table["alpha"] += recogniser.alpha.tolist()
        if len(task.classes) > 2:
            table["against"] += [task.classes[positive + negative - task.class_of[i]] for i in ids]
    return table
