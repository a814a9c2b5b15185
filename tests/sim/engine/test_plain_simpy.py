"""The source keeps to SimPy's public interface."""

import ast
import re
from pathlib import Path

import simpy

ROOT = Path(__file__).parents[3]
SIMPY = "".join(path.read_text() for path in Path(simpy.__file__).parent.rglob("*.py"))
PRIVATE = set(re.findall(r"\.(_[a-z]\w*)", SIMPY))


def trespasses(source):
    """Private fields of SimPy's objects, and any use of `callbacks` but looping and appending."""
    nodes = list(ast.walk(ast.parse(source)))
    loops = [node.iter for node in nodes if isinstance(node, ast.comprehension)]
    allowed = {part for loop in loops for part in ast.walk(loop)}
    allowed |= {node.value for node in nodes if getattr(node, "attr", "") == "append"}
    classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
    heirs = [node for node in classes if any("simpy" in ast.unparse(base) for base in node.bases)]
    inherited = {part for heir in heirs for part in ast.walk(heir)}
    for node in nodes:
        if isinstance(node, ast.Attribute):
            foreign = ast.unparse(node.value) != "self" or node in inherited
            private = node.attr in PRIVATE or (node.attr == "callbacks" and node not in allowed)
            if foreign and private:
                yield node.attr


def test_trespasses_are_found():
    source = "event._ok = True; event.callbacks.pop()(self.env._now); self._now"
    assert sorted(trespasses(source)) == ["_now", "_ok", "callbacks"]


def test_no_file_trespasses():
    files = [path for part in ("sim", "components") for path in (ROOT / part).rglob("*.py")]
    sources = {path: path.read_text() for path in files}
    users = {name: text for name, text in sources.items() if re.search(r"simpy|\benv\b", text)}
    assert ROOT / "sim/engine/agenda.py" in users
    assert [(name, found) for name, text in users.items() for found in trespasses(text)] == []
