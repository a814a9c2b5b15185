"""What the timeline and the live page call the things of a preference machine."""

import sim
from components.world.signals import SCENE

from ..boxes import signals
from .corpus import Corpus

_OF_STIMULI = SCENE, signals.SOUND, signals.POWER, signals.EPISODE, signals.VERDICT, "decision"
_NUMBERED: dict[sim.Signal | str, str] = {
    signals.CURRENTS: "input",
    signals.SYMBOLS: "symbol",
    signals.PREFERENCE: "place",
    **dict.fromkeys(_OF_STIMULI, "stimulus"),
}


class Legend(sim.Legend):
    def __init__(self, corpus: Corpus | None = None) -> None:
        self._words, self._rows = (corpus.words, corpus.rows) if corpus else ([], [])

    def name(self, about: sim.Signal | str, key: int) -> str | None:
        if about in _OF_STIMULI and key in range(len(self._words)):
            return f'"{self._words[key]}" (row {self._rows[key]})'
        if about == "decision":
            return ""
        if about in (signals.ASSEMBLY, signals.ERRORS):
            return f"cluster {key + 1}"
        return f"{_NUMBERED[about]} {key}" if about in _NUMBERED else super().name(about, key)
