"""The model "auditory-svm": c-preferences of spoken words as the queuing machine's senses."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pydantic import model_validator

import sim
from components.recognition.build import Context, build
from components.recognition.model import COMPARED, Recognition
from components.recognition.phases import PHASES, SleepPhase
from components.recognition.predict import decide
from components.recognition.results.metrics import METRICS
from components.recognition.results.summary import summarise
from components.recognition.sources import Sources
from components.recognition.task import Task
from components.svm.capacity import largest_nu
from components.world.hobs import HOBS

from ..arrays import Floats
from ..boxes.roles import ClusteredLayer, ClusterReader, EventDetector, FilterBank, Presenter
from ..speech.cochlea import HOP
from ..speech.layer import connect
from ..speech.listener import Listener
from ..speech.readout import event_preference, window_preference
from .control import beside_the_control, control_accuracy
from .corpus import SECTIONS, Corpus, load_corpus, new_recordings
from .legend import Legend
from .trials import share, the_box

MOST_WORDS = 40
NU = 0.2
_DREAMS, _FEWEST_DREAMS = 20, 200
"""Sleep's default length for each pairing: cycles for each of its recordings, and at least."""
_STAGES = FilterBank, EventDetector, ClusteredLayer, ClusterReader
OWN_METRICS = {
    "recall": "The same as `accuracy`, since the machine names one word at most.",
    "precision": "The share of the words named that are right.",
    "control_accuracy": "The accuracy of an exact SVM on the events, with no spiking layer.",
}


class Night(SleepPhase):
    """Learns the words from dreams; unless told otherwise, for as long as their number needs."""

    @model_validator(mode="before")
    @classmethod
    def _one_length(cls, table: dict[str, object]) -> dict[str, object]:
        if "for" in table and "cycles" in table:
            raise ValueError("it has both `for` and `cycles`. Remove one of them.")
        return table


@dataclass(frozen=True)
class Judged(Context):
    """What a run is judged with. `events` are the c-preferences of the control."""

    corpus: Corpus
    events: Floats


class AuditorySVM(sim.Model):
    name = "auditory-svm"
    rounding = 1e-9
    sections = SECTIONS
    phases = {do: PHASES[do] for do in ("imprint", "test", "live", "wake")} | {"sleep": Night}
    interventions = {"weight": Recognition.interventions["weight"]}  # noqa: RUF012
    alternatives = Recognition.alternatives
    metrics = METRICS | OWN_METRICS
    titles = Recognition.titles
    compared = COMPARED | {"Results": COMPARED["Results"] | {"control_accuracy": ".1%"}}

    def default_phases(self, scenario: Mapping[str, Any]) -> list[dict[str, Any]]:
        return [{"do": "imprint"}, {"do": "sleep"}, {"do": "test"}]

    def build(self, request: sim.Request) -> sim.Build:
        """The words are also heard outside the simulation, to choose γ and for the judges."""
        circuit, corpus = request.circuit, load_corpus(request)
        if (words := len(corpus.vocabulary)) > MOST_WORDS:
            problem = f"it has {words} words, and the limit is {MOST_WORDS}. Label the takes of a"
            raise sim.InputError(f'{problem} word alike, as in "WORD_1.wav".', "data.train")
        if any(phase.do == "test" and phase.on == "test" for _, phase in request.phases.values()):
            corpus.require_test()
        listener = Listener(*(the_box(circuit, role)[2] for role in _STAGES))
        layer, clustered, _ = the_box(circuit, ClusteredLayer)
        speaker, presenter, speaking = the_box(circuit, Presenter)
        synapses = connect(listener.layer, sim.stream(request.seed, f"boxes.{layer}"))
        levels, control, longest = [], [], 0
        for recording in corpus.recordings:
            events = listener.hear(recording.sound)
            spikes = listener.respond(events, synapses)
            levels.append(window_preference(spikes, events.duration, listener.readout).ravel())
            control.append(event_preference(events).ravel())
            longest = max(longest, presenter.length(speaking, recording.sound) + events.duration)
        _allow_time(request, longest + listener.readout.after)

        task = _task(corpus, np.array(levels))
        phases = {name: (key, _timed(phase, task)) for name, (key, phase) in request.phases.items()}
        parameters = _defaults(task) | dict(request.parameters)
        built = build(replace(request, phases=phases, parameters=parameters), Sources(task))
        sounds = [recording.sound for recording in corpus.recordings]
        built.initial_states[speaker] = presenter.initial_state(sounds)
        built.initial_states[layer] = clustered.initial_state(synapses)
        built.parameters = parameters | built.parameters
        context = Judged(**vars(built.context), corpus=corpus, events=np.array(control))
        return replace(built, context=context)

    def summarise(self, context: Judged, phases: Sequence[sim.PhaseOutcome]) -> sim.Summary:
        summary = summarise(context, phases)
        summary.tables["recordings"] = context.corpus.table()
        summary.metrics.pop("features", None)
        found, test = dict.fromkeys(OWN_METRICS), ""
        for phase in phases:
            if phase.settings.do == "test":
                found, test = _of_test(context, phase, summary.phases[phase.name]), phase.name
                summary.phases[phase.name] |= found
        summary.metrics |= found
        if found["control_accuracy"] is not None:
            summary.overviews.append(beside_the_control(summary.metrics, test))
        return summary

    def predict(self, run: sim.Run, source: Any) -> sim.Prediction:
        """Only the ear is given the new words, and HOBS waits for the longest of them."""
        plan, recordings = run.plan(), new_recordings(source)
        context, circuit = plan.build.context, run.circuit
        speaker, presenter, speaking = the_box(circuit, Presenter)
        layer, hobs = the_box(circuit, ClusteredLayer)[0], circuit.directors[0]
        sounds = [each.sound for each in [*context.corpus.recordings, *recordings]]
        senses = {speaker: presenter.initial_state(sounds), layer: plan.build.initial_states[layer]}
        lengths = [presenter.length(speaking, sound) for sound in sounds]
        box, longer = circuit.boxes[hobs], max(lengths) - max(lengths[: -len(recordings)])
        if longer:  # A word is heard and then played, in whole frames.
            perception = box.settings.perception + 2 * longer + HOP
            box = replace(box, settings=box.settings.model_copy(update={"perception": perception}))
        circuit = replace(circuit, boxes=circuit.boxes | {hobs: box})
        unheard = np.zeros((len(recordings), context.task.x.shape[1]))
        files = [each.name for each in recordings]
        return sim.Prediction(decide(run, unheard, circuit, senses) | {"file": files})

    migrate, check, intervene = Recognition.migrate, Recognition.check, Recognition.intervene
    presentations = Recognition.presentations

    def legend(self, run: sim.Run) -> sim.Legend:
        from components.recognition.figures.legend import Legend as OfMachine

        class OfBoth(OfMachine, Legend):
            """What the machine has no name for is left to the ear."""

        both = OfBoth(run)
        Legend.__init__(both, run.plan().build.context.corpus)
        return both

    def figures(self, run: sim.Run) -> Mapping[str, Any]:
        from . import speech_figures

        own = speech_figures.makers(run, run.plan().build.context.corpus)
        return {**own, **Recognition().figures(run)}


