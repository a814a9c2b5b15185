"""The relay matrix RM in the thalamus (2009, sections I and IV)."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np

import sim
from components.thalamus.cells import Span, burst_spikes, tonic_spikes
from components.world import signals
from components.world.roles import Part, World
from components.world.signals import Percept, Stage, mode_of

_TONIC_STRETCH = 100 * sim.MS


class RelayMatrix(Part):
    """What any RM has: the senses, the cortex, and the span that its cells are tuned to."""

    learnt = ("span",)
    unmixed = ("cortex",)
    mode = sim.Input(signals.MODE)
    senses = sim.Input(signals.PATTERN)
    cortex = sim.Inputs(signals.PROGRAMME, wakes="never")
    novelty = sim.Output(signals.NOVELTY)

    @classmethod
    def initial_state(cls, settings: Any, world: World) -> dict[str, Any]:
        x = world.familiar
        return {"span": Span(x.min(axis=0), x.max(axis=0))} if len(x) else {}

    def start(self) -> None:
        self.span = Span(np.zeros(0), np.zeros(0))
        self.noticed = self.missed = -1
        """The last trial that was reported as novel, and the last that was lost."""

    def prepare(self) -> None:
        self._cortex = sorted(self.cortex, key=lambda line: line.channel or 0)


class RM(RelayMatrix):
    """In tonic mode it relays the senses as they are, and tells HOBS of each novel input.

    A burst holds a snapshot of the input and is followed by a refractory time; what comes
    meanwhile is lost. Awake, HOBS triggers bursts, and the senses override the cortex. Asleep it
    is deaf to the senses and bursts to the TRN's beat, locked on what the cortex shows at onset.
    Waking ends a dream at once.
    """

    class Settings(sim.Settings):
        burst: sim.PositiveDuration = sim.shared(100 * sim.MS, "The length of a waking burst.")
        refractory: sim.Duration = sim.shared(100 * sim.MS, "The quiet after a waking burst.")
        sleep_burst: sim.PositiveDuration = sim.shared(95 * sim.MS, "The length of one in sleep.")
        sleep_refractory: sim.Duration = sim.shared(5 * sim.MS, "The quiet after one in sleep.")
        coding: Literal["thermometer", "graded"] = sim.shared(
            "thermometer", "Whether a burst holds a feature in all-or-nothing cells, or as it is."
        )
        cells: int = sim.shared(64, "Relay cells for each feature.", ge=1, le=4096)
        holds: bool = sim.shared(True, "If false, it goes on relaying where it should burst awake.")
        spikes: bool = sim.shared(False, "Whether each relay cell's spikes are sent, to be traced.")

    settings: Settings
    trigger = sim.Input(signals.TICK)
    rhythm = sim.Input(signals.TICK)
    out = sim.Output(signals.PATTERN)
    onset = sim.Output(signals.TICK)
    firing = sim.Output(sim.SPIKES)

    @classmethod
    def caveat(cls, settings: Any, stage: Stage) -> str:
        coarse = stage == "awake" and settings.coding == "thermometer" and settings.holds
        return f"rounds each feature to {settings.cells} cells over its range" if coarse else ""

    @classmethod
    def latency(cls, settings: Any, source: str, target: str) -> int | None:
        """A burst begins whatever it finds to hold."""
        if target == "firing" and not settings.spikes:
            return None
        return None if target == "onset" and source in ("senses", "cortex") else 0

    def start(self) -> None:
        super().start()
        self.began = self.burst_ends = self.ready_at = self.fire_at = -1
        self.relaying = self.asleep = False

    def react(self) -> None:
        awake = mode_of(self.mode).stage == "awake"
        if awake and self.asleep and self.now < self.ready_at:
            self.burst_ends = self.ready_at = self.now
            self._hold(None, 0)
        self.asleep = not awake
        sensed = self.senses.holding if awake else None
        ordered = (self.trigger if awake else self.rhythm).arrived
        if self.now >= self.ready_at:
            if ordered:
                self._burst(sensed.tag if sensed else self._dream(), awake)
            elif self.relaying or sensed:
                self._relay(sensed)
            return
        if ordered:
            self.note("lost", text="an order to burst came too soon after the last")
        if self.now < self.burst_ends and awake and not self.settings.holds:
            self._hold(sensed.tag if sensed else None, self.burst_ends - self.began)
        elif sensed and self.senses.changed and sensed.tag.trial not in (self.noticed, self.missed):
            self.missed = sensed.tag.trial
            during = "a burst" if self.now < self.burst_ends else "the refractory time"
            self.note("lost", sensed.key, text=f"input came during {during}")
        if awake:
            self.alarm(self.ready_at - self.now)

    def _relay(self, sensed: sim.Entry | None) -> None:
        if self.senses.changed or self.relaying != bool(sensed):
            self.out.forward(sensed)
        self.relaying = sensed is not None
        if sensed and sensed.tag.trial != self.noticed:
            self.noticed = sensed.tag.trial
            self.novelty.put(sensed.key, tag=sensed.tag)
        if self.settings.spikes:
            self.firing.cancel()
            if sensed:
                drive, cells = self.span.drive(sensed.tag.x), self.settings.cells
                self.firing.send(tonic_spikes(drive, cells, self.now, _TONIC_STRETCH))
                if self.senses.changed or self.now >= self.fire_at:
                    self.fire_at = self.alarm(_TONIC_STRETCH)

    def _dream(self) -> Percept | None:
        for line in self._cortex:
            if shown := line.holding:
                return shown.tag.dream_of(shown.key, self.now)  # type: ignore[no-any-return]
        return None

    def _burst(self, percept: Percept | None, awake: bool) -> None:
        settings = self.settings
        length = settings.burst if awake else settings.sleep_burst
        quiet = settings.refractory if awake else settings.sleep_refractory
        self.began, self.burst_ends, self.relaying = self.now, self.now + length, False
        self.ready_at = self.burst_ends + quiet
        if awake:
            self.alarm(length + quiet)
        if percept and not percept.dream:
            self.noticed = percept.trial
        if self.traced:
            stimulus = percept.stimulus if percept else -1
            self.note("burst", stimulus, length / sim.SECOND, percept.text if percept else "empty")
            self.note("refractory", stimulus, quiet / sim.SECOND, "after this burst")
        if self.onset.heard:
            self.onset.put()
        self._hold(percept, length)

    def _hold(self, percept: Percept | None, length: int) -> None:
        settings, left = self.settings, self.burst_ends - self.now
        self.firing.cancel()
        if percept is None:
            self.out.send(sim.SILENCE)
            return
        x = percept.x
        if settings.coding == "thermometer" and not percept.dream and settings.holds:
            x = self.span.thermometer(x, settings.cells)
        held = replace(percept, x=x, burst=self.began, lasts=length)
        self.out.put(held.stimulus, held.dream, held)
        self.out.send(sim.SILENCE, left)
        if settings.spikes:
            self.firing.send(burst_spikes(self.span.drive(x), settings.cells, left))
