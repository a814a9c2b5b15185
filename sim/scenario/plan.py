"""A plan: a scenario with its data loaded and everything checked, ready to be simulated."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

from sim.engine.box import Director
from sim.engine.circuit import Circuit
from sim.engine.time import LONGEST, format_duration
from sim.errors import InputError, suggest
from sim.scenario.changes import (
    Intervention,
    Rules,
    Setup,
    differences,
    follow,
    under,
)
from sim.scenario.expect import locate
from sim.scenario.model import Build, Request
from sim.scenario.phases import OWN_PHASES, Lesion, Set, Unrolled, unroll
from sim.scenario.reading import ParsedScenario, read_wiring
from sim.trace.policy import Policy
from sim.wiring.graph import Wiring
from sim.wiring.resolve import Resolved, resolve

MOST_CHECKPOINTS = 100_000
RUN_METRICS = ("simulated_seconds", "wall_seconds")


@dataclass(frozen=True)
class PlannedPhase:
    """A phase in its place, with the circuit that is in force from its beginning."""

    name: str
    settings: Any
    script: Any
    """What the director is handed; None if the phase takes no time."""
    setup: Setup

    @property
    def circuit(self) -> Circuit:
        return self.setup.circuit

    @property
    def duration(self) -> int:
        """The longest that it can take."""
        director = self.circuit.boxes[self.circuit.directors[0]]
        assert issubclass(director.cls, Director)
        return director.cls.duration(director.settings, self.script)


@dataclass(frozen=True)
class Plan:
    parsed: ParsedScenario
    build: Build
    wiring: Wiring
    """The wiring after the model has expanded it."""
    resolved: Resolved
    schedule: list[PlannedPhase]
    """Every phase in order, also those that only change the circuit."""
    interventions: list[Intervention]
    """In order of time."""
    duration: int
    policy: Policy
    notes: list[str]

    @cached_property
    def phases(self) -> list[PlannedPhase]:
        """Those that take time."""
        return [phase for phase in self.schedule if phase.settings.do not in OWN_PHASES]

    @property
    def offsets(self) -> dict[str, dict[str, str]]:
        """The settings that were derived from the wiring: each one's `value` and `rule`."""
        return offsets(self.resolved)

    def moved_offsets(self) -> dict[str, str]:
        """The values of those that no bundled wiring under this one has. A bank counts once."""
        catalogue, usual = self.parsed.catalogue, set()
        files = {origin.name for origin in self.parsed.document.origins.values()}
        for name in (name for name, path in catalogue.wirings.items() if str(path) in files):
            bundled = resolve(
                Wiring.from_table(read_wiring(name, catalogue).table), catalogue.boxes
            )
            usual |= {(key, offset["value"]) for key, offset in offsets(bundled).items()}
        found = {(re.sub(r"\[\d+\]", "", k), each["value"]) for k, each in self.offsets.items()}
        return dict(sorted(found - usual))

    @cached_property
    def rules(self) -> Rules:
        boxes, derived = self.wiring.nodes, self.resolved.derived
        return self.parsed.settings.derived | {
            f"{box}.{key}": boxes[box][key] for box, key in derived
        }

    def after(self, setup: Setup, change: Set | Lesion) -> Setup:
        """What an intervention makes of the circuit."""
        if isinstance(change, Lesion):
            return setup.after_lesion(change)
        with under("values"):
            setup = setup.after_setting(change.values, self.rules, self.parsed.catalogue)
            self.parsed.model.check(self.build.context, setup.circuit)
        return setup

    def carry_over(self, setup: Setup, ended: str, begun: str) -> Setup:
        """Lay what the plan changes between two phases over what interventions have left."""
        names = [phase.name for phase in self.schedule]
        for before, phase in pairwise(self.schedule[names.index(ended) : names.index(begun)]):
            if isinstance(phase.settings, Lesion):
                setup = setup.after_lesion(phase.settings)
                continue
            values = differences(before.circuit, phase.circuit)
            for offset in phase.setup.keeping(self.rules):
                values.pop(f"boxes.{offset}", None)
            setup = setup.after_setting(values, self.rules, self.parsed.catalogue)
        return setup


def offsets(resolved: Resolved) -> dict[str, dict[str, str]]:
    boxes = resolved.circuit.boxes
    return {
        f"{box}.{key}": {"value": boxes[box].settings.table()[key], "rule": str(rule)}
        for (box, key), rule in resolved.derived.items()
    }


