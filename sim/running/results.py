"""From a finished simulation to its results: the model's summary, the tables, the expectations."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import pairwise
from typing import Any

from threadpoolctl import threadpool_limits

from sim.engine.time import SECOND, format_duration
from sim.files import write_csv, write_json
from sim.running.checkpoint import Position
from sim.running.folder import RunFolder
from sim.running.manifest import digest
from sim.scenario.changes import Intervention, Setup
from sim.scenario.model import PhaseOutcome, Presentation
from sim.scenario.plan import Plan
from sim.scenario.timing_report import review_plan


def write_results(
    plan: Plan, folder: RunFolder, position: Position, missed: list[Intervention]
) -> None:
    """`summary.json` is written last: a folder that has it is complete."""
    if position.interventions:
        plan = _as_it_went(plan, folder, position)
    outcomes, timing = list(_outcomes(plan, folder, position)), review_plan(plan)
    for outcome in outcomes:
        checks = timing.phases[outcome.name]
        outcome.failed_checks = [name for name, check in checks.items() if check.warning]
    if position.interventions:
        _add_earlier_circuits(outcomes, folder, position)
    with threadpool_limits(1, "blas"):  # On a busy machine, more would mostly wait for each other.
        account = plan.parsed.model.summarise(plan.build.context, outcomes)
    phases = {
        outcome.name: {
            "do": outcome.settings.do,
            "start_seconds": outcome.start / SECOND,
            "simulated_seconds": (outcome.end - outcome.start) / SECOND,
            "wall_seconds": begun["wall_seconds"],
            **account.phases.get(outcome.name, {}),
        }
        for outcome, begun in zip(outcomes, position.phases, strict=True)
    }
    late = [
        f"The intervention at {format_duration(each.at)} was not made: the run had ended."
        for each in missed
    ]
    settings = plan.parsed.settings
    summary = _finite(
        {
            **account.metrics,
            "simulated_seconds": position.now / SECOND,
            "wall_seconds": sum(phase["wall_seconds"] for phase in phases.values()),
            "fingerprint": position.fingerprint,
            "description": settings.description,
            "seed": settings.seed,
            "detail": settings.detail,
            **folder.manifest(),
            "warnings": [*timing.warnings, *account.warnings, *late],
            "phases": phases,
            "overviews": [asdict(overview) for overview in account.overviews],
            "tables": list(account.tables),
            "table_hashes": {},
        }
    )
    summary["expectations"] = [expect.verdict(summary) for expect in settings.expect]
    for name, columns in account.tables.items():
        write_csv(path := folder.path / f"{name}.csv", columns)
        summary["table_hashes"][name] = digest(path.read_bytes())
    write_json(folder.path / "summary.json", summary)


def _as_it_went(plan: Plan, folder: RunFolder, position: Position) -> Plan:
    """Each phase is judged, and its timing checked, with the circuit that it ended with."""
    ends = [*(phase["checkpoint"] for phase in position.phases[1:]), position.number]
    setups = (Setup(folder.checkpoint(end - 1).circuit) for end in ends)
    phases = [replace(phase, setup=each) for phase, each in zip(plan.phases, setups, strict=True)]
    return replace(plan, schedule=phases)


def _add_earlier_circuits(
    outcomes: list[PhaseOutcome], folder: RunFolder, position: Position
) -> None:
    for before, after in pairwise(map(folder.checkpoint, range(position.number + 1))):
        if after.position.interventions > before.position.interventions:
            for outcome in outcomes:
                if outcome.start < after.position.now < outcome.end:
                    outcome.earlier.append(before.circuit)


def presentations(
    plan: Plan, folder: RunFolder, position: Position, since: int, until: int
) -> Iterator[tuple[str, Presentation]]:
    """The stimuli that began in a window, each with its phase."""
    if position.interventions and position.finished:
        plan = _as_it_went(plan, folder, position)
    for phase in _outcomes(plan, folder, position, since, until):
        for each in plan.parsed.model.presentations(plan.build.context, phase):
            if since <= each.start < until:
                yield phase.name, each


def _outcomes(
    plan: Plan, folder: RunFolder, position: Position, since: int = 0, until: float = math.inf
) -> Iterator[PhaseOutcome]:
    """A phase ends at the checkpoint with which the next one begins."""
    ends = [*position.phases[1:], {"start": position.now, "checkpoint": position.number}]
    for each, begun, ended in zip(plan.phases, position.phases, ends, strict=False):
        if ended["start"] < since or begun["start"] >= until:
            continue
        records = defaultdict(list)
        for number in range(begun["checkpoint"], ended["checkpoint"]):
            for table, row in folder.checkpoint(number + 1).records():
                records[table].append(row)

        def states(number: int = ended["checkpoint"]) -> dict[str, Any]:
            return folder.checkpoint(number).states()

        start, end = begun["start"], ended["start"]
        yield PhaseOutcome(each.name, each.settings, each.circuit, start, end, records, states)


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity; such a number is no result."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
