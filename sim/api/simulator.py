"""A run in the making, as Python holds it."""

import shutil
import tempfile
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, TypeVar

from sim.running.folder import RunFolder
from sim.running.recording import Recording
from sim.scenario.plan import Plan

Result = TypeVar("Result")
_PAUSED: "weakref.WeakValueDictionary[Path, Recording]" = weakref.WeakValueDictionary()


class Experiment(Recording, Generic[Result]):
    """A simulator that its user moves on, and intervenes in, until it is finished."""

    def __init__(self, conclude: Callable[[RunFolder, Plan], Result], *recording: Any) -> None:
        super().__init__(*recording)
        self._conclude = conclude
        _PAUSED[self.folder.path.resolve()] = self

    def finish(self) -> Result:
        """Go on to the end, write the results, and give the run."""
        _PAUSED.pop(self.folder.path.resolve(), None)
        self.complete()
        return self._conclude(self.folder, self.plan)


def folder_at(
    out: str | Path | None, overwrite: bool, make: Callable[[Path], RunFolder]
) -> RunFolder:
    """The folder `out`, or else one that lasts as long as something holds it."""
    if out is not None:
        # A notebook's cell that is run again still holds the simulator of the time before.
        if overwrite and (earlier := _PAUSED.get(Path(out).resolve())):
            earlier.close()
        return make(Path(out))
    folder = make(Path(tempfile.mkdtemp(prefix="neurosvm-")))
    weakref.finalize(folder, shutil.rmtree, folder.path, ignore_errors=True)
    return folder
