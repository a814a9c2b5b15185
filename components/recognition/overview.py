"""The few lines that set the machine beside the exact SVM."""

from collections.abc import Mapping, Sequence
from typing import Any

import sim

Metrics = Mapping[str, Any]
_MOST_ROWS = 12
_SHARE, _COUNT, _NUMBER = ".1%", ",", ".5g"


def overviews(
    overall: Metrics,
    by_phase: Mapping[str, Metrics],
    predictions: Mapping[str, list[Any]],
    phases: Sequence[sim.PhaseOutcome],
    biased: bool,
) -> list[sim.Overview]:
    tables = [_days(name, m["days"]) for name, m in by_phase.items() if "days" in m]
    tests = [phase.name for phase in phases if phase.settings.do == "test"]
    if len(tests) > 1:
        tables.append(_tests({name: by_phase[name] for name in _some(tests)}))
    if shown := [i for i, phase in enumerate(predictions["phase"]) if phase not in tests]:
        tables.append(_presented(predictions, shown[:_MOST_ROWS], phases))
    if any(phase.settings.do != "present" for phase in phases):
        tables.append(_comparison(overall, biased))
    return tables


def _comparison(found: Metrics, biased: bool) -> sim.Overview:
    lines = [
        ("accuracy", "accuracy", _SHARE),
        ("decisions like the exact SVM's", "agreement", _SHARE),
        ("support vectors", "support_vectors", _COUNT),
        ("objective α'Qα", "objective", _NUMBER),
        ("objective gap", "objective_gap", ".2%"),
        ("bias b", "bias", _NUMBER),
    ]
    if len(found["classes"]) > 2:
        lines[4:5] = [
            ("objective gap, worst pairing", "worst_gap", ".2%"),
            ("objective gap, mean of pairings", "objective_gap", ".2%"),
        ]
    sides = {"machine": "", "exact SVM" if biased else "exact zero-bias SVM": "exact_"}
    if found["batch_accuracy"] is not None:
        sides["exact, on all rows"] = "batch_"
    rows = [
        [title, *(_cell(found.get(prefix + key), form) for prefix in sides.values())]
        for title, key, form in lines
        if found[key] is not None
    ]
    if found["latency"] is not None:
        rows.append(["time to a decision", _time(found["latency"]), *[""] * (len(sides) - 1)])
    used = [each["nu"] for each in found["pairings"] if each["nu"]] or [0]
    nu = " to ".join(dict.fromkeys(f"{end:.3g}" for end in (min(used), max(used))))
    title = f"{found['stored']:,} patterns stored, ν = {nu}, {found['kernel']} kernel"
    return sim.Overview(title, ["", *sides], rows)


def _tests(tests: Mapping[str, Metrics]) -> sim.Overview:
    forms = {"accuracy": _SHARE, "agreement": _SHARE, "undecided": _COUNT, "bursts": ".4g"}
    rows = [
        [
            name,
            *(_cell(found.get(key), form) for key, form in forms.items()),
            _time(found["latency"]),
        ]
        for name, found in tests.items()
    ]
    return sim.Overview("Tests", ["phase", *forms, "latency"], rows)


def _days(name: str, curve: Mapping[str, list[Any]]) -> sim.Overview:
    forms = {"day": _COUNT, "surprises": _COUNT, "stored": _COUNT}
    forms |= {"day_accuracy": _SHARE, "morning_accuracy": _SHARE}
    rows = [
        [_cell(curve[key][day], form) for key, form in forms.items()]
        for day in _some(range(len(curve["day"])))
    ]
    return sim.Overview(f"Days of {name}", [key.replace("_", " ") for key in forms], rows)


def _presented(
    table: Mapping[str, list[Any]], places: list[int], phases: Sequence[sim.PhaseOutcome]
) -> sim.Overview:
    names = {
        (phase.name, stimulus.row): stimulus.name
        for phase in phases
        for stimulus in (phase.settings.stimuli if phase.settings.do == "present" else ())
    }

    def name(phase: str, row: int) -> str:
        return ", ".join(filter(None, [names.get((phase, row)), f"row {row}"]))

    rows = [
        [
            table["phase"][i],
            table["label"][i]
            if table["row"][i] is None
            else name(table["phase"][i], table["row"][i]),
            table["predicted"][i] or "no decision",
            _cell(table["score"][i], ".6g"),
            _time(table["latency"][i]),
        ]
        for i in places
    ]
    return sim.Overview("Stimuli", ["phase", "stimulus", "predicted", "f(x)", "latency"], rows)


def _some(items: Sequence[Any]) -> list[Any]:
    """All of a few items; of many, the first, the last and some between."""
    step = -(-len(items) // _MOST_ROWS)
    return [*items[:-1:step], items[-1]]


def _cell(value: object, form: str) -> str:
    return "" if value is None else format(value, form)


def _time(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f"{seconds * 1000:.4g} ms" if seconds < 1 else f"{seconds:.4g} s"
