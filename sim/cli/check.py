"""`neurosvm check`."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli import options
from sim.cli.columns import columns, heading, printable

if TYPE_CHECKING:
    from sim.scenario.timing_report import TimingReport

_MOST_ROWS = 24


def check(
    scenario: Annotated[
        str | None,
        typer.Argument(
            metavar="SCENARIO", help="A scenario or a wiring: a bundled name or a path."
        ),
    ] = None,
    wiring: options.WiringName = None,
    changes: options.Overrides = None,
    plugins: options.Plugins = None,
    as_json: options.Json = False,
) -> None:
    """Check the input, and work out latency, skew and size without simulating."""
    from sim.api.check import check

    overrides = options.overrides(changes)
    review = check(scenario, wiring=wiring, set=overrides, plugins=plugins or ())
    if as_json:
        print(json.dumps(review.table(), indent=2))
        return
    for note in review.notes:
        print(printable(note))
    _timing(review)
    _offsets(review)
    if review.without_effect:
        heading("Wires without effect")
        columns([list(row) for row in review.without_effect.items()])
    _size(review)
    print()
    for warning in review.warnings:
        typer.secho(f"Warning: {printable(warning)}", fg="yellow")
    if not review.warnings:
        typer.secho("Every check holds, and every box is reachable.", fg="green")


def _timing(review: "TimingReport") -> None:
    from sim.engine.time import format_duration
    from sim.scenario.timing_report import LATENCY

    heading(f"Timing of {review.wiring}")
    rows = []
    for name, last in review.checks.items():
        about = "; ".join(filter(None, [last.description, *last.remarks]))
        rows.append([name, last.value, "FAILS" if last.warning else "", about])
        others = {each[name].value: phase for phase, each in reversed(review.phases.items())}
        others.pop(last.value, None)
        rows += [["", value, "", f"in {phase}"] for value, phase in reversed(others.items())]
    columns(rows or [["The wiring declares no checks."]])
    if (latency := review.checks.get(LATENCY)) and latency.terms:
        heading(f"Critical path: {' → '.join(latency.route)}")
        columns([[name, format_duration(time)] for name, time in latency.terms])


def _offsets(review: "TimingReport") -> None:
    rows = [[name, offset["value"], offset["rule"]] for name, offset in review.offsets.items()]
    if rows:
        heading("Derived from the wiring")
        columns(rows[:_MOST_ROWS])
    if len(rows) > _MOST_ROWS:
        print(f"  and {len(rows) - _MOST_ROWS} more, which --json lists")


def _size(review: "TimingReport") -> None:
    from sim.engine.time import MS, format_duration

    size = review.size
    parts = [f"{size['boxes']:,} boxes, {size['wires']:,} wires"]
    if "phases" in size:
        longest = format_duration(round(size["simulated_seconds"] * 1000) * MS)
        phases = "1 phase" if size["phases"] == 1 else f"{size['phases']:,} phases"
        parts.append(f"{phases} of at most {longest} in all")
        parts.append(f"up to {size['checkpoints']:,} checkpoints")
    heading("Size")
    columns([["; ".join(parts)]])
