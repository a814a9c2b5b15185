"""The fingerprint: a hash that chains the boxes' states and records through the checkpoints."""

import hashlib
import json
from typing import Any

import networkx as nx
import numpy as np

from sim.engine.plain import Encoder
from sim.engine.simulation import Simulation


def snapshot(simulation: Simulation, encoder: Encoder) -> dict[str, Any]:
    """The parts of a checkpoint as JSON trees. It takes the records out of the log."""
    saved = simulation.save()
    records = sorted(simulation.log.records, key=lambda row: (row[1]["time"], row[1]["box"]))
    simulation.log.records.clear()
    return {
        "records": records,
        "states": {name: encoder.encode(state) for name, state in saved.pop("states").items()},
        "streams": saved.pop("streams"),
        "wires": {name: encoder.encode(wire) for name, wire in saved.pop("wires").items()},
        "engine": encoder.encode(saved),
    }


def chain(before: str, simulation: Simulation, parts: dict[str, Any]) -> str:
    """The fingerprint that follows `before`, given the `snapshot` of this moment."""
    # A box that nothing leads from to the director only observes, and is not fingerprinted.
    wires, director = simulation.circuit.wires.values(), simulation.director.name
    graph = nx.DiGraph([(director, director), *((wire.source, wire.target) for wire in wires)])
    heard = sorted({director, *nx.ancestors(graph, director)})
    link = [
        before,
        simulation.now,
        [(name, parts["states"][name], parts["streams"][name]) for name in heard],
        [(table, row) for table, row in parts["records"] if row["box"] in heard],
    ]
    return hashlib.sha256(as_json(link)).hexdigest()[:32]


def as_json(tree: Any) -> bytes:
    return json.dumps(tree, separators=(",", ":"), default=np.generic.item).encode()
