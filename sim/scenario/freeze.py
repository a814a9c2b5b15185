"""A plan written out as one scenario, with its wiring, offsets and defaults resolved."""

from typing import Any

from sim.scenario.changes import differences
from sim.scenario.phases import Set
from sim.scenario.plan import Plan
from sim.wiring.rules import offset_check


def freeze(plan: Plan) -> dict[str, Any]:
    """The table of a run folder's `scenario.toml`. Running it gives the same fingerprint."""
    settings, circuit = plan.parsed.settings, plan.resolved.circuit
    wiring = {key: plan.wiring.graph[key] for key in ("name", "description", "model")}
    wiring |= circuit.table() | {"checks": plan.wiring.graph["checks"] | _offset_checks(plan)}
    # What `[model]` decides stays there, so that it can still be changed there.
    parameters = {}
    for key, boxes in plan.resolved.taken.items():
        values = [wiring["boxes"][box].get(key) for box in boxes]
        if values[0] is not None and all(value == values[0] for value in values):
            parameters[key] = values[0]
            for box in boxes:
                del wiring["boxes"][box][key]

    phases = []
    for planned in plan.schedule:
        phase = planned.settings.table() | {"name": planned.name}
        if isinstance(planned.settings, Set):
            phase["values"] = differences(circuit, planned.circuit)
        if phase.get("values", True):
            phases.append(phase)
        circuit = planned.circuit

    keys = {"description", "seed", "detail", "checkpoint", "trace", "expect"}
    top = settings.model_dump(mode="json", by_alias=True, exclude_none=True, include=keys)
    top |= plan.build.sections | {"model": parameters, "phase": phases}
    if plan.interventions:
        top["intervention"] = [each.table() for each in plan.interventions]
    return top | {"wiring": wiring, "derived": plan.rules}


def _offset_checks(plan: Plan) -> dict[str, Any]:
    """Offsets are written as durations, so `check` is left to say if an edit makes one stale."""
    resolved, boxes = plan.resolved, plan.wiring.nodes
    return {
        f"{box} {key}": offset_check(f"{box}.{key}", boxes[box][key])
        for box, key in resolved.distinct(resolved.derived | resolved.overruled)
    }
