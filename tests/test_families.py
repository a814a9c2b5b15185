"""The manual's small model family works as a third party's: by plugin and by entry point."""

import sys

import pytest

import sim
from tests.manual import DOCS
from tests.test_manual import BLOCK


@pytest.fixture(params=["plugin", "entry point"])
def source(request, tmp_path, monkeypatch):
    """A scenario and the plugins that it needs."""
    for _, title, _, text in BLOCK.findall((DOCS / "families.md").read_text(encoding="utf-8")):
        if title:
            (tmp_path / title).parent.mkdir(exist_ok=True)
            (tmp_path / title).write_text(text, encoding="utf-8")
    if request.param == "plugin":
        yield tmp_path / "tired.toml", [tmp_path / "reflex.py"]
        return
    (info := tmp_path / "reflex-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: reflex\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[neurosvm]\nreflex = reflex_package:PACKAGE\n")
    monkeypatch.syspath_prepend(tmp_path)
    yield {"extends": "tired", "wiring": "knee"}, []
    for module in "reflex", "reflex_package":
        sys.modules.pop(module, None)


def test_it_is_checked_run_judged_and_traced(source):
    scenario, plugins = source
    loaded = sim.load(scenario, set={"model.fatigue": 0.75}, plugins=plugins)
    finished = loaded.run(report=True)
    assert finished.table("kicks")["strength"].to_pylist() == [1, 1 / 4, 1 / 16, 1 / 64]
    assert finished.summary["latency"] == sim.check(loaded).latency == 0.025
    assert finished.passed
    causes = finished.trace.why_event("3025ms", wire="motor").causes
    assert "sensory" in repr(causes)
