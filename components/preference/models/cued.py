"""The models "cell-assembly" and "synfire": volleys go in, and symbols are read out (section 3)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from pydantic import Field

import sim

from ..boxes.cued import CuedNetwork, IntervalReader
from ..boxes.hobs import Turn
from ..boxes.roles import Examiner, Presenter
from ..networks.volleys import Volley
from .legend import Legend
from .trials import (
    PREDICTIONS,
    Table,
    Trial,
    overview,
    presented,
    share,
    table,
    the_box,
    trials_of,
    unanswered,
)

METRICS = {
    "recall": "The share of the symbols cued that were named at the end of their trial.",
    "precision": "The share of the symbols named that had been cued.",
    "accuracy": "The share of trials in which just the symbols cued were named.",
    "lasted": "The mean time from a trial's start to its last interval with spikes, in seconds.",
}
TITLES = {"lasted": "length of activity"}
COMPARED = {"Results": {"recall": ".1%", "precision": ".1%", "accuracy": ".1%", "lasted": "time"}}


class Cue(sim.Settings):
    """One volley of a `cue` phase."""

    name: str = Field(description="The assembly, chain or pool that it reaches.")
    share: float = Field(1.0, ge=0, le=1, description="The share of the neurons that are cued.")
    spread: sim.Duration = Field(0, description="Standard deviation of their times.")
    at: sim.Duration = Field(0, description="When it starts, from the start of the trial.")


class CuePhase(sim.Phase):
    """Gives volleys to a network at rest, and reads it until the trial ends."""

    stimuli: list[Cue] = Field(min_length=1, max_length=1000, description="The volleys.")
    length: sim.PositiveDuration = Field(
        200 * sim.MS, alias="for", le=60 * sim.SECOND, description="The length of a trial."
    )
    trials: int = Field(1, ge=1, le=10_000, description="How many trials.")


PHASES = {"cue": CuePhase}


@dataclass(frozen=True)
class Named:
    """The symbols that the reader can name, and the groups whose activity it records."""

    symbols: list[str]
    groups: list[str]


class Cued(sim.Model):
    """The two models differ only in their wirings."""

    phases = PHASES
    metrics = METRICS
    titles = TITLES
    compared = COMPARED

    def default_phases(self, scenario: Mapping[str, Any]) -> list[dict[str, Any]]:
        problem = 'nothing is cued. Add a [[phase]] with do = "cue" and stimuli = [{name = "..."}].'
        raise sim.InputError(problem, "phase")

    def build(self, request: sim.Request) -> sim.Build:
        circuit = request.circuit
        the_box(circuit, Examiner)
        network, cued, layout = the_box(circuit, CuedNetwork)
        reader, namer, reading = the_box(circuit, IntervalReader)
        stimulator, presenter, stimulating = the_box(circuit, Presenter)
        members = partial(cued.members, layout)
        for key in set(layout.shared_names()) & set(reading.shared_names()):
            if getattr(layout, key) != getattr(reading, key):
                problem = f"{network} and {reader} differ in it. Set it for both, as model.{key}."
                raise sim.InputError(problem, f"boxes.{network}.{key}")
        stimuli: list[tuple[list[Volley], int]] = []
        scripts = []
        for key, phase in request.phases.values():
            if phase.length < reading.interval:
                least = sim.format_duration(reading.interval)
                raise sim.InputError(f"it is under one interval. Give {least}.", f"{key}.for")
            aims = [_aim(cue, phase, members, f"{key}.stimuli.{cue.name}") for cue in phase.stimuli]
            stimuli.append((aims, phase.length))
            turn = Turn(len(stimuli) - 1, presenter.length(stimulating, stimuli[-1]))
            scripts.append([turn] * phase.trials)
        named = Named(namer.symbols(reading), namer.groups(reading))
        return sim.Build(scripts, named, {stimulator: presenter.initial_state(stimuli)})

    def summarise(self, context: Named, phases: Sequence[sim.PhaseOutcome]) -> sim.Summary:
        by_phase, predictions, lines = {}, [], []
        for phase in phases:
            cues, trials = phase.settings.stimuli, trials_of(phase)
            cued = [name for name in context.symbols if any(cue.name == name for cue in cues)]
            by_phase[phase.name] = found = _metrics(trials, set(cued), phase)
            for row, trial in enumerate(trials):
                timing = trial.score, trial.time, trial.latency
                predictions.append((phase.name, row, _list(cued), _list(trial.matched), *timing))
            outcomes = Counter(_list(trial.matched) or "nothing" for trial in trials).most_common()
            told = ", ".join(f"{names} ({count})" for names, count in outcomes)
            lasted = f"{found['lasted'] * 1000:.0f} ms"
            lines.append((phase.name, _volleys(cues), _list(cued) or "nothing", told, lasted))
        tables = {"predictions": table(PREDICTIONS, predictions), **_recorded(phases)}
        columns = table(("phase", "volleys", "right answer", "named (trials)", "active for"), lines)
        overall = found | {"groups": context.groups}
        overviews = [overview("What each cue led to", columns)]
        return sim.Summary(overall, by_phase, tables, overviews, unanswered(phases))

    def presentations(self, context: Named, phase: sim.PhaseOutcome) -> list[sim.Presentation]:
        cued, trials = _volleys(phase.settings.stimuli), trials_of(phase)
        return [
            replace(each, label=cued, predicted=_list(trials[each.trial].matched))
            for _, each in presented(phase)
        ]

    def legend(self, run: sim.Run) -> sim.Legend:
        return Legend()

    def figures(self, run: sim.Run) -> Mapping[str, Any]:
        from . import cued_figures

        return cued_figures.makers(run)


class CellAssembly(Cued):
    name = "cell-assembly"


class Synfire(Cued):
    name = "synfire"


def _aim(cue: Cue, phase: CuePhase, members: Callable[[str], Any], key: str) -> Volley:
    if cue.at >= phase.length:
        raise sim.InputError("the trial is over by then. Make `for` longer.", f"{key}.at")
    try:
        return Volley(members(cue.name), cue.share, cue.spread, cue.at)
    except sim.InputError as error:
        raise sim.InputError(error.problem, f"{key}.name") from None


def _metrics(trials: list[Trial], cued: set[str], phase: sim.PhaseOutcome) -> dict[str, Any]:
    right = sum(len(cued.intersection(trial.matched)) for trial in trials)
    ends = {row["trial"]: row["end"] for row in phase.records["activity"]}
    return {
        "recall": share(right, len(cued) * len(trials)),
        "precision": share(right, sum(len(trial.matched) for trial in trials)),
        "accuracy": share(sum(set(trial.matched) == cued for trial in trials), len(trials)),
        "lasted": sum(ends.values()) / len(trials) / sim.SECOND,
    }


def _recorded(phases: Sequence[sim.PhaseOutcome]) -> dict[str, Table]:
    """What the reader saw. A `row` counts the trials of its phase, and times are in seconds."""
    activity, volleys = [], []
    for phase in phases:
        first = phase.records["trials"][0]["trial"]
        for seen in phase.records["activity"]:
            place = phase.name, seen["trial"] - first
            activity.append((*place, seen["end"] / sim.SECOND, seen["group"], seen["share"]))
        for seen in phase.records["volleys"]:
            place = phase.name, seen["trial"] - first
            mean, spread = seen["mean"] / sim.SECOND, seen["spread"] / sim.SECOND
            volleys.append((*place, mean, seen["pool"], seen["size"], spread))
    tables = {"activity": table(("phase", "row", "time", "label", "share"), activity)}
    if volleys:
        tables["volleys"] = table(("phase", "row", "time", "label", "size", "spread"), volleys)
    return tables


def _list(symbols: list[str]) -> str:
    return " + ".join(symbols)


def _volleys(cues: list[Cue]) -> str:
    spreads = (f" ± {sim.format_duration(cue.spread)}" if cue.spread else "" for cue in cues)
    return ", ".join(
        f"{cue.share:.0%} of {cue.name}{spread}" for cue, spread in zip(cues, spreads, strict=True)
    )
