"""`[memory]`: what a machine knows before its first phase, typed in or taken from another run."""

import os
from math import isclose
from typing import Literal, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

import sim
from components.recognition.machine import States
from components.recognition.task import Task
from components.svm.capacity import of_pairing
from components.world.hobs import HOBS
from components.world.memory import Memory
from components.world.roles import BiasUnit, boxes_of


class TypedPattern(sim.Settings):
    """One pattern of `[memory]`."""

    name: str = Field("", description="Its name for `--set`.")
    x: list[float] = Field(min_length=1, description="Its values, in the data's units.")
    y: Literal[1, -1] = Field(description="Its valence.")
    alpha: float | None = Field(
        None, ge=0, le=1, description="Its weight. If none has one, those of a valence are equal."
    )


class MemorySection(sim.Settings):
    """The `[memory]` table."""

    patterns: list[TypedPattern] = Field([], description="Memories, typed in.")
    bias: float = Field(0.0, description="The bias b, until dreams have taught another.")
    parent: str | None = Field(
        None, alias="from", description="A finished run whose memories and data are taken over."
    )

    @field_validator("parent", mode="before")
    @classmethod
    def _path(cls, path: object) -> object:
        return os.fspath(path) if isinstance(path, os.PathLike) else path

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if bool(self.patterns) == (self.parent is not None):
            raise ValueError("it needs either `patterns` or `from`. Give exactly one.")
        if self.parent is not None and self.bias:
            raise ValueError("the bias comes with the run's memories. Remove `bias`.")
        if self.patterns and len({pattern.y for pattern in self.patterns}) == 1:
            raise ValueError("all patterns are of a single class. Add one of the other valence.")
        if len({pattern.alpha is None for pattern in self.patterns}) > 1:
            raise ValueError("only some patterns have `alpha`. Give it to all or to none.")
        return self

    def enter(self, task: Task) -> sim.Ints:
        """Add the typed patterns to a task. Returns their ids."""
        if len(task.classes) > 2:
            problem = "typed patterns have two valences, and the data more classes. Set `positive`."
            raise sim.InputError(problem, "memory.patterns")
        for place, pattern in enumerate(self.patterns, 1):
            task.check_length(pattern.x, f"memory.patterns.{pattern.name or place}.x")
        classes = [int(pattern.y < 0) for pattern in self.patterns]
        labels = [task.classes[label] for label in classes]
        ids = task.add([p.x for p in self.patterns], range(len(classes)), labels, classes)
        task.names |= {int(i): p.name for i, p in zip(ids, self.patterns, strict=True) if p.name}
        if not len(task.train):
            task.train = task.test = ids
        task.sections["memory"] = self.table()
        return ids

    def nu(self, asked: float | list[float] | None, biased: bool) -> float | None:
        """The sum of the typed weights, if there are any, checked against (8) and `[model]`."""
        if not self.patterns or self.patterns[0].alpha is None:
            return None
        sums = [sum(p.alpha or 0 for p in self.patterns if p.y == y) for y in (1, -1)]
        nu = round(sum(sums), 12)
        if biased and not isclose(*sums, rel_tol=1e-6):
            raise sim.InputError(
                f"the positive weights add up to {sums[0]:g} and the negative to {sums[1]:g}. Both "
                "queues fill the same cycle, so make the sums equal.",
                "memory.patterns",
            )
        if not 0 < nu <= 1:
            problem = f"the weights add up to {nu:g}. Their sum is ν: keep it over 0 and up to 1."
            raise sim.InputError(problem, "memory.patterns")
        if asked is not None and not isclose(asked := of_pairing(asked, (0, 1)), nu, rel_tol=1e-6):
            problem = f"it is {asked:g}, but the weights in [memory] add up to {nu:g}. Remove it."
            raise sim.InputError(problem, "model.nu")
        return nu

    def implant(
        self, ids: sim.Ints, task: Task, nu: float, circuit: sim.Circuit, given: States
    ) -> None:
        """Put the typed patterns into the boxes that keep them."""
        classes = task.class_of[ids]
        counts = np.bincount(classes)
        alpha = nu / 2 / counts[classes]
        if self.patterns[0].alpha is not None:
            alpha = np.array([pattern.alpha for pattern in self.patterns])
        for name in boxes_of(circuit, Memory):
            store, own = given[name]["store"], np.isin(classes, given[name]["classes"])
            for pattern in ids[own].tolist():
                store.add(pattern, task.x[pattern], int(task.class_of[pattern]))
            store.file()
            store.weights[0, 1].assign(alpha[own], nu, len(ids))
        for name, unit in boxes_of(circuit, BiasUnit).items():
            given[name] |= unit.state_for(self.bias)
        for name in boxes_of(circuit, HOBS):
            given[name]["stored"] = dict(enumerate(counts.tolist()))
            given[name]["seen"][ids] = True
