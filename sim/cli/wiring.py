"""`neurosvm wiring show`, `diff` and `export`."""

import json
from collections.abc import Callable, Mapping
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sim.cli import options
from sim.cli.columns import columns, heading, printable
from sim.errors import InputError, suggest

if TYPE_CHECKING:
    from sim.engine.circuit import Circuit
    from sim.wiring.graph import Wiring

app = typer.Typer(help="Show, compare and export wirings.", no_args_is_help=True)

_HELP = "A wiring, or a scenario for its wiring: a bundled name or a path."
Name = Annotated[str, typer.Argument(metavar="W", help=_HELP)]


@app.command()
def show(
    name: Name,
    out: Annotated[
        Path | None, typer.Option("--out", metavar="FILE", help="Draw it as .svg, .png or .pdf.")
    ] = None,
    changes: options.Overrides = None,
    plugins: options.Plugins = None,
    force: options.Replace = False,
) -> None:
    """List a wiring's boxes and wires by region, or draw them."""
    from sim.wiring.drawing import draw
    from sim.wiring.sketch import fold

    wiring, _ = _load(name, changes, plugins)
    if out:
        from sim.report.save import FORMATS

        convert = _chosen(out.suffix.removeprefix("."), FORMATS, "--out")
        _write(out, convert(draw(wiring)), force)
        return
    print(printable(": ".join(filter(None, [wiring.name, wiring.graph["description"]]))))
    nodes, links = fold(wiring)
    for region, members in groupby(nodes, lambda node: node.region):
        heading(region or "(no region)")
        rows = []
        for node in members:
            box = node.label if node.name == node.type else f"{node.label} ({node.type})"
            leaving = [
                [link.label, f"{link.output} → {link.target}.{link.input}", link.delay, link.kind]
                for link in links
                if link.source == node.name
            ]
            for place, row in enumerate(leaving or [[""] * 4]):
                rows.append(["" if place else box, *row])
        columns(rows)


@app.command()
def diff(
    first: Annotated[str, typer.Argument(metavar="A", help=_HELP)],
    second: Annotated[str, typer.Argument(metavar="B", help="Another.")],
    plugins: options.Plugins = None,
    as_json: options.Json = False,
) -> None:
    """List what differs between two wirings, derived offsets included."""
    from sim.wiring.difference import differences

    found = list(differences(*(_load(name, None, plugins)[1] for name in (first, second))))
    if as_json:
        print(json.dumps([difference._asdict() for difference in found], indent=2))
    elif found:
        rows = [[key, *("-" if v is None else str(v) for v in sides)] for key, *sides in found]
        columns([["", first, second], *rows])
    else:
        print("They have the same boxes, wires and settings.")


@app.command()
def export(
    name: Name,
    form: Annotated[
        str | None,
        typer.Option(
            "--format", metavar="FORMAT", help="graphml, dot or toml; by default as --out ends."
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option("--out", metavar="FILE", help="By default it is printed.")
    ] = None,
    changes: options.Overrides = None,
    plugins: options.Plugins = None,
    force: options.Replace = False,
) -> None:
    """Write a wiring for other tools. GraphML and TOML can be given back to --wiring."""
    from sim.wiring.exchange import FORMATS

    suffix = out.suffix.removeprefix(".") if out else ""
    convert = _chosen(form or suffix or "graphml", FORMATS, "--format")
    content = convert(_load(name, changes, plugins)[0]).encode()
    if out:
        _write(out, content, force)
    else:
        typer.echo(content, nl=False)


def _load(
    name: str, changes: list[str] | None, plugins: list[Path] | None
) -> tuple["Wiring", "Circuit"]:
    from sim.scenario.catalogue import Catalogue
    from sim.scenario.reading import read_scenario
    from sim.wiring.source import is_wiring

    catalogue, overrides = Catalogue.gather(plugins or ()), options.overrides(changes)
    if name in catalogue.wirings or is_wiring(name, catalogue.scenarios, catalogue.wirings):
        written = read_scenario(None, catalogue, name, overrides)
    else:
        written = read_scenario(name, catalogue, None, overrides)
    return written.wiring, written.resolved().circuit


def _chosen(form: str, formats: Mapping[str, Callable[..., Any]], option: str) -> Any:
    if form.lower() not in formats:
        raise InputError(f'"{form}" is not a format. {suggest(form, formats)}', option)
    return formats[form.lower()]


def _write(path: Path, content: bytes, force: bool) -> None:
    from sim.files import write_atomically

    options.check_free(path, force)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, content)
    print(f"Wrote {path}")
