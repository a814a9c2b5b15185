"""The `neurosvm` command. Each subcommand imports what it needs only when it is called."""

import atexit
import gc
import pkgutil
import sys
from typing import Any

import typer
from typer.core import TyperGroup

from sim.cli import (
    check,
    compare,
    library,
    predict,
    report,
    resume,
    run,
    schema,
    sweep,
    trace,
    view,
    wiring,
)
from sim.cli.streams import spell_what_cannot_be_encoded
from sim.errors import NeurosvmError


class _Commands(TyperGroup):
    """The simulator's own commands, and after them those that installed packages offer."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(dict.fromkeys([*super().list_commands(ctx), *_offered()]))

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name in self.commands or cmd_name not in (offered := _offered()):
            return super().get_command(ctx, cmd_name)
        alone = typer.Typer(add_completion=False, rich_markup_mode=None)
        alone.command(cmd_name)(pkgutil.resolve_name(offered[cmd_name]))
        return typer.main.get_command(alone)


def _offered() -> dict[str, str]:
    from importlib.metadata import entry_points

    return {point.name: point.value for point in entry_points(group="neurosvm.commands")}


app = typer.Typer(
    cls=_Commands,
    help="Simulate neural support vector machines and preference machines, message by message.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command("run")(run.run)
app.command("check")(check.check)
app.command("sweep")(sweep.sweep)
app.command("compare")(compare.compare)
app.command("resume")(resume.resume)
app.command("predict")(predict.predict)
app.command("list")(library.list_bundled)
app.command("new")(library.new)
app.command("schema")(schema.schema)
app.command("report")(report.report)
app.command("figure")(report.figure)
app.command("view")(view.view)
app.add_typer(trace.app, name="trace")
app.add_typer(wiring.app, name="wiring")


def main() -> None:
    """Exit status: 0 done, 1 an expectation failed, 2 bad input."""
    # Imports leave little garbage, and searching it as they grow and at exit takes a fifth longer.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    spell_what_cannot_be_encoded()
    try:
        app(prog_name="neurosvm")
    except NeurosvmError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        print(f"{error.filename or 'neurosvm'}: {error.strerror or error}.", file=sys.stderr)
        sys.exit(2)
