"""Spikes as a Neurodata Without Borders file: a unit for each key that fired on each wire."""

import io
import uuid
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from importlib.util import find_spec
from itertools import pairwise
from typing import Any

import numpy as np

from sim.engine.time import SECOND
from sim.engine.train import Ints
from sim.errors import InputError

_SIMULATED = "A simulation by neurosvm. No animal was recorded."
_NOBODY = {"species": "http://purl.obolibrary.org/obo/NCBITaxon_32630", "sex": "U", "age": "P0D"}
"""What archives require of a subject. The species is NCBI's "synthetic construct"."""
_OF_TRIALS = {
    "start_time": "When the stimulus reached the senses.",
    "stop_time": "When it ended, or the next one began.",
    "phase": "The phase of the scenario.",
    "trial": "The trial within its phase, from 0. The stimuli of one trial share it.",
    "stimulus": "The stimulus's name in the scenario.",
    "row": "Its row in the data, from 0, or -1.",
    "label": "Its true label.",
    "predicted": "The first answer to it.",
    "decision_time": "When that answer came, or NaN.",
}


def check_installed() -> None:
    if find_spec("pynwb") is None:
        raise InputError('writing NWB needs pynwb. Install it with: pip install "neurosvm[nwb]"')


def nwb_file(
    spikes: Mapping[tuple[str, str], Ints],
    observed: Sequence[tuple[int, int]],
    phases: Iterable[tuple[str, int, int]],
    trials: Mapping[str, Sequence[Any]],
    description: str,
    began: datetime,
) -> memoryview:
    """Each (box, wire) has a row of times and one of cells. `observed` is when they were heard."""
    import h5py
    import pynwb

    # Neo can read neither keywords nor several intervals of observation, so gaps are invalid times.
    session = pynwb.NWBFile(
        description, str(uuid.uuid4()), began, experiment_description=_SIMULATED
    )
    session.subject = pynwb.file.Subject(subject_id="simulated", description=_SIMULATED, **_NOBODY)
    session.units = _units(spikes, np.array([[observed[0][0], observed[-1][1]]]) / SECOND)
    for (_, start), (end, _) in pairwise(observed):
        if start < end:
            session.add_invalid_time_interval(start / SECOND, end / SECOND)
    if trials:
        session.trials = _trials(trials)
    for name, start, end in phases:
        session.add_epoch(start / SECOND, end / SECOND, tags=[name])
    content = io.BytesIO()
    with h5py.File(content, "w") as file, pynwb.NWBHDF5IO(file=file, mode="w") as writer:
        writer.write(session)
    return content.getbuffer()


def _trials(columns: Mapping[str, Sequence[Any]]) -> Any:
    from hdmf.common import VectorData
    from pynwb.epoch import TimeIntervals

    made = [VectorData(name=k, description=v, data=columns[k]) for k, v in _OF_TRIALS.items()]
    return TimeIntervals(name="trials", description="A row for each stimulus shown.", columns=made)


def _units(spikes: Mapping[tuple[str, str], Ints], observed: Any) -> Any:
    from hdmf.common import VectorData, VectorIndex
    from pynwb.misc import Units

    trains, units = [], []
    for (box, wire), (times, keys) in spikes.items():
        trains.append(times[keys.argsort(kind="stable")] / SECOND)
        cells, counts = np.unique(keys, return_counts=True)
        units += [(box, wire, *unit) for unit in zip(cells.tolist(), counts.tolist(), strict=True)]
    boxes, wires, keys_, lengths = map(list, zip(*units, strict=True))

    def ragged(name: str, meaning: str, data: Any, sizes: list[int]) -> list[Any]:
        column = VectorData(name=name, description=meaning, data=data)
        return [column, VectorIndex(name=f"{name}_index", data=np.cumsum(sizes), target=column)]

    intervals, each = np.tile(observed, (len(units), 1)), [len(observed)] * len(units)
    columns = [
        *ragged("spike_times", "When each spike arrived.", np.concatenate(trains), lengths),
        *ragged("obs_intervals", "What this file covers, less `invalid_times`.", intervals, each),
        VectorData(name="box", description="The box that fired.", data=boxes),
        VectorData(name="wire", description="The wire that carried the spikes.", data=wires),
        VectorData(name="cell", description="The cell's key in the trace.", data=keys_),
    ]
    return Units(
        name="units",
        description="Simulated cells.",
        id=np.arange(len(units)),
        columns=columns,
        resolution=1 / SECOND,
    )
