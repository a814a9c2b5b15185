"""What is known of a metric: its meaning, how it is written, and what values are possible."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from sim.scenario.model import Model


@dataclass(frozen=True)
class Metric:
    name: str
    form: str = ".4g"
    """A format specification, or "time" for seconds."""
    meaning: str = ""
    limits: tuple[float, float] | None = None
    called: str = ""
    """The model's title for the last part of the name."""

    @classmethod
    def of(cls, name: str, models: Iterable[type[Model]]) -> "Metric":
        """Of "morning.accuracy", what the first of these models to know it says of "accuracy"."""
        own, found = name.rpartition(".")[2], cls(name)
        for model in reversed(list(models)):
            forms = {
                k: v for each in [model.formats, *model.compared.values()] for k, v in each.items()
            }
            form, meaning = forms.get(own, found.form), model.metrics.get(own, found.meaning)
            limits = model.limits.get(own, found.limits)
            found = cls(name, form, meaning, limits, model.titles.get(own, found.called))
        return replace(found, form="time") if own.endswith("_seconds") else found

    @property
    def title(self) -> str:
        """Of "morning.d_prime", "morning: d′". What a `*` stands for is left to a legend."""
        *scope, own = self.name.split(".")
        words = self.called or own.removesuffix("_seconds").replace("_", " ")
        scope = [part for part in scope if part not in ("*", "stimuli")]
        return f"{', '.join(scope)}: {words}" if scope else words

    @property
    def is_share(self) -> bool:
        return self.form.endswith("%")

    def possible(self, values: Sequence[float]) -> tuple[float, float]:
        """Unless the model says: a share is from 0 to 1, and a time or a count is not negative."""
        counted = self.form == "time" or all(type(value) is int for value in values)
        usual = (0, 1) if self.is_share else (0 if counted else -math.inf, math.inf)
        low, high = self.limits or usual
        return low if low <= min(values) else -math.inf, high if max(values) <= high else math.inf

    def text(self, value: float, sd: float | None = None) -> str:
        """With `sd`, "mean ± sd". A plain number has the digits that the deviation leaves."""
        unit, form = "", self.form
        if form == "time":
            unit, scale, form = (" ms", 1000, ".4g") if abs(value) < 1 else (" s", 1, ".5g")
            value, sd = value * scale, sd and sd * scale
        if sd and form.endswith("g") and 1e-4 < sd < 1e6:
            form = f".{max(0, 1 - math.floor(math.log10(sd)))}f"
        return (
            " ± ".join(format(number, form) for number in ([value, sd] if sd else [value])) + unit
        )