def _task(corpus: Corpus, levels: Floats) -> Task:
    vocabulary, words = corpus.vocabulary, corpus.words
    task = Task.blank(levels.shape[1], tuple(vocabulary))
    places = [vocabulary.index(word) if word in vocabulary else -1 for word in words]
    task.add(levels, corpus.rows, words, places)
    task.train, task.test = corpus.train, corpus.test
    task.notes, task.files, task.sections = corpus.notes, corpus.files, {"data": corpus.stored}
    return task


def _defaults(task: Task) -> dict[str, Any]:
    """Where the words are too uneven for `NU`, ν is left to be lowered as for any table."""
    room = min(largest_nu(counts, sum(counts), True) for counts in task.counts().values())
    return {"replay": "queued"} | ({"nu": NU} if room > NU else {})


def _timed(phase: Any, task: Task) -> Any:
    if not isinstance(phase, Night) or phase.length or phase.cycles:
        return phase
    each = max(_FEWEST_DREAMS, _DREAMS * max(map(sum, task.counts().values())))
    return phase.model_copy(update={"cycles": each * len(task.pairings)})


def _allow_time(request: sim.Request, longest: int) -> None:
    """HOBS must not look before the longest word has come through the ear."""
    circuit = request.circuit
    ear = {the_box(circuit, role)[0] for role in (Presenter, *_STAGES)}
    wires = [w.settings for w in circuit.wires.values() if ear & {w.source, w.target}]
    needed = longest + sum(wire.delay + wire.jitter for wire in wires)
    hobs, _, settings = the_box(circuit, HOBS)
    if settings.perception < needed:
        request.wiring.nodes[hobs]["perception"] = sim.format_duration(needed)


def _of_test(context: Judged, phase: sim.PhaseOutcome, found: Mapping[str, Any]) -> dict[str, Any]:
    right = round((found["accuracy"] or 0) * len(phase.records["trials"]))
    return {
        "recall": found["accuracy"],
        "precision": share(right, found["decisions"]),
        "control_accuracy": control_accuracy(context, context.events, phase),
    }
