"""`neurosvm schema`."""

import json
from typing import Annotated

import typer

from sim.cli import options


def schema(
    wiring: Annotated[bool, typer.Option("--wiring", help="That of wiring files.")] = False,
    plugins: options.Plugins = None,
) -> None:
    """Print the JSON Schema of scenario files, for an editor."""
    from sim.scenario.catalogue import Catalogue
    from sim.scenario.schema import scenario_schema, wiring_schema

    catalogue = Catalogue.gather(plugins or ())
    print(json.dumps((wiring_schema if wiring else scenario_schema)(catalogue), indent=1))
