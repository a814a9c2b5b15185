"""What can be known of a run before it starts: its timing, its offsets and its size."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sim.engine.circuit import Circuit
from sim.engine.time import SECOND, format_duration
from sim.scenario.plan import Plan, PlannedPhase, offsets
from sim.scenario.reading import ParsedScenario
from sim.wiring.effects import idle_wires, unheard, unreachable
from sim.wiring.graph import Wiring
from sim.wiring.paths import Paths
from sim.wiring.resolve import Resolved
from sim.wiring.rules import Check, offset_check
from sim.wiring.timing import Outcome, work_out

_MOST_NAMED = 8
LATENCY = "latency"
"""The check that heads a review. Its path is the critical path."""


@dataclass
class TimingReport:
    """`checks` describes the last phase, and `phases` has them for each."""

    wiring: str
    checks: dict[str, Outcome]
    phases: dict[str, dict[str, Outcome]]
    offsets: dict[str, dict[str, str]]
    unreachable: list[str]
    size: dict[str, Any]
    warnings: list[str]
    without_effect: dict[str, str]
    """The wires that cannot change a result, each with the reason."""
    notes: list[str] = field(default_factory=list)

    @property
    def latency(self) -> float | None:
        """Seconds from a stimulus to its decision, if the wiring declares that path."""
        time = self.checks[LATENCY].time if LATENCY in self.checks else None
        return None if time is None else time / SECOND

    @property
    def critical_path(self) -> list[str]:
        return self.checks[LATENCY].route if LATENCY in self.checks else []

    def table(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "wiring": self.wiring,
            "latency": self.latency,
            "critical_path": self.critical_path,
            "checks": {name: outcome.table() for name, outcome in self.checks.items()},
            "phases": {
                phase: {name: outcome.table()["seconds"] for name, outcome in outcomes.items()}
                for phase, outcomes in self.phases.items()
            },
            "offsets": self.offsets,
            "unreachable": self.unreachable,
            "without_effect": self.without_effect,
            "size": self.size,
            "warnings": self.warnings,
            "notes": self.notes,
        }


def review_plan(plan: Plan) -> TimingReport:
    review = _review(plan.wiring, plan.resolved, plan.phases)
    review.size |= {
        "phases": len(plan.phases),
        "simulated_seconds": plan.duration / SECOND,
        "checkpoints": plan.duration // plan.parsed.settings.checkpoint + len(plan.phases) + 1,
    }
    review.notes = plan.notes
    return review


def review_wiring(parsed: ParsedScenario) -> TimingReport:
    """The wiring as it stands, without data or phases."""
    return _review(parsed.wiring, parsed.resolved(), [])


def _review(wiring: Wiring, resolved: Resolved, planned: Sequence[PlannedPhase]) -> TimingReport:
    circuit, checks = resolved.circuit, _checks(wiring, resolved)
    paths: dict[int, Paths] = {}

    def outcomes(circuit: Circuit, script: Any = None) -> dict[str, Outcome]:
        known = paths.setdefault(id(circuit), Paths(circuit))
        return {name: work_out(name, check, known, script) for name, check in checks.items()}

    phases = {each.name: outcomes(each.circuit, each.script) for each in planned}
    last = phases[planned[-1].name] if planned else outcomes(circuit)
    warnings = [*_findings(phases or {"": last}), *_floors(resolved)]
    if cut_off := unreachable(circuit):
        warnings.append(f"No wire leads from {circuit.directors[0]} to {', '.join(cut_off)}.")
    if silent := unheard(circuit):
        warnings.append(f"Nothing hears {', '.join(silent)}: no output is wired.")
    idle = idle_wires(circuit)
    if unmeant := [f"{name} ({why.reason})" for name, why in idle.items() if not why.meant]:
        more = f", and {len(unmeant) - _MOST_NAMED} more" if len(unmeant) > _MOST_NAMED else ""
        warnings.append(
            f"These wires are without effect: {', '.join(unmeant[:_MOST_NAMED])}{more}."
        )
    reasons = {name: why.reason for name, why in idle.items()}
    size = {"boxes": len(circuit.boxes), "wires": len(circuit.wires)}
    return TimingReport(
        wiring.name, last, phases, offsets(resolved), cut_off, size, warnings, reasons
    )


def _checks(wiring: Wiring, resolved: Resolved) -> dict[str, Check]:
    """Those that the wiring declares, and one for each offset that `[model]` overrules."""
    tables = Wiring.from_table(wiring.table()).graph["checks"]
    for box, key in resolved.distinct(resolved.overruled):
        tables[f"{box} {key}"] = offset_check(f"{box}.{key}", wiring.nodes[box][key])
    names = sorted(tables, key=lambda name: name != LATENCY)
    checks = {name: Check.parse(tables[name], f"checks.{name}") for name in names}
    # Where the wiring has a check of its own on an offset, that one says more.
    declared = [check.equals for check in checks.values() if not check.offset]
    return {name: c for name, c in checks.items() if not (c.offset and c.equals in declared)}


def _findings(phases: Mapping[str, Mapping[str, Outcome]]) -> Iterator[str]:
    """Each warning once, with the phase where it begins unless it holds throughout."""
    found: dict[str, list[str]] = {}
    for phase, outcomes in phases.items():
        for warning in dict.fromkeys(each.warning for each in outcomes.values() if each.warning):
            found.setdefault(warning, []).append(phase)
    for warning, where in found.items():
        yield warning if len(where) == len(phases) else f"In {where[0]}: {warning}"


def _floors(resolved: Resolved) -> Iterator[str]:
    paths = Paths(resolved.circuit)
    for box, key in resolved.distinct(resolved.derived):
        rule = resolved.derived[box, key]
        span, held = paths.span(rule, box, key), paths.derive(rule, box, key)
        if span != held:
            yield (
                f"{box}.{key} is held at its least, {format_duration(held)}, because {rule} comes "
                f"to {format_duration(span)}. The difference remains as skew."
            )
