"""`neurosvm view`."""

import os
import signal
from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sim.cli import options
from sim.errors import InputError


def view(
    subject: Annotated[
        str,
        Argument(metavar="RUN_OR_SCENARIO", help="A run's folder, or a scenario to start."),
    ],
    port: Annotated[
        int, Option("--port", metavar="N", min=0, max=65535, help="By default any that is free.")
    ] = 0,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    wiring: options.WiringName = None,
    changes: options.Overrides = None,
    seed: options.Seed = None,
    plugins: options.Plugins = None,
) -> None:
    """Open a run in the browser, to rewind it, look inside and branch from any moment."""
    import threading
    import webbrowser

    from sim.api.run import Run, open_run
    from sim.api.scenario import Scenario, load
    from sim.view.server import Server, listen
    from sim.view.session import Session

    opened: Run | Scenario
    if not os.path.isdir(subject):  # noqa: PTH112 (`Path.is_dir` raises on a name that is too long)
        overrides = options.overrides(changes)
        opened = load(subject, wiring=wiring, set=overrides, seed=seed, plugins=plugins or ())
    elif wiring or changes or seed is not None:
        problem = "--wiring, --set and --seed are for a scenario. Change a run on the page."
        raise InputError(problem, file=subject)
    else:
        opened = open_run(Path(subject), plugins=plugins or ())
    with listen(port) as listener, closing(Session(opened, Run)) as session:
        # So that what has not been saved is cleared away after `kill`, as after Ctrl-C.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        server = Server(session, listener)
        print(f"{server.address}\nOpen this address in a browser. Ctrl-C ends it.", flush=True)
        if not no_browser:
            # A browser that runs in the terminal would not return.
            threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        server.serve()
