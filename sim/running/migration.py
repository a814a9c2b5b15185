"""Reading the checkpoints of earlier formats as today's boxes need them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.engine.circuit import Circuit
from sim.engine.simulation import Simulation
from sim.scenario.model import Model, Stored

PARTS = "setup", "states", "wires", "records"


def migrate(parts: dict[str, Any], model: Model) -> dict[str, Any]:
    """The `PARTS` of a checkpoint of format 1, as format 2 has them."""
    setup = parts["setup"]
    setup["mutable_wires"] = setup.pop("fragile")
    states = {name: dict(tree["dict"]) for name, tree in parts["states"].items()}
    for state in states.values():
        if state.keys() >= {"cue", "ends"}:
            state["next_script"] = state.pop("cue")
    model.migrate(Stored(setup["wiring"], states, parts["wires"], parts["records"]))
    trees = {name: {"dict": [*map(list, sorted(state.items()))]} for name, state in states.items()}
    return parts | {"states": trees}


def first_states(circuit: Circuit) -> dict[str, dict[str, Any]]:
    """What `start` sets, which stands in for the attributes that a box has gained since."""
    simulation = Simulation(circuit)
    for box in simulation.boxes.values():
        box.start()
    return {name: box.state() for name, box in simulation.boxes.items()}


@dataclass(frozen=True)
class Comparison:
    """Holds what an earlier format stored against a replay. Each side finds its arrays by hash."""

    stored_array: Callable[[str], NDArray[Any]]
    replayed_array: Callable[[str], NDArray[Any]]
    tolerance: float

    def agrees(self, stored: Any, replayed: Any) -> bool:
        """Whether a tree has all that was stored. It may have gained fields since."""
        match stored, replayed:
            case {"class": [_, dict(old)]}, {"class": [_, dict(new)]}:
                return self.agrees(old, new)
            case (({"array": old} | {"frozen": old}), ({"array": new} | {"frozen": new})):
                return old == new or self._close(self.stored_array(old), self.replayed_array(new))
            case dict(), dict():
                return all(k in replayed and self.agrees(stored[k], replayed[k]) for k in stored)
            case ([*old], [*new]):
                return len(old) == len(new) and all(map(self.agrees, old, new))
            case float(), float() if stored != replayed:
                return self._close(np.array(stored), np.array(replayed))
        return bool(stored == replayed)

    def _close(self, old: NDArray[Any], new: NDArray[Any]) -> bool:
        if old.shape != new.shape or not old.dtype.kind == new.dtype.kind == "f":
            return False
        room = self.tolerance * np.abs(old[np.isfinite(old)]).max(initial=1.0)
        return bool(np.allclose(old, new, rtol=0, atol=room, equal_nan=True))
