"""`neurosvm run`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from sim.cli import options


def run(
    scenarios: Annotated[
        list[str], typer.Argument(metavar="SCENARIO...", help="Bundled names or paths.")
    ],
    wiring: options.WiringName = None,
    changes: options.Overrides = None,
    seed: options.Seed = None,
    out: options.Out = None,
    force: options.Force = False,
    plugins: options.Plugins = None,
    as_json: options.Json = False,
    no_report: options.NoReport = False,
) -> None:
    """Simulate scenarios, and leave a run folder for each."""
    from sim.api.scenario import load
    from sim.cli import display
    from sim.running.folder import RunFolder, unused_path

    # Every scenario is checked before the first is simulated.
    asked = {"wiring": wiring, "set": options.overrides(changes), "seed": seed}
    loaded = [load(name, plugins=plugins or (), **asked) for name in scenarios]  # type: ignore[arg-type]
    paths: list[Path] = []
    for scenario in loaded:
        if out is None:
            paths.append(unused_path(Path("runs") / scenario.name, paths))
        elif len(loaded) == 1:
            paths.append(out)
        else:
            paths.append(unused_path(out / scenario.name, paths, on_disk=False))
        RunFolder(paths[-1]).check_free(force)

    runs = []
    for scenario, path in zip(loaded, paths, strict=True):
        display.notes(scenario.plan().notes, as_json)
        if moved := scenario.plan().moved_offsets():
            listed = ", ".join(f"{name} {value}" for name, value in moved.items())
            display.notes([f"Offsets derived anew for this wiring: {listed}."], as_json)
        with display.progress(path) as progress:
            runs.append(
                scenario.run(path, overwrite=force, progress=progress, report=not no_report)
            )
        display.summary(runs[-1], as_json)
    if as_json:
        print(
            json.dumps(runs[0].summary if len(runs) == 1 else [r.summary for r in runs], indent=2)
        )
    raise typer.Exit(0 if all(run.passed for run in runs) else 1)
