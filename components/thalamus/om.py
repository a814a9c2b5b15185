"""The oscillating memory OM in the cortex (2009, sections IV A to C)."""

from typing import Any, Literal

import numpy as np
from pydantic import Field

import sim
from components.svm.capacity import of_pairing
from components.svm.patterns import Pairing, pairings_of
from components.svm.weights import ALPHA, CREDIT, Weights
from components.thalamus.tour import Tour
from components.world import signals
from components.world.memory import Memory
from components.world.signals import Period, Programme, Stage, mode_of

_VISITS = 30
"""Drawn at a time. In sleep the weights are brought up to date as often."""
_HALVING = 500
"""Visits to each pattern after which the learning rate has halved."""
MARGIN_VISITS = 20_000


class Cortex(Memory):
    """An oscillating memory of both valences, of which a bank has one for each pairing."""

    class Settings(Memory.Settings):
        dwell: Period = sim.shared(10 * sim.MS, "The mean time from one pattern to the next.")
        eligibility: sim.Duration = sim.shared(
            0, "How far back feedback is credited. The wiring sets it to the loop's delay."
        )
        pairing: list[int] = Field(
            [0, 1], min_length=2, max_length=2, description="Its two classes, counted from 0."
        )

    biased = False
    learnt = (*Memory.learnt, "margin")
    settings: Settings
    mode = sim.Input(signals.MODE)

    @classmethod
    def bank(cls, classes: int) -> list[dict[str, Any]]:
        return [{"pairing": list(pairing)} for pairing in pairings_of(classes)]

    @classmethod
    def keeps(cls, settings: Any) -> tuple[int, ...]:
        return tuple(settings.pairing)

    def start(self) -> None:
        super().start()
        self.doing = "nothing"
        self.next_at = -1
        self.margin = np.zeros(2)
        """The mean margin that feedback has shown for regular support vectors, and their count."""

    def task(self, weights: Weights, awake: str) -> str:
        """What the mode asks of it: "nothing", "learn", or what it does `awake`."""
        mode = mode_of(self.mode)
        if not weights.total:
            return "nothing"
        if mode.stage == "awake":
            return awake
        return "learn" if mode.pairing in self.store.weights else "nothing"


class OM(Cortex):
    """Visits its patterns equally often, dwelling on each in proportion to α.

    A pattern of no weight is visited for one nanosecond. Asleep, the feedback y_j·K depresses
    the pattern that was current one `eligibility` before it came, and potentiates all.
    """

    class Settings(Cortex.Settings):
        order: Literal["random", "tour"] = sim.shared(
            "random", 'Awake, visits come at "random" as in the paper, or each once on a "tour".'
        )
        stint: sim.Duration = Field(0, description="How long a tour goes on in each burst.")
        tolerance: sim.Duration = Field(
            sim.MS, description="How early or late feedback may be and still find its own pattern."
        )

    settings: Settings
    held = sim.Input(signals.PATTERN, wakes="train")

    @classmethod
    def is_exact(cls, settings: Any, samples: float, support: int) -> bool:
        return bool(settings.order == "tour" and samples >= support)

    @classmethod
    def advice(cls, settings: Any, stage: Stage) -> str:
        return 'order = "tour"' if stage == "awake" and settings.order == "random" else ""

    def start(self) -> None:
        super().start()
        self.last_burst = -1
        self.stints = 0
        self.onsets = self.visited = np.zeros(0, np.int64)
        """Its recent visits: when each began, and to which pattern."""

    def prepare(self) -> None:
        super().prepare()
        self._tour: Tour | None = None
        self._tolerance = min(self.settings.tolerance, self.settings.eligibility)

    def react(self) -> None:
        changed = self.orders.horizon >= self.now and self.obey()
        ((pairing, weights),) = self.store.weights.items()
        told = changed or self.mode.changed
        doing = self.task(weights, self.settings.order) if told else self.doing
        if changed or doing != self.doing:
            self._tour, self.doing, self.next_at = None, doing, self.now
            self.onsets = self.visited = np.zeros(0, np.int64)
            self.await_feedback(self.now if doing == "learn" else None)
            if doing in ("nothing", "tour"):
                self.display.send(sim.SILENCE)
        if doing == "tour":
            self._go_on_tour(Programme(self.store.patterns, pairing, weights.nu), weights)
        elif doing != "nothing" and self.now == self.next_at:
            if doing == "learn":
                self._learn(pairing, weights)
            self._visit(Programme(self.store.patterns, pairing, weights.nu), weights)

    def _visit(self, programme: Programme, weights: Weights) -> None:
        ids, alpha, programme.margin = programme.patterns.ids, weights.alpha, self.margin.item(0)
        if not self._rule.probes:
            ids, alpha = ids[alpha > 0], alpha[alpha > 0]
        c = self.settings.dwell * len(ids) / weights.total
        times, keys, alpha, length = _draw(self.random.random(_VISITS), alpha, ids, c)
        self.display.send(sim.Train(times, keys, alpha, programme))
        self.next_at = self.alarm(length)
        if self.doing == "learn":
            oldest = self.now - self.settings.eligibility - self._tolerance
            kept = max(0, self.onsets.searchsorted(oldest) - 1)
            self.onsets = np.concatenate((self.onsets[kept:], times + self.now))
            self.visited = np.concatenate((self.visited[kept:], keys))

    def _go_on_tour(self, programme: Programme, weights: Weights) -> None:
        """The tour goes on while a burst lets CL hear it, and pauses in between."""
        if coming := self.held.entries(self.now + 1):
            self.alarm(coming[0][0] + coming[0][1].first - self.now)
        held, stint = self.held.holding, self.settings.stint
        if held is None or held.tag.dream or held.tag.burst <= self.last_burst or not stint:
            return
        if self._tour is None:
            valences = programme.patterns.valences(programme.pairing)
            length = self.settings.dwell * len(valences)
            self._tour = Tour(weights.alpha, programme.patterns.ids, valences, length, stint)
        programme.margin, programme.round = self.margin.item(0), self._tour.stints
        self.display.send(self._tour.stint(self.stints, programme))
        self.display.send(sim.SILENCE, stint)
        self.last_burst, self.stints = held.tag.burst, self.stints + 1

    def _learn(self, pairing: Pairing, weights: Weights) -> None:
        patterns, before = self.store.patterns, self.credited
        visited = len(patterns) if self._rule.probes else int(np.count_nonzero(weights.alpha))
        for line in self.feedback:
            for train, since, until in line.take():
                dream, back = train.tag.percept, self.now - until - self.settings.eligibility
                count, astray, own = _credit(
                    (weights.table, patterns.slots, patterns.classes, pairing[0], 1 / weights.m),
                    (self.onsets, self.visited, self.margin, weights.nu, self._tolerance),
                    (train.times, train.keys, train.values, since, until, back, dream.stimulus),
                )
                if count:
                    self.tally(weights, dream, count, astray)
                    self.count_dream(weights, dream)
                    self.met_own_dream += own * visited
        if self.credited > before:
            visits_each = weights.steps * _VISITS / len(patterns)
            first = of_pairing(self.settings.rate, pairing) / weights.m / self.kernel_scale
            self.learn(pairing, weights, first / (1 + visits_each / _HALVING))


