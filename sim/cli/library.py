"""`neurosvm list` and `neurosvm new`: the bundled scenarios and wirings."""

import shlex
from collections import defaultdict
from pathlib import Path
from typing import Annotated

import typer

from sim.errors import InputError, suggest


def list_bundled() -> None:
    """List the bundled scenarios and wirings."""
    from sim.cli import display
    from sim.scenario.catalogue import Catalogue
    from sim.wiring.document import read

    catalogue = Catalogue.gather()
    for title, files in ("scenario", catalogue.scenarios), ("wiring", catalogue.wirings):
        rows, folders = [], defaultdict(list)
        for name in sorted(files):
            if "/" in name:
                folder, _, inner = name.partition("/")
                folders[folder].append(inner)
            else:
                rows.append((name, read(files[name]).table.get("description", "")))
        rows += [(f"{folder}/", ", ".join(inner)) for folder, inner in folders.items()]
        display.table(f"{title.title()}s", [title, "description"], rows, numbers=False)


def new(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="The TOML file to write.")],
    template: Annotated[
        str, typer.Option("--from", metavar="NAME", help="The bundled scenario or wiring to copy.")
    ] = "night",
) -> None:
    """Start a scenario or wiring of your own, as a copy of a bundled one."""
    from sim.scenario.catalogue import Catalogue

    catalogue = Catalogue.gather()
    bundled = {f"wirings/{name}": file for name, file in catalogue.wirings.items()}
    bundled |= catalogue.wirings | catalogue.scenarios
    if template not in bundled:
        raise InputError(
            f'nothing bundled is called "{template}". {suggest(template, bundled)}', "--from"
        )
    path = path if path.suffix == ".toml" else Path(f"{path}.toml")
    if path.exists():
        raise InputError("it exists already. Choose another name.", file=str(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(bundled[template].read_bytes())
    use = "" if bundled[template] in catalogue.scenarios.values() else "SCENARIO --wiring "
    print(f"Wrote {path}. Edit it, then: neurosvm run {use}{shlex.quote(str(path))}")
