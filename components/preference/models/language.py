"""The model "language": a recurrent network learns a regular language, and yields its machine."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import networkx as nx
import numpy as np
from pydantic import Field

import sim

from ..arrays import Ints
from ..boxes.hobs import Turn
from ..boxes.language import ANSWERS
from ..boxes.roles import Acceptor, Examiner, Presenter
from ..boxes.signals import Lesson
from ..framework.machines import distinguish, minimise
from ..networks.language import Language
from .legend import Legend
from .trials import PREDICTIONS, overview, share, table, the_box, trials_of, unanswered

MOST_SYMBOLS = 1_000_000
METRICS = {
    "accuracy": "The share of test strings that the network accepts or rejects rightly.",
    "agreement": "The share of them on which the extracted machine answers as the network did.",
    "equivalent": "1 if the extracted machine is proved equivalent to the automaton, else 0.",
    "corners": "The corners that the network's states reach.",
    "states": "The states of the extracted machine, once minimised.",
}
COMPARED = {"Results": {"accuracy": ".1%", "equivalent": ".3g", "states": ".3g", "corners": ".3g"}}
SECTIONS = {"language": Language}


class TrainPhase(sim.Phase):
    """Spells out random strings, says which prefixes are accepted, and has them learnt afresh."""

    strings: int = Field(400, ge=1, le=20_000, description="How many strings.")
    length: int = Field(12, ge=1, le=100, description="Symbols in each.")


class ExtractPhase(sim.Phase):
    """Has the network explore its corners and state its symbolic machine."""


class TestPhase(sim.Phase):
    """Spells out new strings. As far as the language allows, half of them are accepted."""

    strings: int = Field(100, ge=1, le=20_000, description="How many strings.")
    length: int = Field(50, ge=1, le=10_000, description="The most symbols in each.")


PHASES: dict[str, type[sim.Phase]] = {
    "train": TrainPhase,
    "extract": ExtractPhase,
    "test": TestPhase,
}


@dataclass(frozen=True)
class Strings:
    """The language, and every string of the run as its symbols' places in the alphabet."""

    language: Language
    strings: list[Ints]

    def answer(self, machine: nx.MultiDiGraph, stimulus: int) -> str:
        symbols, state = self.language.symbols, machine.graph["start"]
        for place in self.strings[stimulus]:
            state = next(to for to, keys in machine[state].items() if symbols[place] in keys)
        return ANSWERS[int(machine.nodes[state]["output"])]


class RegularLanguage(sim.Model):
    name = "language"
    rounding = 1e-9
    sections = SECTIONS
    phases = PHASES
    metrics = METRICS
    compared = COMPARED

    def default_phases(self, scenario: Mapping[str, Any]) -> list[dict[str, Any]]:
        return [{"do": "train"}, {"do": "extract"}, {"do": "test"}]

    def build(self, request: sim.Request) -> sim.Build:
        circuit, language = request.circuit, request.sections.get("language", Language())
        the_box(circuit, Examiner)
        speller, presenter, spelling = the_box(circuit, Presenter)
        network, acceptor, _ = the_box(circuit, Acceptor)
        made, scripts, symbols = Strings(language, []), [], 0
        lasts = partial(presenter.length, spelling)
        for name, (key, phase) in request.phases.items():
            if isinstance(phase, ExtractPhase):
                scripts.append([Turn(lesson=Lesson("extract"))])
                continue
            if (symbols := symbols + phase.strings * phase.length) > MOST_SYMBOLS:
                problem = f"the limit is {MOST_SYMBOLS:,} symbols in a run. Ask for fewer strings."
                raise sim.InputError(problem, f"{key}.strings")
            scripts.append(_turns(made, phase, lasts, sim.stream(request.seed, f"phase.{name}")))
        given = {speller: presenter.initial_state(made.strings)}
        given[network] = acceptor.initial_state(language.symbols)
        return sim.Build(scripts, made, given, sections={"language": language.table()})

    def summarise(self, context: Strings, phases: Sequence[sim.PhaseOutcome]) -> sim.Summary:
        automaton, machine = context.language.automaton(), None
        summary = sim.Summary(dict.fromkeys(METRICS), {}, warnings=unanswered(phases))
        predictions, losses = [], []
        for phase in phases:
            found: dict[str, Any] = {}
            losses += [(phase.name, row["update"], row["loss"]) for row in phase.records["losses"]]
            if phase.records["corners"]:
                machine = _extracted(phase)
                found = _compare(machine, automaton)
            elif phase.settings.do == "extract":
                summary.warnings.append(f"In {phase.name} there was no trained network to ask.")
            elif phase.settings.do == "test":
                trials = trials_of(phase)
                labels = [context.answer(automaton, trial.stimulus) for trial in trials]
                predictions += [t.prediction(row, labels[row]) for row, t in enumerate(trials)]
                for key, judge in ("accuracy", automaton), ("agreement", machine):
                    if judge is not None:
                        same = sum(t.best == context.answer(judge, t.stimulus) for t in trials)
                        found[key] = share(same, len(trials))
            summary.phases[phase.name] = found
            summary.metrics |= found
        summary.tables["predictions"] = table(PREDICTIONS, predictions)
        summary.tables["losses"] = table(("phase", "update", "loss"), losses)
        if machine is not None:
            _describe(minimise(machine), summary)
        return summary

    def curves(self, run: sim.Run) -> Mapping[str, sim.Curve]:
        table = run.table("losses").to_pydict()
        last = dict(zip(table["update"], table["loss"], strict=True))
        return {"learning": sim.Curve("loss", "update", [*last], [*last.values()])} if last else {}

    def legend(self, run: sim.Run) -> sim.Legend:
        return Legend()

    def figures(self, run: sim.Run) -> Mapping[str, Any]:
        from . import language_figures

        return language_figures.makers(run)


