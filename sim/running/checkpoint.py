"""Checkpoints: a run between two instants, stored as JSON and arrays."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.engine.circuit import Circuit
from sim.engine.plain import Encoder, copied, decode
from sim.engine.simulation import Simulation
from sim.errors import InputError
from sim.files import write_atomically
from sim.running import migration
from sim.running.fingerprint import as_json, chain, snapshot
from sim.running.manifest import FORMAT, read_manifest
from sim.scenario.catalogue import Catalogue
from sim.scenario.model import Effect, Model
from sim.trace.coverage import TraceCoverage
from sim.wiring.graph import Wiring
from sim.wiring.resolve import resolve

Arrays = dict[str, NDArray[Any]]

_SHARED_FROM = 32_000
"""Bytes. A frozen array this large is stored once for all of a run's checkpoints."""
_INCREMENTAL_FROM = 1_000_000
"""Bytes. With more in other arrays, a checkpoint leaves out those that an earlier one holds."""
_FROZEN = re.compile(rb'\{"frozen":"([0-9a-f]+)"\}')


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
    interventions: int = 0
    """How many have been made."""
    lesions: list[tuple[str, str]] = field(default_factory=list)


@dataclass(frozen=True)
class Change:
    """The beginning of a phase, or an intervention. A checkpoint keeps those of its moment."""

    circuit: Circuit
    script: Any = None
    effect: Effect = field(default_factory=Effect)

    def apply(self, simulation: Simulation) -> None:
        simulation.configure(self.circuit)
        if self.script is not None:
            simulation.begin(self.script)
        for box, attributes in self.effect.states.items():
            simulation.alter(box, copied(attributes), wake=box in self.effect.woken)


