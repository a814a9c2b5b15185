"""The cortex as a sheet of memory columns that cycle side by side (2009, prediction 2)."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np
from pydantic import Field

import sim
from components.svm.capacity import of_pairing
from components.svm.patterns import Pairing
from components.svm.weights import ACTIVATION, ALPHA, AVERAGE, CREDIT, DREAMT, Weights
from components.thalamus.contest import TURN, Contest
from components.thalamus.om import MARGIN_VISITS, Cortex
from components.thalamus.seats import Seats, Timetable
from components.world import signals
from components.world.signals import Round, Stage, mode_of

_HALVING = {"random": 300, "queued": 2000}
"""Dreams after which the learning rate has halved. Random ones are noisier."""
_DRIFT = 311
"""Asleep a slot is longer by one part in this many, so that no rhythm can lock on the rounds."""


class Columns(Cortex):
    """Each column gives its few patterns a slot each, and shows pattern i for m·α_i of its slot.

    So T = cα with one c for all columns, and any stretch of one round shows the whole of f(x).
    D4 carries the whole `sheet`. D5 carries the `display` of one pattern at a time, to be dreamt.
    Asleep, feedback returns to the column that it came from. It depresses the pattern whose slot
    began nearest to one `eligibility` ago, and potentiates all patterns of all living columns.
    """

    class Settings(Cortex.Settings):
        slots: int = sim.shared(9, "The patterns that a column holds.", ge=1, le=1000)
        most_columns: int | None = sim.shared(
            None, "The most columns to recruit. Past that, each takes more slots.", ge=1
        )
        lesioned: float = sim.shared(
            0.0, "The share of the columns that neither show nor learn.", ge=0, le=1
        )
        replay: Literal["random", "queued"] = sim.shared(
            "queued", 'How dreams are chosen: at "random" as in the paper, or in fair turns.'
        )
        stint: sim.Duration = Field(
            300 * sim.MS,
            description="How often, in whole rounds, it brings its weights up to date.",
        )

        @property
        def round(self) -> int:
            return self.slots * self.dwell

    learnt = (*Cortex.learnt, "seats")
    settings: Settings
    sheet = sim.Output(signals.SHEET)

    @classmethod
    def is_exact(cls, settings: Any, samples: float, support: int) -> bool:
        return not settings.most_columns or bool(settings.lesioned or samples > support - 1)

    @classmethod
    def caveat(cls, settings: Any, stage: Stage) -> str:
        return f"has {settings.lesioned:.0%} of its columns lesioned" if settings.lesioned else ""

    @classmethod
    def advice(cls, settings: Any, stage: Stage) -> str:
        if stage == "awake":
            return f"`most_columns` above {settings.most_columns}" if settings.most_columns else ""
        return 'replay = "queued"' if settings.replay == "random" else ""

    def start(self) -> None:
        super().start()
        self.seats, self.contest = Seats(), Contest()
        self.arranged: tuple[Any, ...] = ()
        """The settings by which the patterns were last seated."""
        self.began, self.slot = -1, 1
        """When it began what it is doing, and the length of a slot since."""

    def prepare(self) -> None:
        super().prepare()
        settings = self.settings
        self._asked = settings.slots, settings.most_columns, settings.lesioned, settings.dwell
        self._timetable: Timetable | None = None

    def react(self) -> None:
        ((pairing, weights),) = self.store.weights.items()
        due, patterns = self.now == self.next_at, self.store.patterns
        if self.doing == "learn" and (due or mode_of(self.mode).stage != "awake"):
            self._learn(pairing, weights)
        changed = self.orders.horizon >= self.now and self.obey()
        changed |= self.store.patterns is not patterns or self.arranged != self._asked
        if changed or self.mode.changed:
            due = self._begin(self.task(weights, "show"), changed) or due
        if due and self.doing != "nothing":
            self._show(pairing, weights)

    def _begin(self, doing: str, changed: bool) -> bool:
        """Take back what is no longer true. Returns whether anything was."""
        if doing == self.doing and not changed:
            return False
        slots, most, share, dwell = self.arranged = self._asked
        seats = self.seats.seat(self.store.patterns.ids, slots, most, self.random)
        for column in range(len(self.seats.table), len(seats.table)):
            self.note("recruited", column)
        self.seats, self._timetable = seats.lesion(share, self.random), None
        self.doing, self.began = doing, self.now
        self.slot = dwell + dwell // _DRIFT if doing == "learn" else dwell
        self.await_feedback(self.now if doing == "learn" else None)
        self.held.keep(None)
        self.sheet.cancel()
        if doing == "nothing":
            self.display.send(sim.SILENCE)
        return True

    def _times(self) -> Timetable:
        if self._timetable is None:
            self._timetable = Timetable(
                self.seats, self.store.patterns, self.slot, self.settings.stint
            )
        return self._timetable

    def _show(self, pairing: Pairing, weights: Weights) -> None:
        """Send the next few rounds. Rounds are counted from the start of the run."""
        times = self._times()
        into, alpha = self.now % times.period, weights.alpha[times.places]
        self.next_at = self.alarm(times.length - into)
        if not (greatest := alpha.max(initial=0).item()):
            self.display.send(sim.SILENCE)
            return
        c = self.slot / sim.SECOND / max(greatest, 1 / weights.m)
        tag = Round(self.store.patterns, pairing, weights.nu, c, period=times.period)
        tag.margin, shown = self.margin.item(0), alpha[times.shown]
        part = slice(None) if self._rule.probes else shown > 0
        train = sim.Train(times.onsets[part], times.keys[part], shown[part], tag)
        self.sheet.send(train.between(into, times.length), -into)
        self.display.send(
            self.contest.winners(times.living, alpha, self._dreamt(), times.beats, self.random, tag)
        )

    def _replay(self) -> str:
        """A pattern that heard every second dream of fair turns would hear one valence only."""
        return self.settings.replay if self._times().period <= 1.25 * TURN else "random"

    def _dreamt(self) -> list[int]:
        """The dreams that D3 has brought since it last asked, if they are to take fair turns."""
        if self.doing != "learn" or self._replay() == "random":
            self.held.keep(None)
            return []
        spans = self.held.take()
        begun = [train for train, since, _ in spans if train.tag and since <= train.first]
        return [train.tag.stimulus for train in begun if train.tag.dream]

    def _learn(self, pairing: Pairing, weights: Weights) -> None:
        times, before = self._times(), self.credited
        whole, patterns = len(times.places) == len(weights.alpha), times.living
        living = weights if whole else _living(weights, times.places)
        memory = living.table, patterns.classes, pairing[0], 1 / weights.m, self.margin, weights.nu
        visited = len(patterns) if self._rule.probes else int(np.count_nonzero(living.alpha))
        for line in self.feedback:
            for train, since, until in line.take():
                dream, back = train.tag.percept, self.now - until - self.settings.eligibility
                since = max(since, self.began - back)
                feedback = train.times, train.keys, train.values, since, until, back, dream.stimulus
                if dream.onset > self.began:  # An earlier one may be another pairing's.
                    count, astray, own = _credit(memory, times.lookup, feedback)
                    if count:
                        self.tally(living, dream, count, astray)
                        self.count_dream(weights, dream)
                        self.met_own_dream += own * visited
        if self.credited > before:
            dreams = weights.steps * times.length / max(times.period, TURN)
            rate = of_pairing(self.settings.rate, pairing) / weights.m / self.kernel_scale
            rate /= 1 + dreams / _HALVING[self._replay()]
            self.learn(pairing, living, rate, patterns)
            if not whole:
                _rejoin(weights, living, times.places)


def _living(weights: Weights, places: sim.Ints) -> Weights:
    """The weights in living columns, which keep their own share of ν."""
    table = np.ascontiguousarray(weights.table[:, places])
    return replace(weights, table=table, total=float(table[ALPHA].sum()))


def _rejoin(weights: Weights, living: Weights, places: sim.Ints) -> None:
    """The others stay as far from the threshold as they were, so they can recover as they were."""
    table = np.zeros((len(living.table), len(weights.alpha)))
    table[: len(weights.table)] = weights.table
    table[ACTIVATION : AVERAGE + 1] += living.threshold - weights.threshold
    living.table[DREAMT] = table[DREAMT, places]
    table[:, places] = living.table
    weights.table, weights.earlier = table, []
    weights.threshold, weights.steps = living.threshold, living.steps


@sim.compiled
def _credit(
    memory: tuple[sim.Floats, sim.Ints, int, float, sim.Floats, float],
    timetable: tuple[sim.Ints, sim.Ints, sim.Ints, sim.Ints, sim.Ints, int],
    feedback: tuple[sim.Ints, sim.Ints, sim.Floats, int, int, int, int],
) -> tuple[int, int, int]:
    """Credit y_i·y_j·K by column and time. Counts all, what went astray, and a dream's own."""
    table, classes, positive, cap, margin, nu = memory
    places, columns, turns, onsets, seated, slot = timetable
    times, keys, values, since, until, back, dream = feedback
    count = astray = own = 0
    room = seated.shape[1]
    for i in range(len(times)):
        source = places[min(keys[i], len(places) - 1)]
        if source < 0 or not since <= times[i] < until:
            continue
        off = (times[i] + back - onsets[source] + slot // 2) % (room * slot)
        place = source
        if off >= slot:
            place = seated[columns[source], (turns[source] + off // slot) % room]
        count, astray, own = count + 1, astray + (place != source), own + (keys[i] == dream)
        if place >= 0:
            credit = values[i] if classes[place] == positive else -values[i]
            table[CREDIT, place] += credit
            if 0 < table[ALPHA, place] < cap:
                margin[1] = min(margin[1] + 1, MARGIN_VISITS)
                margin[0] += (nu * credit - margin[0]) / margin[1]
    return count, astray, own
