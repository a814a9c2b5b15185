"""Plugins as a sweep's workers need them: each with the files beside it that it uses."""

import ast
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from sim.running.manifest import digest
from sim.scenario.catalogue import Catalogue

_helpers: set[str] = set()
"""The files of the plugins that this worker has loaded."""


def plugin_files(plugin: Path) -> dict[str, bytes]:
    """The plugin, then what it and its helpers import or name in quotes, from its folder down."""
    files, waiting = {}, [plugin]
    while waiting:
        path = waiting.pop(0)
        name = Path(os.path.relpath(path, plugin.parent)).as_posix()
        if name not in files and not name.startswith("../") and os.path.isfile(path):  # noqa: PTH113
            files[name] = path.read_bytes()
            if path.suffix == ".py":
                waiting += _mentioned(files[name], plugin.parent, path.parent)
    return files


def plugin_hashes(plugins: Iterable[Path]) -> dict[str, str]:
    """By each plugin's name, one hash of its code and its helpers'."""
    return {
        plugin.name: digest(
            b"".join(c for n, c in plugin_files(plugin).items() if n.endswith(".py"))
        )
        for plugin in plugins
    }


def load_afresh(plugins: Sequence[Path]) -> Catalogue:
    """In a worker, which outlives a sweep and so may hold the helpers of an earlier one."""
    for name, module in list(sys.modules.items()):
        if getattr(module, "__dict__", {}).get("__file__") in _helpers:
            del sys.modules[name]
    _helpers.update(str(each.parent / name) for each in plugins for name in plugin_files(each))
    return Catalogue.gather(plugins)


def _mentioned(code: bytes, *folders: Path) -> Iterator[Path]:
    """Every path that the code may mean, whether or not there is such a file."""
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError):
        return
    words, modules = [], []
    for node in nodes:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            words.append(node.value)
        elif isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules += [f"{node.module or ''}.{alias.name}".lstrip(".") for alias in node.names]
    places = [folder / word for folder in folders for word in ["", *words] if "\0" not in word]
    for folder in filter(os.path.isdir, dict.fromkeys(places)):
        yield from (folder / word for word in words if "\0" not in word)
        for steps in (module.split(".") for module in modules if not _is_ours(module)):
            for depth in range(1, len(steps) + 1):
                yield Path(f"{folder.joinpath(*steps[:depth])}.py")
                yield folder.joinpath(*steps[:depth], "__init__.py")


def _is_ours(module: str) -> bool:
    """A `signal.py` beside a plugin is not what `import signal` gives."""
    return module.partition(".")[0] in {"sim", "components", *sys.stdlib_module_names}
