"""Reading the checkpoints of earlier formats as today's boxes need them."""

from typing import Any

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


def agrees(stored: Any, replayed: Any) -> bool:
    """Whether a tree has all that an earlier format stored. It may have gained fields since."""
    match stored, replayed:
        case {"class": [_, dict(old)]}, {"class": [_, dict(new)]}:
            return all(key in new and agrees(old[key], new[key]) for key in old)
        case (({"array": old} | {"frozen": old}), ({"array": new} | {"frozen": new})):
            return bool(old == new)
        case dict(), dict():
            return all(key in replayed and agrees(stored[key], replayed[key]) for key in stored)
        case ([*old], [*new]):
            return len(old) == len(new) and all(map(agrees, old, new))
    return bool(stored == replayed or (stored != stored and replayed != replayed))