def _turns(
    made: Strings, phase: Any, lasts: Callable[[Ints], int], random: np.random.Generator
) -> list[Turn]:
    strings, accepted = made.language.examples(phase.strings, phase.length, random)
    turns = []
    for row, (string, flags) in enumerate(zip(strings, accepted, strict=True)):
        lesson = None
        if isinstance(phase, TrainPhase):
            lesson = Lesson("remember", "".join(str(int(flag)) for flag in flags))
        elif len(ends := np.flatnonzero(flags == row % 2)):
            string = string[: ends[-1]]
        turns.append(Turn(len(made.strings), lasts(string), lesson))
        made.strings.append(string)
    return [*turns, Turn(lesson=Lesson("derive"))] if isinstance(phase, TrainPhase) else turns


def _extracted(phase: sim.PhaseOutcome) -> nx.MultiDiGraph:
    corners = phase.records["corners"]
    machine = nx.MultiDiGraph(start=next(row["corner"] for row in corners if row["start"]))
    machine.add_nodes_from((row["corner"], {"output": row["output"]}) for row in corners)
    moves = phase.records["moves"]
    machine.add_edges_from((row["corner"], row["to"], row["symbol"], {}) for row in moves)
    return machine


def _compare(machine: nx.MultiDiGraph, automaton: nx.MultiDiGraph) -> dict[str, Any]:
    telling = distinguish(machine, automaton)
    return {
        "equivalent": int(telling is None),
        "counterexample": None if telling is None else list(telling),
        "corners": len(machine),
        "states": len(minimise(machine)),
    }


def _describe(smallest: nx.MultiDiGraph, summary: sim.Summary) -> None:
    """The machine goes into the summary in the form that `networkx.node_link_graph` reads."""
    summary.metrics["machine"] = nx.node_link_data(smallest)
    moves = [
        (state, ANSWERS[int(smallest.nodes[state]["output"])], symbol, to)
        for state, to, symbol in smallest.edges(keys=True)
    ]
    summary.tables["machine"] = table(("state", "output", "label", "to"), moves)
    telling = summary.metrics["counterexample"]
    verdict = "equivalent to the automaton" if telling is None else "not the automaton"
    title = f"The extracted machine, from q0: {len(smallest)} states, {verdict}"
    title += f" (40 of {len(moves):,} rows; all are in machine.csv)" * (len(moves) > 40)
    summary.overviews.append(overview(title, table(("state", "output", "on", "to"), moves[:40])))
    if telling is not None:
        summary.warnings.append(
            f'The extracted machine and the automaton differ on "{" ".join(telling)}". '
            "Train with more updates, units or strings, or with another seed."
        )
