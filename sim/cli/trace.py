"""`neurosvm trace`: show, why, diff and export."""

import json
import sys
from dataclasses import asdict, replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from sim.cli import options
from sim.cli.streams import write
from sim.errors import InputError

if TYPE_CHECKING:
    from sim.api.trace import Trace

app = Typer(help="Look at a run's events, and ask about them.", no_args_is_help=True)

RunPath = Annotated[Path, Argument(metavar="RUN", help="A run folder.")]
Since = Annotated[
    str | None, Option("--from", metavar="TIME", help="From this time of the run, such as 5h.")
]
Until = Annotated[str | None, Option("--to", metavar="TIME", help="To just before this time.")]
Boxes = Annotated[
    list[str] | None, Option("--box", metavar="NAME", help="Only this box and its wires.")
]
Wires = Annotated[list[str] | None, Option("--wire", metavar="NAME", help="Only this wire.")]
Phase = Annotated[str | None, Option("--phase", metavar="NAME", help="Only this phase.")]
Stored = Annotated[bool, Option("--stored", help="Only what the run stored; replay nothing.")]

_PERFETTO_WHOLE = 30 * 10**9
"""With no window given, a run that needs more replay than this is exported as it was stored."""


class Text(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


class Export(StrEnum):
    perfetto = "perfetto"
    nwb = "nwb"


@app.command()
def show(
    run: RunPath,
    since: Since = None,
    until: Until = None,
    boxes: Boxes = None,
    wires: Wires = None,
    phase: Phase = None,
    stored: Stored = False,
    sent: Annotated[bool, Option("--sent", help="Add when each left, and what was lost.")] = False,
    form: Annotated[Text, Option("--format", help="json is a line for each event.")] = Text.table,
    as_json: Annotated[bool, Option("--json", help="The same as --format json.")] = False,
    plugins: options.Plugins = None,
) -> None:
    """Print every event of a window, replaying what was not stored."""
    from itertools import chain, islice

    from sim.files import csv_cell
    from sim.inspection.sendings import sendings
    from sim.inspection.window import LONGEST_REPLAY, Window
    from sim.trace import text

    history = _open(run, plugins).history
    window = Window.of(history, since, until, boxes or (), wires or (), phase)
    if not stored and since is None and until is None and window.replayed > LONGEST_REPLAY:
        stored = _only_stored()
    window = replace(window, only_stored=stored)
    tables = sendings(window) if sent else window.tables()
    tables = chain(list(islice(tables, 1)), tables)  # A refusal comes before any heading.
    if as_json or form is Text.json:
        write(text.as_json(tables))
    elif form is Text.csv:
        write(text.as_csv(tables, csv_cell, sent), as_file=True)
    else:
        names = [*history.wiring["boxes"], *history.wiring["wires"]]
        write(text.as_table(tables, max(map(len, names), default=0), sent))


@app.command()
def why(
    run: RunPath,
    row: Annotated[int | None, Option(metavar="N", help="The decision on this row.")] = None,
    phase: Phase = None,
    at: Annotated[
        str | None,
        Option(metavar="TIME", help="The nearest decision, or a box's or wire's last event."),
    ] = None,
    box: Annotated[str | None, Option(metavar="NAME", help="An event of this box.")] = None,
    wire: Annotated[str | None, Option(metavar="NAME", help="An event on this wire.")] = None,
    key: Annotated[int | None, Option(metavar="N", help="An event with this key.")] = None,
    weight: Annotated[int | None, Option(metavar="ROW", help="The weight of this row.")] = None,
    since: Since = None,
    until: Until = None,
    top: Annotated[int, Option(metavar="N", min=0, help="Lines of a table; 0 for all.")] = 20,
    as_json: options.Json = False,
    plugins: options.Plugins = None,
) -> None:
    """Explain a decision (by default the last), an event, or the change in a weight."""
    from sim.cli import answers

    given = {"--row": row, "--phase": phase, "--at": at, "--box": box, "--wire": wire}
    given |= {"--key": key, "--weight": weight, "--from": since, "--to": until}
    trace = _open(run, plugins)
    if weight is not None:
        _allow(given, "a weight", "--weight", "--from", "--to", "--phase")
        found = trace.why_weight(weight, since, until, phase)
    elif box is not None or wire is not None:
        _allow(given, "an event", "--at", "--box", "--wire", "--key")
        if at is None:
            raise InputError("an event needs a time. Add --at, as in --at 5h.")
        found = trace.why_event(at, box, wire, key)
    else:
        _allow(given, "a decision", "--row", "--phase", "--at")
        found = trace.why_decision(row, phase, at)
    write([_json(found.as_dict())] if as_json else answers.explanation(found, top))


@app.command()
def diff(
    first: Annotated[Path, Argument(metavar="A", help="A run folder.")],
    second: Annotated[Path, Argument(metavar="B", help="Another.")],
    since: Since = None,
    until: Until = None,
    tolerance: Annotated[float, Option(metavar="X", help="Values this close are equal.")] = 1e-9,
    as_json: options.Json = False,
    plugins: options.Plugins = None,
) -> None:
    """Find where two runs first part, in timing and in values."""
    from sim.cli import answers

    found = _open(first, plugins).diff(_open(second, plugins), since, until, tolerance)
    write([_json({"same": found.same, **asdict(found)})] if as_json else answers.difference(found))


@app.command()
def export(
    run: RunPath,
    form: Annotated[Export, Option("--format", help="nwb holds spikes.")] = Export.perfetto,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="By default a file in the run folder.")
    ] = None,
    since: Since = None,
    until: Until = None,
    boxes: Boxes = None,
    wires: Wires = None,
    phase: Phase = None,
    stored: Stored = False,
    force: options.Replace = False,
    plugins: options.Plugins = None,
) -> None:
    """Write a window for Perfetto's viewer, or its spikes as NWB."""
    from sim.inspection.window import LONGEST_REPLAY, Window
    from sim.running.folder import EXPORTED

    trace = _open(run, plugins)
    if out is None:
        out = run / EXPORTED[form]
    else:
        options.check_free(out, force)
    selected = boxes or (), wires or (), phase
    most = LONGEST_REPLAY if form is Export.nwb else _PERFETTO_WHOLE
    if not stored and since is None and until is None:
        stored = Window.of(trace.history, None, None, *selected).replayed > most and _only_stored()
    count = trace.export(out, form.value, since, until, *selected, stored)
    print(f"Wrote {count:,} {'spikes' if form is Export.nwb else 'events'} to {out}")


def _open(run: Path, plugins: list[Path] | None) -> "Trace":
    from sim.api.run import open_run
    from sim.engine.time import format_duration

    trace = open_run(run, plugins=plugins or ()).trace
    if not (position := trace.history.position).finished:
        reached = format_duration(position.now)
        print(f"{run}: the run has not finished; its trace reaches {reached}.", file=sys.stderr)
    return trace


def _only_stored() -> bool:
    print("This is what the run stored. For every event, give --from and --to.", file=sys.stderr)
    return True


def _allow(given: dict[str, int | str | None], about: str, *allowed: str) -> None:
    for option, value in given.items():
        if value is not None and option not in allowed:
            raise InputError(f"a question about {about} takes only {', '.join(allowed)}.", option)


def _json(content: object) -> str:
    from pydantic_core import to_json

    return json.dumps(json.loads(to_json(content, inf_nan_mode="null")), indent=2) + "\n"