@sim.compiled
def _draw(
    chances: sim.Floats, alpha: sim.Floats, ids: sim.Ints, c: float
) -> tuple[sim.Ints, sim.Ints, sim.Floats, int]:
    """The onsets, ids and weights of some visits, and their length in all."""
    count, length = len(chances), 0
    onsets, keys, weights = np.empty(count, np.int64), np.empty(count, np.int64), np.empty(count)
    for i in range(count):
        slot = int(chances[i] * len(ids))
        onsets[i], keys[i], weights[i] = length, ids[slot], alpha[slot]
        length += max(1, int(c * alpha[slot] + 0.5))
    return onsets, keys, weights, length


@sim.compiled
def _credit(
    memory: tuple[sim.Floats, sim.Ints, sim.Ints, int, float],
    history: tuple[sim.Ints, sim.Ints, sim.Floats, float, int],
    feedback: tuple[sim.Ints, sim.Ints, sim.Floats, int, int, int, int],
) -> tuple[int, int, int]:
    """Credit y_i·y_j·K. Counts all credit, what went astray, and a dream's own.

    Feedback finds its own pattern if a visit to that began within `tolerance` of the time that it
    is credited to. Otherwise it goes to whichever pattern was current then.
    """
    table, slots, classes, positive, cap = memory
    onsets, visited, margin, nu, tolerance = history
    times, keys, values, since, until, back, dream = feedback
    count = astray = own = visit = 0
    for i in range(len(times)):
        if not since <= times[i] < until:
            continue
        then = times[i] + back
        while visit < len(onsets) and onsets[visit] <= then:
            visit += 1
        pattern = visited[visit - 1] if visit else -1
        if pattern != keys[i] and tolerance:
            for near in range(np.searchsorted(onsets, then - tolerance), len(onsets)):
                if onsets[near] <= then + tolerance and visited[near] == keys[i]:
                    pattern = keys[i]
        if pattern < 0:
            continue
        slot = slots[pattern]
        credit = values[i] if classes[slot] == positive else -values[i]
        table[CREDIT, slot] += credit
        count, astray = count + 1, astray + (pattern != keys[i])
        own += keys[i] == dream
        if 0 < table[ALPHA, slot] < cap:
            margin[1] = min(margin[1] + 1, MARGIN_VISITS)
            margin[0] += (nu * credit - margin[0]) / margin[1]
    return count, astray, own
