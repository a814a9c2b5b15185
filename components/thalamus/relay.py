"""A thalamic relay (2009, section IV): it passes on whatever it is wired to, a little later."""

from math import exp
from typing import Any

from pydantic import Field

import sim
from components.world.roles import Part
from components.world.signals import Stage


class Relay(Part):
    """With a time constant it is a slow, metabotropic synapse.

    A level then takes over only once it has lasted that long, and each event's value is blurred
    with those before it. Either comes out later by the time constant.
    """

    class Settings(sim.Settings):
        delay: sim.Duration = Field(sim.MS, description="The synaptic delay.")
        time_constant: sim.Duration = Field(0, description="How slow the synapse is.")

    settings: Settings
    signal = sim.Input(sim.ANY, wakes="train")
    out = sim.Output(sim.ANY)

    def start(self) -> None:
        self.last_at = -1
        self.blurred = 0.0
        self.lead = self.settings.delay
        """The delay with which it last passed trains on."""

    def react(self) -> None:
        delay, slowness = self.settings.delay, self.settings.time_constant
        if not slowness:
            self.out.cancel(self.lead)
            self.lead = delay
            for after, train in self.signal.ahead():
                self.out.send(train, after + delay)
            return
        for entry in self.signal.arrived:
            if self.signal.level:
                if self.now - self.last_at < slowness:
                    self.out.cancel(delay + 1)
                self.out.send(self.signal.held(self.now), delay + slowness)
            else:
                kept = exp((self.last_at - self.now) / slowness) if self.last_at >= 0 else 0.0
                self.blurred = entry.value + kept * (self.blurred - entry.value)
                self.out.put(entry.key, self.blurred, entry.tag, delay + slowness)
            self.last_at = self.now
        if coming := self.signal.entries(self.now + 1):
            self.alarm(min(origin + train.first for origin, train in coming) - self.now)

    @classmethod
    def latency(cls, settings: Any, source: str, target: str) -> int:
        return int(settings.delay + settings.time_constant)

    @classmethod
    def caveat(cls, settings: Any, stage: Stage) -> str:
        return "is slow, and blurs what it passes on" if settings.time_constant else ""
