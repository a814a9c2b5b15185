"""Showing new rows to the machine that a run has trained."""

import tomllib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

import sim
from components import data
from components.data.unlabelled import encode_like, read_vectors
from components.recognition import machine
from components.world.script import Rest, Rows, Script


def new_rows(run: sim.Run, source: Any, notes: list[str]) -> sim.Floats:
    """Features and scale are those of the run in which the memories began."""
    task, folder = run.folder.plan().build.context.task, run.path
    while "from" in (stored := tomllib.loads((folder / "scenario.toml").read_text("utf-8"))).get(
        "memory", ()
    ):
        folder /= stored["memory"]["from"]
    if "data" not in stored:
        return read_vectors(source, task.features, notes)
    section = data.Data.parse(stored["data"], "data")
    dataset = data.load(section, folder, stored["seed"], tested=True)
    return encode_like(dataset, source, section.scale == "standard", notes)


def decide(
    run: sim.Run,
    x: sim.Floats,
    circuit: sim.Circuit | None = None,
    senses: machine.States | None = None,
) -> dict[str, Sequence[Any]]:
    """A test of these scaled rows, with the settings and lesions that the run ended with."""
    plan, count = run.plan(), len(x)
    context, circuit = plan.build.context, circuit or run.circuit
    known = context.task
    class_of = np.concatenate([known.class_of, np.full(count, -1)])
    task = replace(known, x=np.concatenate([known.x, x]), class_of=class_of)
    initial = machine.initial_states(task, circuit, context.parameters)
    given = machine.inherit_states(initial, machine.learnt(run.states(), circuit), circuit)
    script = Script([Rows("test", len(known.x) + np.arange(count)), Rest()], task.pairings)
    outcome = sim.simulate(circuit, given | (senses or {}), [script], run.summary["seed"])
    made = {row["trial"]: row for row in outcome.records["decisions"]}
    rows = [made.get(row["trial"]) for row in outcome.records["trials"]]
    return {
        "row": list(range(count)),
        "predicted": [row and task.classes[row["predicted"]] for row in rows],
        "score": [row and row["score"] for row in rows],
    }
