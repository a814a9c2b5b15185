"""How one column of a sweep's table is written and drawn."""

import math
from dataclasses import dataclass
from typing import Any

from sim.sweeps.means import Spread


@dataclass(frozen=True)
class Metric:
    """A column of the table, and how it is shown."""

    name: str
    form: str = ".4g"
    meaning: str = ""

    def text(self, value: float) -> str:
        if self.form != "time":
            return format(value, self.form)
        return f"{value * 1000:.4g} ms" if abs(value) < 1 else f"{value:.4g} s"

    def spread(self, found: Spread | None) -> str:
        """Mean ± standard deviation. A plain number has the digits that the deviation leaves."""
        if found is None or not found.sd:
            return self.text(found.mean) if found else ""
        if self.form.endswith("g") and 1e-4 < found.sd < 1e6:
            digits = max(0, 1 - math.floor(math.log10(found.sd)))
            return f"{found.mean:.{digits}f} ± {found.sd:.{digits}f}"
        return f"{self.text(found.mean)} ± {self.text(found.sd)}"

    def guide(self) -> dict[str, Any]:
        """For an axis or a legend."""
        title = f"{self.name} (s)" if self.form == "time" else self.name
        return {"title": title} | ({"format": ".4~p"} if self.form.endswith("%") else {})
