"""Checkpoints: a run between two instants, stored as JSON and arrays."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from sim.engine.box import Box
from sim.engine.plain import Encoder, decode
from sim.engine.simulation import Simulation
from sim.errors import InputError
from sim.study.files import write_whole
from sim.wiring.graph import Wiring
from sim.wiring.resolve import resolve

_SHARED_FROM = 32_000
"""Bytes. A frozen array this large is stored once for all of a run's checkpoints."""


@dataclass
class Position:
    """How far a run has come."""

    number: int = -1
    """Of the last checkpoint."""
    now: int = 0
    fingerprint: str = ""
    phases: list[dict[str, Any]] = field(default_factory=list)
    """Each phase begun: `name`, `start`, the number of its first `checkpoint`, `wall_seconds`."""
    finished: bool = False


class CheckpointWriter:
    def __init__(self, folder: Path, simulation: Simulation) -> None:
        self._folder, self._simulation = folder, simulation
        self._encoder: Encoder | None = None
        # A box that nothing leads from to the director only observes, and is not fingerprinted.
        wires, director = simulation.circuit.wires.values(), simulation.director.name
        graph = nx.DiGraph([(director, director), *((wire.source, wire.target) for wire in wires)])
        self._heard = sorted({director, *nx.ancestors(graph, director)})

    def write(self, position: Position) -> None:
        """Store the next checkpoint, and advance the position's number, time and fingerprint."""
        simulation = self._simulation
        self._encoder = encoder = Encoder(self._encoder)
        saved = simulation.save()
        states = {name: encoder.encode(state) for name, state in saved.pop("states").items()}
        records = sorted(simulation.log.records, key=lambda row: (row[1]["time"], row[1]["box"]))
        simulation.log.records.clear()
        link = [
            position.fingerprint,
            simulation.now,
            [(name, states[name], saved["streams"][name]) for name in self._heard],
            [(table, row) for table, row in records if row["box"] in self._heard],
        ]
        position.fingerprint = hashlib.sha256(_json(link)).hexdigest()[:32]
        position.number, position.now = position.number + 1, simulation.now
        circuit = simulation.circuit
        setup = {"wiring": circuit.table(), "silenced": sorted(circuit.silenced)}
        setup |= {"seed": simulation.seed, "detail": simulation.detail}
        parts = {
            "position": vars(position),
            "records": records,
            "states": states,
            "engine": encoder.encode(saved),
            "setup": setup | {"fragile": sorted(simulation.fragile)},
        }
        stored = io.BytesIO()
        with zipfile.ZipFile(stored, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, part in parts.items():
                archive.writestr(f"{name}.json", _json(part))
            for digest, array in encoder.arrays.items():
                if array.flags.writeable or array.nbytes < _SHARED_FROM:
                    archive.writestr(f"{digest}.npy", _npy(array))
                elif not (self._folder / f"{digest}.npy").exists():
                    write_whole(self._folder / f"{digest}.npy", _npy(array))
        write_whole(self._folder / f"{position.number:06}.zip", stored.getvalue())


class Checkpoint:
    """One stored checkpoint. Each part is read when it is asked for."""

    def __init__(self, folder: Path, number: int) -> None:
        self.path, self.number = folder / f"{number:06}.zip", number

    @cached_property
    def position(self) -> Position:
        return Position(**self._part("position"))

    def records(self) -> list[tuple[str, dict[str, Any]]]:
        """What boxes recorded since the checkpoint before."""
        return [(table, row) for table, row in self._part("records")]

    def states(self) -> dict[str, Any]:
        """The attributes of each box."""
        return self._decode(self._part("states"))

    def files(self) -> list[Path]:
        """Its own file, and those of the large arrays that it shares with other checkpoints."""
        named = self._read("states.json") + self._read("engine.json")
        shared = sorted(self.path.parent.glob("*.npy"))
        return [self.path, *(path for path in shared if path.stem.encode() in named)]

    def restore(self, types: Mapping[str, type[Box]]) -> Simulation:
        """The simulation as it was, from this file alone: no data or scenario is read."""
        setup = self._part("setup")
        circuit = resolve(Wiring.from_table(setup["wiring"] | {"model": ""}), types).circuit
        circuit = replace(circuit, silenced=frozenset(setup["silenced"]))
        now = self.position.now
        simulation = Simulation(circuit, setup["seed"], setup["detail"], setup["fragile"], now)
        engine = self._decode({"engine": self._part("engine")})["engine"]
        simulation.load(engine | {"states": self.states()})
        return simulation

    def _decode(self, trees: dict[str, Any]) -> dict[str, Any]:
        @cache
        def array(digest: str) -> NDArray[Any]:
            stored = io.BytesIO(self._read(f"{digest}.npy"))
            return np.load(stored, allow_pickle=False)  # type: ignore[no-any-return]

        return {name: decode(tree, array) for name, tree in trees.items()}

    def _part(self, name: str) -> Any:
        return json.loads(self._read(f"{name}.json"))

    @cached_property
    def _archive(self) -> zipfile.ZipFile:
        return zipfile.ZipFile(io.BytesIO(self.path.read_bytes()))

    def _read(self, name: str) -> bytes:
        try:
            if name in self._archive.NameToInfo:
                return self._archive.read(name)
            return self.path.with_name(Path(name).name).read_bytes()
        except (OSError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            problem = f"this checkpoint is missing or damaged ({error}). Run the scenario again."
            raise InputError(problem, file=str(self.path)) from None


def _json(tree: Any) -> bytes:
    return json.dumps(tree, separators=(",", ":"), default=np.generic.item).encode()


def _npy(array: NDArray[Any]) -> bytes:
    stored = io.BytesIO()
    np.save(stored, array, allow_pickle=False)
    return stored.getvalue()