class CheckpointWriter:
    def __init__(self, folder: Path, simulation: Simulation) -> None:
        self._folder, self._simulation = folder, simulation
        self._encoder: Encoder | None = None
        self._holders: dict[str, int] = {}
        """The number of the checkpoint that holds each array of the last one."""

    def write(self, position: Position, receipt: TraceCoverage, changes: list[Change]) -> None:
        """Store the next checkpoint, and advance the position's number, time and fingerprint."""
        simulation = self._simulation
        self._encoder = encoder = Encoder(self._encoder)
        parts = snapshot(simulation, encoder)
        position.fingerprint = chain(position.fingerprint, simulation, parts)
        position.number, position.now = position.number + 1, simulation.now
        circuit = simulation.circuit
        parts |= {"position": vars(position), "receipt": vars(receipt)}
        parts["setup"] = {
            "format": FORMAT,
            **_tables(circuit),
            "seed": simulation.seed,
            "detail": simulation.detail,
            "mutable_wires": sorted(simulation.mutable_wires),
        }
        parts["changes"] = [
            {
                "circuit": None if change.circuit is circuit else _tables(change.circuit),
                "data": encoder.encode((change.script, change.effect.states, change.effect.woken)),
            }
            for change in changes
        ]
        arrays, parts["elsewhere"] = self._place(encoder.arrays, position.number)
        stored = io.BytesIO()
        with zipfile.ZipFile(stored, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, part in parts.items():
                archive.writestr(f"{name}.json", as_json(part))
            for digest, array in arrays.items():
                archive.writestr(f"{digest}.npy", _npy(array))
        write_atomically(self._folder / f"{position.number:06}.zip", stored.getvalue())

    def _place(self, arrays: Arrays, number: int) -> tuple[Arrays, dict[str, int]]:
        """The arrays for this checkpoint to hold, and the earlier ones that hold the others."""
        own = {}
        for digest, array in arrays.items():
            if array.flags.writeable or array.nbytes < _SHARED_FROM:
                own[digest] = array
            elif not (self._folder / f"{digest}.npy").exists():
                write_atomically(self._folder / f"{digest}.npy", _npy(array))
        large = sum(array.nbytes for array in own.values()) > _INCREMENTAL_FROM
        elsewhere = {d: self._holders[d] for d in own if large and d in self._holders}
        self._holders = dict.fromkeys(own, number) | elsewhere
        return {d: array for d, array in own.items() if d not in elsewhere}, elsewhere


class Checkpoint:
    """One stored checkpoint. Each part is read when it is asked for."""

    def __init__(self, folder: Path, number: int, catalogue: Catalogue) -> None:
        self.path, self.number = folder / f"{number:06}.zip", number
        self._catalogue = catalogue

    @cached_property
    def outdated(self) -> bool:
        """Whether it is of an earlier format, and so is migrated as it is read."""
        return bool(self._json("setup").get("format", 1) < FORMAT)

    @cached_property
    def position(self) -> Position:
        with self._reading():
            return Position(**self.part("position"))

    @cached_property
    def receipt(self) -> TraceCoverage:
        """What the trace holds of the time since the checkpoint before."""
        with self._reading():
            return TraceCoverage(**self.part("receipt"))

    def records(self) -> list[tuple[str, dict[str, Any]]]:
        """What boxes recorded since the checkpoint before."""
        return [(table, row) for table, row in self.part("records")]

    def states(self) -> dict[str, Any]:
        """The attributes of each box."""
        # Looking a box type up imports the classes of its state.
        boxes = self.part("setup")["wiring"]["boxes"].values()
        known = [self._catalogue.boxes.get(box["type"]) for box in boxes]
        states = self._decode(self.part("states"))
        if self.outdated and all(known):
            first = migration.first_states(self.circuit)
            return {name: first[name] | state for name, state in states.items()}
        return states

    def files(self) -> list[Path]:
        """Its own file, and those of the arrays that it shares with other checkpoints."""
        named = self._read("states.json") + self._read("wires.json")
        digests = {digest.decode() for digest in _FROZEN.findall(named)} - self._holders.keys()
        shared = sorted({f"{digest}.npy" for digest in digests} - set(self._archive.namelist()))
        earlier = sorted({holder.path for holder in self._holders.values()})
        return [self.path, *map(self.path.with_name, shared), *earlier]

    def check(self) -> None:
        """Raise unless it is all there."""
        with self._reading():
            if self._archive.testzip() or self.position.number != self.number:
                raise ValueError("its contents are not as they were written")
            for path in self.files():
                path.stat()

    @cached_property
    def circuit(self) -> Circuit:
        """The circuit that is in force from here on."""
        return self._resolve(self.part("setup"))

    def changes(self, before: "Checkpoint") -> Iterator[Change]:
        """What was done from outside just before it was written, so that a replay needs no plan."""
        if not self.outdated:
            for change in self.part("changes"):
                circuit = self._resolve(change["circuit"]) if change["circuit"] else self.circuit
                script, *effect = self._decode({"data": change["data"]})["data"]
                yield Change(circuit, script, Effect(*effect))
        elif len(self.position.phases) > len(before.position.phases):
            yield Change(self.circuit, self.states()[self.circuit.directors[0]]["next_script"])

    def restore(self) -> Simulation:
        """The simulation as it was, from this file alone: no data or scenario is read."""
        saved = {"states": self.states(), "streams": self.part("streams")}
        saved |= self._decode({"engine": self.part("engine")})["engine"]
        return self.simulation(
            self.position.now, saved | {"wires": self._decode(self.part("wires"))}
        )

    def simulation(self, now: int, saved: dict[str, Any]) -> Simulation:
        """One that goes on from what was saved at some time before the next checkpoint."""
        seed, detail, mutable = itemgetter("seed", "detail", "mutable_wires")(self.part("setup"))
        simulation = Simulation(self.circuit, seed, detail, mutable, now)
        simulation.load(saved)
        return simulation

    def _resolve(self, tables: dict[str, Any]) -> Circuit:
        wiring = Wiring.from_table(tables["wiring"] | {"model": ""})
        circuit = resolve(wiring, self._catalogue.boxes).circuit
        return replace(circuit, silenced=frozenset(tables["silenced"]))

    def _decode(self, trees: dict[str, Any]) -> dict[str, Any]:
        array = cache(self.array)
        return {name: decode(tree, array) for name, tree in trees.items()}

    @cached_property
    def _holders(self) -> dict[str, "Checkpoint"]:
        """The earlier checkpoint that holds each array that this one has left out."""
        numbered = cache(lambda number: Checkpoint(self.path.parent, number, self._catalogue))
        with self._reading():
            if "elsewhere.json" not in self._archive.NameToInfo:
                return {}
            return {digest: numbered(int(n)) for digest, n in self._json("elsewhere").items()}

    def array(self, digest: str) -> NDArray[Any]:
        with self._reading():
            stored = io.BytesIO(self._holders.get(digest, self)._read(f"{digest}.npy"))
            return np.load(stored, allow_pickle=False)  # type: ignore[no-any-return]

    def part(self, name: str) -> Any:
        """One of the JSON documents in the checkpoint, undecoded."""
        if name in migration.PARTS and self.outdated:
            return self._migrated[name]
        return self._json(name)

    @cached_property
    def _migrated(self) -> dict[str, Any]:
        return migration.migrate({name: self._json(name) for name in migration.PARTS}, self.model)

    @cached_property
    def model(self) -> Model:
        return self._catalogue.models.get(read_manifest(self.path.parents[1])["model"], Model)()

    def _json(self, name: str) -> Any:
        with self._reading():
            return json.loads(self._read(f"{name}.json"))

    @cached_property
    def _archive(self) -> zipfile.ZipFile:
        return zipfile.ZipFile(io.BytesIO(self.path.read_bytes()))

    def _read(self, name: str) -> bytes:
        with self._reading():
            if name in self._archive.NameToInfo:
                return self._archive.read(name)
            return self.path.with_name(Path(name).name).read_bytes()

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except InputError:  # It names the file at fault, which may be another checkpoint.
            raise
        except (OSError, EOFError, ValueError, TypeError, zipfile.BadZipFile, zlib.error):
            problem = "this checkpoint is missing or damaged. `neurosvm resume` makes it again."
            raise InputError(problem, file=str(self.path)) from None


def _tables(circuit: Circuit) -> dict[str, Any]:
    return {"wiring": circuit.table(), "silenced": sorted(circuit.silenced)}


def _npy(array: NDArray[Any]) -> bytes:
    stored = io.BytesIO()
    np.save(stored, array, allow_pickle=False)
    return stored.getvalue()
