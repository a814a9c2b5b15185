"""The Bias unit (2010, sections IV B and E)."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Literal

import numpy as np

import sim
from components.svm.bias import Dreams
from components.svm.patterns import Pairing
from components.world.roles import BiasUnit
from components.world.signals import SUM


class Bias(BiasUnit):
    """Adds c·b to c·h(x) (23). It learns b from dreams, and passes no dream on."""

    class Settings(sim.Settings):
        bias: Literal["checked", "edges", "clusters", "mean", "none"] = sim.shared(
            "checked", 'How b is found from dreams. "clusters" and "mean" are the paper\'s rules.'
        )

    learnt = ("dreams",)
    settings: Settings
    sums = sim.Input(SUM)

    @classmethod
    def biases(cls, settings: Any, state: Mapping[str, Any]) -> dict[Pairing, float]:
        dreams = state["dreams"].items()
        return {pairing: each.bias_and_margin(settings.bias)[0] for pairing, each in dreams}

    @classmethod
    def state_for(cls, bias: float) -> dict[str, Any]:
        return {"dreams": {(0, 1): Dreams(innate=bias)}}

    def start(self) -> None:
        self.dreams: dict[Pairing, Dreams] = {}

    def react(self) -> None:
        for entry in self.sums.arrived:
            result = entry.tag
            if result.pairing not in self.dreams:
                self.dreams[result.pairing] = Dreams()
            dreams = self.dreams[result.pairing]
            if result.percept.dream:
                dreams.add(entry.value / result.c, result.percept.dream, result.percept.stimulus)
                continue
            bias, margin = dreams.bias_and_margin(self.settings.bias)
            self.out.put(entry.key, entry.value + result.c * bias, replace(result, margin=margin))

    def observe(self) -> Iterator[tuple[str, sim.Ints, sim.Floats]]:
        for (positive, negative), bias in self.biases(self.settings, vars(self)).items():
            yield f"bias {positive}:{negative}", np.zeros(1, np.int64), np.array([bias])
