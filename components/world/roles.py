"""The roles that a box can declare, by deriving from them. `memory.py` has that of a memory.

The code that builds, judges and explains a run knows boxes by role alone, and asks them the rest.
"""

import traceback
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any, ClassVar, TypeVar

import numpy as np

import sim
from components.svm.kernels import KernelRows, KernelSettings
from components.svm.patterns import Pairing, Patterns, pairings_of
from components.world import signals
from components.world.signals import Programme, Stage

Role = TypeVar("Role", bound=sim.Box)


def boxes_of(circuit: sim.Circuit, role: type[Role]) -> dict[str, type[Role]]:
    """The boxes that have this role, with their classes."""
    return {name: box.cls for name, box in circuit.boxes.items() if issubclass(box.cls, role)}


@dataclass(frozen=True, eq=False)
class World:
    """What a box may know before the first instant."""

    stimuli: sim.Floats
    labels: sim.Ints
    """The class of each stimulus, as its place in `classes`, or -1."""
    classes: tuple[str, ...]
    familiar: sim.Floats
    """The stimuli that the senses are tuned to: never the test rows."""
    kernel_scale: float
    """The mean of K(x, x) over the training rows."""
    biased: bool
    """Whether each valence has a memory of its own."""

    @property
    def pairings(self) -> list[Pairing]:
        return pairings_of(len(self.classes))


class Part(sim.Box):
    """Any box of a support vector machine that answers for itself."""

    learnt: ClassVar[tuple[str, ...]] = ()
    """The attributes that `memory.from` and the estimator carry into another run."""
    unmixed: ClassVar[tuple[str, ...]] = ()
    """The inputs that can take only one wire on each channel."""

    @classmethod
    def initial_state(cls, settings: Any, world: World) -> dict[str, Any]:
        """The attributes that depend on the task. They are set after `start`."""
        return {}

    @classmethod
    def inherit_state(cls, initial: dict[str, Any], learnt: dict[str, Any]) -> dict[str, Any]:
        """Its first state, in a run that goes on from what another had learnt."""
        return initial | learnt

    @classmethod
    def caveat(cls, settings: Any, stage: Stage) -> str:
        """How these settings make it depart from the exact SVM, as words that follow its name."""
        return ""

    @classmethod
    def advice(cls, settings: Any, stage: Stage) -> str:
        """A setting, not yet made, that helps: asleep to learn sooner, awake to sample more."""
        return ""


class KernelUnit(Part):
    """Computes K(x, x_i). The exact SVM is given the same kernel."""

    class Settings(KernelSettings):
        pass

    settings: Settings
    feedback = sim.Output(signals.FEEDBACK)

    def prepare(self) -> None:
        self._rows = KernelRows(self.settings)

    def similarity(self, programme: Programme, ids: sim.Ints, x: sim.Floats) -> sim.Floats:
        """K(x, x_i) for the patterns of these ids. Override it for a kernel of your own."""
        return self._rows.values(programme.patterns, ids, x)

    @classmethod
    def kernel(cls, settings: Any) -> KernelSettings:
        """Its kernel as a function of two tables, for judging."""
        if cls.similarity is KernelUnit.similarity:
            return KernelSettings.parse(settings.parameters())
        own = {"kernel": cls.__name__, "unit": cls, "settings": settings}
        return _OwnKernel.parse(settings.parameters() | own)


class _OwnKernel(KernelSettings):
    """The `similarity` of a box, asked outside any simulation."""

    kernel: Any
    unit: Any
    settings: Any

    def gram(self, left: sim.Floats, right: sim.Floats) -> sim.Floats:
        box, ids = object.__new__(self.unit), np.arange(len(right))
        box.settings = self.settings.model_copy(update={"gamma": self.gamma})
        box.name, box.now, box.random = self.kernel, 0, sim.stream(0, self.kernel)
        vars(box).update({port: SimpleNamespace() for port in box.inputs() | box.outputs()})
        programme = Programme(Patterns(ids, right, np.zeros_like(ids)), (0, 1), 1.0)
        try:
            box.start()
            box.prepare()
            rows = [box.similarity(programme, ids, x) for x in left]
            return np.array(rows, np.float64).reshape(len(left), len(right))
        except Exception as error:
            at = traceback.extract_tb(error.__traceback__)[-1]
            problem = (
                f"{type(error).__name__}: {error} ({Path(at.filename).name}, line {at.lineno})"
            )
            raise sim.BoxError(f"{self.kernel} failed on the training rows: {problem}") from error


class BiasUnit(Part):
    """Adds c·b to the sums that pass through it."""

    out = sim.Output(signals.SUM)

    @classmethod
    def biases(cls, settings: Any, state: Mapping[str, Any]) -> dict[Pairing, float]:
        """The b that it would add in each pairing, given its attributes."""
        raise NotImplementedError("it has no `biases` method")

    @classmethod
    def state_for(cls, bias: float) -> dict[str, Any]:
        """The attributes with which it adds this b to the sums of two classes."""
        raise NotImplementedError("it has no `state_for` method")