def prepare(parsed: ParsedScenario) -> Plan:
    """Raise every error that can be found before simulating."""
    with parsed.document.blamed():
        settings, types = parsed.settings, parsed.catalogue.boxes
        interventions = [
            Intervention.parse(table, f"intervention.{place}", parsed.model)
            for place, table in enumerate(settings.intervention, 1)
        ]
        interventions.sort(key=lambda each: each.at)
        unexpanded = parsed.resolved().circuit
        unrolled = unroll(settings.phase, parsed.model.phases)
        timed = {name: each for name, each in unrolled.items() if each[1].do not in OWN_PHASES}
        if not timed:
            raise InputError("no phase takes any time. Add one that does.", "phase")
        parsed = _aimed(parsed, timed)
        wiring = Wiring.from_table(parsed.wiring.table())
        request = Request(
            sections=parsed.sections,
            parameters=settings.model,
            interventions=[(each.key, each.action) for each in interventions],
            phases=timed,
            wiring=wiring,
            circuit=unexpanded,
            resolve=lambda more: resolve(wiring, types, {**settings.model, **more}).circuit,
            seed=settings.seed,
            folder=lambda key: parsed.document.origin(key).folder,
        )
        build = parsed.model.build(request)
        parameters = settings.model | build.parameters
        resolved = resolve(request.wiring, types, parameters)
        setups = follow(unrolled, request.wiring, resolved.circuit, parameters, parsed.catalogue)
        scripts = dict(zip(timed, build.scripts, strict=True))
        schedule = [
            PlannedPhase(name, phase, scripts.get(name), setup)
            for (name, (_, phase)), setup in zip(unrolled.items(), setups, strict=True)
        ]
        for planned in (phase for phase in schedule if isinstance(phase.settings, Set)):
            with under(f"{unrolled[planned.name][0]}.values"):
                parsed.model.check(build.context, planned.circuit)
        duration = sum(phase.duration for phase in schedule if phase.name in timed)
        _check_size(duration, settings.checkpoint)
        policy = Policy(settings.trace, resolved.circuit, duration)
    unused = [
        f'model.{key} has no effect: no box of the wiring "{parsed.wiring.name}" follows it.'
        for key in settings.model
        if key not in resolved.taken
    ]
    notes = [*build.notes, *unused]
    plan = Plan(
        parsed, build, request.wiring, resolved, schedule, interventions, duration, policy, notes
    )
    setup = plan.phases[0].setup
    for each in interventions:
        with parsed.document.blamed(), under(each.key):
            if isinstance(each.action, Set | Lesion):
                setup = plan.after(setup, each.action)
    return plan


def _aimed(parsed: ParsedScenario, timed: Unrolled) -> ParsedScenario:
    """Each expectation with its phase's name in the run: of one that comes again, the last."""
    metrics = [*parsed.model.metrics, *RUN_METRICS]
    given = {phase.name: name for name, (_, phase) in timed.items() if phase.name}
    unnamed = {phase.do: name for name, (_, phase) in timed.items() if not phase.name}
    names = {name: name for name in timed} | unnamed | given
    aimed = []
    for place, expect in enumerate(parsed.settings.expect, 1):
        key, phase = f"expect.{place}", expect.phase
        if phase is not None and phase not in names:
            raise InputError(
                f'there is no phase "{phase}". {suggest(phase, names)}', f"{key}.phase"
            )
        if "*" in expect.metric.split("."):
            raise InputError("it tests one number. Put a name for the *.", f"{key}.metric")
        phases = {name: timed[found][1] for name, found in names.items()}
        whole = f"{phase}.{expect.metric}" if phase else expect.metric
        phase, metric = locate(whole, metrics, phases, f"{key}.metric")
        aimed.append(expect.model_copy(update={"phase": names.get(phase or ""), "metric": metric}))
    return replace(parsed, settings=parsed.settings.model_copy(update={"expect": aimed}))


def _check_size(duration: int, checkpoint: int) -> None:
    if duration > LONGEST:
        raise InputError("together they last over 100 years, the limit. Shorten them.", "phase")
    if duration // checkpoint > MOST_CHECKPOINTS:
        raise InputError(
            f"one every {format_duration(checkpoint)} for {format_duration(duration)} is over the "
            f"limit of {MOST_CHECKPOINTS:,} checkpoints. Set it longer, or shorten the phases.",
            "checkpoint",
        )
