"""The model "auditory": spoken words, matched against partial references (section 4)."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from pydantic import Field

import sim

from ..boxes.hobs import Turn
from ..boxes.roles import Classifier, ClusteredLayer, Examiner, Presenter
from ..boxes.signals import Lesson
from ..speech.scores import reference_table, score, score_table
from .corpus import SECTIONS, Corpus, load_corpus, new_recordings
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

_FRINGE = 40 * sim.MS
"""A word's frames can reach this far beyond its sound."""
METRICS = {
    "recall": "The share of utterances that match their own word's reference.",
    "precision": "The share of all matches that are right, pooled over the words.",
    "accuracy": "The share of utterances whose rates are closest to their own word's mean.",
    "unmatched": "The share of utterances that match no reference.",
    "ambiguous": "The share of utterances that match several.",
}
COMPARED = {
    "Results": dict.fromkeys(["recall", "precision", "accuracy"], ".1%"),
    "Why they differ": dict.fromkeys(["unmatched", "ambiguous"], ".1%"),
}


class TrainPhase(sim.Phase):
    """Plays the training words in random order. The links adapt to each by spike timing."""

    passes: int = Field(1, ge=1, le=100, description="How often each is played.")


class TeachPhase(sim.Phase):
    """Plays the training words once to the Tutor, and then again while it corrects the links."""

    passes: int = Field(4, ge=1, le=100, description="How often each is corrected.")


class DerivePhase(sim.Phase):
    """Plays the training words with the links fixed, and derives the references (Table 1)."""


class TestPhase(sim.Phase):
    """Plays words, and records the references that each matches."""

    on: Literal["test", "train"] = Field("test", description="Which recordings are played.")


PHASES: dict[str, type[sim.Phase]] = {
    "train": TrainPhase,
    "teach": TeachPhase,
    "derive": DerivePhase,
    "test": TestPhase,
}


class Auditory(sim.Model):
    name = "auditory"
    rounding = 1e-9
    sections = SECTIONS
    phases = PHASES
    metrics = METRICS
    compared = COMPARED

    def default_phases(self, scenario: Mapping[str, Any]) -> list[dict[str, Any]]:
        again = {"do": "test", "name": "training", "on": "train"}
        return [{"do": "train"}, {"do": "teach"}, {"do": "derive"}, again, {"do": "test"}]

    def build(self, request: sim.Request) -> sim.Build:
        for role in Examiner, Classifier:
            the_box(request.circuit, role)
        speaker, presenter, _ = the_box(request.circuit, Presenter)
        corpus = load_corpus(request)
        scripts = [_turns(corpus, name, request) for name in request.phases]
        given = {speaker: presenter.initial_state([each.sound for each in corpus.recordings])}
        sections = {"data": corpus.stored}
        return sim.Build(scripts, corpus, given, {}, sections, corpus.files, corpus.notes)

    def summarise(self, context: Corpus, phases: Sequence[sim.PhaseOutcome]) -> sim.Summary:
        words, rows = context.words, context.rows
        tests = {phase.name: trials_of(phase) for phase in phases if phase.settings.do == "test"}
        by_phase = {name: _metrics(trials, words) for name, trials in tests.items()}
        held_out = [p.name for p in phases if p.name in tests and p.settings.on == "test"]
        overall = by_phase[(held_out or list(tests))[-1]] if tests else dict.fromkeys(METRICS)
        matcher, classifier, _ = the_box(phases[-1].circuit, Classifier)
        references = classifier.references_in(phases[-1].states()[matcher])
        sets = {name: _spoken_and_matched(trials, words) for name, trials in tests.items()}
        tested = [(t, rows[t.stimulus], words[t.stimulus]) for ts in tests.values() for t in ts]
        matches = ((t.phase, row, word, match) for t, row, word in tested for match in t.matched)
        tables = {
            "predictions": table(PREDICTIONS, (t.prediction(row, word) for t, row, word in tested)),
            "matches": table(("phase", "row", "label", "predicted"), matches),
            "recordings": context.table(),
        }
        overviews, warnings = [], unanswered(phases)
        if references:
            tables["table1"] = _columns(reference_table(references))
            overviews.append(_references(tables["table1"]))
        elif tests:
            warnings.append("No word can match: there are no references. Add a `derive` phase.")
        if tests:
            tables["table2"] = _columns(score_table(sets))
            overviews.append(overview("Table 2: recall and precision", tables["table2"]))
        overall = overall | {"classes": context.vocabulary}
        return sim.Summary(overall, by_phase, tables, overviews, warnings)

    def presentations(self, context: Corpus, phase: sim.PhaseOutcome) -> list[sim.Presentation]:
        rows, words = context.rows, context.words
        return [replace(each, row=rows[take], label=words[take]) for take, each in presented(phase)]

    def predict(self, run: sim.Run, source: Any) -> sim.Prediction:
        recordings, circuit = new_recordings(source), run.circuit
        sounds, states = [each.sound for each in recordings], run.states()
        speaker, presenter, settings = the_box(circuit, Presenter)
        given = {speaker: presenter.initial_state(sounds)}
        for name, box in circuit.boxes.items():
            if issubclass(box.cls, Classifier | ClusteredLayer):
                given[name] = {key: states[name][key] for key in box.cls.learnt}
        turns = [Turn(n, _lasts(presenter, settings, sound)) for n, sound in enumerate(sounds)]
        records = sim.simulate(circuit, given, [turns], run.summary["seed"]).records
        made = {row["trial"]: (row["best"], row["score"]) for row in records["decisions"]}
        rows = ((n, *made.get(n, (None, None)), each.name) for n, each in enumerate(recordings))
        return sim.Prediction(table(("row", "predicted", "score", "file"), rows))

    def legend(self, run: sim.Run) -> sim.Legend:
        return Legend(run.plan().build.context)

    def figures(self, run: sim.Run) -> Mapping[str, Any]:
        from components.recognition.figures.answers import confusion

        from . import speech_figures

        corpus = run.plan().build.context
        words = sorted(set(corpus.words))
        return {
            **speech_figures.makers(run, corpus),
            "references": lambda: speech_figures.references(run),
            "confusion": lambda: confusion(run, words, {word: word for word in words}),
        }


