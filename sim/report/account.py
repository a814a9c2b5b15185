"""A run's summary in words, for the terminal and the page alike."""

from collections.abc import Mapping
from typing import Any

from sim.engine.time import MS, format_duration
from sim.report import changes
from sim.scenario.model import Overview


def verdict(found: Mapping[str, Any]) -> str:
    """One `[[expect]]` as a sentence."""
    bounds = [f"{k.replace('_', ' ')} {found[k]:g}" for k in ("at_least", "at_most") if k in found]
    if found.get("at_least") == found.get("at_most"):
        bounds = [f"{found['at_least']:g}"]
    value = "has no value" if found["value"] is None else f"is {found['value']:.4g}"
    where = f" in {found['phase']}" if "phase" in found else ""
    outcome = "Passed" if found["passed"] else "FAILED"
    return f"{outcome}: {found['metric']}{where} {value}; expected {' and '.join(bounds)}."


def effort(summary: Mapping[str, Any]) -> str:
    simulated = _duration(summary["simulated_seconds"])
    return f"Simulated {simulated} on {summary['wiring']} in {summary['wall_seconds']:.1f} s."


def headline(summary: Mapping[str, Any], changed: changes.Changes) -> dict[str, Any]:
    """What a page says of a run in text."""
    verdicts = summary["expectations"]
    passed = [verdict(each) for each in verdicts if each["passed"]]
    failed = [verdict(each) for each in verdicts if not each["passed"]]
    tables = [Overview(**table) for table in summary["overviews"]]
    return {
        "title": summary["scenario"],
        "lines": [summary["description"], " ".join([effort(summary), *passed])],
        "tables": [*tables, _phases(summary), *changes.overview(summary, changed)],
        "warnings": [*failed, *summary["warnings"]],
        "footer": (
            f"neurosvm {summary['versions']['neurosvm']}, seed {summary['seed']}, fingerprint "
            f"{summary['fingerprint']}. To save a figure for a paper: neurosvm figure RUN NAME"
        ),
    }


def _phases(summary: Mapping[str, Any]) -> Overview:
    rows = [
        [name, phase["do"], *(_duration(phase[f"{k}_seconds"]) for k in ("start", "simulated"))]
        for name, phase in summary["phases"].items()
    ]
    if len(rows) > 9:
        rows[4:-4] = [[f"{len(rows) - 8} more", "", "", ""]]
    return Overview("Phases", ["name", "do", "from", "for"], rows)


def _duration(seconds: float) -> str:
    return format_duration(round(seconds * 1000) * MS)
