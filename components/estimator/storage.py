"""A brain as plain data, which is what a pickle holds: builtins and NumPy arrays alone."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any

import numpy as np

import sim
from components.estimator.brain import Brain
from components.recognition.migration import migrate

FORMAT = 2


def pack(brain: Brain) -> dict[str, Any]:
    encoder = sim.Encoder()
    parts = {field.name: getattr(brain, field.name) for field in fields(brain)}
    circuit = parts.pop("circuit").table()
    parts = {name: encoder.encode(part) for name, part in parts.items()}
    return {"format": FORMAT, "circuit": circuit, "parts": parts, "arrays": encoder.arrays}


def unpack(stored: Mapping[str, Any] | Brain, asked: Mapping[str, Any]) -> Brain:
    """`asked` are the estimator's parameters, which a brain of format 1 did not keep."""
    if isinstance(stored, Brain):
        return _migrated(stored, asked)
    if stored["format"] > FORMAT:
        problem = f"This estimator has format {stored['format']}, and this version reads {FORMAT}."
        raise sim.InputError(f"{problem} Upgrade neurosvm.")
    circuit, trees = _circuit(stored["circuit"]), stored["parts"].items()
    array = stored["arrays"].__getitem__
    return Brain(circuit, **{name: sim.decode(tree, array) for name, tree in trees})


def _circuit(table: Mapping[str, Any]) -> sim.Circuit:
    return sim.circuit_of(sim.Wiring.from_table({"model": "svm", **table}), {})


def _migrated(old: Brain, asked: Mapping[str, Any]) -> Brain:
    """Format 1 pickled the objects themselves, so they lack whatever their classes have gained."""
    stored = sim.Stored(_renewed(old.circuit).table())
    migrate(stored)
    brain = Brain(_circuit(stored.wiring), _renewed(old.kept), old.classes, old.labels, old.seed)
    # It kept no sample of its rows, so the stored ones stand for them.
    held = [store.patterns for store in brain.stores if len(store)]
    if not held:
        return brain
    ids, places = np.unique(np.concatenate([each.ids for each in held]), return_index=True)
    sample = np.concatenate([each.x for each in held])[places]
    return replace(brain, asked=dict(asked), sample=sample, sampled=ids, tuned=len(old.labels))


def _renewed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _renewed(item) for key, item in value.items()}
    if isinstance(value, sim.Settings):
        known = type(value).model_construct(**vars(value))
        table = known.model_dump(mode="json", by_alias=True, exclude_none=True, exclude_unset=True)
        return type(value).parse(table)
    if is_dataclass(value) and not isinstance(value, type):
        names = [field.name for field in fields(value) if hasattr(value, field.name)]
        return type(value)(**{name: _renewed(getattr(value, name)) for name in names})
    return value
