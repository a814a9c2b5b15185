"""What a model tells the timeline and the live page: names, units and pictures."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from sim.engine.circuit import Circuit
from sim.engine.ports import SPIKES, Signal
from sim.engine.time import MS
from sim.report.style import PALETTE

if TYPE_CHECKING:
    from sim.inspection.moments import Moments
    from sim.inspection.past import Explanation
    from sim.inspection.replay_window import Event

_RASTER = 250 * MS
_MOST_SPIKES, _MOST_BARS, _MOST_ARRAYS = 5_000, 2_000, 4


@dataclass
class Series:
    """Points of one colour. `labels` say what each is, and `widths` how far each bar reaches."""

    name: str
    x: Any
    y: Any
    colour: str = PALETTE[0]
    labels: Sequence[str] = ()
    widths: Any = ()


@dataclass
class Picture:
    """A small chart that is quick to draw. `now` marks the present on the x axis."""

    title: str
    shape: Literal["bars", "lines", "strokes"]
    series: Sequence[Series]
    x: str = ""
    y: str = ""
    now: float | None = None


class Legend:
    """Subclass it, and return one from `Model.legend`. As it stands it suits any model.

    `about` is the signal that a message carries, or the name of a note.
    """

    colours: Mapping[str, str] = {}
    """By the name of a note or the first word of a message's text."""
    lasting: Collection[str] = ()
    """The notes whose value is a length in seconds. Those of one instant follow one another."""

    def lead(self, circuit: Circuit) -> int:
        """For how long after it is noted a lasting note can go on."""
        return 0

    def name(self, about: Signal | str, key: int) -> str | None:
        """What a key stands for, as "NAME" or "NAME (REMARK)". None leaves it a number."""
        return f"cell {key}" if about == SPIKES else None

    def quantity(self, about: Signal | str) -> tuple[str, str]:
        """What a value is, and its unit. With no name the value means nothing, and is not shown."""
        return "" if about == SPIKES else "value", ""

    def progress(self) -> list[Picture]:
        """How the run went, as one line each over time in nanoseconds. It may be unfinished."""
        return []

    def pictures(self, box: str, now: int, moments: "Moments") -> list[Picture]:
        """A box after the instant `now`: its spikes, or else the vectors in its state."""
        state = moments.after(now).state(box)
        vectors = [
            Picture(name, "bars", [Series(name, np.arange(len(value)), value)], "place")
            for name, value in state.items()
            if isinstance(value, np.ndarray) and value.ndim == 1 and value.dtype.kind == "f"
            if 1 < len(value) <= _MOST_BARS
        ]
        return self.rasters(box, now, moments) or vectors[:_MOST_ARRAYS]

    def explain(
        self, event: "Event", moments: "Moments"
    ) -> "tuple[Explanation, list[Picture]] | None":
        """What the model can add about a note, or about an entry at the time that it left."""
        return None

    def rasters(self, box: str, now: int, moments: "Moments") -> list[Picture]:
        traffic, pictures = moments.traffic(now - _RASTER, now + _RASTER), []
        for port, output in traffic.circuit(now).boxes[box].cls.outputs().items():
            if output.signal == SPIKES and (box, port) in traffic.trains:
                spikes = traffic.sent((box, port))
                spikes = spikes[abs(spikes.time - now) < _RASTER]
                every = -(-len(spikes) // _MOST_SPIKES) or 1
                spikes = spikes[spikes.key % every == 0]
                series = [
                    Series(text, (own.time - now) / MS, own.key, colour)
                    for text, colour in zip(sorted(set(spikes.text)), PALETTE, strict=False)
                    for own in [spikes[spikes.text == text]]
                ]
                title = f"Raster: {port}" + f", one cell in {every}" * (every > 1)
                if series:
                    pictures.append(Picture(title, "strokes", series, "ms from now", "cell", 0))
        return pictures