def _lasts(presenter: type[Presenter], settings: Any, sound: Any) -> int:
    """A word is heard to its end, and then its events are played."""
    return 2 * presenter.length(settings, sound) + _FRINGE


def _turns(corpus: Corpus, name: str, request: sim.Request) -> list[Turn]:
    _, presenter, settings = the_box(request.circuit, Presenter)

    def play(take: int, kind: Any = None) -> Turn:
        recording = corpus.recordings[take]
        lesson = Lesson(kind, "" if kind == "adapt" else recording.word) if kind else None
        return Turn(int(take), _lasts(presenter, settings, recording.sound), lesson)

    def shuffled(kind: str) -> list[Turn]:
        random = sim.stream(request.seed, f"phase.{name}")
        orders = [random.permutation(corpus.train) for _ in range(phase.passes)]
        return [play(take, kind) for order in orders for take in order]

    _, phase = request.phases[name]
    if isinstance(phase, TrainPhase):
        return shuffled("adapt")
    if isinstance(phase, TeachPhase):
        return [*(play(take, "survey") for take in corpus.train), *shuffled("correct")]
    if isinstance(phase, DerivePhase):
        return [*(play(take, "remember") for take in corpus.train), Turn(lesson=Lesson("derive"))]
    if phase.on == "test":
        corpus.require_test()
    return [play(take) for take in (corpus.test if phase.on == "test" else corpus.train)]


def _spoken_and_matched(trials: list[Trial], words: list[str]) -> tuple[list[str], list[list[str]]]:
    return [words[trial.stimulus] for trial in trials], [trial.matched for trial in trials]


def _metrics(trials: list[Trial], words: list[str]) -> dict[str, Any]:
    total = score(*_spoken_and_matched(trials, words))
    return {
        "recall": total.recall,
        "precision": total.precision,
        "accuracy": share(sum(t.best == words[t.stimulus] for t in trials), len(trials)),
        "unmatched": share(sum(not t.matched for t in trials), len(trials)),
        "ambiguous": share(sum(len(t.matched) > 1 for t in trials), len(trials)),
    }


def _columns(rows: Sequence[Mapping[str, Any]]) -> Table:
    return table(list(rows[0]), (list(row.values()) for row in rows))


def _references(table1: Table) -> sim.Overview:
    """Five channels to a column, which fits a terminal."""
    words, *channels = table1.values()
    columns = {"word": words}
    for first in range(0, len(channels), 5):
        marks = zip(*channels[first : first + 5], strict=True)
        columns[f"{first + 1} to {first + 5}"] = [" ".join(five) for five in marks]
    return overview("Table 1: partial next corner references, by channel", columns)
