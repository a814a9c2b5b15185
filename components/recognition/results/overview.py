"""The few lines that set the machine beside the exact SVM."""

from collections.abc import Mapping, Sequence
from typing import Any

import sim

Metrics = Mapping[str, Any]
_MOST_ROWS = 15
_SHARE, _COUNT, _NUMBER, _TIME = ".1%", ",", ".5g", "time"
_OF_ANSWERS = {"accuracy": _SHARE, "d_prime": ".2f", "margin": ".3g", "undecided": _COUNT}


def overviews(
    overall: Metrics,
    by_phase: Mapping[str, Metrics],
    predictions: Mapping[str, list[Any]],
    phases: Sequence[sim.PhaseOutcome],
    biased: bool,
) -> list[sim.Overview]:
    tables = [_days(name, m["days"]) for name, m in by_phase.items() if "days" in m]
    tests = [phase.name for phase in phases if phase.settings.do == "test"]
    scenes = [phase.name for phase in phases if phase.settings.do == "present"]
    if len(tests) > 1:
        forms = {"phase": "", **_OF_ANSWERS, "agreement": _SHARE, "bursts": ".4g", "latency": _TIME}
        rows = [{"phase": name, **by_phase[name]} for name in tests]
        tables.append(_table("Tests", forms, rows, "summary.json"))
    if scenes:
        tables.append(_presented(predictions, {name: by_phase[name] for name in scenes}))
    if len(scenes) < len(phases):
        tables.append(_comparison(overall, biased, (tests or scenes)[-1:], phases[-1].name))
    return tables


def _comparison(found: Metrics, biased: bool, tested: list[str], last: str) -> sim.Overview:
    lines = [
        ("accuracy", "accuracy", _SHARE),
        ("d′", "d_prime", ".2f"),
        ("margin", "margin", ".3g"),
        ("decisions like the exact SVM's", "agreement", _SHARE),
        ("support vectors", "support_vectors", _COUNT),
        ("objective α'Qα", "objective", _NUMBER),
        ("objective gap", "objective_gap", ".2%"),
        ("bias b", "bias", _NUMBER),
        ("time to a decision", "latency", _TIME),
    ]
    if len(found["classes"]) > 2:
        lines[6:7] = [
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
    used = [each["nu"] for each in found["pairings"] if each["nu"]] or [0]
    nu = " to ".join(dict.fromkeys(f"{end:.3g}" for end in (min(used), max(used))))
    title = f"{found['stored']:,} patterns stored, ν = {nu}, {found['kernel']} kernel"
    when = [f"answers in {name}" for name in tested] + [f"memory after {last}"]
    corner = f"in {last}" if tested == [last] else ", ".join(when)
    return sim.Overview(title, [corner, *sides], rows)


def _days(name: str, curve: Mapping[str, list[Any]]) -> sim.Overview:
    forms = dict.fromkeys(["day", "surprises", "forgotten", "stored"], _COUNT)
    forms |= {"day_accuracy": _SHARE, "morning_accuracy": _SHARE}
    return _table(f"Days of {name}", forms, _rows(curve), "days.csv")


def _presented(predictions: Mapping[str, list[Any]], scenes: Mapping[str, Metrics]) -> sim.Overview:
    """Each decision of single trials. Many trials are summed up for each named stimulus."""
    shown = [row for row in _rows(predictions) if row["phase"] in scenes]
    if any(row["trial"] for row in shown):
        rows = [
            {"phase": phase, "stimulus": name, **own}
            for phase, found in scenes.items()
            for name, own in (found["stimuli"] or {"(all)": found}).items()
        ]
        forms = {"phase": "", "stimulus": "", "decisions": _COUNT, **_OF_ANSWERS, "latency": _TIME}
        return _table("Named stimuli", forms, rows, "summary.json")
    for row in shown:
        names = [row["stimulus"], "" if row["row"] is None else f"row {row['row']}"]
        row |= {"stimulus": ", ".join(filter(None, names)), "f(x)": row["score"]}
        row["label"] = None if row["row"] is None else row["label"]
        row["predicted"] = row["predicted"] or "no decision"
    forms = {
        "phase": "",
        "stimulus": "",
        "label": "",
        "predicted": "",
        "f(x)": ".6g",
        "latency": _TIME,
    }
    return _table("Stimuli", forms, shown, "predictions.csv")


def _rows(columns: Mapping[str, list[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _table(
    title: str, forms: Mapping[str, str], rows: Sequence[Metrics], file: str
) -> sim.Overview:
    """Of many rows the first, the last and some between, as its title then says."""
    step = -(-len(rows) // _MOST_ROWS)
    if step > 1:
        rows, total = [*rows[:-1:step], rows[-1]], len(rows)
        title += f" ({len(rows)} of {total:,} rows; all are in {file})"
    cells = [[_cell(row.get(key), form) for key, form in forms.items()] for row in rows]
    columns = [key.replace("d_prime", "d′").replace("_", " ") for key in forms]
    return sim.Overview(title, columns, cells)


def _cell(value: Any, form: str) -> str:
    if value is None or form != _TIME:
        return "" if value is None else format(value, form)
    return f"{value * 1000:.4g} ms" if value < 1 else f"{value:.4g} s"
