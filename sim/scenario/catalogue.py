"""All that is installed or plugged in: box types, models, and bundled scenarios and wirings."""

import importlib.util
import pkgutil
import sys
import traceback
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, TypeVar

from sim.engine.box import Box
from sim.errors import InputError, suggest
from sim.scenario.model import Model, Package

Kind = TypeVar("Kind")


class Classes(Mapping[str, type[Kind]]):
    """Classes by name, each imported when it is first asked for."""

    def __init__(self) -> None:
        self.known: dict[str, type[Kind] | str] = {}

    def __getitem__(self, name: str) -> type[Kind]:
        found = self.known[name]
        return pkgutil.resolve_name(found) if isinstance(found, str) else found

    def __iter__(self) -> Iterator[str]:
        return iter(self.known)

    def __len__(self) -> int:
        return len(self.known)


@dataclass
class Catalogue:
    boxes: Classes[Box] = field(default_factory=Classes)
    models: Classes[Model] = field(default_factory=Classes)
    scenarios: dict[str, Path] = field(default_factory=dict)
    wirings: dict[str, Path] = field(default_factory=dict)
    plugins: list[Path] = field(default_factory=list)

    @classmethod
    def gather(cls, plugins: Iterable[str | Path] = ()) -> "Catalogue":
        catalogue = cls(plugins=[Path(plugin).absolute() for plugin in plugins])
        for point in sorted(entry_points(group="neurosvm"), key=lambda point: point.value):
            catalogue.add(point.load())
        for plugin in catalogue.plugins:
            catalogue.add(_plug_in(plugin))
        return catalogue

    def add(self, package: Package) -> None:
        self.boxes.known |= package.boxes
        self.models.known |= package.models
        for path in sorted(package.files.rglob("*.toml")) if package.files else ():
            name = path.relative_to(package.files or "").with_suffix("").as_posix()
            if name.startswith("wirings/"):
                self.wirings[name.removeprefix("wirings/")] = path
            elif "/_" not in f"/{name}":
                self.scenarios[name] = path

    def parameters(self) -> set[str]:
        """Every key that `[model]` can have."""
        return {name for cls in self.boxes.values() for name in cls.Settings.shared_names()}

    def check_parameters(self, parameters: Mapping[str, Any]) -> None:
        """A key of `[model]` must be right for some box, even if the wiring has no such box."""
        for key, value in parameters.items():
            refusal = None
            for box in (box for box in self.boxes.values() if key in box.Settings.shared_names()):
                try:
                    box.Settings.check_one(key, value, "model")
                    break
                except InputError as error:
                    refusal = error
            else:
                problem = f"unknown key. {suggest(key, self.parameters())}"
                raise refusal or InputError(problem, f"model.{key}")


def _plug_in(path: Path) -> Package:
    """Run a Python file. The boxes and models that it defines are known by their class names."""
    spec = importlib.util.spec_from_file_location(f"neurosvm_plugin_{path.stem}", path)
    if spec is None or spec.loader is None or not path.is_file():
        raise InputError("there is no such Python file. Check --plugin.", file=str(path))
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f" at line {frame.lineno}" for frame in frames if frame.filename == str(path)]
        problem = f"the plugin failed{''.join(lines[-1:])}: {type(error).__name__}: {error}"
        raise InputError(problem, file=str(path)) from error
    classes = [cls for cls in vars(module).values() if isinstance(cls, type)]
    own = [cls for cls in classes if cls.__module__ == spec.name]
    boxes = {cls.__name__: cls for cls in own if issubclass(cls, Box)}
    return Package(boxes, {cls.name: cls for cls in own if issubclass(cls, Model)})
