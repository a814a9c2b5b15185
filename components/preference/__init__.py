"""Preference machines (Wermter and Panchev, 2002). The names here are the paper's framework."""

from .framework.codes import first_spike_code, phase_code, rate_code, synchrony_code
from .framework.columns import Columns, active, pool_preference
from .framework.machines import PreferenceMachine, distinguish, minimise
from .framework.preferences import (
    PreferenceClass,
    c_preference,
    closeness,
    matches,
    next_corner,
    preference_class,
    preference_value,
)
from .framework.spikes import flatten_spikes

__all__ = [
    "Columns",
    "PreferenceClass",
    "PreferenceMachine",
    "active",
    "c_preference",
    "closeness",
    "distinguish",
    "first_spike_code",
    "flatten_spikes",
    "matches",
    "minimise",
    "next_corner",
    "phase_code",
    "pool_preference",
    "preference_class",
    "preference_value",
    "rate_code",
    "synchrony_code",
]
