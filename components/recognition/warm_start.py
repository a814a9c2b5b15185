"""`[memory] from = "RUN"`: the finished run whose memories, data and settings are taken over."""

from __future__ import annotations

import hashlib
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

import sim
from components.recognition import machine
from components.recognition.judge import stores
from components.recognition.task import Split, Task
from components.svm.kernels import KernelSettings
from components.world.memory import Memory
from components.world.roles import BiasUnit, boxes_of

_KEY = "memory.from"


@dataclass(frozen=True)
class WarmStart:
    run: sim.Run
    files: dict[str, Path]
    scenario: dict[str, Any]

    @classmethod
    def open(cls, path: Path) -> WarmStart:
        try:
            run = sim.open_run(path)
            files = run.essentials()
            contents = {name: file.read_bytes() for name, file in files.items()}
            scenario = tomllib.loads(contents["scenario.toml"].decode())
        except sim.InputError as error:
            raise sim.InputError(str(error), _KEY) from None
        except (OSError, ValueError) as error:
            raise sim.InputError(f"that run is damaged ({error}). Run it again.", _KEY) from None
        for name, digest in run.folder.manifest()["data_hashes"].items():
            if hashlib.sha256(contents[name]).hexdigest() != digest:
                problem = f"{files[name]} has changed since that run. Restore it, or run it again."
                raise sim.InputError(problem, _KEY)
        if not scenario.keys() & {"data", "memory"}:
            raise sim.InputError("that run is not of a support vector machine.", _KEY)
        return cls(run, files, scenario)

    @cached_property
    def model(self) -> dict[str, Any]:
        """Its `[model]` table, as its phases and interventions left it."""
        model, first = dict(self.scenario["model"]), self.scenario["wiring"]["boxes"]
        for box, last in self.run.last_settings().items():
            followed = model.keys() & last.keys() - first[box].keys()
            model |= {
                key: last[key] for key in followed if last[key] != self.scenario["model"][key]
            }
        return model

    def model_for(self, wiring: sim.Wiring, circuit: sim.Circuit) -> dict[str, Any]:
        """The same, less what was only a default there where this wiring has another."""
        model, ours = dict(self.model), _defaults(circuit)
        derived = {k for box in wiring.nodes.values() for k in box if isinstance(box[k], dict)}
        with suppress(sim.InputError):  # Its plugins need not be loaded.
            for key, value in _defaults(self.run.trace.history.circuit()).items():
                if model.get(key) == value and (key in derived or ours.get(key, value) != value):
                    del model[key]
        return model

    def inherit_states(
        self, circuit: sim.Circuit, parameters: dict[str, Any], given: machine.States
    ) -> machine.States:
        """Give each box what its namesake had learnt."""
        states, memories = self.run.states(), boxes_of(circuit, Memory)
        for name in *memories, *boxes_of(circuit, BiasUnit):
            if name not in states:
                wiring = self.scenario["wiring"]["name"]
                problem = f"that run has no box {name} to take over. Use a wiring with the"
                raise sim.InputError(f'{problem} memories of "{wiring}".', _KEY)
        kept, model = machine.learnt(states, circuit), self.model
        if any(parameters.get(key) != model.get(key) for key in KernelSettings.names()):
            # Under another kernel the next night starts afresh, at a rate that suits it.
            for name in memories:
                del kept[name]["kernel_scale"]
            for store in stores(kept, circuit).values():
                for weights in store.weights.values():
                    weights.stale = True
        return machine.inherit_states(given, kept, circuit)

    def inherit_task(self, task: Task, new: Task | None) -> Task:
        """Its task keeps its ids, its classes and its scale. New data is added to it."""
        task.files = {f"parent/{name}": path for name, path in self.files.items()}
        task.sections = {"memory": {"from": "parent"}}
        task.notes = [f"The memories and the settings under [model] are those of {self.run.path}."]
        if new is not None:
            task.files |= new.files
            task.sections |= new.sections
            _extend(task, new)
        return task


def _defaults(circuit: sim.Circuit) -> dict[str, Any]:
    """What the keys of `[model]` are unless they are set, as files write them."""
    found: dict[str, Any] = {}
    for cls in dict.fromkeys(type(box.settings) for box in circuit.boxes.values()):
        fields = cls.model_fields
        plain = {key for key in cls.shared_names() if not fields[key].validate_default}
        found |= cls.model_construct().model_dump(mode="json", include=plain)
    return found


def _extend(task: Task, new: Task) -> None:
    """Data that the memories know keeps its split, or they would be tested on what they learnt."""
    if unknown := set(new.classes) - set(task.classes):
        problem = f'the memories have no class "{min(unknown)}". {sim.suggest("", task.classes)}'
        raise sim.InputError(problem, "data.train")
    raw = (new.x * new.spread + new.mean)[:, _columns(task, new)]
    classes = np.array([*map(task.classes.index, new.classes), -1])[new.class_of]

    def add(ids: sim.Ints) -> sim.Ints:
        rows, labels = [new.rows[i] for i in ids], [new.labels[i] for i in ids]
        return task.add(raw[ids], rows, labels, classes[ids].tolist())

    (source,) = new.splits
    if source in task.splits:
        task.train, task.test, task.first = task.splits[source]
        task.notes.append("The training data is that run's, so it keeps its split and its scale.")
        if isinstance(new.sections["data"]["test"], str):
            task.test = add(new.test)
    else:
        ids = add(np.arange(len(raw)))
        task.splits[source] = Split(ids[new.train], ids[new.test], int(ids[0]))
        task.train, task.test, task.first = task.splits[source]
        task.notes += [*new.notes, "The rows are scaled as the memories are."]


def _columns(task: Task, new: Task) -> list[int]:
    """Where the memories' features are in new data: by name or, if no name is shared, by place."""
    places = {name: place for place, name in enumerate(new.features)}
    missing = [name for name in task.features if name not in places]
    if new.features == task.features or len(missing) == len(task.features) == len(new.features):
        return list(range(len(new.features)))
    if missing:
        problem = f'it has no feature "{missing[0]}", one of the {len(task.features)} in the'
        raise sim.InputError(f"{problem} memories. Give the same columns.", "data.train")
    if extra := [name for name in new.features if name not in task.features]:
        task.notes.append(f"Left out, as the memories do not have them: {', '.join(extra)}.")
    return [places[name] for name in task.features]
