"""Where a task comes from: `[data]`, `[memory]`, or the run that `[memory]` starts from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import sim
from components import data
from components.recognition.memory_section import MemorySection
from components.recognition.task import Task
from components.recognition.warm_start import WarmStart

SECTIONS: dict[str, type[sim.Settings]] = {"data": data.Data, "memory": MemorySection}


@dataclass
class Sources:
    task: Task
    typed: sim.Ints | None = None
    """The ids of patterns that were typed in."""
    parent: WarmStart | None = None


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
    parent = WarmStart.open(folder("memory.from") / memory.parent)
    return Sources(parent.inherit_task(_task_of(parent), task), parent=parent)


def _task_of(parent: WarmStart) -> Task:
    """The task of a finished run, read again from its own folder."""
    stored = parent.scenario
    sections = {k: kind.parse(stored[k], k) for k, kind in SECTIONS.items() if k in stored}
    return gather(sections, lambda key: parent.run.path, stored["seed"], tested=True).task


def _load(section: data.Data, folder: Callable[[str], Path], seed: int, tested: bool) -> Task:
    test, home = section.test, folder("data.train")
    if isinstance(test, str) and not test.startswith("builtin:") and folder("data.test") != home:
        section = section.model_copy(update={"test": str((folder("data.test") / test).absolute())})
    return Task.of(data.load(section, home, seed, tested=tested))
