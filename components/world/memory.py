"""The role of a memory: patterns that come and go on HOBS's orders, and weights that learn."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field

import sim
from components.svm.capacity import LEAST_NU, USUAL_NU, feasible_nu, of_pairing
from components.svm.patterns import Pairing, Patterns
from components.svm.rules import RuleName
from components.svm.store import Store
from components.svm.weights import ACTIVATION, CREDIT, DREAMT, Weights
from components.world import signals
from components.world.roles import Part, World
from components.world.signals import Forget, Imprint, Percept, Pushes, Settle

_Nu = Annotated[float, Field(ge=LEAST_NU, le=1)]
_Rate = Annotated[float, Field(ge=0, le=1000)]


class Memory(Part):
    """Surprise learning (2010, section IV C; 2009, section IV B), forgetting, and the rule's books.

    A subclass shows the patterns, and adds their feedback to the row CREDIT of their weights.
    """

    class Settings(sim.Settings):
        nu: _Nu | Annotated[list[_Nu], Field(min_length=1)] = sim.shared(
            USUAL_NU,
            "ν, the sum of the weights, or a list with one for each pairing. Unless it is given, "
            "it is raised for classes that overlap and lowered for uneven ones.",
        )
        rate: _Rate | Annotated[list[_Rate], Field(min_length=1)] = sim.shared(
            0.2,
            "The first learning rate, times m·K(x, x), or a list like `nu`. Unless it is given, "
            "it is lowered for a CQM's random dreams and for thin margins.",
        )
        rule: RuleName = sim.shared(
            "repaired",
            'The learning rule: "repaired", "printed", or the class name of a plugin\'s.',
            validate_default=True,
        )
        probes: bool | None = sim.shared(
            None, "Whether patterns of no weight get feedback. By default the rule decides."
        )
        unbounded: bool | None = sim.shared(
            None, "Whether learning acts on an unbounded activation. By default the rule decides."
        )
        averaging: bool | None = sim.shared(
            None, "Whether α follows a running average. By default the rule decides."
        )

    biased: ClassVar[bool]
    """Whether it holds one valence, with half of ν, rather than both."""
    learnt: ClassVar[tuple[str, ...]] = "classes", "store", "kernel_scale"
    settings: Settings
    mode = sim.Input(signals.MODE, wakes="never")
    orders = sim.Input(signals.ORDER)
    held = sim.Input(signals.PATTERN, wakes="never")
    feedback = sim.Inputs(signals.FEEDBACK, wakes="never")
    display = sim.Output(signals.PROGRAMME)
    census = sim.Output(signals.CENSUS)
    account = sim.Output(signals.ACCOUNT)

    @classmethod
    def bank(cls, classes: int) -> list[dict[str, Any]]:
        """For each memory that so many classes need, the settings that say what it keeps."""
        raise NotImplementedError("it has no `bank` method")

    @classmethod
    def keeps(cls, settings: Any) -> tuple[int, ...]:
        """The classes whose patterns it stores."""
        raise NotImplementedError("it has no `keeps` method")

    @classmethod
    def is_exact(cls, settings: Any, samples: float, support: int) -> bool:
        """Whether a sum of so many showings is h(x), rather than an estimate of it."""
        return True

    @classmethod
    def initial_state(cls, settings: Any, world: World) -> dict[str, Any]:
        classes = cls.keeps(settings)
        store = Store.empty(pairing for pairing in world.pairings if {*classes} <= {*pairing})
        return {"classes": classes, "store": store, "kernel_scale": world.kernel_scale}

    def start(self) -> None:
        self.store = Store.empty([])
        self.classes: tuple[int, ...] = ()
        """The classes whose patterns it keeps."""
        self.kernel_scale = 1.0
        """The size of K on the training data, which the learning rate is divided by."""
        self.credited = self.miscredited = 0
        self.met_own_dream = 0
        """The feedback of patterns on their own dreams, scaled so that chance gives `credited`."""
        self.last_dream = -1

    def prepare(self) -> None:
        repairs = {key: getattr(self.settings, key) for key in ("probes", "unbounded", "averaging")}
        self._rule = self.settings.rule(**repairs)
        self._credits: list[tuple[Percept, sim.Floats]] = []

    def obey(self) -> bool:
        """Carry out this instant's orders. Returns whether weights were changed."""
        changed = False
        for entry in self.orders.arrived:
            match entry.tag:
                case Imprint() as order if order.label in self.classes:
                    changed |= self._imprint(order)
                case Settle() as order if order.pairing in self.store.weights:
                    changed |= self._settle(order)
                case Forget() as order:
                    for pattern in self.store.forget(order.pairings).tolist():
                        self.note("forgotten", pattern)
                        self.record("forgotten", stimulus=pattern)
                    self.census.put(self.classes[0], len(self.store))
                    changed = True
        return changed

    def await_feedback(self, since: int | None) -> None:
        for line in self.feedback:
            line.keep(since)

    def tally(self, weights: Weights, dream: Percept, count: int, astray: int) -> None:
        """Take note that so many entries of one dream's feedback were just credited."""
        self.credited += count
        self.miscredited += astray
        if self.account.heard:
            self._credits.append((dream, weights.table[CREDIT].copy()))

    def learn(
        self, pairing: Pairing, weights: Weights, rate: float, only: Patterns | None = None
    ) -> None:
        """Apply the rule to the credit that has gathered. The weights may be `only` of some."""
        if not self._credits:
            self._rule.learn(weights, rate)
            return
        dreams, credits = zip(*self._credits, strict=True)
        shares = np.diff(credits, axis=0, prepend=0)
        asked = [self._rule.push(weights, share, rate, keep=False) for share in shares]
        before, self._credits = weights.table[ACTIVATION].copy(), []
        self._rule.learn(weights, rate)
        pushes = tuple(zip(dreams, asked, strict=True))
        moved = weights.table[ACTIVATION] - before
        self.account.put(tag=Pushes(pairing, only or self.store.patterns, pushes, moved))

    def count_dream(self, weights: Weights, dream: Percept) -> None:
        if dream.onset != self.last_dream:
            self.last_dream = dream.onset
            if (slot := self.store.patterns.slot(dream.stimulus)) >= 0:
                weights.table[DREAMT, slot] += 1

    def observe(self) -> Iterator[tuple[str, sim.Ints, sim.Floats]]:
        for (positive, negative), weights in self.store.weights.items():
            if weights.total:
                yield f"alpha {positive}:{negative}", self.store.patterns.ids, weights.alpha

    def _imprint(self, order: Imprint) -> bool:
        held = self.held.holding
        if held is None or held.key != order.stimulus or held.tag.dream:
            self.note("imprint lost", order.stimulus, text="the stimulus is no longer held")
            return False
        self.store.add(held.key, held.tag.x, order.label)
        self.note("imprinted", held.key, order.intensity)
        self.record("imprinted", stimulus=held.key)
        self.census.put(self.classes[0], len(self.store))
        if not order.intensity:
            return False
        self.store.file()
        for pairing in filter(self.store.weights.__contains__, order.pairings):
            weights = self.store.weights[pairing]
            nu = weights.nu or of_pairing(self.settings.nu, pairing)
            alpha = weights.alpha * (1 - order.intensity)
            alpha[self.store.patterns.slot(held.key)] += self._share(nu) - alpha.sum()
            weights.assign(alpha, nu, weights.m)
        return True

    def _settle(self, order: Settle) -> bool:
        self.store.file()
        weights, classes = self.store.weights[order.pairing], self.store.patterns.classes
        # It counts its own patterns, and takes HOBS's word for those of another memory.
        counts = [
            int((classes == label).sum()) if label in self.classes else told
            for label, told in zip(order.pairing, order.counts, strict=True)
        ]
        nu, m = feasible_nu(
            of_pairing(self.settings.nu, order.pairing), counts, order.met, self.biased
        )
        before = weights.alpha.copy()
        if order.equal:
            weights.assign(self._equal_weights(order, nu, m), nu, m)
        else:
            self._rule.begin(weights, nu, self._share(nu), m)
        return not np.array_equal(before, weights.alpha)

    def _equal_weights(self, order: Settle, nu: float, m: int) -> sim.Floats:
        """Half of ν for each valence, as far as the bound 1/m lets the rarer one carry it."""
        positive = self.store.patterns.classes == order.pairing[0]
        counts = int(positive.sum()), int((~positive).sum())
        if self.biased:
            return np.full(len(positive), nu / 2 / max(len(positive), 1))
        share = min(max(nu / 2, nu - counts[1] / m), counts[0] / m) if nu else 0.0
        return np.where(positive, share / max(counts[0], 1), (nu - share) / max(counts[1], 1))

    def _share(self, nu: float) -> float:
        return nu / 2 if self.biased else nu
