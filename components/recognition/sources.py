"""Where a task comes from: `[data]`, `[memory]`, or the run that `[memory]` starts from."""

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

import sim
from components import data
from components.recognition.innate import MemorySection
from components.recognition.task import Task

SECTIONS: dict[str, type[sim.Settings]] = {"data": data.Data, "memory": MemorySection}


@dataclass
class Sources:
    task: Task
    typed: sim.Ints | None = None
    """The ids of patterns that were typed in."""
    parent: sim.Run | None = None
    inherited: dict[str, Any] = field(default_factory=dict)
    """The parent's `[model]`."""


def gather(
    sections: Mapping[str, Any], folder: Callable[[str], Path], seed: int, tested: bool
) -> Sources:
    memory: MemorySection | None = sections.get("memory")
    task = _load(sections["data"], folder, seed, tested) if "data" in sections else None
    if memory is None:
        if task is None:
            problem = 'there is nothing to learn. Add [data] with train = "FILE", or [memory].'
            raise sim.InputError(problem, "data")
        return Sources(task)
    if memory.parent is None:
        task = task or Task.blank(len(memory.patterns[0].x))
        return Sources(task, memory.enter(task))
    try:
        parent = sim.open_run(folder("memory.from") / memory.parent)
        kept = parent.essentials()
    except sim.InputError as error:
        raise sim.InputError(str(error), "memory.from") from None
    return _descend(parent, kept, task)


def _load(section: data.Data, folder: Callable[[str], Path], seed: int, tested: bool) -> Task:
    test, home = section.test, folder("data.train")
    if isinstance(test, str) and not test.startswith("builtin:") and folder("data.test") != home:
        section = section.model_copy(update={"test": str((folder("data.test") / test).absolute())})
    return Task.of(data.load(section, home, seed, tested=tested))


def _descend(parent: sim.Run, kept: dict[str, Path], new: Task | None) -> Sources:
    """The parent's task keeps its ids, its scale and its held-out rows. New data is added to it."""
    stored = tomllib.loads(parent.folder.scenario.read_text(encoding="utf-8"))
    if not stored.keys() & SECTIONS.keys():
        raise sim.InputError("that run is not of a support vector machine.", "memory.from")
    sections = {
        key: kind.parse(stored[key], key) for key, kind in SECTIONS.items() if key in stored
    }
    task = gather(sections, lambda key: parent.path, stored["seed"], tested=True).task
    task.files = {f"parent/{name}": path for name, path in kept.items()}
    task.sections = {"memory": {"from": "parent"}}
    task.notes = [f"The memories, their data and its split are those of the run {parent.path}."]
    if new is not None:
        task.files |= new.files
        task.sections |= new.sections
        if len(new.features) != len(task.features):
            problem = f"it has {len(new.features)} features, and the memories {len(task.features)}."
            raise sim.InputError(f"{problem} Give the same columns.", "data.train")
        _add_new_rows(task, new)
    return Sources(task, parent=parent, inherited=stored["model"])


def _add_new_rows(task: Task, new: Task) -> None:
    raw = new.x * new.spread + new.mean
    if raw.shape == task.x.shape and np.allclose(raw, task.x * task.spread + task.mean):
        return
    if unknown := set(new.classes) - set(task.classes):
        problem = f'the memories have no class "{min(unknown)}". {sim.suggest("", task.classes)}'
        raise sim.InputError(problem, "data.train")
    places = np.array([*(task.classes.index(name) for name in new.classes), -1])
    ids = task.add(raw, new.rows, new.labels, places[new.class_of].tolist())
    task.train, task.test, task.first = ids[new.train], ids[new.test], int(ids[0])
    task.notes = [*new.notes, "The rows are scaled as those of the run that the memories are from."]
