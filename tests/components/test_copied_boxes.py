"""With every stock box replaced by a renamed copy from a plugin, a run is the same."""

import inspect
import re
from pathlib import Path

import pytest
import soundfile

import sim
from components.catalogue import PACKAGE
from components.preference.speech.synthetic import synthesise
from sim.scenario.catalogue import Catalogue
from tests.helpers import SVM_WIRINGS, scenario

CATALOGUE = Catalogue.gather()
OF_THE_RUN = {"set", "wall_seconds", "fingerprint", "plugins", "plugin_hashes", "scenario_hash"}
NIGHT = [{"do": "imprint"}, {"do": "sleep", "cycles": 20}, {"do": "test"}]
SPOKEN = [{"do": "train"}, {"do": "teach", "passes": 1}, {"do": "derive"}, {"do": "test"}]
STRINGS = [{"do": "train", "strings": 20}, {"do": "extract"}, {"do": "test", "strings": 5}]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Each stock box's file with its boxes renamed, and a few recordings."""
    folder = tmp_path_factory.mktemp("copies")
    for file in {Path(inspect.getfile(CATALOGUE.boxes[name])) for name in PACKAGE.boxes}:
        text = file.read_text(encoding="utf-8")
        renamed = re.sub(rf"(?m)^class ({'|'.join(PACKAGE.boxes)})\(", r"class Copied\1(", text)
        (folder / f"{file.parent.name}_{file.name}").write_text(renamed, encoding="utf-8")
    for name in "a_1", "a_2", "a_3", "i_1", "i_2", "i_3":
        soundfile.write(folder / f"{name}.wav", synthesise(name[0], sim.stream(1, name)), 8000)
    return folder


def small_scenario(wiring, folder):
    words = {"train": str(folder / "*.wav"), "test": 0.34}
    if wiring == "auditory":
        return {"wiring": wiring, "data": words, "phase": SPOKEN}
    if wiring == "auditory-svm":
        return {"wiring": wiring, "data": words, "phase": NIGHT}
    if wiring == "language":
        return {"wiring": wiring, "boxes": {"Network": {"updates": 30}}, "phase": STRINGS}
    if wiring in ("cell-assembly", "synfire"):
        return {"extends": wiring, "expect": []}
    return scenario(NIGHT, 8, wiring)


def all_that_is_said(finished, wiring):
    said = {name: finished.table(name).to_pydict() for name in finished.summary["tables"]}
    said |= {key: value for key, value in finished.summary.items() if key not in OF_THE_RUN}
    said["phases"] = {name: each | {"wall_seconds": 0} for name, each in said["phases"].items()}
    for name, figure in finished.figures.items():
        said[f"figure {name}"] = figure.title, figure.caption, figure.table()
    if wiring in SVM_WIRINGS:
        said["decision"] = finished.trace.why_decision()
        said["weight"] = finished.trace.why_weight(said["weights"]["row"][0])
    return {name: repr(each).replace("Copied", "") for name, each in said.items()}


@pytest.mark.parametrize("wiring", CATALOGUE.wirings)
def test_copies_change_nothing(wiring, folder):
    table = small_scenario(wiring, folder)
    stock = sim.load(table).run()
    types = {
        f"boxes.{name}.type": f"Copied{box['type']}"
        for name, box in sim.load_wiring(wiring).nodes(data=True)
    }
    copied = sim.load(table, set=types, plugins=sorted(folder.glob("*.py"))).run()
    classes = [box.cls for box in copied.plan().resolved.circuit.boxes.values()]
    assert all(cls.__module__.startswith("neurosvm_plugin") for cls in classes)
    expected, found = all_that_is_said(stock, wiring), all_that_is_said(copied, wiring)
    assert any(name.startswith("figure") for name in expected)
    assert [name for name in expected | found if expected.get(name) != found.get(name)] == []
