"""A small sweep on files, and a box that can watch or spoil a point from inside."""

import numpy as np

SCENARIO = """
wiring = "cqm"
seed = 4

[data]
train = "cells.csv"
test = 0.25

[[phase]]
do = "imprint"
[[phase]]
do = "sleep"
name = "night"
for = "2s"
[[phase]]
do = "test"
name = "morning"
"""

PLUGIN = '''
import os
from pathlib import Path

import sim
from components.queuing.trap import Trap


class Spy(Trap):
    """Logs each start, as the process's id, and then does as it is told."""

    class Settings(sim.Settings):
        log: str
        does: str = "nothing"

    def start(self):
        log, does = Path(self.settings.log), self.settings.does
        with log.open("a") as lines:
            lines.write(f"{does} {os.getpid()}\\n")
        first = log.read_text().count(does) == 1
        if does == "die" or (does == "die once" and first):
            os._exit(9)
        if does == "raise":
            raise ZeroDivisionError("no snapshot")
'''

HELPED = """
import sys
from pathlib import Path

from components.queuing.trap import Trap


class Helped(Trap):
    def start(self):
        sys.path.insert(0, str(Path(__file__).parent))
        import aid

        raise ValueError(f"{aid.WORD} {Path(__file__).with_name('number.txt').read_text()}")
"""


def write_cells(path, rows=24, seed=0):
    """A third of the rows are of class "b", so ν cannot exceed 2/3 on a machine with a bias."""
    y = np.arange(rows) % 3 == 0
    x = np.random.default_rng(seed).normal(size=(rows, 2)) + 1.5 * y[:, None]
    lines = [f"{u:.4f},{v:.4f},{'ab'[int(c)]}" for (u, v), c in zip(x, y, strict=True)]
    path.write_text("\n".join(["u,v,class", *lines]))


def write_study(folder, more=""):
    """The path of a scenario that lies in `folder`, beside its data."""
    folder.mkdir(exist_ok=True)
    write_cells(folder / "cells.csv")
    (folder / "study.toml").write_text(SCENARIO + more)
    return folder / "study.toml"


def spied(folder):
    """Arguments of a sweep that put a Spy in the Trap's place, and a reader of its log."""
    (folder / "spy.py").write_text(PLUGIN)
    log = folder / "starts.log"
    log.touch()
    keys = {"boxes.Trap.type": "Spy", "boxes.Trap.log": str(log)}
    return {"set": keys, "plugins": [folder / "spy.py"]}, lambda: log.read_text().splitlines()


def with_helpers(folder):
    """Arguments of a sweep whose plugin fails with words from a package and a file beside it."""
    (folder / "aid").mkdir()
    (folder / "aid" / "__init__.py").write_text("from .words import WORD")
    (folder / "aid" / "words.py").write_text('WORD = "first"')
    (folder / "number.txt").write_text("7")
    (folder / "private.txt").write_text("not for the workers")
    (folder / "helped.py").write_text(HELPED)
    return {"set": {"boxes.Trap.type": "Helped"}, "plugins": [folder / "helped.py"]}


def results(sweep):
    """The rows, without what depends on the machine's speed."""
    return sweep.table().drop_columns("wall_seconds").to_pylist()


def column(sweep, name):
    return sweep.table()[name].to_pylist()
