"""Reading a scenario once for each combination of a grid."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sim.errors import InputError
from sim.scenario.catalogue import Catalogue
from sim.scenario.overrides import override
from sim.scenario.reading import ParsedScenario, Source, open_scenario, read_scenario, read_wiring
from sim.sweeps.grid import Change
from sim.wiring.document import locate


class Reader:
    """A scenario's files, and what they come to with some keys changed."""

    def __init__(self, source: Source, catalogue: Catalogue) -> None:
        self._source, self.catalogue = source, catalogue
        self.name, self.document = open_scenario(source, catalogue)

    def fixed(self, changes: Mapping[str, Any] | None, **more: Any) -> dict[str, Any]:
        """The keys that every point has. Those of `[sweep]` itself are applied here and now."""
        fixed = {key: value for key, value in more.items() if value is not None}
        for key, value in (changes or {}).items():
            if key.split(".")[0] == "sweep":
                override(self.document.table, key, value)
            else:
                fixed.setdefault(key, value)
        return fixed

    def parsed(self, changes: Mapping[str, Change]) -> ParsedScenario:
        """Errors name the place where a key was changed, and its paths start from there."""
        values = {key: change.value for key, change in changes.items()}
        if "wiring" in changes:
            values["wiring"] = self._located(changes["wiring"])
        try:
            parsed = read_scenario(self._source, self.catalogue, overrides=values)
        except InputError as error:
            blamed = [c for key, c in changes.items() if _related(key, error.key)]
            if blamed and error.file.endswith("(--set)"):
                raise InputError(error.problem, error.key, blamed[-1].origin.name) from None
            raise
        parsed.document.origins |= {key: change.origin for key, change in changes.items()}
        return replace(parsed, name=self.name)

    def wiring(self, changes: Mapping[str, Change]) -> dict[str, Any]:
        """The table of the wiring, before the scenario's `[boxes]` and `[wires]` change it."""
        own = Change(self.document.table.get("wiring"), self.document.origin("wiring"))
        change = changes.get("wiring", own)
        return read_wiring(change.value, self.catalogue, change.origin).table

    def _located(self, wiring: Change) -> Any:
        if not isinstance(wiring.value, str):
            return wiring.value
        try:
            return locate(wiring.value, wiring.origin.folder, self.catalogue.wirings, "wiring")
        except InputError as error:
            raise InputError(error.problem, "wiring", wiring.origin.name) from None


def _related(key: str, other: str) -> bool:
    return f"{key}.".startswith(f"{other}.") or other.startswith(f"{key}.")
